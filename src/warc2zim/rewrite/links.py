"""From a link as written to the link that reaches the same thing inside the ZIM."""

import re
from collections.abc import Callable
from enum import IntEnum, StrEnum
from typing import NamedTuple
from urllib.parse import quote, urljoin

import webencodings

from warc2zim.web import secrets, urls
from warc2zim.web.charsets import UTF8, encoding_named

RUNTIME = "_Replay/"
"""Folder of our own entries. Host names are lower-case, so no capture can land in it."""

CUSTOM_CSS = RUNTIME + "custom.css"
NOT_ARCHIVED_PAGE = RUNTIME + "missing.html"
RECORDED = RUNTIME + "recorded/"
"""Before an entry's path: its body as it was recorded, for the links that download it."""
LONGEST_CACHED = 2000
"""A longer link or tag, such as one that holds a picture, is not kept for the next document."""


class Role(StrEnum):
    """What a document does with a URL."""

    LINK = "link"
    """The reader may follow it. It stays a live URL if it is not archived."""
    DOWNLOAD = "download"
    """A link that saves it as a file."""
    REFRESH = "refresh"
    """The page moves on to it unasked."""
    ACTION = "action"
    """A form is sent to it."""
    FRAME = "frame"
    SCRIPT = "script"
    STYLE = "style"
    RESOURCE = "resource"
    HINT = "hint"
    """The page works without it: a preconnect, a prefetch, a feed."""


NEEDED = frozenset({Role.FRAME, Role.SCRIPT, Role.STYLE, Role.RESOURCE})
"""Roles of what a page loads in order to be whole."""

NAVIGATING = frozenset({Role.LINK, Role.DOWNLOAD, Role.REFRESH})


class Trait(IntEnum):
    """Bits that the rewriters must know of an entry. static/wombat/lookup/index.js has the same."""

    HEADERS = 1
    """Its status and headers are stored."""
    REVISIT = 2
    ERROR = 4
    """It was recorded with a status of 400 or more."""
    CONTESTED = 8
    """Another URL wanted this path, and is filed under its full URL."""
    QUERY_MATTERS = 16
    """A capture of this path with a query has another body."""
    PAGE = 32
    REDIRECT = 64
    """The key is that of a redirect to the entry."""
    FILE = 128
    """It came from a file server, which takes no notice of a query."""
    PICTURE = 256


class Target(NamedTuple):
    """The entry that answers a URL."""

    path: str
    traits: int = 0
    fragment: str = ""
    """Where a redirect on the way pointed, with its `#`."""
    filename: str = ""
    """The name to save it under, if it is an attachment."""
    exact: bool = True


class Reference(NamedTuple):
    """A URL that a document names, and the path of the entry that answers it, if any does."""

    url: str
    role: Role
    path: str | None


class RewrittenLink(NamedTuple):
    """A rewritten link."""

    text: str
    reference: Reference | None = None
    target: Target | None = None
    """The entry that the link leads to, if it leads to one."""
    secrets: tuple[str, ...] = ()
    """The passwords and tokens that were taken out of it."""


Locate = Callable[[str], Target | None]

# Parsing would not change such a path, it holds no secret, and it reads the same as an entry's.
_PLAIN_PATH = re.compile(r"((?:\.\./)*+)(?:\./)?+((?:[\w-][\w.-]*+(?:/|\Z))*+)", re.ASCII)


