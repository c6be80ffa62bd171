"""Compress the text clusters of a finished ZIM, in place.

libzim compresses at a fixed level of 19, which alone would take longer than everything else
together. So it writes clusters uncompressed, and they are compressed here. A cluster never
grows, so each moves towards the start of the file, over bytes that are no longer needed.
The layout is https://wiki.openzim.org/wiki/ZIM_file_format
"""

import hashlib
import os
import shutil
import struct
import tempfile
from array import array
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

from warc2zim import mime
from warc2zim.errors import Warc2ZimError
from warc2zim.progress import Progress
from warc2zim.sources.codings import zstd

_HEADER = struct.Struct("<IHH16sIIQQQQIIQ")
_ITEM = struct.Struct("<HxcxxxxI")  # media type, namespace, cluster
_KNOWN_FORMATS = {(72173914, 6, minor) for minor in (1, 2, 3)}
_ABSENT = 2**64 - 1
_ZSTD, _WIDE_OFFSETS = 5, 0x10
_STEP = 8 << 20
_WORTHWHILE = 0.95
"""A reader can serve a range of an uncompressed cluster directly, so small gains are not taken."""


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


def pack(path: Path, level: int, threads: int, progress: Progress) -> None:
    """Compress the clusters that gain from it, and bring pointers and checksum up to date."""
    with path.open("r+b") as file, ThreadPoolExecutor(threads) as executor:
        fd = file.fileno()
        header = _Header._make(_HEADER.unpack(os.pread(fd, _HEADER.size, 0)))
        entries = _pointers(fd, header.path_pointers, header.entry_count)
        clusters = _pointers(fd, header.cluster_pointers, header.cluster_count)
        tail = min(entries)
        bounds = [*clusters, tail]
        if (
            header[:3] not in _KNOWN_FORMATS
            or header.title_pointers != _ABSENT
            or bounds != sorted(bounds)
        ):
            raise Warc2ZimError("this version of libzim writes a layout that warc2zim cannot pack")
        wanted = _text_clusters(fd, header, entries)

        def prepared() -> Iterator[tuple[int, int, Future[IO[bytes] | None] | None]]:
            ahead: deque[tuple[int, int, Future[IO[bytes] | None] | None]] = deque()
            for number, span in enumerate(pairwise(bounds)):
                job = None
                if number in wanted:
                    job = executor.submit(_compress, fd, *span, level, path.parent)
                ahead.append((*span, job))
                if len(ahead) > 3 * threads:
                    yield ahead.popleft()
            yield from ahead

        file.seek(clusters[0])
        for number, (start, end, job) in enumerate(prepared()):
            clusters[number] = file.tell()
            if packed := job and job.result():
                with packed:
                    shutil.copyfileobj(packed, file)
            else:
                file.writelines(_read(fd, start, end))
            progress("packing", end, tail)

        shift = tail - file.tell()
        file.writelines(_read(fd, tail, header.checksum))
        file.truncate()
        header = header._replace(
            path_pointers=header.path_pointers - shift,
            cluster_pointers=header.cluster_pointers - shift,
            checksum=header.checksum - shift,
        )
        for offset, data in (
            (0, _HEADER.pack(*header)),
            (header.path_pointers, array("Q", (one - shift for one in entries)).tobytes()),
            (header.cluster_pointers, clusters.tobytes()),
        ):
            file.seek(offset)
            file.write(data)
        file.seek(0)
        file.write(hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).digest())


def _pointers(fd: int, offset: int, count: int) -> "array[int]":
    return array("Q", b"".join(_read(fd, offset, offset + 8 * count)))


def _read(fd: int, start: int, end: int) -> Iterator[bytes]:
    for offset in range(start, end, _STEP):
        yield os.pread(fd, min(_STEP, end - offset), offset)


def _text_clusters(fd: int, header: _Header, entries: "array[int]") -> set[int]:
    listed = os.pread(fd, 4096, header.type_list).partition(b"\0\0")[0].decode().split("\0")
    compressible = [mime.is_compressible(media_type) for media_type in listed]
    text: set[int] = set()
    other: set[int] = set()
    window, start = b"", 0
    for offset in entries:
        if not 0 <= offset - start <= len(window) - _ITEM.size:
            window, start = os.pread(fd, _STEP, offset), offset
        media_type, namespace, cluster = _ITEM.unpack_from(window, offset - start)
        if media_type < len(listed):  # or else it is a redirect
            # Xapian opens its indexes, which are in X, straight from the file.
            (text if compressible[media_type] and namespace != b"X" else other).add(cluster)
    return text - other


def _compress(fd: int, start: int, end: int, level: int, scratch: Path) -> IO[bytes] | None:
    """Return a cluster compressed, or None if that does not pay."""
    packed = tempfile.SpooledTemporaryFile(_STEP, dir=str(scratch))  # noqa: SIM115
    packed.write(bytes([os.pread(fd, 1, start)[0] & _WIDE_OFFSETS | _ZSTD]))
    compressor = zstd.ZstdCompressor(level)
    compressor.set_pledged_input_size(end - start - 1)
    for number, piece in enumerate(_read(fd, start + 1, end)):
        packed.write(compressor.compress(piece))
        if number == 1 and packed.tell() > _WORTHWHILE * 2 * _STEP:
            packed.close()  # a large download that is compressed already
            return None
    packed.write(compressor.flush())
    if packed.tell() > _WORTHWHILE * (end - start):
        packed.close()
        return None
    packed.seek(0)
    return packed
