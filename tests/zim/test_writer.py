"""The clusters that we write, as libzim reads them back."""

import random
from pathlib import Path

import pytest
from harness import picture
from hypothesis import given, settings
from hypothesis import strategies as st
from libzim.reader import Archive
from libzim.suggestion import SuggestionSearcher

from warc2zim import Warc2ZimError
from warc2zim.zim.format import clusters
from warc2zim.zim.format.assemble import assemble
from warc2zim.zim.format.clusters import Streamed
from warc2zim.zim.writer import ZimWriter

METADATA = {"Language": "eng", "Title": "A title"}
ICON = picture(48, 48)
BODIES = st.one_of(
    st.integers(0, 300).map(lambda size: b"text " * size),
    st.integers(0, 1500).map(lambda size: random.Random(size).randbytes(size)),
)
ENTRIES = st.tuples(BODIES, st.sampled_from(["text/plain", "image/png"]), st.booleans())


def streamed(body, size):
    return Streamed(size, lambda: (body[at : at + 100] for at in range(0, len(body), 100)))


def write(path, entries, threads):
    writer = ZimWriter(path, METADATA, ICON, level=3, threads=threads)
    for number, (content, media_type) in enumerate(entries):
        writer.add(f"entry/{number}", media_type, content)
        writer.alias(f"alias/{number}", f"entry/{number}")
        writer.redirect(f"redirect/{number}", f"entry/{number}")
    writer.finish("entry/0", lambda *_: None)
    return Archive(path)


@settings(max_examples=30)
@given(st.lists(ENTRIES, min_size=1, max_size=30), st.integers(1, 3))
def test_every_name_leads_to_its_own_bytes(tmp_path_factory, entries, threads):
    contents = [
        (streamed(body, len(body)) if is_streamed else body, media_type)
        for body, media_type, is_streamed in entries
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clusters, "CLUSTER_BYTES", 1000)
        archive = write(tmp_path_factory.mktemp("book") / "book.zim", contents, threads)
    assert archive.check()
    assert archive.get_metadata("Title") == b"A title"
    assert bytes(archive.get_illustration_item(48).content) == ICON
    for number, (body, media_type, _) in enumerate(entries):
        for kind in ("entry", "alias", "redirect"):
            item = archive.get_entry_by_path(f"{kind}/{number}").get_item()
            assert (bytes(item.content), item.mimetype) == (body, media_type)


def test_libraries_count_each_content_once(tmp_path):
    types = ["image/png"] * 3 + ["text/plain", "text/plain; charset=koi8-r", "video/mp4"]
    archive = write(tmp_path / "book.zim", [(b"x", media_type) for media_type in types], threads=1)
    assert archive.get_metadata("Counter") == b"image/png=3;text/plain=2;video/mp4=1"
    assert archive.media_count == 4


def test_a_file_takes_only_its_type_from_the_first_of_that_type(tmp_path):
    writer = ZimWriter(tmp_path / "book.zim", METADATA, ICON, level=3, threads=1)
    writer.add("page", "text/html", b"first", "Tide list")
    writer.add("pärt", "text/html", b"second")
    writer.add_later("Counter", "text/html", lambda: b"third")
    writer.finish("page", lambda *_: None)
    archive = Archive(tmp_path / "book.zim")
    items = [archive.get_entry_by_path(path).get_item() for path in ("pärt", "Counter")]
    found = [(item.title, bytes(item.content)) for item in items]
    assert found == [("pärt", b"second"), ("Counter", b"third")]
    assert archive.article_count == 1


@settings(max_examples=15)
@given(st.sets(st.text("aZ/~?é图\uffee😀", min_size=1, max_size=4), min_size=1, max_size=40))
def test_paths_in_any_script_keep_their_contents(tmp_path_factory, paths):
    book = tmp_path_factory.mktemp("book") / "book.zim"
    writer = ZimWriter(book, METADATA, ICON, level=3, threads=1)
    for path in paths:
        writer.add(path, "text/plain", path.encode())
    writer.finish(min(paths), lambda *_: None)
    archive = Archive(book)
    for path in paths:
        assert bytes(archive.get_entry_by_path(path).get_item().content) == path.encode()


@pytest.mark.parametrize("media_type", ["text/plain", "video/mp4"])
@pytest.mark.parametrize("promised", [3, 5])
def test_a_body_that_changes_its_size_is_refused(tmp_path, media_type, promised):
    with pytest.raises(Warc2ZimError, match="changed while it was being converted"):
        write(tmp_path / "book.zim", [(streamed(b"four", promised), media_type)], threads=1)


def test_media_keep_their_types_after_more_kinds_of_document_than_fit(tmp_path):
    documents = [f"application/vnd.openxmlformats-officedocument.part{n}" for n in range(80)]
    media = ["image/jpeg", "video/webm", "font/woff2", "image/tiff", "text/plain; charset=koi8-r"]
    odd = [f"image/x{n}" for n in range(200)]
    types = [*documents, *media, *odd, "audio/mpeg", "text/plain; charset=big5"]
    archive = write(tmp_path / "book.zim", [(b"x", media_type) for media_type in types], threads=1)
    stored = [archive.get_entry_by_path(f"entry/{n}").get_item().mimetype for n in range(287)]
    assert (stored[0], stored[79]) == (documents[0], "application/octet-stream")
    assert stored[80:85] + stored[-2:] == [*media, "audio/mpeg", "text/plain"]


def test_a_title_can_be_kept_out_of_the_suggestions(tmp_path):
    writer = ZimWriter(tmp_path / "book.zim", METADATA, ICON, level=3, threads=1)
    writer.add("notes", "text/plain", b"x", "Tide notes")
    writer.add("second", "text/html", b"x", "Tide list", suggested=False)
    writer.finish("notes", lambda *_: None)
    found = SuggestionSearcher(Archive(tmp_path / "book.zim")).suggest("tide")
    assert list(found.getResults(0, 9)) == ["notes"]


@pytest.mark.parametrize(
    ("offset", "value"),
    [(4, b"\x07"), (6, b"\x63"), (40, b"\x01")],
    ids=["major version", "minor version", "title list"],
)
def test_a_layout_that_we_do_not_know_is_refused(tmp_path, monkeypatch, offset, value):
    def assemble_altered(file, content, skeleton, progress):
        with Path(skeleton.name).open("r+b") as altered:
            altered.seek(offset)
            altered.write(value)
        assemble(file, content, skeleton, progress)

    monkeypatch.setattr("warc2zim.zim.writer.assemble", assemble_altered)
    with pytest.raises(Warc2ZimError, match="layout that warc2zim does not know"):
        write(tmp_path / "book.zim", [(b"x", "text/plain")], threads=1)
