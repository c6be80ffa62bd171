"""The bytes of an archive file, read on from any position, whatever its compression.

A position is the file offset of a gzip member or Zstandard frame, and a count of bytes to skip
in what that decompresses to. In a plain file the count is always 0.
"""

import re
import threading
from collections.abc import Iterator
from compression import zstd
from pathlib import Path
from typing import NamedTuple

from warc2zim.errors import InputError
from warc2zim.sources import codings
from warc2zim.sources.codings import PIECE, DamageError

LARGEST_EXPANSION = 16 << 30
"""A member is refused once it has grown past this, and past codings.SUSPECT_RATIO."""

CUT_SHORT = "file ends inside the record"

_FIRST_READ = 4096
_NEWLINES = re.compile(rb"[\r\n]*")
_OVERLAP = 8192


class InputChangedError(InputError, OSError):
    """An input is no longer what it was. Like any OSError, this is no single record's fault."""


class Source(NamedTuple):
    """A WARC or ARC file, or the stretch of a WACZ that holds one."""

    name: str
    """What to call it in messages."""
    path: Path
    start: int
    end: int
    magic: bytes = b""
    """What each compressed member starts with; empty if the file is plain."""
    dictionary: bytes = b""


class Position(NamedTuple):
    """A place in a source."""

    member: int
    skip: int = 0


