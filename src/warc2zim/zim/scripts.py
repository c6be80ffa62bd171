"""Join the modules of static/wombat/ into the classic scripts that a book holds.

A page may use any global name for itself, as MooTools does `Request`. So each script first takes
its own copy of the globals that it uses: all that are capitalised, and those in globals.json.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

from warc2zim.support import bundled

MODULES = bundled.STATIC / "wombat"

# Each starts with the line's break, since `^` would be tried at every character.
_IMPORT = re.compile(r'\nimport \{[^}]*\} from "([\w./]+)";')
_COMMENT = re.compile(r"\n *+(?://.*|/\*\*(?s:.*?)\*/)(?=\n)")
_CAPITALISED = re.compile(r"""[^\w$."'/](?:\.\.\.)?([A-Z]++[a-z]\w*+|URL\b|JSON\b|CSS\b)""")


def join_modules(start: str, settings: object, folder: Path = MODULES) -> bytes:
    """Join a module and those that it imports into one function, which blank frames run again.

    The modules share one strict block, where two declarations of a name are a syntax error.
    """
    bodies: dict[str, str] = {}

    def include(module: str) -> None:
        if module not in bodies:
            imports, body = _read_module(module)
            for imported in imports:
                include(imported)
            bodies[module] = body

    include(str(folder / f"{start}.js"))
    code = "".join(bodies.values())
    function = f'function boot(settings, inherited) {{\n"use strict";\n{with_own_globals(code)}}}'
    return f"({function})({json.dumps(settings)});\n".encode()


@cache
def _read_module(module: str) -> tuple[list[str], str]:
    """Return the files that a module imports, and its code without comments, imports or exports."""
    source = "\n" + Path(module).read_text("utf-8")
    imports = [os.path.normpath(f"{module}/../{name}") for name in _IMPORT.findall(source)]
    return imports, _COMMENT.sub("", _IMPORT.sub("", source)).replace("\nexport ", "\n")[1:]


def with_own_globals(code: str) -> str:
    """Return a block in which code sees the globals as they are when it starts."""
    names = {*_CAPITALISED.findall(code), *json.loads((MODULES / "globals.json").read_bytes())}
    copies = f"const self = globalThis, {{ {', '.join(sorted(names))} }} = self;"
    return f"{{ {copies} {{\n{code}\n}}}}"
