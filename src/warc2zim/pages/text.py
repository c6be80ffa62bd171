"""A page's title and main text, for the search index and for exports alike."""

from typing import NamedTuple

from lxml import etree

LONGEST_SOURCE = 16 << 20
"""Text beyond this many characters of markup is not extracted: its tree would take gigabytes."""

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
_UNSEEN = ("head", "script", "style", "template", "svg", "iframe", "select", "button")
_AROUND_CONTENT = ("nav", "footer", "aside", "noscript")
_ROLES = etree.XPath("//@role")
_ROLES_AROUND_CONTENT = ("navigation", "banner", "contentinfo", "search")
_BLOCKS = (
    "address", "article", "blockquote", "br", "caption", "dd", "div", "dt", "figcaption", "h1",
    "h2", "h3", "h4", "h5", "h6", "header", "hr", "label", "li", "p", "pre", "section", "summary",
    "td", "th",
)  # fmt: skip
_HEADINGS = ("h1", "h2", "h3", "h4")
_FEWEST_MAIN_WORDS = 30


class PageText(NamedTuple):
    """What a page says. White space is collapsed."""

    title: str
    text: str
    headings: str = ""
    noindex: bool = False


def main_text(source: str) -> PageText:
    """Extract the text of a page's main part or, if it marks none, of all but its menus."""
    root = etree.fromstring(source[:LONGEST_SOURCE].encode(errors="replace"), _PARSER)
    if root is None:
        return PageText("", "")
    title = _tidy(root.findtext("head/title") or "")
    noindex = any(
        meta.get("name", "").lower() == "robots" and "noindex" in meta.get("content", "").lower()
        for meta in root.iterfind("head/meta")
    )
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for block in root.iter(*_BLOCKS):  # or `<td>a</td><td>b</td>` would read as one word
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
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
    return PageText(title or next(iter(headings), ""), text, " ".join(headings), noindex)


def _text(element: etree._Element) -> str:
    return _tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _tidy(text: str) -> str:
    return " ".join(text.split())
