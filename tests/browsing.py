"""Shorthand for pages that report what they see."""

from harness import page
from playwright.sync_api import expect

SAY = "<script>function say(...parts) { out.textContent = parts.join(' ') }</script>"


def scripted(url, code, body="", head="", **more):
    return page(url, f'<p id="out"></p>{body}<script>{code}</script>', head=SAY + head, **more)


def marked(url, text, **more):
    return page(url, f'<p id="out">{text}</p>', **more)


def assert_says(tab, text):
    expect(tab.locator("#out")).to_have_text(text)


def assert_images(tab, *widths):
    expect(tab.locator("img")).to_have_count(len(widths))
    for index, width in enumerate(widths):
        expect(tab.locator("img").nth(index)).to_have_js_property("naturalWidth", width)
