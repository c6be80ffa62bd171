"""The URLs that a document names, as the converter's rewriters see them, for a part of the work.

Rewriting looks at every tag and parses most scripts. Only to list URLs, it is enough to hand the
rewriters the few tags that can hold one. Plain anchors, which are nearly all of those, need
nothing but resolving.
"""

import re

from warc2zim import mime, urls
from warc2zim.crawl.messages import Kind, Link
from warc2zim.rewrite.attributes import URL_ATTRIBUTES
from warc2zim.rewrite.documents import Rewriter
from warc2zim.rewrite.html import base_url
from warc2zim.rewrite.links import NAVIGATING, NEEDED, Role, folder_of

_KINDS = dict.fromkeys(NEEDED, Kind.RESOURCE) | dict.fromkeys(NAVIGATING, Kind.PAGE)
_REMEMBERED = 200_000

_TAG_REST = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?"""
_RAW_ELEMENTS = "|".join(
    rf"{name}\b{_TAG_REST}(?:(?<=/>)|(?:[^<]++|<(?!/{name}))*+(?:</{name}[^>]*+>)?)"
    if name == "title"  # inline SVG has <title/>
    else rf"{name}(?=[\s/>])(?:[^<]++|<(?!/{name}))*+(?:</{name}[^>]*+>)?"
    for name in ("script", "style", "title", "textarea", "xmp")
)
_TAGS = "|".join(sorted({*URL_ATTRIBUTES, "base", "meta"}))
_ADDRESS = r"[\w./~%:@+,()-]*+"
"""What means the same in any charset and on any page of a folder: no entity and no query."""
_PIECE = re.compile(
    rf"""<(?![/]|span|div|code|li[ >]|p[ >]|d[dlt]|t[dhr]>)(?:
        a\ (?:(?:class|id|title|rel|accesskey)="[^"]*+"\ )*+
            href="({_ADDRESS})(?:\#[^"]*+)?"(?:\ (?:class|title|target|rel)="[^"]*+")*+>
        | !--(?:-?>|(?:[^-]++|-(?!-!?>))*+)
        | ((?i:{_RAW_ELEMENTS}|(?:{_TAGS})[\s/]{_TAG_REST}))
    )""",
    re.VERBOSE | re.ASCII,
)
_STYLE_FUNCTIONS = ("url(", "URL(", "image-set(")
_FILE = re.compile(r"\.(?:xml|json|webmanifest|m?js|css|svg|png)$")
_IMPORTS_URL = re.compile(r"""(?:import|from)[\s(]*+(?:/\*|["'](?:[./\\]|https?:))""")


class Scanner:
    """Finds links, and remembers those that a folder's pages share."""

    def __init__(self) -> None:
        self._rewriter = Rewriter()
        self._folders: dict[str, dict[str, Link | None]] = {}
        self._remembered = 0

    def links(self, source: str, media_type: str, url: str, encoding: str) -> list[Link]:
        """Return what a text of a type in mime.REWRITTEN links to or needs."""
        if media_type == mime.JS and not _IMPORTS_URL.search(source):
            return []
        # Any tag at all may have a style attribute.
        if media_type != mime.HTML or any(name in source for name in _STYLE_FUNCTIONS):
            return self._rewritten(source, media_type, url, encoding)
        pieces = dict.fromkeys(_PIECE.findall(source))
        rest = "".join([f"<{tag}" for _, tag in pieces if tag])
        anchors = self._anchors([address for address, _ in pieces if address], base_url(rest, url))
        return self._rewritten(rest, media_type, url, encoding) + anchors

    def _rewritten(self, source: str, media_type: str, url: str, encoding: str) -> list[Link]:
        document = self._rewriter.rewrite(source, media_type, url, encoding=encoding)
        return [
            Link(target, _KINDS.get(role, Kind.GUESS), redirect=role is Role.REFRESH)
            for target, role, _ in document.references
            if role in _KINDS or (role is Role.HINT and _is_own_file(target, url))
        ]

    def _anchors(self, addresses: list[str], base: str) -> list[Link]:
        if self._remembered > _REMEMBERED:
            self._folders, self._remembered = {}, 0
        known = self._folders.setdefault(folder_of(base), {})
        for address in set(addresses).difference(known):
            url = urls.resolve(address, base)
            known[address] = Link(url) if url else None
            self._remembered += 1
        return list(filter(None, map(known.__getitem__, addresses)))


def _is_own_file(hint: str, page: str) -> bool:
    """Hints name hosts and services, but also manifests, search descriptions and later chunks."""
    return urls.host_of(hint) == urls.host_of(page) and _FILE.search(hint) is not None
