"""Metadata, search, packing, and the options that decide what goes in."""

import io
import json
import random

import pytest
from harness import PDF, image, page, picture, record, response
from PIL import Image

from warc2zim.web import mime

HOME = page("/")
WORDS = "lorem ipsum " * 20


def icon_of(zim):
    return Image.open(io.BytesIO(bytes(zim.archive.get_illustration_item(48).content)))


def noise(seed, size=20_000):
    return random.Random(seed).randbytes(size)


def test_metadata_comes_from_the_main_page(convert):
    source = f"""<html lang="pt-BR">
        <title>Um jardim\x07 pequeno | Tudo sobre plantas e flores</title>
        <meta name="description" content="{WORDS}"><link rel="icon" href="/icon.svg">"""
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">'
    svg += '<path d="M0 0h1v1H0" fill="red"/></svg>'
    zim = convert([page("/error", status=404), response("/", source), response("/icon.svg", svg)])
    assert zim.main == "site.test/"
    assert (zim.metadata("Title"), zim.metadata("Language")) == ("Um jardim pequeno", "por")
    assert zim.metadata("Description") == "lorem ipsum " * 6 + "lorem…"
    assert (icon_of(zim).size, icon_of(zim).getpixel((24, 24))) == ((48, 48), (255, 0, 0, 255))


def test_options_override_metadata(convert):
    options = {"title": "T", "description": "D", "name": "N", "creator": "C", "publisher": "P"}
    zim = convert(
        [HOME, image("/i.png", 8)],
        language="fr,deu",
        tags="a;b",
        favicon="https://site.test/i.png",
        **options,
    )
    assert {name: zim.metadata(name.title()) for name in options} == options
    assert zim.metadata("Language") == "fra,deu"
    assert zim.metadata("Tags").startswith("a;b;")
    assert icon_of(zim).getpixel((24, 24)) == (0, 128, 128, 255)


def test_a_broken_icon_gives_way_to_a_drawn_one(convert):
    assert icon_of(
        convert([HOME, response("/favicon.ico", picture(8)[:40], "image/png")])
    ).size == (48, 48)


def test_search_finds_content_and_not_menus(convert):
    menu = '<nav>walrus</nav><div id="footer">walrus</div>'
    zim = convert(
        [
            page("/", f"{menu}<main>{WORDS} Éléphant</main><p>walrus", "Savanna"),
            page("/old", f"{menu}<table><td>otter</td><td>{WORDS}</td></table>", "River"),
            page(
                "/twin", f"{menu}<table><td>otter</td><td>{WORDS}</td></table><!-- 2 -->", "River"
            ),
            page("/menu", "<nav>badger</nav>"),
            page("/hidden", "otter", head='<meta name="robots" content="noindex">'),
            page("/gone", "otter", status=404),
            page("/another-route", '<div id="root"></div>'),
            page("/app", '<div id="root"></div>'),
            record("resource", "urn:text:https://site.test/app", b"rendered heron"),
            response("/notes.txt", "a plain marmot"),
            response(
                "/x",
                '<html xmlns="http://www.w3.org/1999/xhtml"><body>lynx</body></html>',
                mime.XHTML,
            ),
        ]
    )
    found = {
        word: zim.search(word)
        for word in ("walrus", "elephant", "otter", "badger", "heron", "marmot", "lynx")
    }
    paths = {word: [path.removeprefix("site.test") for path in one] for word, one in found.items()}
    assert paths == {
        "walrus": [],
        "elephant": ["/"],
        "otter": ["/old"],
        "badger": ["/menu"],
        "heron": ["/app"],
        "marmot": ["/notes.txt"],
        "lynx": ["/x"],
    }
    assert zim.suggest("riv") == ["site.test/old"]


def test_boxes_and_footnotes_are_content(convert):
    body = f'<section>{WORDS}<aside>vole</aside></section><div class="sidebar">stoat</div>'
    zim = convert([page("/", f'{body}<aside>walrus</aside><div id="sidebar">walrus</div>')])
    assert (zim.search("vole stoat"), zim.search("walrus")) == (["site.test/"], [])


def test_pdfs_are_indexed_and_a_broken_one_is_kept(convert):
    zim = convert([HOME, response("/a.pdf", PDF, mime.PDF), response("/b.pdf", PDF[:30], mime.PDF)])
    assert zim.search("tides") == ["site.test/a.pdf"]
    assert (zim.read("site.test/b.pdf"), list(zim.lost)) == (PDF[:30], ["/b.pdf"])


def test_a_link_that_downloads_a_pdf_leads_to_the_entry_that_search_shows(convert):
    attached = {"Content-Disposition": 'attachment; filename="tides.pdf"'}
    home = page("/", '<a href="/get?id=1">tides</a>')
    zim = convert([home, response("/get?id=1", PDF, mime.PDF, headers=attached)])
    assert zim.targets("site.test/") == zim.search("neap") == ["site.test/get?id=1"]


def test_packing_keeps_every_byte_whatever_the_workers(convert):
    files = {f"/{n}.json": json.dumps([n] * 400_000).encode() for n in range(8)}
    files |= {
        "/huge.json": b"[0]" * 7_000_000,
        "/dense.bin": noise(1, 17 << 20),
        "/a.png": noise(2),
    }
    for workers in (1, 3):
        zim = convert([HOME, *(response(*file) for file in files.items())], workers=workers)
        assert all(zim.read(f"site.test{path}") == body for path, body in files.items())
        assert zim.report.size < 18 << 20


