"""Read YAML rule files, and name the file and line of any mistake. docs/rules.md is the format."""

import difflib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

import yaml

from warc2zim import urls
from warc2zim.errors import UsageError

_SUFFIXES = (".yaml", ".yml")
_RULE_KEYS = ("name", "match", "path", "keep", "drop", "examples")
_EXAMPLE_KEYS = ("url", "reduced")
# Python reads these, but browsers either refuse them or take them for something else.
_PYTHON_ONLY = re.compile(r"\(\?(?![:=!]|<[=!])|[*+?}]\+|\\[AZz]|\{,")
_LITERAL = re.compile(r"\\[^AZz]|\[(?:\\.|[^\]\\])+\]")


class Example(NamedTuple):
    """A URL and what its rule should make of it."""

    url: str
    reduced: str
    place: str


class RuleText(NamedTuple):
    """A rule as written."""

    name: str
    match: str | None
    path: str | None
    keep: list[str] | None
    drop: list[str] | None
    examples: list[Example]
    place: str


def read_rule_files(paths: Iterable[Path]) -> Iterator[RuleText]:
    """Yield the rules of each file, and of each folder's files in the order of their names."""
    for path in paths:
        files = [path]
        if path.is_dir():
            files = sorted(one for one in path.glob("[!.]*") if one.suffix.lower() in _SUFFIXES)
            if not files:
                raise UsageError(f"{path}: the folder holds no .yaml file")
        for file in files:
            yield from map(_rule, _read(file))


def _read(file: Path) -> list[yaml.Node]:
    try:
        with file.open("rb") as stream:
            documents = list(yaml.compose_all(stream, yaml.CBaseLoader))
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = _pasting_fault(file) or error.problem
        raise UsageError(f"{file}:{line}: not valid YAML: {problem}") from error
    except yaml.YAMLError as error:
        raise UsageError(f"{file}: not YAML text; save it as UTF-8") from error
    rules = [rule for document in documents if document.value for rule in _list(document)]
    if not rules:
        raise UsageError(f"{file}: the file holds no rules")
    return rules


def _pasting_fault(file: Path) -> str:
    """Name what copying from a web page leaves behind, and the parser's message does not show."""
    content = file.read_bytes()
    if b"```" in content:
        return "remove the ``` lines"
    return "it has no-break spaces" if "\N{NO-BREAK SPACE}".encode() in content else ""


def _rule(node: yaml.Node) -> RuleText:
    keys = _mapping(node, _RULE_KEYS, required=("name",))
    if not keys.keys() & {"path", "keep", "drop"}:
        _fail(node, "the rule does nothing: give it `drop`, `keep` or `path`")
    if keys.keys() & {"path", "keep"} and "match" not in keys:
        _fail(node, "a rule with `keep` or `path` needs `match`")
    match = _pattern(keys["match"]) if "match" in keys else None
    path = _text(keys["path"]) if "path" in keys else None
    if match and path:
        if max(map(int, re.findall(r"\$(\d)", path)), default=0) > re.compile(match).groups:
            _fail(keys["path"], "`path` names a group that `match` does not have")
        if "://" in path or "?" in path or not path.isascii():
            _fail(keys["path"], "`path` must be host/path in ASCII, without scheme or query")
    keep, drop = (
        [_pattern(one) for one in _list(keys[key])] if key in keys else None
        for key in ("keep", "drop")
    )
    examples = [_example(one) for one in _list(keys["examples"])] if "examples" in keys else []
    return RuleText(_text(keys["name"]), match, path, keep, drop, examples, _place(node))


def _example(node: yaml.Node) -> Example:
    keys = _mapping(node, _EXAMPLE_KEYS, required=_EXAMPLE_KEYS)
    url = urls.normalize(_text(keys["url"]))
    if url is None:
        _fail(keys["url"], "`url` must start with http:// or https://")
    return Example(url, _text(keys["reduced"]), _place(node))


def _pattern(node: yaml.Node) -> str:
    pattern = _text(node)
    if odd := _PYTHON_ONLY.search(_LITERAL.sub("x", pattern)):
        _fail(node, f"browsers do not read `{odd[0]}` in a pattern as Python does")
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        _fail(node, f"bad pattern: {error}")
    return pattern


def _mapping(
    node: yaml.Node, known: tuple[str, ...], required: tuple[str, ...]
) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        _fail(node, f"expected the keys {', '.join(known)}")
    keys: dict[str, yaml.Node] = {}
    for key, value in node.value:
        name = _text(key).lower()
        if name not in known:
            guess = difflib.get_close_matches(name, known, 1) or known
            _fail(key, f"unknown key `{name}`; did you mean {', '.join(guess)}?")
        if name in keys:
            _fail(key, f"`{name}` is given twice; is a `-` missing before a new rule?")
        keys[name] = value
    if missing := [name for name in required if name not in keys]:
        _fail(node, f"`{missing[0]}` is missing")
    return keys


def _list(node: yaml.Node) -> list[yaml.Node]:
    """One value may stand in for a list of one."""
    return node.value if isinstance(node, yaml.SequenceNode) else [node]


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        _fail(node, "expected text here; put a pattern in 'single quotes'")
    return str(node.value).strip()


def _place(node: yaml.Node) -> str:
    return f"{node.start_mark.name}:{node.start_mark.line + 1}"


def _fail(node: yaml.Node, problem: str) -> NoReturn:
    raise UsageError(f"{_place(node)}: {problem}")