class OpenSource:
    """An open source, which any number of streams may read at once."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            self._file = source.path.open("rb", buffering=0)
        except FileNotFoundError:
            raise InputChangedError(f"{source.name}: deleted while it was being read") from None
        self._seeking = threading.Lock()
        self._dictionary = zstd.ZstdDict(source.dictionary) if source.dictionary else None

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def read(self, offset: int, size: int) -> bytes:
        """Return raw bytes."""
        size = max(0, min(size, self.source.end - offset))
        with self._seeking:  # Windows has no pread
            self._file.seek(offset)
            data = self._file.read(size)
        if len(data) < size:
            raise InputChangedError(f"{self.source.name}: cut short while it was being read")
        return data

    def decompressor(self) -> codings.Decompressor:
        """Return a decompressor for one member."""
        if self.source.magic == codings.GZIP_MAGIC:
            return codings.gzip_decompressor()
        return zstd.ZstdDecompressor(self._dictionary)

    def next_member(self, offset: int, stop: int) -> int | None:
        """Return the first offset before `stop` at which a member, or a plain stream, may start."""
        magic = self.source.magic
        for start in range(offset, stop, PIECE):
            if (at := self.read(start, PIECE + len(magic)).find(magic)) >= 0:
                return start + at if start + at < stop else None
        return None


class Stream:
    """Reads on from a position, across members. Raises DamageError where it cannot."""

    def __init__(self, archive: OpenSource, position: Position, step: int = PIECE) -> None:
        self._archive = archive
        self._plain = not archive.source.magic
        self._largest_read = step
        self._skip = position.skip
        self._enter(position.member)

    def _enter(self, member: int, start: bytes = b"") -> None:
        self.member = self._offset = member
        self._read_ahead = start
        self._state = None if self._plain else self._archive.decompressor()
        self._next_read = min(_FIRST_READ, self._largest_read)
        # The buffer never spans members, and `_passed` bytes of this one came before it.
        self._buffer, self._at, self._passed = b"", 0, 0

    @property
    def position(self) -> Position:
        """Where the next byte is."""
        skip = self._passed + self._at + self._skip
        return Position(self.member + skip) if self._plain else Position(self.member, skip)

    @property
    def ready(self) -> int:
        """How many bytes can be taken without reading more of the file."""
        return len(self._buffer) - self._at

    def _raw(self) -> bytes:
        data = self._read_ahead or self._archive.read(self._offset, self._next_read)
        self._read_ahead = b""
        self._offset += len(data)
        self._next_read = min(4 * self._next_read, self._largest_read)
        return data

    def _inflate(self, state: codings.Decompressor) -> bytes:
        while not state.eof:
            data = self._raw() if state.needs_input else b""
            if not data and state.needs_input:
                if self._offset == self.member:
                    break
                raise DamageError(CUT_SHORT)
            try:
                piece = state.decompress(data, PIECE)
            except codings.DECOMPRESSION_ERRORS as error:
                raise DamageError("corrupt compressed data") from error
            if self._passed > max(
                LARGEST_EXPANSION, codings.SUSPECT_RATIO * (self._offset - self.member)
            ):
                raise DamageError(f"record expands more than {codings.SUSPECT_RATIO} times")
            if piece:
                return piece
        return b""

    def _extend(self) -> bool:
        """Add more of the current member to the buffer, if there is any."""
        if self._state and self._state.eof:
            return False
        while piece := self._inflate(self._state) if self._state else self._raw():
            self._passed += self._at
            self._buffer = self._buffer[self._at :] + piece
            self._at = min(self._skip, len(self._buffer))
            self._skip -= self._at
            if self._at < len(self._buffer):
                return True
        return False

    def _next_member(self) -> bool:
        if self._state is None or not self._state.eof:
            return False
        self._skip = 0
        unused = self._state.unused_data
        self._enter(self._offset - len(unused), unused[:_FIRST_READ])
        return True

    def more(self) -> bool:
        """Make at least one byte ready. Return False at the end of the source."""
        while self._at == len(self._buffer) and not self._extend():
            if not self._next_member():
                return False
        return True

    def peek(self, size: int) -> bytes:
        """Return the next bytes of the current member without taking them."""
        while len(self._buffer) - self._at < size and self._extend():
            pass
        return self._buffer[self._at : self._at + size]

    def take_last(self, ending: bytes) -> bool:
        """Take some bytes if they are all that is left of the member, and tell if they were."""
        is_left = self._buffer[self._at : self._at + len(ending) + 1] == ending
        if is_last := is_left and self._state is not None and self._state.eof:
            self._at += len(ending)
        return is_last

    def skip_newlines(self) -> int:
        """Pass over line ends within the current member, and count them."""
        count = 0
        while self._at < len(self._buffer) or self._extend():
            start = self._at
            self._at = _NEWLINES.match(self._buffer, start).end()  # type: ignore[union-attr]
            count += self._buffer.count(b"\n", start, self._at)
            if self._at < len(self._buffer):
                break
        return count

    def read(self, size: int) -> bytes:
        """Return exactly `size` bytes."""
        if len(piece := self._buffer[self._at : self._at + size]) < size:
            return b"".join(self.pieces(size))
        self._at += size
        return piece

    def pieces(self, size: int) -> Iterator[bytes]:
        """Yield exactly `size` bytes."""
        while size:
            if not self.more():
                raise DamageError(CUT_SHORT)
            piece = self._buffer[self._at : self._at + size]
            self._at += len(piece)
            size -= len(piece)
            yield piece

    def read_through(self, ending: re.Pattern[bytes], most: int) -> bytes:
        """Return the bytes up to the end of a short pattern, or else `most` bytes, or else all."""
        start, taken = self._at, b""
        if found := ending.search(self._buffer, start, start + most):
            self._at = found.end()
            return self._buffer[start : self._at]
        while len(taken) < most and self.more():
            window = taken + self._buffer[self._at : self._at + most - len(taken)]
            found = ending.search(window, max(0, len(taken) - 3))
            end = found.end() if found else len(window)
            self._at += end - len(taken)
            taken = window[:end]
            if found:
                break
        return taken

    def seek(self, start: re.Pattern[bytes], stop: Position) -> bool:
        """Move on to the next match of a pattern. Return False if there is none before `stop`."""
        while self.more() and self.position < stop:
            while not (found := start.search(self._buffer, self._at)):
                self._at = max(self._at, len(self._buffer) - _OVERLAP)
                if self.position >= stop:
                    return False
                if not self._extend():
                    break
            self._at = found.end() if found else len(self._buffer)
            if found:
                return self.position < stop
        return False
