"""The collector and its pipelines, as a library."""

import asyncio
import subprocess
import sys
import threading
from pathlib import Path

from warc2zim.crawl import Collector, LimitRule, SkipError, blocking, stage


def test_stages_of_every_kind_nest_and_drop():
    threads = []

    async def double(number):
        return 2 * number

    def slow(number):
        threads.append(threading.current_thread())
        return number + 1

    inner = stage(double) | blocking(slow)
    pipeline = stage(lambda number: number if number >= 0 else None) | (inner | inner) | str
    assert [asyncio.run(pipeline(number)) for number in (0, 1, -1)] == ["3", "7", None]
    assert len(threads) == 4 and threading.main_thread() not in threads


def test_handlers(serve, links):
    home = "<base href=/d/>" + links("a", "bad", "skip", "gone", "http://elsewhere.test/")
    site = serve({"/": home, "/d/a": "<h1>A</h1>", "/d/bad": "<h1>B</h1>", "/late": "<h1>C</h1>"})
    collector = Collector(allowed_domains=["127.0.0.1"])
    collector.limit(LimitRule("127.*", parallelism=1, delay=0))
    headings, errors, results = [], {}, []

    @collector.on_request
    def sign(request):
        if request.url.endswith("skip"):
            raise SkipError("not wanted")
        request.headers["X-Test"] = "yes"

    @collector.on_html("h1")
    async def heading(element, page):
        headings.append(element.text)
        collector.visit(f"{site.url}/late")

    def length(page):
        return len(page.body) // (not page.url.endswith("bad")) if page.ok else None

    collector.on_html("a[href]")(lambda link, page: page.follow(link["href"]))
    collector.on_error(lambda request, error: errors.update({request.url[-3:]: repr(error)}))
    collector.pipe(stage(length), results.append)
    collector.visit(site.url)
    collector.run()
    assert sorted(headings) == ["A", "B", "C"]
    assert results == [len(home), 10, 10]
    assert errors["one"] == "FetchError('HTTP 404')" and len(errors) == 2
    assert errors["bad"].startswith("ZeroDivisionError")
    assert site.headers_of("/d/a")["X-Test"] == "yes" and "/d/skip" not in site.paths


def test_the_example(serve, links):
    pages = {"/": "a", "/a": "b", "/b": "c", "/c": "/"}
    site = serve({path: f"<title>At {path}</title>{links(to)}" for path, to in pages.items()})
    example = Path(__file__).parents[2] / "examples" / "scrape.py"
    printed = subprocess.check_output([sys.executable, example, site.url], text=True)
    assert printed.splitlines() == ["At /", "At /a", "At /b"]
