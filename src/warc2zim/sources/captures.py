"""Turn a record into what the catalog keeps of it: facts about a body, and where to find it.

Each body is decoded once here, so that the catalog never promises an entry that cannot be read.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import xxhash

from warc2zim.sources import codings, editions, headers
from warc2zim.sources.codings import DamageError
from warc2zim.sources.headers import Head
from warc2zim.sources.records import BLANK_LINE, LONGEST_HEADER, Record, storable
from warc2zim.sources.signs import Sign, signs_of
from warc2zim.sources.stream import OpenSource, Position, Stream
from warc2zim.web import mime, notices, posts, secrets, urls

LARGEST_REQUEST = 16 << 20
REDIRECTS = (300, 301, 302, 303, 305, 307, 308)

_LONGEST_KEPT = 400
_FORGIVEN_BYTES = 16
"""A text that lacks no more than these has lost a line end or a closing tag, and is kept."""
_DISABLE_MSE = re.compile(r'"disableMSE"\s*:\s*"?(?:true|1)')
_RENDERED_TEXT = re.compile(r"urn:text(?:Final)?:(?:\d+/)?(.*)")


class Body(NamedTuple):
    """Where a body was recorded, and what it decodes to."""

    source: int
    member: int
    skip: int
    length: int
    codings: str
    size: int
    digest: bytes
    content: bytes | None
    """The body itself, if it is so short that finding it again would cost more than keeping it."""


class Capture(NamedTuple):
    """A response, a revisit, or a page's rendered text."""

    kind: str
    url: str
    secret_mark: bytes
    """Tells apart the URLs that are the same once their secrets are blanked. Never stored."""
    path: str
    date: str
    status: int
    type: str
    charset: str
    location: str
    filename: str
    head: str
    """For an H/ entry, or empty if none is needed."""
    flaw: str
    """Why the capture cannot be used, if it cannot."""
    signs: int
    record_id: str
    concurrent_to: str
    payload_digest: str
    offset: int
    body: Body


class Revisit(NamedTuple):
    """A capture whose body is in another record."""

    capture: Capture
    declared_type: str
    refers_to: str
    refers_to_url: str
    refers_to_date: str


class RangeCapture(NamedTuple):
    """A 206 response."""

    capture: Capture
    content_range: str
    version: str
    content_type: str
    content_encoding: str


class RecordedRequest(NamedTuple):
    """A request other than GET."""

    url: str
    method: str
    fields: list[str]
    secret_mark: bytes
    record_id: str
    concurrent_to: str
    source: int
    offset: int


class Segment(NamedTuple):
    """One of the records over which a block was split."""

    fields: dict[str, str]
    offset: int
    body: Body


class EditionRecord(NamedTuple):
    """The crawler's list of what to leave out. See editions.py."""

    uri: str
    date: str
    offset: int
    body: Body


Found = Capture | Revisit | RangeCapture | RecordedRequest | Segment | EditionRecord


def secret_mark(requested: str, blanked: str) -> bytes:
    """Return a digest of a URL that has secrets, and nothing for one that has none."""
    return b"" if requested == blanked else xxhash.xxh3_128_digest(requested.encode())


def read_body(archive: OpenSource, body: Body) -> Iterator[bytes]:
    """Yield a body, decoded."""
    if body.content is not None:
        return iter((body.content,))
    stream = Stream(archive, Position(body.member, body.skip))
    return codings.decode(stream.pieces(body.length), body.codings)


def read_record(record: Record, *, source: int, all_headers: bool) -> Found | None:
    """Describe a record. Return None if it is about the crawl and not part of any site."""
    fields = record.fields
    kind = fields["warc-type"].lower()
    if "warc-segment-number" in fields:
        return Segment(fields, record.offset, _measure(record, source, [])[0])
    written = _url_field(fields, "warc-target-uri")
    if kind == "metadata" and written.startswith(editions.URI_PREFIX):
        date = fields.get("warc-date", "")
        return EditionRecord(written, date, record.offset, _measure(record, source, [])[0])
    if text_of := _RENDERED_TEXT.match(written):
        kind, written = "text", text_of[1]
    requested = urls.canonical(written)
    if (
        requested is None
        and kind in ("response", "revisit")
        and written[:4].lower() in ("", "http")
    ):
        raise DamageError("record has no valid URL")
    if requested is None or kind not in ("request", "response", "resource", "revisit", "text"):
        return None
    if kind == "request":
        return _request(record, requested, source)
    head = _response_head(record, kind)
    capture = _capture(record, requested, head, source, kind, all_headers=all_headers)
    if capture.location:
        return capture
    if kind == "revisit" or head.status == 304:
        original = urls.normalize(_url_field(fields, "warc-refers-to-target-uri"))
        refers_to, date = fields.get("warc-refers-to", ""), fields.get("warc-refers-to-date", "")
        declared, _ = mime.parse(head.headers.get("content-type", ""))
        return Revisit(capture, declared, refers_to, original or capture.url, date)
    if head.status == 206:
        names = ("content-range", "etag", "content-type", "content-encoding")
        return RangeCapture(capture, *(head.headers.get(name, "") for name in names))
    return capture


def _url_field(fields: dict[str, str], name: str) -> str:
    return fields.get(name, "").removeprefix("<").removesuffix(">")


