"""The one place that drives libzim's Creator."""

import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from libzim.writer import Blob, Compression, ContentProvider, Creator, Hint, IndexData, Item

from warc2zim import mime
from warc2zim.zim import icon
from warc2zim.zim.search import SearchText

CLUSTER_BYTES = 4 << 20
"""Larger clusters compress better, but a reader must decompress one to reach any page in it."""

_WATCH_SECONDS = 2
_TYPE_LIST_BYTES = 1400
"""libzim has 2 kB for the list of media types. The rest is kept for the types that matter."""
_ALWAYS_LISTED = mime.REWRITTEN | mime.VAGUE | {mime.JSON, mime.PDF, "message/http"}


class _Content(ContentProvider):  # type: ignore[misc]
    def __init__(self, size: int, pieces: Iterable[bytes]) -> None:
        self._size, self._pieces = size, filter(None, pieces)

    def get_size(self) -> int:
        return self._size

    def feed(self) -> Blob:
        # libzim borrows the blob's bytes until the next call. An empty one means the end.
        self._blob = Blob(next(self._pieces, b""))
        return self._blob


class _Words(IndexData):  # type: ignore[misc]
    def __init__(self, text: SearchText) -> None:
        self._text = text

    def has_indexdata(self) -> bool:
        return True

    def get_title(self) -> str:
        return self._text.title

    def get_content(self) -> str:
        return self._text.content

    def get_keywords(self) -> str:
        return self._text.keywords

    def get_wordcount(self) -> int:
        return self._text.words


class _Item(Item):  # type: ignore[misc]
    def __init__(
        self, path: str, media_type: str, content: _Content, title: str, text: SearchText | None
    ) -> None:
        self._path, self._type, self._content, self._title = path, media_type, content, title
        self.get_indexdata: Callable[[], IndexData | None] = lambda: text and _Words(text)

    def get_path(self) -> str:
        return self._path

    def get_title(self) -> str:
        return self._title

    def get_mimetype(self) -> str:
        return self._type

    def get_contentprovider(self) -> ContentProvider:
        return self._content

    def get_hints(self) -> dict[Hint, int]:
        if self._type.startswith((mime.TEXT, mime.JSON)):
            return {}  # libzim's defaults are right for these, and it reads hints slowly
        # Front articles are what title suggestions and the random page button offer.
        is_front = bool(self._title)
        return {Hint.COMPRESS: mime.is_compressible(self._type), Hint.FRONT_ARTICLE: is_front}


class Writer:
    """Writes a ZIM. Unless `compress` is set, its text clusters are left for pack.py."""

    def __init__(
        self,
        path: Path,
        metadata: Mapping[str, str],
        picture: bytes,
        threads: int,
        *,
        compress: bool,
    ) -> None:
        self._types = set(_ALWAYS_LISTED)
        self._room = _TYPE_LIST_BYTES
        self._creator = (
            Creator(path)
            .config_compression(Compression.zstd if compress else Compression.none)
            .config_clustersize(CLUSTER_BYTES)
            .config_indexing(True, metadata["Language"].partition(",")[0])
            .config_nbworkers(threads)
            .__enter__()
        )
        # This call keeps the GIL. Were any cluster waiting for our providers, it would deadlock.
        self._creator.add_illustration(icon.SIDE, picture)
        for name, value in metadata.items():
            self._creator.add_metadata(name, value)
        self._finished = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        """If libzim's own thread fails to write, a call that waits for it never returns.

        Adding an item raises that failure first, and an empty Item is never added.
        """
        while not self._finished.wait(_WATCH_SECONDS):
            try:
                self._creator.add_item(Item())
            except RuntimeError as error:
                if str(error).startswith("Asynchronous error"):
                    raise

    def add(
        self,
        path: str,
        media_type: str,
        content: bytes,
        title: str = "",
        text: SearchText | None = None,
    ) -> None:
        """Add an entry. With a title it is suggested, and with a text it is found by search."""
        self.stream(path, media_type, len(content), (content,), title, text)

    def stream(
        self,
        path: str,
        media_type: str,
        size: int,
        pieces: Iterable[bytes],
        title: str = "",
        text: SearchText | None = None,
    ) -> None:
        """Add an entry whose content libzim reads later, in a thread of its own."""
        content = _Content(size, pieces)
        self._creator.add_item(_Item(path, self._listed(media_type), content, title, text))

    def alias(self, path: str, target: str) -> None:
        """Add an entry that shares the content of an earlier one."""
        self._creator.add_alias(path, "", target, {})

    def redirect(self, path: str, target: str) -> None:
        """Add a redirect."""
        self._creator.add_redirection(path, "", target, {})

    def finish(self, main_path: str) -> None:
        """Complete the file."""
        self._creator.set_mainpath(main_path)
        self._creator.__exit__(None, None, None)
        self._finished.set()

    def _listed(self, media_type: str) -> str:
        if media_type in self._types:
            return media_type
        if self._room <= len(media_type):
            return mime.BINARY
        self._room -= len(media_type) + 1
        self._types.add(media_type)
        return media_type
