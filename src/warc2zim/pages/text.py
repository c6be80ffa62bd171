"""A page's title and main text, for the search index and for exports alike."""

import re
from typing import NamedTuple

from lxml import etree

LONGEST_SOURCE = 16 << 20
"""Text beyond this many characters of markup is not extracted: its tree would take gigabytes."""

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
_UNSEEN = ("head", "script", "style", "template", "svg", "iframe", "select", "button")
_AROUND_CONTENT = ("nav", "footer", "aside", "noscript")
_ROLES = etree.XPath("//@role")
_ROLES_AROUND_CONTENT = ("navigation", "banner", "contentinfo", "search")
_BLOCK_TAG = re.compile(
    rb"<(?=/?(?:p|t[dh]|li|d[dt]|div|h[1-6r]|br|pre|section|article|header|blockquote|caption"
    rb"|figcaption|label|summary|address)[\s/>])",
    re.IGNORECASE,
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_HEADINGS = ("h1", "h2", "h3", "h4")
_FEWEST_MAIN_WORDS = 30


class PageText(NamedTuple):
    """What a page says. White space is collapsed."""

    title: str
    text: str
    headings: str = ""
    noindex: bool = False

    def with_rendered(self, rendered: str) -> "PageText":
        """Prefer what a browser showed, if scripts added much. That text includes the menus."""
        rendered = _tidy(rendered)
        return self._replace(text=rendered) if len(rendered) > 2 * len(self.text) else self


def main_text(source: str) -> PageText:
    """Extract the text of a page's main part or, if it marks none, of all but its menus."""
    # Without a space before each block's tags, `<td>a</td><td>b</td>` would read as one word.
    spaced = _BLOCK_TAG.sub(b" <", source[:LONGEST_SOURCE].encode(errors="replace"))
    root = etree.fromstring(spaced, _PARSER)
    if root is None:
        return PageText("", "")
    title = one_line(root.findtext("head/title") or "")
    noindex = any(
        meta.get("name", "").lower() == "robots" and "noindex" in meta.get("content", "").lower()
        for meta in root.iterfind("head/meta")
    )
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    mains, menus = (
        list(root.iter("main")),
        [*root.iter(*_AROUND_CONTENT), *root.findall("body/header")],
    )
    for role in _ROLES(root):  # type: ignore[union-attr]
        if role == "main":
            mains.append(role.getparent())  # type: ignore[union-attr]
        elif role in _ROLES_AROUND_CONTENT:
            menus.append(role.getparent())  # type: ignore[union-attr]
    around = [_text(menu) for menu in menus[:100]] if not mains else []
    for menu in menus:
        menu.clear(keep_tail=True)  # type: ignore[call-arg]
    part = mains[0] if mains else root
    text = _text(part)
    if part is not root and text.count(" ") < _FEWEST_MAIN_WORDS:
        part, text = root, _text(root)
    headings = [_text(heading) for heading in part.iter(*_HEADINGS)]
    # A page of nothing but menus is still a page that someone may look for.
    text = text or " ".join(around).strip()
    return PageText(title or one_line(next(iter(headings), "")), text, " ".join(headings), noindex)


def one_line(text: str) -> str:
    """Return a title or the like without control characters or stray white space."""
    return _tidy(_CONTROL.sub(" ", text))


def _text(element: etree._Element) -> str:
    return _tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _tidy(text: str) -> str:
    return " ".join(text.split())
