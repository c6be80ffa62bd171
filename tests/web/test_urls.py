from itertools import product
from urllib.parse import unquote

import pytest
from ada_url import URL, join_url
from hypothesis import given
from hypothesis import strategies as st

from warc2zim.web import urls

PIECES = [*"ab/.?&=+ #%:@é图", "..", "%2F", "%2e", "%E9", "%C3%A9", "%00", "%25", "%3F", "\\"]
NEARLY_PLAIN = st.lists(
    st.sampled_from([*"aA0./?=%-~\\", "xn--", "a.test/", "%2e"]), max_size=9
).map("".join)
URLS = st.lists(st.sampled_from(PIECES), max_size=12).map(
    lambda pieces: urls.normalize("https://site.test/" + "".join(pieces))
)


@pytest.mark.parametrize("url", ["", "dns:example.org", "mailto:a@b.c", "http://", "/relative"])
def test_what_is_no_web_address(url):
    assert urls.normalize(url) is None


@given(URLS, URLS)
def test_a_browser_follows_a_link_to_exactly_its_entry(source, target):
    source, target = urls.entry_path(source), urls.entry_path(target)
    here = join_url("http://reader/book/", urls.relative_link("", source))
    there = URL(join_url(here, urls.relative_link(source, target)))
    assert (unquote(there.pathname), there.search, there.hash) == (f"/book/{target}", "", "")


@given(NEARLY_PLAIN, NEARLY_PLAIN)
def test_the_shortcut_for_plain_urls_agrees_with_the_parser(rest, other):
    bases = ("about:blank", urls.normalize(f"http://{other}") or "https://site.test:81/a/b?c")
    for written, base in product((f"https://{rest}", f"https://a.test/{rest}", f"/{rest}"), bases):
        try:
            parsed = join_url(base, written)
        except ValueError:
            parsed = None
        assert urls.resolve(written, base) == parsed


@given(URLS)
def test_a_path_is_safe_for_any_reader(url):
    path = urls.entry_path(url)
    assert not {"", ".", ".."} & set(path.removesuffix("/").split("/"))
    assert path.isprintable()
    assert urls.normalize(url) == url
