"""robots.txt, as RFC 9309 has it."""

import asyncio
import time
from collections import defaultdict
from typing import NamedTuple

from protego import Protego

from warc2zim.crawl.messages import FetchError, Kind, Request, SkipError
from warc2zim.crawl.net.hosts import LONGEST_WAIT, TRANSIENT_STATUSES, Fetch
from warc2zim.web import urls

DISALLOWED = "disallowed by robots.txt"

_LARGEST = 512 << 10  # section 2.5
_MOST_REDIRECTS = 5  # section 2.3.1.2
_LIFETIME = 24 * 3600  # section 2.4
_LIFETIME_OF_FAILURE = 60


class _Entry(NamedTuple):
    rules: Protego | None
    failure: FetchError | None
    expires: float


class Robots:
    """Fetches each origin's rules once a day, and applies them."""

    def __init__(self, fetch: Fetch, user_agent: str) -> None:
        self._fetch = fetch
        self._token = user_agent.partition("/")[0]
        self._entries: dict[str, _Entry] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def check(self, url: str) -> float:
        """Raise FetchError unless the URL may be fetched. Return its site's Crawl-delay."""
        rules, failure, _ = await self._entry(urls.origin_of(url))
        if failure:
            raise type(failure)(str(failure), transient=failure.transient)
        if rules is None:
            return 0
        if not rules.can_fetch(url, self._token):
            raise SkipError(DISALLOWED)
        delay = rules.crawl_delay(self._token) or 0
        if delay > LONGEST_WAIT:
            raise FetchError(f"Crawl-delay is over {LONGEST_WAIT} seconds")
        return delay

    async def sitemaps(self, url: str) -> list[str]:
        """Return the sitemaps that a URL's site names."""
        rules = (await self._entry(urls.origin_of(url))).rules
        return list(rules.sitemaps) if rules else []

    async def _entry(self, site: str) -> _Entry:
        async with self._locks[site]:
            if site not in self._entries or self._entries[site].expires < time.monotonic():
                try:
                    entry = _Entry(await self._download(site), None, time.monotonic() + _LIFETIME)
                except FetchError as error:  # section 2.3.1.4: unreachable means disallowed
                    if error.transient:  # or else it is the host as a whole that cannot be had
                        error.args = (f"{error} for robots.txt",)
                    entry = _Entry(None, error, time.monotonic() + _LIFETIME_OF_FAILURE)
                self._entries[site] = entry
            return self._entries[site]

    async def _download(self, site: str) -> Protego | None:
        url = f"{site}/robots.txt"
        for _ in range(1 + _MOST_REDIRECTS):
            response = await self._fetch(Request(url, Kind.RESOURCE))
            with response.raw:
                if response.ok:
                    return Protego.parse(response.body[:_LARGEST].decode("utf-8-sig", "replace"))
            if response.status >= 500 or response.status in TRANSIENT_STATUSES:
                raise FetchError(f"HTTP {response.status}", transient=True)
            if response.location is None:
                break
            url = response.location
        return None
