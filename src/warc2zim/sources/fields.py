"""Split the head of a WARC record or of an HTTP message into its first line and its fields."""

import io
import re
from functools import cache
from typing import Any

_TIDY_FIELD = re.compile(r"\n([A-Za-z0-9_-]++): (\S[^\r]*+)(?<=\S)(?=\r\n)")


def split_head(head: bytes) -> tuple[str, list[tuple[str, str]]]:
    """Return the first line, and each field's name and value.

    warcio would take a third of the time spent on a small record. So it gets only the heads that
    have a folded, padded or broken line, and the tests hold the shortcut to its results.
    """
    text = head.decode(errors="surrogateescape")
    first, fields = text.partition("\n")[0].rstrip(), _TIDY_FIELD.findall(text)
    if first and text.endswith("\n\r\n") and len(fields) == text.count("\n") - 2:
        return first, fields
    return first, _parser().parse(io.StringIO(text)).headers


@cache
def _parser() -> Any:
    from warcio.statusandheaders import StatusAndHeadersParser  # slow to load

    parser = StatusAndHeadersParser([], verify=False)
    parser.decode_header = str  # it would guess Latin-1 for bytes that are not UTF-8
    return parser
