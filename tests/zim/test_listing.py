"""Which entries search and suggestions offer."""

from harness import PDF, page, response

from warc2zim.web import mime

HOME = page("/", "welcome", "Home")
PROSE = " ".join(f"word{number}" for number in range(60))
NOINDEX = '<meta name="robots" content="noindex">'


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def paths(found):
    return sorted(path.removeprefix("site.test") for path in found)


def test_noindex_hides_lists_and_forms_but_no_article(convert):
    zim = convert(
        [
            HOME,
            page("/tag", "leeks", "Leeks tag", NOINDEX),
            page("/w?id=a&do=edit", f"leeks {PROSE * 9}", "Leeks edit", NOINDEX),
            page("/w?id=a", "fresh leeks", "Leeks", NOINDEX + canonical("/w?id=a")),
            page("/long", f"leeks {PROSE * 9}", "Leeks at length", NOINDEX),
        ]
    )
    assert paths(zim.search("leeks")) == paths(zim.suggest("leeks")) == ["/long", "/w?id=a"]


def test_noindex_says_nothing_on_a_site_that_hides_its_main_page(convert):
    zim = convert([page("/", head=NOINDEX), page("/a", "leeks", "Winter", NOINDEX)])
    assert paths(zim.search("leeks")) == paths(zim.suggest("winter")) == ["/a"]


def test_copies_give_way_to_their_original_wherever_it_sorts(convert):
    head = canonical("/z")
    copies = [page(f"/a?reply={n}", f"{PROSE} {n}", "Bees", head) for n in range(12)]
    second = page("/z?page=2", "drones", "Bees", head)
    printed = page("/print/z", f"{PROSE} printed", "Bees, printed", head)
    zim = convert([HOME, *copies, page("/z", PROSE, "Bees", head), second, printed])
    assert paths(zim.suggest("bees")) == ["/z"]
    assert paths(zim.search("word7")) == ["/print/z", "/z"]
    assert paths(zim.search("drones")) == ["/z?page=2"]
    assert zim.item("site.test/z?page=2").title == "Bees"


def test_of_copies_without_their_original_the_first_is_suggested(convert):
    copies = [page(f"/a?{n}", f"{PROSE} {n}", "Bees", canonical("/gone")) for n in range(3)]
    assert paths(convert([HOME, *copies]).suggest("bees")) == ["/a?0"]


def test_a_wrong_canonical_hides_no_page(convert):
    zim = convert(
        [
            page("/", f"{PROSE} and many other posts than that one on garlic", "Home"),
            page("/post", "word1 word2 garlic", "Garlic", canonical("/")),
            page("/ping", f"{PROSE} 1", "Circle", canonical("/pong")),
            page("/pong", f"{PROSE} 2", "Circle", canonical("/ping")),
            page("/twin-1", "same", "Twins", canonical("/twin-2")),
            page("/twin-2", "same", "Twins", canonical("/twin-2")),
            page("/odd", "odd", "Odd", canonical("http://[")),
        ]
    )
    assert paths(zim.suggest("garlic") + zim.suggest("odd")) == ["/odd", "/post"]
    assert (len(zim.suggest("circle")), len(zim.suggest("twins"))) == (2, 1)


def test_pages_with_one_title_are_suggested_by_their_headings(convert):
    topics = [f"topic{number:04}" for number in range(1100)]
    records = [page(f"/{topic}", f"<h1>On {topic}</h1>", "Manual") for topic in topics]
    zim = convert([HOME, *records, page("/own", "<h1>Other words</h1>", "Its own")])
    titles = [zim.item(f"site.test/{topic}").title for topic in topics]
    assert titles == [f"On {topic} – Manual" for topic in topics]
    assert zim.item("site.test/own").title == "Its own"


def test_a_page_that_only_moves_on_is_not_offered(convert):
    stub = page("/old", "Moved", "Redirecting", '<meta http-equiv=refresh content="0;url=/">')
    zim = convert([HOME, stub])
    assert zim.suggest("redirecting") + zim.search("moved") == []


def test_files_are_found_whatever_their_type_or_size(convert):
    saved_as = {"Content-Disposition": 'attachment; filename="sea_level_tables.pdf"'}
    zim = convert(
        [
            HOME,
            response("/get?id=7", PDF + b" " * 70_000, mime.BINARY, headers=saved_as),
            response("/a.md", "# Compost\n\nAdd some seaweed.", "text/markdown"),
            response("/log.txt", "heron flies by " + "x" * 17_000_000),
        ]
    )
    assert paths(zim.search("tides")) == paths(zim.suggest("level")) == ["/get?id=7"]
    assert paths(zim.search("seaweed") + zim.search("heron")) == ["/a.md", "/log.txt"]
    assert zim.item("site.test/a.md").title == "Compost"
    assert zim.item("site.test/log.txt").size == 17_000_015
