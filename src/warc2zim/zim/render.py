"""The workers' job: turn a recorded body into what is stored and indexed."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import webencodings
import xxhash

from warc2zim.catalog.lookup import Lookup
from warc2zim.catalog.store import Catalog, Entry
from warc2zim.errors import UsageError
from warc2zim.pages.text import main_text, one_line
from warc2zim.rewrite.documents import LARGEST_DOCUMENT, Rewriter, is_internal
from warc2zim.rewrite.js import find_jsonp_call, reads_as_script
from warc2zim.rewrite.links import NAVIGATING, NEEDED, Reference, Role
from warc2zim.rewrite.refresh import with_refresh_header
from warc2zim.rewrite.site_edits import SiteEdits
from warc2zim.rewrite.styled_xml import STYLED_START, STYLED_XML
from warc2zim.rulebook.edits import Edit
from warc2zim.rulebook.fuzzy import Rules
from warc2zim.sources.captures import Body
from warc2zim.support.losses import Coverage, Loss
from warc2zim.web import mime, urls
from warc2zim.web.charsets import UTF8, Charsets
from warc2zim.zim import images, reading, search
from warc2zim.zim.edited import Editor
from warc2zim.zim.listing import Listing

LARGEST_SENT = 1 << 16
"""A larger body that needs no change is not sent back: the writer streams it from the input."""

_TYPE_FOR = {Role.SCRIPT: mime.JS, Role.STYLE: mime.CSS}
_MAY_BE_MISLABELLED = mime.VAGUE | {mime.HTML, mime.JSON}
_PROSE = frozenset({mime.TEXT, "text/markdown", "text/x-markdown", "text/x-rst"})
_DOWNLOAD_TYPE = re.compile("octet|download|binary|unknown|pdf|acrobat")
_FEWEST_WORDS = 3
"""A shorter text file is a reply to a script, not something to search for."""


class Stored(NamedTuple):
    """An entry, ready for the writer."""

    path: str
    type: str
    content: bytes | Body
    digest: bytes
    listing: Listing | None = None


class Use(NamedTuple):
    """How a page loads a script or a style sheet, which decides its type and default charset."""

    type: str
    encoding: str


@dataclass
class Batch:
    """The results of one task."""

    stored: list[tuple[Any, ...]] = field(default_factory=list)
    """Each a Stored, as a plain tuple, which passes between processes much faster."""
    postponed: list[int] = field(default_factory=list)
    """Entries labelled as HTML that may be scripts. Only the pages that load them can tell."""
    uses: dict[str, Use] = field(default_factory=dict)
    downloads: set[str] = field(default_factory=set)
    """The paths of the entries that pages offer for saving."""
    fired: set[Edit] = field(default_factory=set)
    losses: list[Loss] = field(default_factory=list)
    links: Coverage = field(default_factory=Coverage)
    resources: Coverage = field(default_factory=Coverage)


@dataclass
class Renderer:
    """Renders entries by id. Pages go first, with `uses` unknown; the rest then learn from them."""

    catalog: Catalog
    rules: Rules
    charsets: Charsets
    custom_css: bool
    shrink_images: bool
    failed_items: Path | None
    repeats: Set[int]
    """Pages with the same body as an earlier one, whose text need not be extracted again."""
    heeds_noindex: bool
    edits: SiteEdits
    with_words: bool
    """Whether the site's own search box needs a word index."""
    uses: Mapping[str, Use] | None = None

    def __call__(self, ids: list[int]) -> Batch:
        batch = Batch()
        for entry in self.catalog.entries_by_id(ids):
            try:
                stored = self._render(self._editor.edited(entry, batch.fired), batch)
            except UsageError, OSError:
                raise  # a user's rule or the disk is at fault, and will be again
            except Exception as error:
                stored = self._keep_as_recorded(entry, error, batch)
            if stored:
                batch.stored.append(stored[:])
            else:
                batch.postponed.append(entry.id)
        return batch

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.catalog, self.rules)

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self.edits, self.catalog, self._lookup, self.charsets)

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self._lookup.cached, custom_css=self.custom_css)

    @cached_property
    def _pages(self) -> reading.PageReader:
        return reading.PageReader(
            self.catalog, self._lookup, self.charsets, heeds_noindex=self.heeds_noindex
        )

    def _render(self, entry: Entry, batch: Batch) -> Stored | None:
        if entry.type in mime.PAGES and entry.filename:
            return self._unchanged(entry)._replace(type=mime.BINARY)  # to be saved, not shown
        if entry.type == mime.HTML and entry.body.size <= LARGEST_DOCUMENT:  # to inflate it once
            entry = entry._replace(body=entry.body._replace(content=self.catalog.read(entry.body)))
        use = self.uses.get(entry.path) if self.uses else None
        media_type = self._type_in_use(entry, use)
        if media_type is None:
            return None
        if media_type in mime.REWRITTEN:
            return self._rewritten(entry, media_type, use.encoding if use else "", batch)
        if self._is_styled_xml(entry):
            return self._rewritten(entry, STYLED_XML, "", batch)
        if self.shrink_images and (smaller := self._shrunk(entry)):
            return smaller
        stored = self._unchanged(entry)
        if entry.status != 200:
            return stored
        if media_type in _PROSE:
            return self._with_plain_text(stored, entry)
        if self._is_pdf(entry) and entry.body.size <= reading.LARGEST_PDF:
            data = self.catalog.read(entry.body)
            listing = reading.pdf_listing(entry, data, with_words=self.with_words)
            return stored._replace(type=mime.PDF, listing=listing)
        return stored

    def _is_styled_xml(self, entry: Entry) -> bool:
        is_xml = entry.type.endswith(("/xml", "+xml", "/xsl")) and not entry.filename
        return is_xml and STYLED_START.search(self._start(entry, 4096)) is not None

    def _is_pdf(self, entry: Entry) -> bool:
        """Download scripts send a PDF under any type that makes a browser save it."""
        may_be = _DOWNLOAD_TYPE.search(entry.type)
        return entry.type == mime.PDF or bool(may_be and self._start(entry, 5) == b"%PDF-")

    def _start(self, entry: Entry, length: int) -> bytes:
        start = bytearray()
        for piece in self.catalog.pieces(entry.body):
            start += piece
            if len(start) >= length:
                break
        return bytes(start[:length])

    def _type_in_use(self, entry: Entry, use: Use | None) -> str | None:
        """Browsers run a script under nearly any type. Return None if it is too early to tell."""
        is_html = entry.type == mime.HTML
        if entry.type not in _MAY_BE_MISLABELLED or not (is_html or use or "?" in entry.url):
            return entry.type
        start = self._start(entry, mime.SNIFF_BYTES).decode("utf-8-sig", "replace").lstrip()
        if start.startswith("<") or "\0" in start:
            return entry.type
        if is_html and self.uses is None:
            return None
        if use:
            return use.type
        is_script = is_html and entry.body.content and reads_as_script(entry.body.content)
        return mime.JS if is_script or find_jsonp_call(start, entry.url) else entry.type

    def _shrunk(self, entry: Entry) -> Stored | None:
        if entry.type not in images.SHRINKABLE or entry.body.size > images.LARGEST_IMAGE:
            return None
        smaller = images.shrink(self.catalog.read(entry.body))
        if smaller is None:
            return None
        return _changed(entry, images.WEBP, smaller)

    def _with_plain_text(self, stored: Stored, entry: Entry) -> Stored:
        body = stored.content
        if not isinstance(body, bytes):
            body = self._start(entry, 4 * search.LONGEST_TEXT)
        if len(body.split(maxsplit=_FEWEST_WORDS)) < _FEWEST_WORDS or mime.is_binary(body):
            return stored
        text, encoding = self.charsets.decode(body, mime.TEXT, entry.charset)
        if not webencodings.lookup(encoding):  # a charset of the user's that no browser reads
            whole, _ = self.charsets.decode(self.catalog.read(entry.body), mime.TEXT, entry.charset)
            stored, encoding = _changed(entry, mime.TEXT, whole.encode()), UTF8
        listing = reading.text_file_listing(entry, text, with_words=self.with_words)
        return stored._replace(type=f"{entry.type}; charset={encoding}", listing=listing)

    def _unchanged(self, entry: Entry) -> Stored:
        body = entry.body
        content = self.catalog.read(body) if body.size <= LARGEST_SENT else body
        has_charset = entry.charset and (entry.type.startswith("text/") or "xml" in entry.type)
        media_type = f"{entry.type}; charset={entry.charset}" if has_charset else entry.type
        return Stored(entry.path, media_type, content, body.digest)

    def _rewritten(self, entry: Entry, media_type: str, inherited: str, batch: Batch) -> Stored:
        if entry.body.size > LARGEST_DOCUMENT:
            raise ValueError(f"it is larger than {LARGEST_DOCUMENT >> 20} MiB")
        body = self.catalog.read(entry.body)
        source, encoding = self.charsets.decode(body, media_type, entry.charset, inherited)
        source = with_refresh_header(source, media_type, entry.head)
        text, references = self._rewriter.rewrite(
            source, media_type, entry.url, entry.path, encoding
        )
        stored = _changed(entry, media_type, text.encode())
        saved = (link.path for link in references if link.role is Role.DOWNLOAD)
        batch.downloads.update(filter(None, saved))
        if entry.status >= 400:
            return stored
        _count(references, entry, encoding, batch)
        if media_type not in mime.PAGES:
            return stored
        rendered = self.catalog.rendered_text(entry.url)
        if entry.id in self.repeats and not rendered:
            return stored
        page = main_text(source).with_rendered(rendered)
        return stored._replace(listing=self._pages.listing(entry, page, with_words=self.with_words))

    def _keep_as_recorded(self, entry: Entry, error: Exception, batch: Batch) -> Stored:
        how = "without its text indexed" if self._is_pdf(entry) else "unrewritten"
        reason = f"kept {how}: {one_line(str(error) or type(error).__name__)[:100]}"
        batch.losses.append(self.catalog.loss(reason, entry.body.source, entry.offset, entry.url))
        if self.failed_items:
            self.failed_items.mkdir(parents=True, exist_ok=True)
            with (self.failed_items / entry.body.digest.hex()).open("wb") as file:
                file.writelines(self.catalog.pieces(entry.body))
        return self._unchanged(entry)


def _changed(entry: Entry, media_type: str, content: bytes) -> Stored:
    return Stored(entry.path, media_type, content, xxhash.xxh3_128_digest(content))


def _count(references: list[Reference], entry: Entry, encoding: str, batch: Batch) -> None:
    own_site = urls.origin_of(entry.url) + "/"
    links = [
        path
        for url, role, path in references
        if role in NAVIGATING and (url.startswith(own_site) or is_internal(url, entry.url))
    ]
    needed = [reference for reference in references if reference.role in NEEDED]
    for _, role, path in needed:
        if path and role in _TYPE_FOR:
            # On a UTF-8 page, an unlabelled text is judged like any other unlabelled text.
            batch.uses[path] = Use(_TYPE_FOR[role], "" if encoding == UTF8 else encoding)
    resources = [reference.path for reference in needed]
    for coverage, paths in ((batch.links, links), (batch.resources, resources)):
        coverage.total += len(paths)
        coverage.found += len(paths) - paths.count(None)
