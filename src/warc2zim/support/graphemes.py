"""Lengths as a reader counts them: a letter with its marks, or a joined emoji, is one."""

import re

# Latin letters, dashes, quotes and the like, each of which stands alone.
_UNJOINED = re.compile("[\0-\u02ff\u2010-\u2027]*")


def split(text: str) -> list[str]:
    """Return a text's graphemes."""
    if _UNJOINED.fullmatch(text):
        return list(text)
    import regex  # slow to load

    return regex.findall(r"\X", text)


def fits(text: str, limit: int) -> bool:
    """Tell whether a text has at most so many graphemes."""
    return len(text) <= limit or len(split(text)) <= limit


def shortened(text: str, limit: int) -> str:
    """Cut at the end of a word, unless that loses half of the room."""
    if fits(text, limit):
        return text
    start = split(text)[:limit]
    words = "".join(start).rpartition(" ")[0]
    kept = words if len(split(words)) > limit // 2 else "".join(start[:-1])
    return kept.rstrip(" ,;:") + "…"
