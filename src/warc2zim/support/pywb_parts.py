"""The one place that touches pywb. docs/architecture.md says which parts are used, and why."""

import io
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from importlib import import_module
from importlib.resources import files
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import yaml

# Such edits serve pywb's own rewriting of URLs and of `location`, which is not in use here.
_NEEDS_PYWB_REPLAY = re.compile(r"'rewrite':|WB_wombat|tabmow_BW")
_ESCAPE = re.compile(r"\\(?:([1-9])(?!\d\d)|.)")


class SiteRule(NamedTuple):
    """The script edits that pywb's rules.yaml has for a site."""

    prefixes: tuple[str, ...]
    """Of URLs in SURT form, as `com,youtube)/embed`."""
    edits: list[dict[str, Any]]
    live_only: bool
    """Whether the edits are meant for the time of recording."""


def wombat() -> bytes:
    """Return wombat.js, licence header included."""
    return (files("pywb") / "static" / "wombat.js").read_bytes()


def multipart_fields(content_type: str, body: bytes) -> list[tuple[str, str]]:
    """Return the fields of a multipart/form-data body."""

    class Uncut(_load("warcserver.inputrequest").MethodQueryCanonicalizer):  # type: ignore[misc]
        MAX_QUERY_LENGTH = sys.maxsize

    query = Uncut("POST", content_type, len(body), io.BytesIO(body)).query
    return parse_qsl(query or "", keep_blank_values=True)


def site_rule(url: str) -> SiteRule | None:
    """Return the rule that pywb would edit a URL's body by. This does not load pywb's rewriters."""
    host, _, rest = url.partition("://")[2].partition("/")
    surt_host, rules = _rules_near(host)
    for rule in rules:
        if f"{surt_host}/{rest.lower()}".startswith(rule.prefixes):
            return rule if rule.edits else None
    return None


def edit_script(code: str, rule: SiteRule, seconds: float) -> str:
    """Make a rule's edits. Raises TimeoutError."""
    _load("rewrite.rewrite_dash")  # some edits are functions in it
    script_rewriter = _load("rewrite.regex_rewriters").JSNoneRewriter
    rewriter = script_rewriter(None, script_rewriter.parse_rules_from_config(rule.edits)(None))
    rewriter.regex = _timed(rewriter.regex.pattern, seconds)
    return str(rewriter.rewrite(code))


def replace(
    text: str, pattern: str, new: Callable[[Sequence[str]], str], seconds: float
) -> tuple[str, int]:
    """Replace each match with what `new` makes of its groups, and count. Raises TimeoutError."""
    rewriter, count = _load("rewrite.regex_rewriters").RegexRewriter(None), 0
    groups: Sequence[str] = ()

    def note(match: re.Match[str]) -> bool:
        nonlocal groups, count
        groups, count = match.groups(""), count + 1
        return True

    # pywb wants each pattern as a group, which puts up the numbers of the pattern's own by one.
    shifted = _ESCAPE.sub(lambda ref: rf"\g<{int(ref[1]) + 1}>" if ref[1] else ref[0], pattern)
    rewriter.regex, rewriter.filter = _timed(f"({shifted})", seconds), note
    rewriter.rules = [(pattern, lambda *_: new(groups), 0)]
    return rewriter.rewrite(text), count


def pick_hls_variant(playlist: bytes, most_pixels: int) -> bytes:
    """Keep the best variant within a resolution, which may be none. With 0, any will do."""
    return _pick(_load("rewrite.rewrite_hls").RewriteHLS(), playlist, most_pixels)


def pick_dash_variants(manifest: bytes, most_pixels: int) -> bytes:
    """Do the same for each of a manifest's adaptation sets."""
    return _pick(_load("rewrite.rewrite_dash").RewriteDASH(), manifest, most_pixels)


def _load(module: str) -> Any:
    """Import late, because most conversions need none of pywb's code."""
    return import_module(f"pywb.{module}")


def _pick(rewriter: Any, manifest: bytes, most_pixels: int) -> bytes:
    limits = {"WARC-JSON-Metadata": f'{{"adaptive_max_resolution": {most_pixels}}}'}
    record = SimpleNamespace(rec_headers=SimpleNamespace(get_header=limits.get))
    picked = rewriter.rewrite_stream(io.BytesIO(manifest), SimpleNamespace(record=record))
    return bytes(picked.read())


def _timed(pattern: str, seconds: float) -> SimpleNamespace:
    """Return a pattern that pywb can use in place of its own, which has no time limit."""
    import regex  # slow to load

    return SimpleNamespace(sub=partial(regex.compile(pattern, regex.M).sub, timeout=seconds))


@lru_cache(1024)
def _rules_near(host: str) -> tuple[str, list[SiteRule]]:
    """Return a host in SURT form, and the rules that some of its URLs may match."""
    name, colon, port = re.sub(r"^www\d*\.", "", host).partition(":")
    surt = f"{','.join(reversed(name.split('.')))}{colon}{port})"
    return surt, [
        rule
        for rule in _site_rules()
        if any(prefix.startswith(surt) or surt.startswith(prefix) for prefix in rule.prefixes)
    ]


@cache
def _site_rules() -> list[SiteRule]:
    rules = []
    for rule in yaml.load((files("pywb") / "rules.yaml").read_bytes(), yaml.CSafeLoader)["rules"]:
        if rewrite := rule.get("rewrite"):
            prefixes, edits = rule["url_prefix"], rewrite.get("js_regexs", ())
            rules.append(
                SiteRule(
                    (prefixes,) if isinstance(prefixes, str) else tuple(prefixes),
                    [edit for edit in edits if not _NEEDS_PYWB_REPLAY.search(repr(edit))],
                    rewrite.get("live_only", False),
                )
            )
    return rules
