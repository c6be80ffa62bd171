"""The library card, where the user gives little and the site says little."""

import base64
import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from harness import Zim, gzipped, image, page, picture, response
from PIL import Image

import warc2zim

TEAL = (0, 128, 128, 255)
HINDI = "किसानों के लिए खेती की पूरी जानकारी"
SITE_NAME = '<meta property="og:site_name" content="Seed Bank">'
FRENCH = """Les tomates se sèment au chaud dès le mois de mars, puis on les plante au jardin
    quand il ne gèle plus. Arrosez le soir, et gardez les graines des plus beaux fruits."""


def centre_of_icon(zim):
    icon = Image.open(io.BytesIO(bytes(zim.archive.get_illustration_item(48).content)))
    return icon.getpixel((24, 24))


@pytest.mark.parametrize(
    ("title", "head", "body", "wanted"),
    [
        ("Home", SITE_NAME, "", "Seed Bank"),
        ("Ikhaya", SITE_NAME, "", "Seed Bank"),
        ("Saving bean seed", SITE_NAME, "", "Saving bean seed"),
        ("Home | Seed Bank", "", "", "Seed Bank"),
        ("Seed Bank - Accueil", "", "", "Seed Bank"),
        ("start [Seed Bank]", "", "", "Seed Bank"),
        ("Home economics", "", "", "Home economics"),
        ("Seed Bank: Seed Bank", "", "", "Seed Bank"),
        ("Index", "", "<h1>Seed Bank</h1>", "Seed Bank"),
        ("Redirecting…", "", "", "site.test"),
        (HINDI, "", "", HINDI),
    ],
)
def test_the_title_names_the_site(convert, title, head, body, wanted):
    assert convert([page("/", body, title, head)]).metadata("Title") == wanted


def test_other_pages_tell_the_name_and_language_that_the_main_page_does_not(convert):
    others = [response(f"/{n}", f'<html lang="sw"><title>{n} – Shamba</title>') for n in "abc"]
    zim = convert([page("/", "", "Home"), *others])
    assert (zim.metadata("Title"), zim.metadata("Language")) == ("Shamba", "swa")
    assert zim.metadata("Description") == "Offline copy of site.test"


@pytest.mark.parametrize(
    "onward", ['<meta http-equiv="refresh" content="0;url=de/">', '<link rel=canonical href="de/">']
)
def test_a_main_page_that_moves_on_is_followed(convert, onward):
    goal = response("/de/", '<html lang="de"><title>Saatgut</title><link rel=icon href=i.png>')
    zim = convert([page("/", "", "One moment", onward), goal, image("/de/i.png", 8)])
    assert (zim.metadata("Title"), zim.metadata("Language")) == ("Saatgut", "deu")
    assert (zim.main, centre_of_icon(zim)) == ("site.test/", TEAL)


def test_pages_that_send_the_reader_to_each_other(convert):
    refresh = '<meta http-equiv="refresh" content="0;url={}">'.format
    zim = convert([page("/", "", "Loop", refresh("b")), page("/b", "", "Loop", refresh("/"))])
    assert zim.metadata("Title") == "Loop"


@pytest.mark.parametrize(
    ("text", "language", "basis"),
    [
        (FRENCH, "fra", "detected"),
        (FRENCH.upper(), "fra", "detected"),
        (
            "地震のときは、まず机の下に入ります。揺れがおさまったら、火を消して外に出ましょう。",
            "jpn",
            "detected",
        ),
        ("Bonjour", "eng", "assumed; --lang sets it"),
    ],
)
def test_an_undeclared_language_is_detected(convert, text, language, basis):
    zim = convert([page("/", text)])
    assert (zim.metadata("Language"), zim.report.language_basis) == (language, basis)
    assert zim.report.warnings == []


def test_a_doubtful_language_is_a_warning(convert):
    text = "Sawubona, ngiyajabula ukukwazi. Abalimi batshala ummbila uma izimvula ziqala. " * 2
    (warning,) = convert([page("/", text)]).report.warnings
    assert "--lang" in warning


@pytest.mark.parametrize(
    ("typed", "stored"), [("eng,", "eng"), ("en,en", "eng"), (" fr , English,fra", "fra,eng")]
)
def test_languages_as_people_type_them(convert, typed, stored):
    assert convert([page("/")], language=typed).metadata("Language") == stored


def test_a_title_is_counted_in_graphemes(convert):
    assert convert([page("/")], title=HINDI).metadata("Title") == HINDI
    with pytest.raises(warc2zim.Warc2ZimError, match="--title has 31 characters"):
        convert([page("/")], title="e\u0301" * 31)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("seeds_2027-01", "seeds"),
        ("2027-01-05-seeds", "seeds"),
        ("seeds-20270105120000", "seeds"),
        ("2027-01", "site.test"),
        ("census_2010", "census_2010"),
    ],
)
def test_the_default_name_holds_no_date(tmp_path, file, name):
    (source := tmp_path / "in.warc.gz").write_bytes(gzipped([page("/")]))
    assert Zim(warc2zim.convert(source, tmp_path / f"{file}.zim")).metadata("Name") == name


def test_an_icon_in_a_data_url(convert):
    encoded = base64.b64encode(picture(8)).decode()
    head = f'<link rel=icon href="data:;base64,A"><link rel=icon href="data:;base64,{encoded}">'
    assert centre_of_icon(convert([page("/", head=head)])) == TEAL


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("path", "cause"), [("/gone.png", "404"), ("/", "is not an image")])
def test_a_favicon_that_is_not_to_be_had_costs_only_itself(convert, server, path, cause):
    zim = convert([page("/"), image("/favicon.ico", 8)], favicon=server + path)
    (warning,) = zim.report.warnings
    assert (cause in warning, centre_of_icon(zim)) == (True, TEAL)
