"""Stages that read where a response leads."""

import html
import re
from collections.abc import Callable

from warc2zim.crawl.discover.scanner import Scanner
from warc2zim.crawl.discover.scripted_links import script_redirects, scripted_links
from warc2zim.crawl.discover.sitemaps import sitemap_links
from warc2zim.crawl.messages import Kind, Link, Mark, Response
from warc2zim.pages.text import main_text
from warc2zim.web import mime, urls

UNREADABLE = "links could not be read"
NEEDS_BROWSER = "needs a browser"

_NOFOLLOW_TAG = re.compile(r"<a\s[^<>]*?nofollow[^<>]*>")
_HREF = re.compile(r"""\shref=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_NOSCRIPT = re.compile(r"(?is)<noscript\b.{0,2000}?</noscript>")
_FEWEST_LETTERS = 50
_MOST_LINKS_OF_SHELL = 2


class LinkFinder:
    """A stage that queues all that a response links to or needs, by the converter's scanners."""

    def __init__(self) -> None:
        self._scanner = Scanner()

    def __call__(self, response: Response) -> Response:
        return self.in_rendered(self.in_source(response))

    def in_source(self, response: Response) -> Response:
        """Find the links in what the server sent."""
        if response.ok and response.request.kind is Kind.SITEMAP:
            _add_links(response, lambda: [*sitemap_links(response)])
        elif response.ok and response.media_type in mime.REWRITTEN:
            _add_links(response, lambda: self._source_links(response))
        return response

    def in_rendered(self, response: Response) -> Response:
        """Find the links in what a browser made of a page."""
        if response.rendered:
            _add_links(response, lambda: self._scan(response.rendered, response))
        return response

    def _source_links(self, response: Response) -> list[Link]:
        links = self._scan(response.text, response)
        if response.is_html:
            links += scripted_links(response)
            if not any(link.kind is Kind.PAGE for link in links):
                links += script_redirects(response)
        return links

    def _scan(self, source: str, response: Response) -> list[Link]:
        links = self._scanner.links(source, response.media_type, response.url, response.encoding)
        if "nofollow" not in source:
            return links
        written = filter(None, map(_HREF.search, _NOFOLLOW_TAG.findall(source)))
        shunned = {
            response.resolve_link(html.unescape(found[found.lastindex or 0])) for found in written
        }
        return [link._replace(marks=0) if link.url in shunned else link for link in links]


def _add_links(response: Response, find: Callable[[], list[Link]]) -> None:
    try:
        response.links += find()
    except Exception:  # whatever a scanner trips over, the response is still worth keeping
        response.note = UNREADABLE


def mark_controls(response: Response) -> None:
    """Mark the links of a page that its labels or markup show to be actions."""
    from warc2zim.crawl.discover.controls import control_urls  # only a login needs it

    markups = filter(None, (response.text, response.rendered))
    acting = set[str]().union(*(control_urls(markup, response) for markup in markups))
    response.links = [
        link._replace(marks=link.marks | Mark.ACTS)
        if link.url in acting and link.kind is not Kind.RESOURCE
        else link
        for link in response.links
    ]


def guess_icon(response: Response) -> Response:
    """Queue the icon that browsers look for unasked, which a ZIM can show as its own."""
    if response.request.depth == 0 and response.request.kind is Kind.PAGE and response.is_html:
        response.links.append(Link(f"{urls.origin_of(response.url)}/favicon.ico", Kind.GUESS))
    return response


def note_empty_shell(response: Response) -> Response:
    """Note a page that has scripts, but next to no text or links until they have run."""
    if response.is_html and response.request.kind is Kind.PAGE and not response.note:
        pages = [link for link in response.links if link.kind is Kind.PAGE]
        if (
            len(pages) <= _MOST_LINKS_OF_SHELL
            and not any(link.redirect for link in pages)
            and "<script" in response.text
            and len(main_text(_NOSCRIPT.sub("", response.text)).text) < _FEWEST_LETTERS
        ):
            response.note = NEEDS_BROWSER
    return response
