"""The clusters that hold a ZIM's content. https://wiki.openzim.org/wiki/ZIM_file_format#Clusters

Text is compressed in threads and written as it comes. Large files that do not compress are only
noted: their size is known, so they can be copied last, while the checksum is being computed.
"""

import shutil
import tempfile
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import IO

from warc2zim.errors import InputError

CLUSTER_BYTES = 5 << 20
"""Larger clusters compress better, but a reader must decompress all that comes before a page.

So this limits where a content starts. The last may run over, which costs the others nothing.
"""

WIDE_OFFSETS = 0x10

_PLAIN, _ZSTD = 1, 5
_LAZY_LEVELS = range(9, 13)
_TRIAL_BYTES = 16 << 20
_WORTHWHILE = 0.95
"""A reader can serve a range of an uncompressed cluster directly, so small gains are not taken."""


@dataclass(frozen=True, slots=True)
class Streamed:
    """Content that is read from elsewhere, when it is needed."""

    size: int
    pieces: Callable[[], Iterable[bytes]]

    def __len__(self) -> int:
        return self.size

    def checked(self) -> Iterator[bytes]:
        """Yield the pieces. Any other size than the promised one would corrupt the cluster."""
        left = self.size
        for piece in self.pieces():
            left -= len(piece)
            if left < 0:
                break
            yield piece
        if left:
            raise InputError("an input changed while it was being converted")


Content = bytes | Streamed


@dataclass
class _Cluster:
    serial: int
    blobs: list[Content] = field(default_factory=list)
    size: int = 0

    @property
    def is_wide(self) -> bool:
        return self.size + 4 * (len(self.blobs) + 1) >= 1 << 32

    @property
    def length(self) -> int:
        """Of the offsets and the blobs, uncompressed."""
        return (8 if self.is_wide else 4) * (len(self.blobs) + 1) + self.size

    def mark(self, compression: int) -> bytes:
        return bytes([compression | WIDE_OFFSETS * self.is_wide])

    def pieces(self) -> Iterator[bytes]:
        offsets = accumulate(map(len, self.blobs), initial=self.length - self.size)
        yield array("Q" if self.is_wide else "I", offsets).tobytes()
        held: list[bytes] = []  # joined, because each piece makes a thread wait for the GIL
        for blob in self.blobs:
            if isinstance(blob, bytes):
                held.append(blob)
            else:
                yield b"".join(held)
                held.clear()
                yield from blob.checked()
        yield b"".join(held)

    def plain(self) -> Iterator[bytes]:
        yield self.mark(_PLAIN)
        yield from self.pieces()


def _compressor(level: int) -> zstd.ZstdCompressor:
    options: dict[int, int] = {zstd.CompressionParameter.compression_level: level}
    if level in _LAZY_LEVELS:
        # A table that fits the processor's cache saves a quarter of the time, for 0.3% in size.
        options |= {zstd.CompressionParameter.hash_log: 20, zstd.CompressionParameter.min_match: 6}
    return zstd.ZstdCompressor(options=options)


class Clusters:
    """Lays contents out in a file, the same way whatever the number of threads."""

    def __init__(self, file: IO[bytes], level: int, threads: int) -> None:
        self._file, self._path = file, Path(file.name)
        self._level, self._threads = level, threads
        self._executor = ThreadPoolExecutor(threads)
        # A cluster's number is its rank in the file, which is not known while it fills.
        self._numbers: list[int] = []
        self._offsets = array("Q")
        self._serials, self._blobs = array("I"), array("I")
        self._text, self._media, self._large = self._open(), self._open(), self._open()
        self._compressing: deque[tuple[_Cluster, Future[IO[bytes] | None]]] = deque()
        self._postponed: list[_Cluster] = []

    def add(self, content: Content, *, compress: bool) -> int:
        """Take a content, and return its number."""
        cluster = self._text if compress else self._media if type(content) is bytes else self._large
        size = len(content)
        if cluster.blobs and max(cluster.size + 4 * len(cluster.blobs), size) > CLUSTER_BYTES:
            cluster = self._replace(cluster)
        self._serials.append(cluster.serial)
        self._blobs.append(len(cluster.blobs))
        cluster.blobs.append(content)
        cluster.size += size
        return len(self._blobs) - 1

    def end_text(self) -> None:
        """Start to compress the last of the text."""
        if self._text.blobs:
            self._replace(self._text)

    def close(self) -> tuple[array[int], int]:
        """Write all but the large files. Return where each cluster starts, and the last ends."""
        for cluster in (self._text, self._media, self._large):
            if cluster.blobs:
                self._replace(cluster)
        self._write_compressed(leave=0)
        end = self._file.tell()
        for cluster in self._postponed:
            self._settle(cluster, end)
            end += 1 + cluster.length
        return self._offsets, end

    def place(self, content: int) -> tuple[int, int]:
        """Return the cluster and the blob that hold a content. Call `close` first."""
        return self._numbers[self._serials[content]], self._blobs[content]

    def write_postponed(self) -> Iterator[int]:
        """Copy the large files, several at a time. Yield up to where the file is complete."""
        with self._executor:
            copying: deque[Future[int]] = deque()
            for cluster in self._postponed:
                copying.append(self._executor.submit(self._copy, cluster))
                if len(copying) > 2 * self._threads:
                    yield copying.popleft().result()
            yield from (job.result() for job in copying)

    def _copy(self, cluster: _Cluster) -> int:
        with self._path.open("r+b") as file:
            file.seek(self._offsets[self._numbers[cluster.serial]])
            file.writelines(cluster.plain())
            return file.tell()

    def _open(self) -> _Cluster:
        self._numbers.append(-1)
        return _Cluster(len(self._numbers) - 1)

    def _settle(self, cluster: _Cluster, offset: int) -> None:
        self._numbers[cluster.serial] = len(self._offsets)
        self._offsets.append(offset)

    def _replace(self, full: _Cluster) -> _Cluster:
        fresh = self._open()
        if full is self._text:
            self._text = fresh
            self._compressing.append((full, self._executor.submit(self._compress, full)))
            self._write_compressed(leave=self._threads + 1)
        elif full is self._media:
            self._media = fresh
            self._write(full, None)
        else:
            self._large = fresh
            self._postponed.append(full)
        return fresh

    def _write_compressed(self, *, leave: int) -> None:
        while len(self._compressing) > leave:
            cluster, job = self._compressing.popleft()
            self._write(cluster, job.result())

    def _write(self, cluster: _Cluster, compressed: IO[bytes] | None) -> None:
        self._settle(cluster, self._file.tell())
        if compressed:
            with compressed:
                shutil.copyfileobj(compressed, self._file)
        else:
            self._file.writelines(cluster.plain())

    def _compress(self, cluster: _Cluster) -> IO[bytes] | None:
        """Return a cluster compressed, or None if that does not pay."""
        scratch = str(self._path.parent)
        packed = tempfile.SpooledTemporaryFile(2 * CLUSTER_BYTES, dir=scratch)  # noqa: SIM115
        packed.write(cluster.mark(_ZSTD))
        compressor, taken = _compressor(self._level), 0
        compressor.set_pledged_input_size(cluster.length)
        for piece in cluster.pieces():
            packed.write(compressor.compress(piece))
            taken += len(piece)
            if taken > _TRIAL_BYTES and packed.tell() > _WORTHWHILE * taken:
                break  # a large download that is compressed already
        else:
            packed.write(compressor.flush())
        if packed.tell() > _WORTHWHILE * taken:
            packed.close()
            return None
        packed.seek(0)
        return packed
