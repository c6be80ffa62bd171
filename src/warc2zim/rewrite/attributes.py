"""Which attributes hold URLs, and what the page does with each."""

import re

from warc2zim import pywb_parts
from warc2zim.rewrite.links import Linker, Role
from warc2zim.rewrite.markup import Tag

_PYWB_ROLES = {"mp_": Role.LINK, "if_": Role.FRAME, "fr_": Role.FRAME, "js_": Role.SCRIPT}
# These hold no single URL, or one that browsers never load.
_NOT_LOADED = ("", "archive", "cite", "codebase", "content", "value")
_SVG_REFERRERS = ("use", "feimage", "pattern", "lineargradient", "radialgradient", "textpath")
_ADDED = {
    "a": {"xlink:href": Role.LINK},
    "button": {"formaction": Role.ACTION},
    "form": {"action": Role.ACTION},
    "input": {"formaction": Role.ACTION},
    "link": {"imagesrcset": Role.RESOURCE},
    "script": {"href": Role.SCRIPT},
    "track": {"src": Role.RESOURCE},
    **{tag: {"background": Role.RESOURCE} for tag in ("table", "tr", "td", "th")},
    **{tag: {"href": Role.RESOURCE, "xlink:href": Role.RESOURCE} for tag in _SVG_REFERRERS},
}
_LINK_ROLES = {
    "stylesheet": Role.STYLE,
    "modulepreload": Role.SCRIPT,
    "preload": Role.RESOURCE,
    "icon": Role.RESOURCE,
    "apple-touch-icon": Role.RESOURCE,
    **dict.fromkeys(("alternate", "canonical", "next", "prev"), Role.LINK),
}
# https://html.spec.whatwg.org/#parse-a-srcset-attribute: a URL may hold commas, but not end in one.
_CANDIDATE = re.compile(r"([^\s,](?:[^\s,]++|,++(?=[^\s,]))*+)([^,]*+)")


def _build_table() -> dict[str, dict[str, Role]]:
    table = {
        tag: {
            name: _PYWB_ROLES.get(code, Role.RESOURCE)
            for name, code in attributes.items()
            if name not in _NOT_LOADED
        }
        for tag, attributes in pywb_parts.url_attributes().items()
    }
    for tag, attributes in _ADDED.items():
        table.setdefault(tag, {}).update(attributes)
    return {tag: attributes for tag, attributes in table.items() if attributes}


URL_ATTRIBUTES = _build_table()
"""Tag -> attribute -> role. The browser script is given the same table."""

LAZY_ATTRIBUTES = ("data-src", "data-srcset", "data-lazy-src", "data-original")
"""Lazy loaders copy these into `src`, which is when they are rewritten; they only count here."""


def role_of(tag: Tag, attribute: str) -> Role | None:
    """Return the role of an attribute's URL, or None if it holds none."""
    if tag.name == "link" and attribute == "href":
        relations = tag.get("rel").split()
        role = next((role for rel, role in _LINK_ROLES.items() if rel in relations), Role.HINT)
        return Role.HINT if role is Role.LINK and "prefetch" in relations else role
    return URL_ATTRIBUTES.get(tag.name, {}).get(attribute)


def rewrite_srcset(value: str, linker: Linker) -> str:
    """Rewrite each candidate of a `srcset`."""
    return _CANDIDATE.sub(lambda found: linker(found[1], Role.RESOURCE) + found[2], value)
