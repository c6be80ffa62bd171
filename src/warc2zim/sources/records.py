"""Find each intact WARC or ARC record in a stretch of a source, however damaged the rest is.

warcio parses the headers. What it lacks is here: noticing truncation and wrong lengths, and
picking up again at the next record. That same search lets workers start anywhere in a file.
"""

import base64
import contextlib
import hashlib
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import BinaryIO, NamedTuple

from warc2zim.sources.codings import DamageError
from warc2zim.sources.fields import split_head
from warc2zim.sources.stream import CUT_SHORT, OpenSource, Position, Stream
from warc2zim.support.losses import Loss
from warc2zim.web import urls
from warc2zim.web.secrets import without_userinfo

LONGEST_HEADER = 1 << 20
LONGEST_SKIP = 1 << 18
"""A record that starts deeper than this in a compressed member is too slow to come back to."""

BLANK_LINE = re.compile(rb"\n\r?\n")
_LINE_END = re.compile(rb"\n")
_WARC_LINE = rb"WARC/[01]\.\d\d?\r?\n"
_ARC_LINE = (
    rb"((?:https?|dns|filedesc):[^\r\n]{1,4000}?)"  # early crawlers left spaces in URLs
    rb"( \S{1,50} \d{14} \S{1,200})[^\n]{0,200}"  # address, date, type, and any further fields
    rb"( \d{1,20})\r?\n"
)
_ARC_HEAD = re.compile(_ARC_LINE)
RECORD_START = re.compile(rb"(?=%s|%s)" % (_WARC_LINE, _ARC_LINE))
_NEXT_RECORD = re.compile(rb"(?=%s)|(?<![^\n])(?=%s)" % (_WARC_LINE, _ARC_LINE))
_RECORD_END = b"\r\n\r\n"
_UNCOUNTED = re.compile(rb"(?s)(?![\r\n]*+(?:WARC/|\Z)).{1,64}?(?=\r\n\r\n(?:%s|\Z))" % _WARC_LINE)
"""What follows the block of a record whose length is a few bytes short."""
_NO_RECORD = "unreadable record header"
_WRONG_LENGTH = "record's length is wrong"


class SolidCompressionError(Exception):
    """The source is compressed as a whole, not record by record."""


class Record:
    """A record whose block is being read. Field names are lower-case."""

    def __init__(self, fields: dict[str, str], offset: int, stream: Stream, *, verify: bool):
        self.fields = fields
        self.offset = offset
        self.left = int(fields["content-length"])
        self._stream = stream
        self._hash = None
        if verify:
            algorithm, _, self._digest = fields.get("warc-block-digest", "").lower().partition(":")
            self._hash = hashlib.new(algorithm) if algorithm in ("sha1", "sha256") else None

    @property
    def position(self) -> Position:
        """Where the unread rest of the block starts."""
        return self._stream.position

    def read_head(self) -> bytes:
        """Take the lines up to the next blank one."""
        return self._took(self._stream.read_through(BLANK_LINE, min(self.left, LONGEST_HEADER)))

    def read(self) -> bytes:
        """Take the rest of a short block."""
        return self._took(self._stream.read(self.left))

    def pieces(self) -> Iterator[bytes]:
        """Take the rest of the block."""
        return map(self._took, self._stream.pieces(self.left))

    def peek(self, size: int) -> bytes:
        """Return the next bytes of the block without taking them."""
        return self._stream.peek(min(size, self.left)) if self.left and self._stream.more() else b""

    def _took(self, piece: bytes) -> bytes:
        self.left -= len(piece)
        if self._hash:
            self._hash.update(piece)
        return piece

    def digest_holds(self) -> bool:
        """Tell whether the block, now read in full, is what its header says."""
        if self._hash is None:
            return True
        base32 = base64.b32encode(self._hash.digest()).decode().lower().rstrip("=")
        return self._digest.rstrip("=") in (base32, self._hash.hexdigest())


class Stretch[Found](NamedTuple):
    """What a stretch held. It is to be trusted only if `first` is the `next` of the one before."""

    found: list[Found]
    losses: list[Loss]
    first: Position | None
    next: Position | None


def read_stretch[Found](
    archive: OpenSource,
    start: Position,
    stop: int,
    read: Callable[[Record], Found | None],
    *,
    search: bool = False,
) -> Stretch[Found]:
    """Pass each record that starts from `start` and before the offset `stop` to `read`."""
    source = archive.source
    stream = _find(archive, start, stop) if search else Stream(archive, start)
    first = stream.position if stream else None
    found: list[Found] = []
    losses: list[Loss] = []
    lost = False
    while stream:
        at, fields = None, {}
        try:
            while stream.more() and stream.skip_newlines():
                pass
            at = stream.position
            if at.member >= stop or not stream.more():
                return Stretch(found, losses, first, at)
            if at.skip > LONGEST_SKIP:
                raise SolidCompressionError
            fields = _read_fields(stream)
            # A member's own checksum covers a record that has the member to itself.
            record = Record(fields, at.member, stream, verify=not source.magic)
            result = _guarded(read, record)
            warning = ""
            if uncounted := _finish(record, stream):
                result, stream = _read_again(archive, at, uncounted, stream.position, read)
                warning = "kept, though the record's length is too short"
            elif not record.digest_holds():
                warning = "kept, though its checksum is wrong"
            if result is not None:
                found.append(result)
                if warning:
                    losses.append(Loss(warning, source.name, at.member, _url_in(fields)))
            lost = False
        except DamageError as damage:
            at = at or stream.position
            if at.member >= stop:
                return Stretch(found, losses, first, at)
            url = _url_in(fields) or _salvage_url(archive, at)
            if url or not lost:  # while lost, a false start is no further loss
                losses.append(Loss(str(damage), source.name, at.member, url))
            lost = True
            after = Position(at.member, at.skip + 1) if source.magic else Position(at.member + 1)
            stream = _find(archive, after, source.end, exact=True)
    return Stretch(found, losses, first, None)


