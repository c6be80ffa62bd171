"""Write responses to WARC 1.1 files, in step with the crawl's state.

A file is only as long as the last checkpoint says. Whatever follows, whole or torn, is cut off
when the crawl resumes, and the URLs that it held are still queued.
"""

import hashlib
import os
import zlib
from base64 import b32encode
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from uuid import uuid4

from isal import isal_zlib
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from warc2zim.crawl.frontier.state import State
from warc2zim.crawl.messages import Request, Response
from warc2zim.errors import InputError, UsageError, Warc2ZimError
from warc2zim.sources import editions
from warc2zim.sources.codings import PIECE
from warc2zim.support.version import __version__
from warc2zim.web import mime, urls
from warc2zim.web.secrets import is_secret_header, may_choose_content

SUFFIX = ".warc.gz"
UNCHANGED = "unchanged"

_VERSION = "WARC/1.1"
_WORTH_STORING = 16_000
"""Below this size of body, compressing the headers gains more than it costs."""
_PAYLOAD = "WARC-Payload-Digest"
_SESSION_HEADERS = (b"set-cookie", b"set-cookie2", b"authentication-info")
_PLAIN_HEADERS = ("user-agent", "host", "accept", "accept-encoding")


def part_path(first: Path, number: int) -> Path:
    """Return the name of a crawl's file: site.warc.gz, then site-00002.warc.gz and so on."""
    stem = first.name.removesuffix(SUFFIX)
    return first if number == 1 else first.with_name(f"{stem}-{number:05}{SUFFIX}")


class _Head(NamedTuple):
    """HTTP headers that warcio writes as they are. Its own class re-encodes what is not ASCII."""

    headers_buff: bytes

    def compute_headers_buffer(self, _: object) -> None:
        pass


class _Member:
    """Makes a gzip member of one record, several times faster than zlib."""

    def __init__(self, file: IO[bytes], *, compress: bool) -> None:
        self._file = file
        # isal has no way to store data as it is, which is also much faster to read back.
        self._compressor = (
            isal_zlib.compressobj(wbits=31) if compress else zlib.compressobj(0, wbits=31)
        )

    def write(self, data: bytes) -> None:
        self._file.write(self._compressor.compress(data))

    def flush(self) -> None:
        self._file.write(self._compressor.flush())


