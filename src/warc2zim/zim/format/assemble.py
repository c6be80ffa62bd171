"""Complete a ZIM from our clusters and libzim's skeleton.

libzim compresses at a fixed level of 19, which alone would take longer than everything else
together, and it passes over each byte twice in one thread. So it is given every entry without
its content, and builds a skeleton: the directory, the metadata and the search indexes. Here its
entries are pointed at the content. The layout is https://wiki.openzim.org/wiki/ZIM_file_format
"""

import hashlib
import os
import struct
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from warc2zim.errors import Warc2ZimError
from warc2zim.support.progress import Progress
from warc2zim.zim.format.clusters import WIDE_OFFSETS, Clusters, Streamed

FRONT_BYTES = 2048
"""Room before the first cluster, for the header and the list of media types."""

_HEADER = struct.Struct("<IHH16sIIQQQQIIQ")
_ITEM = struct.Struct("<HxcxxxxII")  # media type, namespace, cluster, blob; the path follows
_PLACE, _PLACE_AT = struct.Struct("<II"), 8  # the last two
_REDIRECT = 0xFFFF
_KNOWN_FORMATS = {(72173914, 6, minor) for minor in (1, 2, 3)}
_ABSENT = 2**64 - 1
_STEP = 1 << 20
_PIECES_AHEAD = 4
_LEFT_CACHED = 128 << 20


class Contents(NamedTuple):
    """What the skeleton lacks."""

    clusters: Clusters
    numbers: array[int]
    """The number that `clusters` gave each entry's content, in the order of their paths."""
    counter: bytes
    """The metadata of that name. libzim's own leaves out what it was given as an alias."""


class _Header(NamedTuple):
    magic: int
    major: int
    minor: int
    uuid: bytes
    entry_count: int
    cluster_count: int
    path_pointers: int
    title_pointers: int
    cluster_pointers: int
    type_list: int
    main_page: int
    layout_page: int
    checksum: int


class _Skeleton:
    """libzim's file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.front = self._read(0, FRONT_BYTES)
        self.header = header = _Header._make(_HEADER.unpack_from(self.front))
        self._clusters = self._array("Q", header.cluster_pointers, header.cluster_count)
        pointers = self._array("Q", header.path_pointers, header.entry_count)
        start = min(pointers)
        _expect(header[:3] in _KNOWN_FORMATS and header.title_pointers == _ABSENT)
        _expect(FRONT_BYTES == min(self._clusters) <= max(self._clusters) < start)
        self.directory = bytearray(self._read(start, header.path_pointers - start))
        self.entries = array("Q", (pointer - start for pointer in pointers))

    def fill(self, contents: Contents) -> tuple[array[int], array[int]]:
        """Return the entries that have content, and its numbers. libzim's own joins the rest."""
        directory, entries, numbers = self.directory, array("Q"), contents.numbers[:]
        for entry in self.entries:
            media_type, namespace, cluster, blob = _ITEM.unpack_from(directory, entry)
            if media_type == _REDIRECT:
                continue
            # Ours come first, and UTF-8 sorts as Python's strings do.
            _expect((namespace == b"C") == (len(entries) < len(contents.numbers)))
            entries.append(entry)
            if namespace != b"C":
                is_counter = directory.startswith(b"Counter\0", entry + _ITEM.size)
                own = contents.counter if is_counter else self._blob(cluster, blob)
                # Xapian opens its indexes straight from the file, so they cannot be compressed.
                numbers.append(contents.clusters.add(own, compress=False))
        return entries, numbers

    def _blob(self, cluster: int, number: int) -> Streamed:
        base = self._clusters[cluster] + 1
        code = "Q" if self._read(base - 1, 1)[0] & WIDE_OFFSETS else "I"
        start, end = self._array(code, base + number * struct.calcsize(code), 2)
        return Streamed(end - start, partial(_pieces, self._file, base + start, base + end))

    def _array(self, code: str, offset: int, count: int) -> array[int]:
        return array(code, self._read(offset, count * struct.calcsize(code)))

    def _read(self, offset: int, size: int) -> bytes:
        return b"".join(_pieces(self._file, offset, offset + size))


def _expect(holds: bool) -> None:
    if not holds:
        raise Warc2ZimError("this version of libzim writes a layout that warc2zim does not know")


def assemble(file: IO[bytes], contents: Contents, skeleton: IO[bytes], progress: Progress) -> None:
    """Finish `file`, which the clusters of `contents` are being written to."""
    bones, clusters = _Skeleton(skeleton), contents.clusters
    entries, numbers = bones.fill(contents)
    cluster_pointers, start = clusters.close()
    for entry, number in zip(entries, numbers, strict=True):
        _PLACE.pack_into(bones.directory, entry + _PLACE_AT, *clusters.place(number))
    entry_pointers = array("Q", (start + entry for entry in bones.entries))
    end = start + len(bones.directory)
    header = bones.header._replace(
        cluster_count=len(cluster_pointers),
        path_pointers=end,
        cluster_pointers=end + 8 * len(entry_pointers),
        checksum=end + 8 * (len(entry_pointers) + len(cluster_pointers)),
    )
    file.seek(0)
    file.write(_HEADER.pack(*header) + bones.front[_HEADER.size :])
    file.flush()

    def write_rest() -> Iterator[int]:
        yield from clusters.write_postponed()
        file.seek(start)
        file.writelines((bones.directory, entry_pointers, cluster_pointers))
        file.flush()
        yield header.checksum

    def advance(done: int) -> None:
        progress("packing", done, header.checksum)

    file.write(_checksum(file, write_rest(), advance))


def _checksum(file: IO[bytes], ends: Iterable[int], advance: Callable[[int], None]) -> bytes:
    """Hash a file as it grows to each of `ends`, and keep the disk busy with what is there."""
    checksum, done = hashlib.md5(usedforsecurity=False), 0
    # MD5 cannot be shared out and takes longest, so its thread does nothing else.
    with (
        Path(file.name).open("rb", buffering=0) as written,
        ThreadPoolExecutor(1) as reader,
        ThreadPoolExecutor(1) as disk,
    ):
        syncing = disk.submit(os.fsync, file.fileno())
        for end in ends:
            if syncing.done():
                syncing.result()
                syncing = disk.submit(_store, file, done)
            read = partial(_piece, written, end)
            for piece in reader.map(read, range(done, end, _STEP), buffersize=_PIECES_AHEAD):
                checksum.update(piece)
            advance(done := end)
        syncing.result()
    return checksum.digest()


def _store(file: IO[bytes], hashed: int) -> None:
    """Write a file to disk. A large one then gives back its memory, which is quicker to reuse."""
    os.fsync(file.fileno())
    if sys.platform == "linux" and hashed > _LEFT_CACHED:
        os.posix_fadvise(file.fileno(), _LEFT_CACHED, hashed - _LEFT_CACHED, os.POSIX_FADV_DONTNEED)


def _pieces(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    return map(partial(_piece, file, end), range(start, end, _STEP))


def _piece(file: IO[bytes], end: int, offset: int) -> bytes:
    file.seek(offset)
    return file.read(min(_STEP, end - offset))