def _guarded[Found](read: Callable[[Record], Found | None], record: Record) -> Found | None:
    """Whatever a parser makes of one odd record costs that record alone."""
    try:
        return read(record)
    except DamageError, OSError:
        raise
    except Exception as error:
        raise DamageError(f"unreadable record ({type(error).__name__})") from error


def _read_fields(stream: Stream) -> dict[str, str]:
    if b"WARC/".startswith(stream.peek(5)):
        head = stream.read_through(BLANK_LINE, LONGEST_HEADER)
        if not head.endswith((b"\n\r\n", b"\n\n")):
            raise DamageError(_NO_RECORD if stream.more() else CUT_SHORT)
        if head.count(b"\nWARC-Type:") > 1:  # cut off, and run into the next record
            raise DamageError(_NO_RECORD)
        _, headers = split_head(head)
    else:
        line = _ARC_HEAD.match(head := stream.read_through(_LINE_END, 8192))
        headers = _arc_fields(b"".join(line.groups())) if line else []
    fields = {name.lower(): value for name, value in headers}
    if not head.isascii():
        fields = {name: storable(value) for name, value in fields.items()}
    length = fields.get("content-length", "")
    if not (length.isascii() and length.isdigit() and len(length) < 20 and "warc-type" in fields):
        raise DamageError(_NO_RECORD)
    return fields


def storable(value: str) -> str:
    """Escape the bytes of a field that are not UTF-8."""
    return value if value.isascii() else urls.escape_bytes(value)


def _arc_fields(line: bytes) -> list[tuple[str, str]]:
    from warcio.recordloader import ARC2WARCHeadersParser  # slow to load
    from warcio.statusandheaders import StatusAndHeadersParserException

    try:
        return list(ARC2WARCHeadersParser().parse(io.BytesIO(line)).headers)
    except StatusAndHeadersParserException, ValueError:
        return []


def _finish(record: Record, stream: Stream) -> int:
    """Read to the record's end. Return how many bytes of its block the header did not count."""
    for _ in record.pieces() if record.left else ():
        pass
    if stream.take_last(_RECORD_END):
        return 0
    if stream.peek(4) != _RECORD_END and (uncounted := _UNCOUNTED.match(stream.peek(128))):
        return uncounted.end()
    if stream.skip_newlines() < 2 and stream.peek(1) and not RECORD_START.match(stream.peek(8192)):
        raise DamageError(_WRONG_LENGTH)
    return 0


def _read_again[Found](
    archive: OpenSource,
    at: Position,
    uncounted: int,
    counted_end: Position,
    read: Callable[[Record], Found | None],
) -> tuple[Found | None, Stream]:
    """Read a record at its real length, unless it was cut off and has run into another."""
    stream = Stream(archive, at)
    fields = _read_fields(stream)
    if Stream(archive, stream.position).seek(_NEXT_RECORD, counted_end):
        raise DamageError(_WRONG_LENGTH)
    fields["content-length"] = str(int(fields["content-length"]) + uncounted)
    record = Record(fields, at.member, stream, verify=not archive.source.magic)
    result = _guarded(read, record)
    if _finish(record, stream) or not record.digest_holds():
        raise DamageError(_WRONG_LENGTH)
    return result, stream


def _find(archive: OpenSource, start: Position, stop: int, *, exact: bool = False) -> Stream | None:
    """Return a stream at the next thing that looks like a record."""
    member = start.member if exact else archive.next_member(start.member, stop)
    skip = start.skip
    while member is not None:
        stream = Stream(archive, Position(member, skip))
        try:
            return stream if stream.seek(_NEXT_RECORD, Position(stop)) else None
        except DamageError:
            member, skip = archive.next_member(stream.member + 1, stop), 0
    return None


def _url_in(fields: Mapping[str, str]) -> str:
    written = urls.escape_bytes(fields.get("warc-target-uri", "").strip("<>"))
    return urls.without_credentials(without_userinfo(written))


def _salvage_url(archive: OpenSource, at: Position) -> str:
    """Read a damaged record in tiny steps, to get at what comes before the damage."""
    head = b""
    with contextlib.suppress(DamageError):
        for piece in Stream(archive, at, step=32).pieces(2048):
            head += piece
    line = re.search(rb"(?i)\nWARC-Target-URI: *(\S+)\r?\n", BLANK_LINE.split(head)[0] + b"\n")
    return _url_in({"warc-target-uri": line[1].decode(errors="replace")}) if line else ""


def write_record(
    file: BinaryIO, fields: Mapping[str, str], length: int, block: Iterable[bytes]
) -> None:
    """Write a record to a scratch file, for what has to be put together before it can be read."""
    lines = [f"{name}: {urls.escape_bytes(value)}\r\n" for name, value in fields.items()]
    head = f"WARC/1.1\r\n{''.join(lines)}content-length: {length}\r\n\r\n"
    file.write(head.encode(errors="replace"))
    file.writelines(block)
    file.write(_RECORD_END)


def expand(archive: OpenSource, file: BinaryIO) -> list[Loss]:
    """Write out all of a source that can be decompressed."""
    source, losses = archive.source, []
    member: int | None = source.start
    while member is not None:
        stream = Stream(archive, Position(member))
        try:
            while stream.more():
                file.writelines(stream.pieces(stream.ready))
            break
        except DamageError as damage:
            if stream.member != member or member == source.start:
                losses.append(Loss(str(damage), source.name, stream.member, ""))
            member = archive.next_member(stream.member + 1, source.end)
    return losses
