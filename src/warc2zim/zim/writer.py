"""The one place that drives libzim's Creator. assemble.py says why content goes past it."""

import contextlib
import os
import queue
import threading
from array import array
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from libzim.writer import Compression, ContentProvider, Creator, Hint, Item

from warc2zim.support.progress import Progress
from warc2zim.web import mime
from warc2zim.zim import icon
from warc2zim.zim.format.assemble import FRONT_BYTES, Contents, assemble
from warc2zim.zim.format.clusters import Clusters, Content
from warc2zim.zim.format.type_list import TypeList
from warc2zim.zim.search import SearchText

_WATCH_SECONDS = 2
_QUEUED_TEXTS = 10
"""As many as libzim queues. Beyond that, it would spin until there is room."""
_FLUSHES = 12
_FEWEST_A_FLUSH, _MOST_A_FLUSH = 400, 10_000


class _Nothing(ContentProvider):  # type: ignore[misc]
    def get_size(self) -> int:
        return 0


_NOTHING = _Nothing()


class _Words:
    """libzim's IndexData. Its threads would set up a Python stack to call each plain method."""

    has_indexdata = True.__bool__

    def __init__(self, text: SearchText, when_taken: Callable[[], None]) -> None:
        self.get_geoposition = when_taken  # libzim asks once, and None means that there is none
        self.get_title = text.title.__str__
        self.get_content = text.content.__str__
        self.get_keywords = text.keywords.__str__
        self.get_wordcount = text.words.__int__


class _Item(Item):  # type: ignore[misc]
    def __init__(
        self, path: str, media_type: str, title: str, words: _Words | None, *, suggested: bool
    ) -> None:
        self._path, self._type, self._title, self._words = path, media_type, title, words
        self._suggested = suggested and bool(title)

    def get_path(self) -> str:
        return self._path

    def get_title(self) -> str:
        return self._title

    def get_mimetype(self) -> str:
        return self._type

    def get_contentprovider(self) -> ContentProvider:
        return _NOTHING

    def get_indexdata(self) -> _Words | None:
        return self._words

    def get_hints(self) -> dict[Hint, int]:
        # Front articles are what title suggestions and the random page button offer.
        return {Hint.FRONT_ARTICLE: self._suggested}


def _index_in_portions(entries: int) -> None:
    """Tell Xapian after how many texts to store what it has gathered.

    It gathers words in trees, which get slow once they outgrow the processor's cache, and it
    stores the last portion while nothing else runs. But each portion revisits the whole index.
    """
    portion = min(max(entries // _FLUSHES, _FEWEST_A_FLUSH), _MOST_A_FLUSH)
    os.environ["XAPIAN_FLUSH_THRESHOLD"] = str(portion)


class ZimWriter:
    """Writes a ZIM. `entries` is about how many will be added."""

    def __init__(
        self,
        path: Path,
        metadata: Mapping[str, str],
        picture: bytes,
        level: int,
        threads: int,
        entries: int = 0,
    ) -> None:
        _index_in_portions(entries)
        self._metadata = metadata
        self._types = TypeList()
        self._counts = Counter[str]()
        self._first_paths: dict[str, str] = {}
        """For each media type, an entry that has it."""
        self._contents: dict[str, int] = {}
        """For each path, the number that `_clusters` gave its content."""
        self._later: list[tuple[str, str, Callable[[], Content]]] = []
        self._file = path.open("w+b")
        self._file.seek(FRONT_BYTES)
        self._clusters = Clusters(self._file, level, threads)
        self._skeleton = path.with_name("skeleton.zim")
        self._creator = (
            Creator(self._skeleton)
            .config_compression(Compression.none)
            .config_clustersize(2**31 - 1)
            .config_indexing(True, metadata["Language"].partition(",")[0])
            .config_nbworkers(threads)
            .__enter__()
        )
        # This call keeps the GIL. Were libzim waiting for our texts, it would deadlock.
        self._creator.add_illustration(icon.SIDE, picture)
        self._room = queue.SimpleQueue[None]()
        self._make_room = partial(self._room.put, None)
        for _ in range(_QUEUED_TEXTS):
            self._make_room()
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
        content: Content,
        title: str = "",
        text: SearchText | None = None,
        *,
        suggested: bool = True,
    ) -> None:
        """Add an entry. With a title it may be suggested, and with a text it is found by search."""
        self._enter(path, media_type, title, text, suggested=suggested)
        self._fill(path, media_type, content)

    def add_later(self, path: str, media_type: str, make: Callable[[], Content]) -> None:
        """Add an entry whose content is made while libzim finishes. It can have no alias."""
        self._enter(path, media_type, "", None, suggested=False)
        self._later.append((path, media_type, make))

    def _enter(
        self, path: str, media_type: str, title: str, text: SearchText | None, *, suggested: bool
    ) -> None:
        listed = self._types.admit(media_type)
        self._counts[listed] += 1
        first = self._first_paths.setdefault(listed, path)
        if not (title or text or first == path):
            # This makes the same entry as an Item would, in a sixth of the time.
            self._creator.add_alias(path, "", first, {})
            return
        words = None
        if text:
            with contextlib.suppress(queue.Empty):  # if libzim has failed, adding will say so
                self._room.get(timeout=_WATCH_SECONDS)
            words = _Words(text, self._make_room)
        self._creator.add_item(_Item(path, listed, title, words, suggested=suggested))

    def _fill(self, path: str, media_type: str, content: Content) -> None:
        compress = mime.is_compressible(media_type)
        self._contents[path] = self._clusters.add(content, compress=compress)

    def alias(self, path: str, target: str) -> None:
        """Add an entry that shares the content of an earlier one."""
        self._creator.add_alias(path, "", target, {})
        self._contents[path] = self._contents[target]

    def redirect(self, path: str, target: str) -> None:
        """Add a redirect."""
        self._creator.add_redirection(path, "", target, {})

    def finish(self, main_path: str, progress: Progress) -> None:
        """Complete the file."""
        for name, value in self._metadata.items():
            self._creator.add_metadata(name, value)
        self._creator.set_mainpath(main_path)
        with ThreadPoolExecutor(1) as thread:
            finishing = thread.submit(self._creator.__exit__, None, None, None)
            for path, media_type, make in self._later:
                self._fill(path, media_type, make())
            self._clusters.end_text()
            numbers = array("I", map(self._contents.__getitem__, sorted(self._contents)))
            self._contents.clear()  # the directory is about to need as much memory
            finishing.result()
        self._finished.set()
        with self._file, self._skeleton.open("rb") as skeleton:
            contents = Contents(self._clusters, numbers, self._counter())
            assemble(self._file, contents, skeleton, progress)
        self._skeleton.unlink()

    def _counter(self) -> bytes:
        """Return the metadata by which libraries count a book's pages and pictures."""
        totals = Counter[str]()
        for listed, count in self._counts.items():
            totals[listed.partition(";")[0]] += count
        return ";".join(f"{name}={count}" for name, count in sorted(totals.items())).encode()
