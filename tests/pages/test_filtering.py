import pytest
from libzim.reader import Archive

import warc2zim

SITE = "https://example.org"


@pytest.fixture
def convert(tmp_path, warc, html, saying):
    """Return a function that converts, checks the ZIM, and gives the pages that were dropped."""
    pages = {
        "/": html("Log in", "Name Password", "/login", "/shop", "/plate"),
        "/login": html("Sign in", "Name Password", "/rivers"),
        "/rivers": html("Rivers", saying(2)),
        "/shop": html("Shop", saying(0)),
        "/plate": '<title>Plate 4</title><img src="4.png">',
    }

    def convert(**options):
        report = warc2zim.convert(warc(pages), tmp_path / "site.zim", **options)
        zim = Archive(tmp_path / "site.zim")
        held = {path for path in pages if zim.has_entry_by_path(f"example.org{path}")}
        dropped = {url.removeprefix(SITE) for url in report.not_useful}
        assert held == pages.keys() - dropped
        return dropped

    return convert


@pytest.mark.parametrize(
    ("minimum", "dropped"), [(0, set()), (1, {"/login"}), (2, {"/login", "/plate"})]
)
def test_rules_drop_pages_but_never_the_main_one(convert, minimum, dropped):
    assert convert(min_usefulness=minimum) == dropped


def test_a_model_drops_what_it_was_taught_to(convert, model):
    assert convert(min_usefulness=1, model=model) == {"/login", "/shop"}


def test_a_bad_model_stops_the_conversion(tmp_path, convert):
    with pytest.raises(warc2zim.Warc2ZimError, match="No such file"):
        convert(min_usefulness=1, model=tmp_path / "absent")