def test_more_large_files_than_are_copied_at_once(convert):
    film = noise(3, 4 << 20)
    zim = convert(b"".join(response(f"/{n}.mp4", b"%d" % n + film, "video/mp4") for n in range(30)))
    assert zim.read("site.test/29.mp4") == b"29" + film


def test_an_archive_without_pages_lists_its_files(convert):
    zim = convert([response("/a <b>.txt", "a"), image("/b.png?x=1", 3)])
    assert zim.targets(zim.main) == ["site.test/a <b>.txt", "site.test/b.png?x=1"]
    assert "<b>" not in zim.text(zim.main)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"exclude": "image/*"}, "a.pdf forum/x other"),
        ({"exclude": ["*.pdf", "/forum/"]}, "b.png other"),
        ({"exclude": r"\.(png|pdf)$"}, "forum/x other"),
        ({"include_domains": "site.test"}, "a.pdf b.png forum/x"),
    ],
)
def test_leaving_out(convert, options, kept):
    urls = ["/a.pdf", "/b.png", "/forum/x", "https://notsite.test/other"]
    links = "".join(f'<a href="{url}">x</a>' for url in urls)
    zim = convert([page("/", links), *map(response, urls)], **options)
    inside = [path.partition("/")[2] for path in zim.targets("site.test/") if path in zim]
    assert inside == kept.split()
    assert sum(zim.report.skipped.values()) == len(urls) - len(inside)


def test_shrinking_images(convert):
    def saved(format, size=(300, 200), **options):
        frame = Image.effect_mandelbrot(size, (-2, -1, 1, 1), 50).convert("RGB")
        frame.save(buffer := io.BytesIO(), format, **options)
        return buffer.getvalue()

    (turned := Image.Exif())[0x0112] = 6
    same = {
        "moving": saved("GIF", save_all=True, append_images=[Image.new("RGB", (300, 200))]),
        "small": saved("JPEG", (900, 900), quality=1, optimize=True),
        "broken": saved("PNG")[:999],
    }
    files = same | {"photo": saved("JPEG", quality=95, exif=turned)}
    zim = convert(
        [HOME, *(response(f"/{name}", body, "") for name, body in files.items())],
        shrink_images=True,
    )
    assert {name: zim.read(f"site.test/{name}") for name in same} == same
    photo = Image.open(io.BytesIO(zim.read("site.test/photo")))
    assert (zim.item("site.test/photo").mimetype, photo.size) == ("image/webp", (200, 300))


def test_copies_of_a_shrunk_image_are_shrunk_too(convert):
    plain, padded = picture(300, 200, "BMP"), picture(300, 200, "BMP") + b"\0"
    files = {"a": plain, "b": padded, "c": padded, "d": plain, "x": plain[:99], "y": plain[:99]}
    records = [response(f"/{name}", body, "image/bmp") for name, body in files.items()]
    steps = []
    zim = convert([HOME, *records], shrink_images=True, progress=lambda *step: steps.append(step))
    assert ("writing", 7, 7) in steps
    types = [zim.item(f"site.test/{name}").mimetype for name in files]
    assert types == ["image/webp"] * 4 + ["image/bmp"] * 2
    assert len({zim.read(f"site.test/{name}") for name in "abcd"}) == 1
    assert (zim.report.entries, zim.report.duplicates) == (7, 4)


def test_the_report_says_what_is_missing_and_its_proposed_rule_mends_it(convert, tmp_path):
    body = '<a href="/a?id=1&sid=new">a</a><a href="/b?id=2">b</a>'
    body += '<a href="//far.test">c</a><img src="/no.png">'
    others = [page("/a?id=1&sid=old"), page("/b?id=1", "1"), page("/b?id=3", "3")]
    zim = convert([page("/", body), *others], report=tmp_path / "report.json")
    facts = json.loads((tmp_path / "report.json").read_text())
    assert (facts["links"]["total"], facts["links"]["share"], len(zim.report.warnings)) == (2, 0, 2)
    assert {
        "url": "https://site.test/no.png",
        "wanted_by": 1,
        "referrer": "https://site.test/",
    } in facts["missing"]
    (proposal,) = facts["proposed_rules"]
    (rules := tmp_path / "proposed.yaml").write_text(proposal["rule"])
    assert convert([page("/", body), *others], rules=rules).report.links.share == 0.5


def test_no_title_is_too_much_for_the_index(convert):
    letters = ["🎉", "ก", "-", "Ⱥ", "\ufa6c", "é", "e\u0301\u0301", "地", "- a", "ا"]
    titles = [f"Party {letter * count}" for letter in letters for count in (58, 60, 79, 100, 300)]
    zim = convert([page(f"/{n}", str(n), title) for n, title in enumerate(titles)])
    assert zim.report.pages == len(titles)
    assert zim.item("site.test/0").title == "Party " + "🎉" * 58
    assert zim.item("site.test/8").title.startswith("Party " + "ก" * 70)
    assert zim.suggest("party")
