"""URL -> entry path -> relative link. Pure, and mirrored by static/wombat/lookup/urls.js.

    URL      https://example.org/caf%C3%A9/?q=a+b     as browsers serialise it, always ASCII
    path     example.org/café/?q=a+b                  the entry's name in the ZIM
    link     ../caf%C3%A9/%3Fq=a%2Bb                  what a page says to reach that entry

A reader decodes a link once and looks up the exact path, so a link escapes every `?`.
"""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import quote, unquote

from ada_url import join_url

from warc2zim.errors import UsageError
from warc2zim.web import secrets

LONGEST_PATH = 4000
"""Longer URLs are cut and given a digest: servers refuse request lines a few times this long."""

# Nearly every recorded URL has this form, which parsing would not change.
_SERIALISED = re.compile(
    r"https?://(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++(?:/(?!\.)[\w.~-]*+)++(?:\?[\w.~=&%+/-]*+)?",
    re.ASCII,
)
_USERINFO = re.compile(r"^(https?://)[^/]*@")
_STAYS_ESCAPED = re.compile("[\x00-\x1f\x7f\udc80-\udcff]")
_REPEATED_SLASH = re.compile("//+")
_DOT_SEGMENT = re.compile(r"(?<=/)\.\.?(?=/|$)")
_PLAIN_PATH = re.compile(r"[\w./~@=-]*", re.ASCII)


def resolve(written: str, base: str) -> str | None:
    """Return the http(s) URL that a browser makes of a link, less any userinfo; else None."""
    is_from_root = written[:1] == "/" and written[:2] != "//"
    url = origin_of(base) + written if is_from_root else written
    if _SERIALISED.fullmatch(url):
        return url
    try:
        url = join_url(base, written)
    except ValueError:
        return None
    if not url.startswith(("https://", "http://")):
        return None
    return _USERINFO.sub(r"\1", url) if "@" in url else url


def canonical(url: str) -> str | None:
    """Return the URL that a browser requests, secrets and all, or None if it is no web address."""
    resolved = resolve(url, "about:blank")
    return resolved and resolved.partition("#")[0]


def normalize(url: str) -> str | None:
    """Return the URL under which a capture is filed: the canonical one, its secrets blanked."""
    requested = canonical(url)
    return requested and without_credentials(requested)


def from_typed(typed: str) -> str:
    """Normalize an address as a user types it, perhaps without its scheme."""
    url = normalize(typed if "://" in typed else f"https://{typed.strip()}")
    if url is None:
        raise UsageError(f"{secrets.safe_to_show(typed)!r} is not a web address")
    return url


def without_credentials(url: str) -> str:
    """Empty the value of each password, key, token and session id. Any link will do as `url`."""
    return secrets.blank(url)


def with_parameter(url: str, parameter: str) -> str:
    """Append `name=value` to the query of a URL that has no fragment."""
    return url + ("&" if "?" in url else "?") + parameter


def origin_of(url: str) -> str:
    """Return `scheme://host[:port]` of a normalized URL."""
    return "/".join(url.split("/", 3)[:3])


def host_of(url: str) -> str:
    """Return `host[:port]` of a normalized URL."""
    return url.split("/", 3)[2]


def digest(data: bytes) -> str:
    """Return 16 hex digits. CRC-32 both ways, because browsers have no synchronous hash."""
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def escape_bytes(text: str) -> str:
    """Write control characters, and bytes that were not UTF-8, as %XX."""
    return _STAYS_ESCAPED.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", text)


def entry_path(url: str) -> str:
    """Return the path that a normalized URL wants. The catalog settles who gets it."""
    return address_path(url.partition("://")[2])


def address_path(address: str) -> str:
    """Return the entry path for a URL that has lost its scheme."""
    path = address
    if len(path) > LONGEST_PATH:
        path = f"{path[:LONGEST_PATH]}~{digest(path.encode())}"
    if "%" in path:
        path = escape_bytes(unquote(path, errors="surrogateescape"))
    if "//" in path:
        path = _REPEATED_SLASH.sub("/", path)
    if "/." in path:
        path = _DOT_SEGMENT.sub(lambda dots: "%2E" * len(dots[0]), path)
    return path


def is_plain(path: str) -> bool:
    """Tell whether a path needs no escaping, and so reads the same as URL, path and link."""
    return _PLAIN_PATH.fullmatch(path) is not None


def relative_link(source: str, target: str) -> str:
    """Return the link that leads from the entry at path `source` to the one at `target`."""
    folder, climb = source[: source.rfind("/") + 1], ""
    while not target.startswith(folder):
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        climb += "../"
    rest = target[len(folder) :]
    return climb + (rest if is_plain(rest) else quote(rest, safe="/@=")) or "./"


def by_name(parts: Iterable[str]) -> list[str]:
    """Sort `name=value` parts by name. Values of one name keep their order, which can matter."""
    return sorted(parts, key=lambda part: part.partition("=")[0])