def _read_head(record: Record) -> Head | None:
    """Return None for a head that is too long: the rest of it must not be taken for the body."""
    data = record.read_head()
    is_cut = len(data) == LONGEST_HEADER and not BLANK_LINE.search(data, len(data) - 3)
    return None if is_cut else headers.parse_head(data)


def _request(record: Record, requested: str, source: int) -> RecordedRequest | None:
    method = record.peek(32).partition(b" ")[0].upper()
    if method == b"GET" or not method.isalpha():
        return None
    head, body, content_type = _read_head(record), b"", ""
    if head and record.left <= LARGEST_REQUEST:
        claimed = codings.claimed_codings(head.headers.get("transfer-encoding", ""), "")
        body = b"".join(codings.decode_claimed(record.pieces(), claimed)[0])
        content_type = head.headers.get("content-type", "")
    url = urls.without_credentials(requested)
    fields = posts.body_fields(url, content_type, body)
    # The body's own secrets may have picked the answer, just as a URL's may.
    asked = "&".join([url, *(field.rpartition(" ")[2] for field in fields if field.endswith("="))])
    mark = (
        xxhash.xxh3_128_digest(requested.encode() + body)
        if secrets.may_choose_content(asked)
        else b""
    )
    own, other = (record.fields.get(name, "") for name in ("warc-record-id", "warc-concurrent-to"))
    return RecordedRequest(url, method.decode(), fields, mark, own, other, source, record.offset)


def _response_head(record: Record, kind: str) -> Head:
    content_type = record.fields.get("content-type", "")
    is_http = kind in ("response", "revisit") or content_type.startswith("application/http")
    while is_http and record.peek(5).upper() == b"HTTP/":
        if (head := _read_head(record)) is None:
            raise DamageError("HTTP headers are over 1 MiB")
        if not 100 <= head.status < 200 or not record.left:
            return head
    # A resource record, or an HTTP/0.9 response, is all body.
    status = 304 if kind == "revisit" else 200
    return Head("", "", {} if is_http else {"content-type": content_type}, status)


def _capture(
    record: Record, requested: str, head: Head, source: int, kind: str, *, all_headers: bool
) -> Capture:
    fields, get, status = record.fields, head.headers.get, head.status
    url, location = urls.without_credentials(requested), ""
    if status in REDIRECTS and "location" in head.headers:
        location = urls.resolve(storable(head.headers["location"]), requested) or ""
    # The ranges of an encoded file can be decoded only once they are joined.
    content_encoding = get("content-encoding", "") if status != 206 else ""
    claimed = codings.claimed_codings(get("transfer-encoding", ""), content_encoding)
    body, start, flaw = _measure(record, source, claimed)
    declared, charset = mime.parse(get("content-type", ""))
    media_type = mime.sniff(declared, start[: mime.SNIFF_BYTES], url)
    signs = signs_of(head.headers, media_type, start)
    if "warc-json-metadata" in fields and _DISABLE_MSE.search(fields["warc-json-metadata"]):
        signs |= Sign.NO_MEDIA_SOURCE
    missing = 0 if claimed else headers.bytes_missing(head, body.length)
    if "warc-truncated" in fields or (missing and not _is_forgiven(missing, body, media_type)):
        flaw = "incomplete body"
    elif missing:
        signs |= Sign.SHORT
    if location or kind == "revisit" or status in (204, 205, 304):
        flaw = ""
    elif not 200 <= status < 600 or status in REDIRECTS[1:]:
        flaw = "redirect to no web address" if status in REDIRECTS else "no usable HTTP status"
    path = urls.entry_path(url)
    is_whole_page = bool(signs & Sign.WHOLE_PAGE)
    needed = all_headers or headers.replay_needs(head, media_type, is_whole_page=is_whole_page)
    return Capture(
        "text" if kind == "text" else "response",
        url,
        secret_mark(requested, url),
        path,
        fields.get("warc-date", ""),
        status,
        media_type,
        charset,
        location,
        headers.attachment_name(head, path),
        headers.stored_text(head) if needed and head.first else "",
        flaw,
        signs,
        fields.get("warc-record-id", ""),
        fields.get("warc-concurrent-to", ""),
        fields.get("warc-payload-digest", "").lower(),
        record.offset,
        body,
    )


def _is_forgiven(missing: int, body: Body, media_type: str) -> bool:
    is_text = media_type in mime.PAGES or media_type == mime.TEXT
    return is_text and missing <= min(_FORGIVEN_BYTES, body.size // 10)


def _measure(record: Record, source: int, claimed: Sequence[str]) -> tuple[Body, bytes, str]:
    """Read a body through. Return it, its first bytes, and what is wrong with its codings."""
    position, length = record.position, record.left
    if length <= _LONGEST_KEPT and not claimed:
        whole = record.read()
        body = Body(source, *position, length, "", length, xxhash.xxh3_128_digest(whole), whole)
        return body, whole, ""
    size, start, real, flaw, digest = 0, b"", "", "", xxhash.xxh3_128()
    try:
        pieces, real = codings.decode_claimed(record.pieces(), claimed)
        for piece in pieces:
            if size < notices.START_BYTES:
                start += piece[: notices.START_BYTES - size]
            size += len(piece)
            digest.update(piece)
    except codings.CodingError as error:
        flaw = str(error)
    content = start if size <= _LONGEST_KEPT else None
    return Body(source, *position, length, real, size, digest.digest(), content), start, flaw
