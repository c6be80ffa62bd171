"""An SVG icon is drawn from its own content alone, and one that cannot be drawn costs nothing."""

import base64
import io

import pytest
from harness import picture
from PIL import Image

from warc2zim.zim import icon

TEAL, CLEAR = (0, 128, 128, 255), (0, 0, 0, 0)


def svg(drawing, prologue=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f'{prologue}<svg {names} width="48" height="48">{drawing}</svg>'.encode()


def embedded(media_type, content):
    address = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return f'<image href="{address}" width="48" height="48"/>'


def centre(source):
    return Image.open(io.BytesIO(icon.scale(source))).getpixel((24, 24))


@pytest.mark.parametrize(
    "source",
    [
        svg('<defs><rect id="a" width="48" height="48" fill="teal"/></defs><use x:href="#a"/>'),
        svg(embedded("image/png", picture(48, 48))),
        svg('<rect width="48" height="48" fill="&c;"/>', '<!DOCTYPE svg [<!ENTITY c "teal">]>'),
        svg('<rect width="48" height="48" fill="teal"/>', '\ufeff<?xml version="1.0"?>'),
    ],
    ids=["use", "embedded", "entity", "bom"],
)
def test_what_the_picture_holds_is_drawn(source):
    assert centre(source) == TEAL


def test_no_file_of_this_machine_is_drawn(tmp_path):
    (private := tmp_path / "private.png").write_bytes(picture(48, 48))
    direct = f'<image href="{private}" width="48" height="48"/>'
    for source in (
        svg(direct),
        svg(direct.replace("href", "x:href")),
        svg(
            f'<filter id="f"><feImage href="{private}"/></filter>'
            '<rect width="48" height="48" filter="url(#f)"/>'
        ),
        svg(direct.replace(str(private), "&f;"), f'<!DOCTYPE svg [<!ENTITY f "{private}">]>'),
        svg(embedded("image/svg+xml", svg(direct))),
    ):
        assert centre(source) == CLEAR


def test_a_picture_that_is_too_deep_or_endless_is_given_up(monkeypatch):
    monkeypatch.setattr(icon, "_SVG_SECONDS", 0.5)
    smear = f'<feConvolveMatrix order="100" kernelMatrix="{"1 " * 10_000}" edgeMode="wrap"/>'
    smeared = '<rect width="48" height="48" filter="url(#f)"/>'
    assert icon.scale(svg("<g>" * 5000 + "</g>" * 5000)) is None
    assert icon.scale(svg(f'<filter id="f">{smear}</filter>' + smeared * 1000)) is None