class Recorder:
    """A stage that records each response that is not in the archive already."""

    def __init__(self, first: Path, state: State, largest_part: int) -> None:
        self._first, self._state, self._db = first, state, state.db
        self._largest_part = largest_part
        self._lengths: dict[int, int] = dict(self._db.execute("SELECT * FROM warcs"))
        self._file: IO[bytes] | None = None
        self._has_new_captures = False
        for number, length in self._lengths.items():
            path = part_path(first, number)
            if length and (not path.exists() or path.stat().st_size < length):
                raise InputError(f"{path} is missing or cut short; --overwrite starts afresh")
            if path.exists() and path.stat().st_size > length:
                os.truncate(path, length)
        state.before_checkpoint.append(self._save)

    @property
    def paths(self) -> list[Path]:
        """The files that hold records."""
        return [part_path(self._first, number) for number, size in self._lengths.items() if size]

    @property
    def size(self) -> int:
        """Their size together."""
        return sum(self._lengths.values())

    def close(self) -> None:
        """Release the current file."""
        if self._file:
            self._file.close()

    def make_conditional(self, request: Request) -> None:
        """Ask for a URL only if it differs from its last capture."""
        query = "SELECT etag, modified FROM captures WHERE request = ?"
        known = self._db.execute(query, (_identity(request),)).fetchone() or ()
        for name, value in zip(("If-None-Match", "If-Modified-Since"), known, strict=False):
            if value:
                request.headers[name] = value

    def __call__(self, response: Response) -> Response:
        is_news = response.status != 304 and self._record(response)
        if is_news and self._state["updating"] and response.is_html and not response.rendered:
            self.record_text(response.url, "")  # or the text of an earlier rendering would stand
        if not is_news and self._state["updating"]:
            response.note = response.note or UNCHANGED
        return response

    def record_text(self, url: str, text: str) -> None:
        """Store a page's rendered text, under the name that Browsertrix gives it."""
        name, body = f"urn:text:{urls.without_credentials(url)}", text.encode(errors="replace")
        self._record_note("resource", name, "text/plain; charset=utf-8", BytesIO(body))

    def record_edition(self, withdrawals: Iterable[editions.Withdrawal]) -> None:
        """Store which URLs a book is to leave out from now on."""
        self._state["id"] = self._state["id"] or uuid4().hex
        with SpooledTemporaryFile(16 * PIECE) as body:
            body.writelines(editions.write_line(*withdrawal) for withdrawal in withdrawals)
            name = editions.URI_PREFIX + self._state["id"]
            # It covers only earlier captures, so the same list is written again after new ones.
            if self._has_new_captures and body.tell():
                self._db.execute("DELETE FROM captures WHERE request = ?", (name,))
            self._record_note("metadata", name, editions.CONTENT_TYPE, body)
        self._has_new_captures = False

    def recorded_urls(self) -> Iterator[str]:
        """Yield each URL that has a capture."""
        rows = self._db.execute("SELECT request FROM captures WHERE request NOT LIKE 'urn:%'")
        return (request.split()[1] for (request,) in rows)

    def _record_note(self, kind: str, name: str, content_type: str, body: IO[bytes]) -> None:
        """Store a record of our own, unless it repeats the last. At first, that is an empty one."""
        digest = _digest(b"", body)
        if self._is_news(name, digest, first_answer=_DIGEST_OF_NOTHING):
            fields = [*_fields(kind, name, _timestamp()), (_PAYLOAD, digest)]
            self._write(fields, content_type, b"", body)
            self._db.execute("REPLACE INTO captures VALUES (?, ?, '', '')", (name, digest))

    def _record(self, response: Response) -> bool:
        request, url = response.request, _recorded_url(response.request)
        digest = _digest(b"", response.raw)
        location = response.location and urls.without_credentials(response.location)
        identity, answer = _identity(request), f"{response.status} {digest} {location}"
        answer += " disableMSE" * response.without_media_source
        news = self._is_news(identity, answer)
        if news:
            self._has_new_captures = True
            date = _timestamp(response.date)
            record_id = self._write_response(response, url, date, digest)
            fields = [*_fields("request", url, date), ("WARC-Concurrent-To", record_id)]
            head, body = _request_head(response, url), BytesIO(request.body)
            fields.append((_PAYLOAD, _digest(b"", body) if request.body else _DIGEST_OF_NOTHING))
            self._write(fields, "application/http; msgtype=request", head, body)
        validators = [response.headers.get(name, "") for name in ("etag", "last-modified")]
        usable = [value if response.ok and value.isascii() else "" for value in validators]
        self._db.execute("REPLACE INTO captures VALUES (?, ?, ?, ?)", (identity, answer, *usable))
        return news

    def _is_news(self, identity: str, answer: str, first_answer: str = "") -> bool:
        """Tell whether an answer is to be written, and if so have a file ready for it."""
        known = self._db.execute("SELECT answer FROM captures WHERE request = ?", (identity,))
        if (known.fetchone() or (first_answer,)) == (answer,):
            return False
        number = len(self._lengths)
        if not number or self._lengths[number] >= self._largest_part:
            self._open(number + 1)
        elif self._file is None:
            self._open(number)
        return True

    def _write_response(self, response: Response, url: str, date: str, digest: str) -> str:
        reusable = response.status == 200 and response.size and response.request.method == "GET"
        query = "SELECT url, date, record FROM bodies WHERE digest = ?"
        original = self._db.execute(query, (digest,)).fetchone() if reusable else None
        fields = _fields("revisit" if original else "response", url, date)
        fields.append((_PAYLOAD, digest))
        if response.without_media_source:
            fields.append(("WARC-JSON-Metadata", '{"disableMSE": true}'))
        record_id = fields[1][1]
        if original:
            names = ("WARC-Refers-To-Target-URI", "WARC-Refers-To-Date", "WARC-Refers-To")
            fields += zip(names, original, strict=True)
            fields.append(("WARC-Profile", WARCWriter.REVISIT_PROFILE_1_1))
        body = BytesIO() if original else response.raw
        compress = mime.is_compressible(response.media_type)
        head = _response_head(response)
        self._write(fields, "application/http; msgtype=response", head, body, compress=compress)
        if reusable and not original:
            row = (digest, urls.without_credentials(url), date, record_id)
            self._db.execute("INSERT INTO bodies VALUES (?, ?, ?, ?)", row)
        return record_id

    def _open(self, number: int) -> None:
        path = part_path(self._first, number)
        if number not in self._lengths:
            if path.exists():
                raise UsageError(f"{path} exists already, and is no part of this crawl")
            # The state learns of a file first, so that no file is ever left that it disowns.
            self._save()
            self.close()
            self._file, self._lengths[number] = None, 0
            self._db.execute("INSERT INTO warcs VALUES (?, 0)", (number,))
            self._state.checkpoint()
        try:
            self._file = path.open("ab", buffering=PIECE)
        except OSError as error:
            raise Warc2ZimError(f"{path}: {error.strerror}") from error
        if not self._lengths[number]:
            about = f"software: warc2zim-crawl {__version__}\r\nformat: WARC File Format 1.1\r\n"
            fields = [*_fields("warcinfo", "", _timestamp())[:3], ("WARC-Filename", path.name)]
            self._write(fields, "application/warc-fields", b"", BytesIO(about.encode()))

    def _write(
        self,
        fields: list[tuple[str, str]],
        content_type: str,
        head: bytes,
        body: IO[bytes],
        *,
        compress: bool = True,
    ) -> None:
        assert self._file
        fields = [*fields, ("WARC-Block-Digest", _digest(head, body))]
        size, headers = body.tell(), StatusAndHeaders("", fields, protocol=_VERSION)
        body.seek(0)
        record = ArcWarcRecord("warc", fields[0][1], headers, body, _Head(head), content_type, size)
        record.payload_length = size
        try:
            member = _Member(self._file, compress=compress or size < _WORTH_STORING)
            WARCWriter(member, gzip=False, warc_version=_VERSION).write_record(record)
        except OSError as error:
            raise Warc2ZimError(f"{self._file.name}: {error.strerror}") from error
        self._lengths[len(self._lengths)] = self._file.tell()

    def _save(self) -> None:
        if self._file:
            self._file.flush()
            os.fsync(self._file.fileno())
            number = len(self._lengths)
            self._db.execute("REPLACE INTO warcs VALUES (?, ?)", (number, self._lengths[number]))


