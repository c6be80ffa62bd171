"""Small archives and labels. The pages are made up, and their labels are model-labelled."""

import csv
import io
import random

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from warc2zim.cli.pages import main

SITE = "https://example.org"
WORDS = {
    0: "buy cart price sale shipping discount checkout order stock offer the and",
    1: "latest posts archive more next older newer tags category index the and",
    2: "river water valley erosion rock sediment flows slowly delta flood the and",
}


@pytest.fixture
def saying():
    """Return a function that makes up a text of a grade."""
    chance = random.Random(0)
    return lambda grade: " ".join(chance.choices(WORDS[grade].split(), k=60))


@pytest.fixture
def html():
    def page(title, text, *links):
        anchors = "".join(f'<a href="{link}">link</a>' for link in links)
        return f"<!doctype html><title>{title}</title><nav>{anchors}</nav><p>{text}</p>"

    return page


@pytest.fixture
def warc(tmp_path):
    """Return a function that records {path: body or (status, body)}, and rendered texts."""

    def write(pages, rendered=None, name="site.warc.gz"):
        with (tmp_path / name).open("wb") as file:
            writer = WARCWriter(file, gzip=name.endswith(".gz"))
            for path, answer in pages.items():
                status, body = answer if isinstance(answer, tuple) else ("200 OK", answer)
                fields = [("Content-Type", "text/html; charset=utf-8")]
                head = StatusAndHeaders(status, fields, protocol="HTTP/1.1")
                payload = io.BytesIO(body.encode())
                writer.write_record(
                    writer.create_warc_record(SITE + path, "response", payload, http_headers=head)
                )
            for path, text in (rendered or {}).items():
                url, payload = f"urn:text:{SITE}{path}", io.BytesIO(text.encode())
                writer.write_record(
                    writer.create_warc_record(
                        url, "resource", payload, len(text.encode()), "text/plain"
                    )
                )
        return tmp_path / name

    return write


@pytest.fixture
def command(capsys):
    """Return a function that runs warc2zim-pages, and gives its exit code, output and errors."""
    return lambda *arguments: (main([*map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def labels(tmp_path, saying):
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        rows = [
            (f"https://site{number}.example/page", f"Page\n{saying(number % 3)}", number % 3)
            for number in range(30)
        ]
        csv.writer(file).writerows([("URL", "Parsed", "Param"), *rows])
    return tmp_path / "labels.csv"


@pytest.fixture
def model(tmp_path, labels, command):
    assert command("train", labels, "--output", tmp_path / "model.json")[0] == 0
    return tmp_path / "model.json"
