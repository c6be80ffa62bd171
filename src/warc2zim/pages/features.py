"""What a model sees of a page. Training and judging share every line of it.

Saved models depend on these very terms: a change here needs a new model version, with the old
reading kept for old files.
"""

import re
from collections import Counter

from warc2zim.pages.text import PageText

_TEXT_READ = 6000
_OPENING = 200
_URL_READ = 300
# Thai, kana and Han are written without spaces, so each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = f"[^\\W{_UNSPACED}]+|[{_UNSPACED}$€£¥]"

Terms = dict[str, Counter[str]]
"""For each part of a page, how often each term occurs there."""


def terms_of(url: str, page: PageText) -> Terms:
    """Count the terms of a page."""
    whole = f"{page.title} {page.text[:_TEXT_READ]}"
    path = url.split("/", 3)[3:]  # without the host, which would only teach a model its sites
    return {
        "text": _words(whole[:_TEXT_READ]),
        "opening": _words(whole[:_OPENING]),
        "path": _words("".join(path)[:_URL_READ].replace("_", " ")),
        "length": Counter([str(min(len(page.text), 1 << 14).bit_length())]),
    }


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(_WORD, text.lower()))
