"""Which URLs belong to a crawl, and which only look as if they did."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from warc2zim.crawl.messages import Kind, Link
from warc2zim.rewrite.links import folder_of
from warc2zim.rulebook.patterns import Patterns
from warc2zim.web import urls

Reach = Literal["page", "prefix", "host", "domain", "any"]

LONGEST_PAGE_URL = 2000
DEEPEST_PATH = 30

_REPEATING = re.compile(r"(?=/[^/]*?[^\d/])((?:/[^/]+){1,4})\1\1/")
_SHARING = re.compile(
    r"""(?ix) /(?:sharer?|share-?(?:article|offsite|link)|submit(?:link)?|intent/\w+|create/button
                 |share/url|send|add_to/\w+|bookmark)(?:\.php)?/?\?(?:.*&)?\w+=[^&]*https?(?::|%3A)
            | [?&]share=(?:email|facebook|linkedin|mastodon|pinterest|reddit|telegram|twitter|x)\b
            | ^https?://wa\.me/\?"""
)
_ATTACHMENT = re.compile(
    r"(?i)\.(?:pdf|epub|djvu|od[tsp]|docx?|xlsx?|pptx?|rtf|jpe?g|png|gif|webp|avif|svg|tiff?|mp3|ogg)"
    r"(?:\?[^/]*)?$"
)


class Scope:
    """Decides which pages to visit. What a page needs is only subject to `exclude`."""

    def __init__(
        self, reach: Reach = "prefix", *, include: Iterable[str] = (), exclude: Iterable[str] = ()
    ) -> None:
        self._reach = reach
        self._include = Patterns(include)
        self._exclude = Patterns(exclude)
        self._seeds: set[str] = set()
        self._areas: Counter[str] = Counter()
        self._sites: set[str] = set()
        self._file_hosts: set[str] = set()
        self.domains: frozenset[str] = frozenset()
        """If there are any, pages lie on these hosts or their subdomains."""

    def add_seed(self, url: str) -> None:
        """Take in the area around a seed."""
        if (bare := _without_scheme(url)) in self._seeds:
            return
        self._seeds.add(bare)
        self._sites.add(site_of(url))
        self._areas[self._area(url)] += 1
        if url.endswith("/") and bare[:-1] in self._seeds:
            self._areas[self._area(url[:-1])] -= 1  # `/docs` has turned out to be a folder

    def arrive(self, url: str, links: Iterable[Link]) -> str:
        """Take in the page that a seed has led to. Return the URL that stands for its area."""
        below = url + "/"
        # A blog that has moved to `platform/@name` is what lies below that, not the platform.
        if site_of(url) not in self._sites and any(link.url.startswith(below) for link in links):
            url = below
        self.add_seed(url)
        return url

    def note_resource(self, url: str) -> None:
        """Learn of a host that the site keeps files on."""
        self._file_hosts.add(site_of(url))

    def includes(self, url: str) -> bool:
        """Tell whether an `include` pattern matches."""
        return self._include.match(url)

    def excludes(self, url: str) -> bool:
        """Tell whether an `exclude` pattern matches."""
        return self._exclude.match(url)

    def refusal(self, url: str, kind: Kind, *, is_seed: bool = False) -> str:
        """Return the reason to leave a URL out, or nothing."""
        if self.excludes(url):
            return "excluded"
        if kind is Kind.PAGE and self.domains and self.domains.isdisjoint(_domains(url)):
            return "out of scope"
        if is_seed:
            return ""
        if kind is Kind.PAGE:
            if not (self.covers(url) or self._is_attachment(url)):
                return "out of scope"
            if "?" in url and _SHARING.search(url):
                return "share link"
            if len(url) > LONGEST_PAGE_URL:
                return "trap: endless URL"
        path = url.partition("?")[0]
        if path.count("/") > DEEPEST_PATH or _REPEATING.search(path, path.index("/", 8)):
            return "trap: repeating path"
        return ""

    def _area(self, url: str) -> str:
        match self._reach:
            case "prefix":
                return _without_scheme(folder_of(url))
            case "host":
                return site_of(url)
            case "domain":
                return hostname(url).removeprefix("www.")
        return _without_scheme(url)

    def _is_attachment(self, url: str) -> bool:
        """A document or a full-size picture belongs to the page that links to it."""
        site = site_of(url)
        is_near = site in self._sites or site in self._file_hosts
        return is_near and self._reach != "page" and _ATTACHMENT.search(url) is not None

    def covers(self, url: str) -> bool:
        """Tell whether a page lies in the area around a seed, or is included."""
        areas: Iterable[str] = [self._area(url)]
        if self._reach == "prefix":
            areas = _folders(_without_scheme(folder_of(url)))
        elif self._reach == "domain":
            areas = _domains(url)
        return (
            self._reach == "any"
            or any(self._areas.get(area, 0) > 0 for area in areas)
            or self._include.match(url)
        )


def site_of(url: str) -> str:
    """Return `host[:port]` of a URL, less the `www.` that makes no other site of it."""
    return urls.host_of(url).removeprefix("www.")


def hostname(url: str) -> str:
    """Return the host of a normalized URL, without port or brackets."""
    host = urls.host_of(url)
    return host[1 : host.index("]")] if host[0] == "[" else host.partition(":")[0]


def _without_scheme(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


def _folders(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder[: folder.rfind("/", 0, -1) + 1]


def _domains(url: str) -> Iterator[str]:
    name = hostname(url)
    while name:
        yield name
        name = name.partition(".")[2]
