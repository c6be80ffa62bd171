"""The head of an HTTP message: reading it, and deciding what of it replay needs."""

import re
from functools import lru_cache
from typing import NamedTuple

from warc2zim.sources.fields import split_head
from warc2zim.web import mime, secrets

# These describe the bytes on the wire or the original hosts, so they are untrue of a ZIM.
_UNTRUE = re.compile(
    r"connection|keep-alive|transfer-|content-(encoding|length|range|location|md5|security)"
    r"|location|alt-svc|upgrade|strict-transport|report|nel$|:|x-(archive|orig|pywb)"
)
# Scripts next to never read these, so they alone are no reason to store a response's headers.
_ROUTINE = re.compile(
    r"accept-|access-control-|age$|cache-|cdn-|cf-|content-(type|language)|cross-origin-|date$"
    r"|etag|expect-ct|expires|last-modified|p3p|permissions-|pragma|referrer-|server|timing-|vary|via"
    r"|x-(amz|cache|content-type|fastly|frame|github|goog|powered|proxy|request|served|timer|xss)"
)
_STATIC_TYPE = re.compile(r"image/|font/|audio/|video/|text/(css|javascript)")


class Head(NamedTuple):
    """The two halves of the first line, and the headers by lower-case name."""

    first: str
    rest: str
    headers: dict[str, str]
    status: int = 0
    """A response's status code, or 0 if it has none."""


def parse_head(data: bytes) -> Head:
    """Parse a request's or a response's head."""
    if not data:
        return Head("", "", {})
    line, fields = split_head(data)
    first, _, rest = line.partition(" ")
    headers: dict[str, str] = {}
    for name, value in fields:
        name = name.lower()
        joins = name in headers and name not in ("content-type", "content-length", "location")
        headers[name] = f"{headers[name]}, {value}" if joins else value
    code = rest.lstrip()[:3]
    status = int(code) if code.isascii() and code.isdigit() else 0
    return Head(first, rest.lstrip(), headers, status)


def bytes_missing(head: Head, length: int) -> int:
    """Return how far a body without codings falls short of its Content-Length."""
    promised = head.headers.get("content-length", "")
    if not promised.isdecimal() or length >= int(promised[:20]):
        return 0
    # Browsertrix and pywb store a body decoded, rename its coding and leave its length as it was.
    was_decoded = any(name.endswith("-content-encoding") for name in head.headers)
    return 0 if was_decoded else int(promised[:20]) - length


def replay_needs(head: Head, media_type: str, *, is_whole_page: bool) -> bool:
    """Tell whether a script may depend on more of a response than its body and type."""
    if head.status not in (200, 206) or "content-disposition" in head.headers:
        return True
    if "refresh" in head.headers and media_type in mime.PAGES:
        return True
    if is_whole_page or _STATIC_TYPE.match(media_type):
        return False
    if mime.parse(head.headers.get("content-type", ""))[0] not in ("", media_type):
        return True
    for name in filter(_is_telling, head.headers):
        if not secrets.is_secret_header(name, head.headers[name]):
            return True
    return False


@lru_cache(1024)
def _is_telling(name: str) -> bool:
    return not (_ROUTINE.match(name) or _UNTRUE.match(name))


def stored_text(head: Head) -> str:
    """Return the content of an H/ entry: an HTTP head without secrets."""
    status = "200 OK" if head.status == 206 else head.rest
    lines = [f"HTTP/1.1 {status}", *map(": ".join, _safe_headers(head).items()), "", ""]
    return "\r\n".join(lines).encode(errors="replace").decode()


def _safe_headers(head: Head) -> dict[str, str]:
    return {
        name: secrets.blank(secrets.without_userinfo(value))
        for name, value in head.headers.items()
        if not _UNTRUE.match(name) and not secrets.is_secret_header(name, value)
    }


def attachment_name(head: Head, path: str) -> str:
    """Return the name under which a browser saves the response, or "" if it shows it."""
    disposition = head.headers.get("content-disposition", "")
    if not disposition.lower().startswith("attachment"):
        return ""
    from email.message import Message  # slow to load

    message = Message()
    message["content-disposition"] = disposition.encode(errors="replace").decode()
    # Where a server gives both, the encoded `filename*` is the real one.
    extended = re.search(r"(?i)filename\*=[^;]*", message["content-disposition"])
    if extended:
        message.replace_header("content-disposition", f"attachment; {extended[0]}")
    name = message.get_filename() or path.partition("?")[0]
    return "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))[:255] or "download"
