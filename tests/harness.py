"""Build archives byte by byte, convert them, and read or serve the result."""

import contextlib
import gzip
import io
import itertools
import os
import socket
import subprocess
import time
from unittest import mock
from urllib.parse import quote, unquote

import lxml.html
from ada_url import URL, join_url
from libzim.reader import Archive
from libzim.search import Query, Searcher
from libzim.suggestion import SuggestionSearcher
from PIL import Image

import warc2zim
from warc2zim.conversion import api, job

SITE = "https://site.test"
TYPES = {"css": "text/css", "js": "text/javascript", "png": "image/png", "txt": "text/plain"}
TYPES |= {"json": "application/json", "svg": "image/svg+xml", "bin": "application/octet-stream"}
_serial = itertools.count()
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R>> endobj
4 0 obj <</Length 37>> stream
BT /F 9 Tf 9 9 Td (neap tides) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


def absolute(url):
    return SITE + url if url.startswith("/") else url


def record(kind, url, block, **fields):
    """A WARC record. Keyword arguments are fields: refers_to becomes WARC-Refers-To."""
    fields = {"record_id": f"<urn:test:{next(_serial)}>", "date": "2025-03-01T10:00:00Z"} | fields
    lines = [f"WARC-{name.replace('_', '-').title()}: {value}" for name, value in fields.items()]
    lines += [f"WARC-Target-URI: {absolute(url)}", f"Content-Length: {len(block)}"]
    head = "\r\n".join(["WARC/1.1", f"WARC-Type: {kind}", *lines, "", ""])
    return head.encode() + block + b"\r\n\r\n"


def http(first_line, headers, body):
    lines = [first_line, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    return "\r\n".join(lines).encode() + (body.encode() if isinstance(body, str) else body)


def response(url, body="", type=None, status=200, headers=None, kind="response", **fields):
    """A response. Unless given, its type follows from the extension, or is HTML."""
    extension = url.partition("?")[0].rpartition(".")[2]
    type = TYPES.get(extension, "text/html") if type is None else type
    headers = ({"Content-Type": type} if type else {}) | (headers or {})
    return record(kind, url, http(f"HTTP/1.1 {status} Status", headers, body), **fields)


def page(url, body="", title="A page", head="", **more):
    source = f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body>{body}"
    return response(url, source + "</body></html>", "text/html", **more)


def redirect(url, location, status=301):
    return response(url, status=status, headers={"Location": location})


def exchange(method, url, sent, sent_type, answer, **more):
    """A request with a body, and its answer."""
    answer_id = f"<urn:test:{next(_serial)}>"
    asked = http(f"{method} / HTTP/1.1", {"Content-Type": sent_type}, sent)
    answered = response(url, answer, record_id=answer_id, **more)
    return answered + record("request", url, asked, concurrent_to=answer_id)


def picture(width, height=8, format="PNG", **options):
    Image.new("RGB", (width, height), "teal").save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def image(url, width):
    return response(url, picture(width), "image/png")


def gzipped(records):
    return b"".join(gzip.compress(member, mtime=0) for member in records)


def convert(folder, records, **options):
    """Convert a list of records, or the bytes of a whole input file."""
    source = folder / "input.warc"
    source.write_bytes(records if isinstance(records, bytes) else gzipped(records))
    with mock.patch.object(api, "_build_in_child", _build_in_this_process):
        return Zim(warc2zim.convert(source, folder / "site.zim", overwrite=True, **options))


def _build_in_this_process(options, scratch):
    """This spares each test the loading of the libraries, and lets its patches take effect."""
    return job.build_here(options, scratch, options.progress)


class Zim:
    """A conversion's result, as libzim reads it."""

    def __init__(self, report):
        self.report = report
        self.path = report.output
        self.archive = Archive(report.output)
        assert self.archive.check()

    def __contains__(self, path):
        return self.archive.has_entry_by_path(path)

    def item(self, path):
        return self.archive.get_entry_by_path(path).get_item()

    def read(self, path):
        return bytes(self.item(path).content)

    def text(self, path):
        return self.read(path).decode()

    def redirect_of(self, path):
        entry = self.archive.get_entry_by_path(path)
        return entry.get_redirect_entry().path if entry.is_redirect else None

    def metadata(self, name):
        return self.archive.get_metadata(name).decode()

    @property
    def main(self):
        return self.archive.main_entry.get_item().path

    @property
    def lost(self):
        return {loss.url.removeprefix(SITE): loss.reason for loss in self.report.losses}

    def entries(self):
        return map(self.archive._get_entry_by_id, range(self.archive.all_entry_count))

    def everything(self):
        """All paths and contents, to look for what must not be there."""
        contents = (bytes(entry.get_item().content) for entry in self.entries())
        return b"\n".join([*(entry.path.encode() for entry in self.entries()), *contents])

    def targets(self, path, xpath="//a/@href"):
        """Where a page's links lead: entry paths, or live URLs."""
        links = lxml.html.fromstring(self.read(path)).xpath(xpath)
        found = [URL(join_url("http://reader/" + quote(path), link)) for link in links]
        return [unquote(url.pathname[1:]) if url.host == "reader" else url.href for url in found]

    def search(self, words):
        return list(Searcher(self.archive).search(Query().set_query(words)).getResults(0, 20))

    def suggest(self, start):
        return list(SuggestionSearcher(self.archive).suggest(start).getResults(0, 20))


@contextlib.contextmanager
def kiwix_serve(zim, *flags):
    """Serve a ZIM under an unusual root, and yield the URL of its main page."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    program = os.environ.get("KIWIX_SERVE", "kiwix-serve")
    where = ["--address", "127.0.0.1", "--port", str(port), "--urlRootLocation", "/shelf"]
    with subprocess.Popen([program, *where, *flags, zim], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}/shelf/{zim.stem}/"
        finally:
            server.kill()
