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
from warc2zim.rewrite.links import NAVIGATING, NEEDED, Role, folder_of

_KINDS = dict.fromkeys(NEEDED, Kind.RESOURCE) | dict.fromkeys(NAVIGATING, Kind.PAGE)
_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 1000

_TAG_REST = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?"""
_OTHER_ATTRIBUTES = r'(?:\s++(?!href=)[a-z-]++="[^"]*+")*+'
_ADDRESS = r"[\w./~%:@+,()-]*+"
"""What means the same in any charset and on any page of a folder: no entity and no query."""
_TABLE_TAGS = ("table", "td", "th", "tr")
_TAGS = "|".join(sorted({*URL_ATTRIBUTES, "base"} - {*_TABLE_TAGS, "meta"}))


def _content(*names: str) -> str:
    return "|".join(rf"{name}(?=[\s/>])(?:[^<]++|<(?!/{name}))*+" for name in names)


# The first look-ahead only saves time: it turns away the commonest tags by their first letters.
_PIECE = re.compile(
    rf"""<(?!/|span|div|code|li[ >]|p[ >]|d[dlt]|t[dhr]>)(?:
        a{_OTHER_ATTRIBUTES}(?:\s++href="({_ADDRESS})(?:\#[^"]*+)?"{_OTHER_ATTRIBUTES})?\s*+>
        | !--(?:-?>|(?:[^-]++|-(?!-!?>))*+)
        | (?i:title[^<>]*+(?<=/)>|{_content("title", "textarea", "xmp")})
        | ((?i:
            {_content("script", "style")}
            | (?:{_TAGS}|meta(?=[^<>]*refresh)|(?:{"|".join(_TABLE_TAGS)})(?=[^<>]*background))
              [\s/]{_TAG_REST}
        ))
    )""",
    re.VERBOSE | re.ASCII,
)
_STYLE_FUNCTION = re.compile(r"\((?i:(?<=url.)|(?<=image-set.))")
_BASE = re.compile(r"(?i)base[\s/]")
_OWN_QUERY = re.compile(r"""[="'\s;][?&]""")
"""A link such as `?page=2` depends on more than the folder."""
_FILE = re.compile(r"\.(?:xml|json|webmanifest|m?js|css|svg|png)$")
_IMPORTS_URL = re.compile(r"""(?:import|from)[\s(]*+(?:/\*|["'](?:[./\\]|https?:))""")


class Scanner:
    """Finds links, and remembers those that a folder's pages share."""

    def __init__(self) -> None:
        self._rewriter = Rewriter()
        self._folders: dict[tuple[str, str], dict[tuple[str, str], list[Link]]] = {}
        self._remembered = 0

    def links(self, source: str, media_type: str, url: str, encoding: str) -> list[Link]:
        """Return what a text of a type in mime.REWRITTEN links to or needs."""
        if media_type == mime.JS and not _IMPORTS_URL.search(source):
            return []
        # Any tag at all may have a style attribute.
        if media_type != mime.HTML or _STYLE_FUNCTION.search(source):
            return self._rewritten(source, media_type, url, encoding)
        if self._remembered > _REMEMBERED:
            self._folders, self._remembered = {}, 0
        known = self._folders.setdefault((folder_of(url), encoding), {})
        links: list[Link] = []
        for piece in dict.fromkeys(_PIECE.findall(source)):
            if (found := known.get(piece)) is None:
                address, tag = piece
                if _BASE.match(tag):
                    return self._rewritten(source, media_type, url, encoding)
                if tag:
                    found = self._rewritten(f"<{tag}", media_type, url, encoding)
                else:
                    found = (
                        [Link(target)] if address and (target := urls.resolve(address, url)) else []
                    )
                if len(tag) < _LONGEST_REMEMBERED and not _OWN_QUERY.search(tag):
                    known[piece] = found
                    self._remembered += 1
            links += found
        return links

    def _rewritten(self, source: str, media_type: str, url: str, encoding: str) -> list[Link]:
        document = self._rewriter.rewrite(source, media_type, url, encoding=encoding)
        return [
            Link(target, _KINDS.get(role, Kind.GUESS), redirect=role is Role.REFRESH)
            for target, role, _ in document.references
            if role in _KINDS or (role is Role.HINT and _is_own_file(target, url))
        ]


def _is_own_file(hint: str, page: str) -> bool:
    """Hints name hosts and services, but also manifests, search descriptions and later chunks."""
    return urls.host_of(hint) == urls.host_of(page) and _FILE.search(hint) is not None