class Folder:
    """The place of documents that share a folder, on the web and in the ZIM, and an encoding.

    Such documents share most of their links. What a link becomes depends on nothing else, so
    each is worked out once.
    """

    def __init__(self, url: str, path: str, locate: Locate | None, encoding: str = UTF8) -> None:
        self.lists_only = locate is None
        """Without an archive to locate entries in, links are listed and left as they are."""
        self.locate = locate or (lambda url: None)
        self._links: dict[tuple[str, Role], RewrittenLink] = {}
        self._url = folder_of(url)
        self._path = path[: path.rfind("/") + 1]
        self._encoding = encoding
        aligned = urls.entry_path(self._url) == self._path
        self._depth = self._url.count("/") - 3 if aligned else -1
        is_plain = aligned and urls.is_plain(self._path) and "=" not in self._url
        steps = self._url.split("/")[:-1] if is_plain and "%" not in self._url else []
        self._upwards = ["/".join(steps[:end]) + "/" for end in range(len(steps), 2, -1)]
        """The URL of the folder and of each above it, if they are as plain as their paths."""
        host, *below = self._path.split("/")
        self.level = (urls.origin_of(self._url), host, len(below), encoding)
        """Folders of one level write a link alike, if it leads by way of the site's root."""
        self._to_root = "../" * (len(below) - 1)
        self.detour = self._to_root + urls.relative_link("", "".join(below[:1])) + "/"
        """How such a link starts if it leads back towards this folder, which has a shorter way."""

    def __len__(self) -> int:
        """Return the number of links in the cache."""
        return len(self._links)

    def to(self, path: str) -> str:
        """Return the link to an entry."""
        return urls.relative_link(self._path, path)

    def suits_level(self, address: str, text: str) -> bool:
        """Tell whether other folders of this level would also write `text` for an address."""
        starts = (self._to_root, "https://", "http://")
        return address.startswith(("/", "https://", "http://")) and text.startswith(starts)

    def from_root(self, link: str) -> str:
        """Return a link within the archive as it would be written at its root."""
        return urljoin("/" + urls.relative_link("", self._path), link)[1:]

    def resolve(self, address: str, base: str) -> str | None:
        """Browsers send a path in UTF-8, but a query in the document's encoding."""
        if not (address.isascii() or self._encoding.startswith("utf-")):
            path, mark, query = address.partition("?")
            raw = webencodings.encode(query, encoding_named(self._encoding), "xmlcharrefreplace")
            address = path + mark + quote(raw, safe=bytes(range(0x21, 0x7F)))
        return urls.resolve(address, base)

    def rewrite(self, address: str, role: Role) -> RewrittenLink:
        """Rewrite a link that has a path or a host, and no fragment."""
        key = address, role
        link = self._links.get(key)
        if link is None:
            link = self._kept(address, role) or self._rewritten(address, role)
            if len(address) < LONGEST_CACHED:
                self._links[key] = link
        return link

    def _kept(self, address: str, role: Role) -> RewrittenLink | None:
        """Settle a plain relative link to an entry without parsing it."""
        plain = _PLAIN_PATH.fullmatch(address)
        if plain is None or (climbs := len(plain[1]) // 3) >= len(self._upwards):
            return None
        url = self._upwards[climbs] + plain[2]
        target = self.locate(url)
        if (
            target is None
            or target.traits & Trait.ERROR
            or target.filename
            or role is Role.DOWNLOAD
        ):
            return None
        if target.path != url.partition("://")[2]:
            return None
        return RewrittenLink(address, Reference(url, role, target.path), target)

    def _rewritten(self, address: str, role: Role) -> RewrittenLink:
        live = self.resolve(address, self._url)
        if live is None:
            return RewrittenLink(address)
        if self.lists_only:  # the crawler must request a URL as given, secrets included
            return RewrittenLink(address, Reference(live, role, None))
        url = urls.without_credentials(live)
        removed = () if url == live else tuple(secrets.values_in(live))
        target = self.locate(live)
        if target is None or (target.traits & Trait.ERROR and role is not Role.FRAME):
            text = self._to_absent(address, url, role, is_error=target is not None)
            return RewrittenLink(text, Reference(url, role, None), None, removed)
        is_saved = role is Role.DOWNLOAD or (target.filename and role is Role.LINK)
        if is_saved and not _is_pdf(target):
            reference = Reference(url, Role.DOWNLOAD, target.path)
            return RewrittenLink(self.to(RECORDED + target.path), reference, target, removed)
        text = address if self._works_as_is(address, url, target) else self.to(target.path)
        if not target.exact and target.traits & Trait.PAGE and "?" in url:
            text += url[url.index("?") :]  # readers ignore it; the page's scripts see it
        return RewrittenLink(text, Reference(url, role, target.path), target, removed)

    def _to_absent(self, address: str, url: str, role: Role, *, is_error: bool) -> str:
        if role is Role.LINK or role is Role.DOWNLOAD:
            is_absolute = address.startswith(("http://", "https://"))
            return secrets.blank(secrets.without_userinfo(address)) if is_absolute else url
        if role is Role.REFRESH:
            return f"{self.to(NOT_ARCHIVED_PAGE)}?{quote(url, safe='')}"
        # A reader would serve an error's body as a success, so that link must lead nowhere.
        return self.to(urls.entry_path(url) + ("~error" if is_error else ""))

    def _works_as_is(self, address: str, url: str, target: Target) -> bool:
        """Most relative links need no change, which keeps pages small and twins identical."""
        return (
            address[0] != "/"
            and address.count("..") <= self._depth
            and "//" not in address
            and urls.is_plain(address)
            and target.path == urls.entry_path(url)
        )


class Linker:
    """Rewrites the links of one text, and notes what they were. It ends with that text."""

    __slots__ = (
        "_folder",
        "lists_only",
        "references",
        "secrets",
        "suits_level",
        "url",
        "used_own_url",
    )

    def __init__(self, folder: Folder, url: str) -> None:
        self._folder = folder
        self.url = url
        """What links are relative to."""
        self.lists_only = folder.lists_only
        self.references: list[Reference] = []
        self.secrets: list[str] = []
        self.used_own_url = False
        """Whether a link, such as `?page=2`, depended on more than the folder."""
        self.suits_level = True
        """Whether all links would be the same in the other folders of this one's level."""

    def __call__(self, written: str, role: Role) -> str:
        """Return the text to put in the place of a link."""
        return self.link(written, role).text

    def link(self, written: str, role: Role) -> RewrittenLink:
        """Rewrite a link, and add it to the references."""
        link = self.peek(written, role)
        if link.reference:
            self.references.append(link.reference)
        return link

    def peek(self, written: str, role: Role) -> RewrittenLink:
        """Rewrite a link without adding it to the references."""
        address, mark, fragment = written.strip("\t\n\f\r ").partition("#")
        folder, whole = self._folder, address
        if address[:1] in ("", "?"):
            self.used_own_url = True
            whole = folder.resolve(address, self.url) or self.url
        link = folder.rewrite(whole, role)
        self.secrets += link.secrets
        if link.reference and not folder.suits_level(address, link.text):
            self.suits_level = False
        if link.reference is None or self.lists_only:
            text = written
        elif mark:
            if "=" in fragment:
                self.secrets += secrets.values_in(mark + fragment)
            text = link.text + secrets.blank(mark + fragment)
        elif link.target and link.target.fragment:
            text = link.text + link.target.fragment
        else:
            text = written if link.text == address else link.text
        if text == link.text:
            return link
        return RewrittenLink(text, link.reference, link.target, link.secrets)

    def is_archived(self, written: str) -> bool:
        """Tell whether a link leads to a good capture, without counting it as a reference."""
        return self.peek(written, Role.RESOURCE).target is not None

    def prefix(self, written: str) -> str:
        """Return the link to a URL prefix, which names no entry of its own."""
        url = urls.resolve(written, self.url)
        return self.to(urls.entry_path(url)) if url else written

    def to(self, path: str) -> str:
        """Return the link to an entry."""
        self.suits_level = False
        return self._folder.to(path)

    def from_root(self, link: str) -> str:
        """Return a rewritten link as it would be written at the archive's root."""
        return self._folder.from_root(link)


def folder_of(url: str) -> str:
    """Return a URL up to the last slash of its path."""
    bare = url.partition("?")[0]
    return bare[: bare.rfind("/") + 1]


def _is_pdf(target: Target) -> bool:
    """A PDF is never changed, so its links lead to the entry that search shows."""
    is_named = (target.filename or target.path).lower().endswith(".pdf")
    return is_named and not target.traits & Trait.PAGE
