"""The entries that replay needs beside the site's own: scripts, pages and the index of names."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from warc2zim.catalog import browser_index, lookup
from warc2zim.catalog.store import Catalog
from warc2zim.rewrite.attributes import URL_ATTRIBUTES
from warc2zim.rewrite.js import CALLBACK_PARAMETER
from warc2zim.rewrite.links import NOT_ARCHIVED_PAGE, RUNTIME
from warc2zim.rulebook.fuzzy import Rules
from warc2zim.support import bundled, pywb_parts
from warc2zim.web import mime, urls
from warc2zim.zim.scripts import join_modules, with_own_globals
from warc2zim.zim.texts import texts_for

LARGEST_INLINE_INDEX = 48_000
"""An index up to this many bytes travels inside the script. A larger one is cut into shards."""
SHARD_BYTES = 3000
MOST_HOSTS = 500
"""Up to this many are listed in the script, so that a URL on any other host needs no shard."""


class RuntimeEntry(NamedTuple):
    """One of our own files."""

    path: str
    type: str
    make: Callable[[], bytes]
    """Returns the content. Call each entry's once, in order."""


def runtime_entries(
    catalog: Catalog,
    rules: Rules,
    more_settings: Mapping[str, object] | None = None,
    *,
    languages: str = "eng",
    main_path: str = RUNTIME + "files-1.html",
) -> Iterator[RuntimeEntry]:
    """Yield the scripts and the index. Pages' scripts find `more_settings` among their settings."""
    size = browser_index.size(catalog)
    shard_count = 0 if size <= LARGEST_INLINE_INDEX else size // SHARD_BYTES
    settings = lookup.browser_settings(rules)
    settings["patterns"]["callbackParameter"] = CALLBACK_PARAMETER.pattern
    settings["index"] = _index_settings(catalog, shard_count)
    page_settings = {**settings, "attributes": URL_ATTRIBUTES, **(more_settings or {})}

    yield _own_file("fallback.js", mime.JS)
    yield RuntimeEntry(RUNTIME + "page.js", mime.JS, partial(_page_script, page_settings))
    yield RuntimeEntry(RUNTIME + "worker.js", mime.JS, partial(join_modules, "worker", settings))
    shown_rules = json.dumps(settings["rules"], indent=1)
    yield RuntimeEntry(RUNTIME + "rules.json", mime.JSON, shown_rules.encode)
    yield RuntimeEntry(NOT_ARCHIVED_PAGE, mime.HTML, partial(_not_archived, languages, main_path))
    if shard_count:
        yield _own_file("open.html", mime.HTML)
        next_shard = partial(_shard_script, browser_index.shards(catalog, shard_count))
        for number in range(shard_count):
            yield RuntimeEntry(f"{RUNTIME}index/{number}.js", mime.JS, next_shard)


def _own_file(name: str, media_type: str) -> RuntimeEntry:
    return RuntimeEntry(RUNTIME + name, media_type, (bundled.STATIC / name).read_bytes)


def _page_script(settings: object) -> bytes:
    wombat = with_own_globals(pywb_parts.wombat().decode())
    return wombat.encode() + join_modules("page", settings)


def _shard_script(shards: Iterator[str]) -> bytes:
    return f"document.currentScript.names = {next(shards)}".encode()


def _not_archived(languages: str, main_path: str) -> bytes:
    """Return the page that a visitor gets in place of one that the book lacks."""
    template = (bundled.STATIC / "missing.html").read_text("utf-8")
    main_link = urls.relative_link(NOT_ARCHIVED_PAGE, main_path)
    return texts_for(languages).fill(template, main_link=main_link).encode()


def _index_settings(catalog: Catalog, shard_count: int) -> dict[str, object]:
    if not shard_count:
        return {"inline": next(browser_index.shards(catalog, 1))}
    return {
        "inline": browser_index.urgent_names(catalog, LARGEST_INLINE_INDEX // 2),
        "hosts": browser_index.hosts(catalog, MOST_HOSTS),
        "shardCount": shard_count,
    }