def _timestamp(moment: datetime | None = None) -> str:
    written = (moment or datetime.now(UTC)).isoformat(timespec="microseconds")
    return written.replace("+00:00", "Z")


def _fields(kind: str, url: str, date: str) -> list[tuple[str, str]]:
    return [
        ("WARC-Type", kind),
        ("WARC-Record-ID", f"<urn:uuid:{uuid4()}>"),
        ("WARC-Date", date),
        ("WARC-Target-URI", url),
    ]


def _recorded_url(request: Request) -> str:
    """Where a site's own key picks the content, only that key tells two captures apart."""
    blanked = urls.without_credentials(request.url)
    is_sites_own = bool(request.referrer) and blanked != request.url
    return request.url if is_sites_own and may_choose_content(blanked) else blanked


def _identity(request: Request) -> str:
    sent = f" {_digest(request.body, BytesIO())}" if request.body else ""
    return f"{request.method} {urls.without_credentials(request.url)}{sent}"


def _digest(head: bytes, body: IO[bytes]) -> str:
    state = hashlib.sha1(head, usedforsecurity=False)
    body.seek(0)
    while piece := body.read(PIECE):
        state.update(piece)
    return f"sha1:{b32encode(state.digest()).decode()}"


_DIGEST_OF_NOTHING = _digest(b"", BytesIO())


def _response_head(response: Response) -> bytes:
    headers = [pair for pair in response.raw_headers if pair[0].lower() not in _SESSION_HEADERS]
    if "transfer-encoding" in response.headers:  # the chunks are joined by now
        framing = (b"transfer-encoding", b"content-length")
        headers = [pair for pair in headers if pair[0].lower() not in framing]
        headers.append((b"Content-Length", b"%d" % response.size))
    return _head(response.status_line, headers)


def _request_head(response: Response, url: str) -> bytes:
    line = f"{response.request.method} {url.removeprefix(urls.origin_of(url))} HTTP/1.1"
    return _head(line.encode(), _without_secrets(*response.sent_headers.items()))


@lru_cache(256)
def _without_secrets(*headers: tuple[str, str]) -> list[tuple[bytes, bytes]]:
    return [
        (name.encode(), value.encode(errors="replace"))
        for name, value in headers
        if name.lower() in _PLAIN_HEADERS or not is_secret_header(name.lower(), value)
    ]


def _head(line: bytes, headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    return b"\r\n".join([line, *map(b": ".join, headers), b"\r\n"])
