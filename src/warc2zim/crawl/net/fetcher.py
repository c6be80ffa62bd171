"""One HTTP exchange, kept as it came: no redirect followed, no content coding undone."""

import asyncio
import socket
import time
from base64 import b64encode
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from http.cookies import Morsel
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from warc2zim.crawl.messages import FetchError, Request, Response, SkipError
from warc2zim.crawl.net.cookies import Cookie
from warc2zim.crawl.net.sloppy_heads import LONGEST_HEAD, TolerantHandler
from warc2zim.crawl.policy.addresses import AddressGuard, place
from warc2zim.errors import UsageError
from warc2zim.support.version import __version__
from warc2zim.web import urls

_IN_MEMORY = 2 << 20
_MOST_HEADERS = 5000
UNTRUSTED = "certificate not trusted"
_TIMEOUTS_PER_BODY = 10
_SLOWEST_RATE = 10_000
"""A body gets ten timeouts, and a second for this many declared bytes. Live streams never end."""

_REASONS: list[tuple[type[Exception], str, bool]] = [
    (TimeoutError, "timed out", True),
    (aiohttp.ClientConnectorCertificateError, UNTRUSTED, False),
    (aiohttp.ClientSSLError, "TLS failed", False),
    (aiohttp.ClientProxyConnectionError, "proxy unreachable", True),
    (aiohttp.ClientHttpProxyError, "proxy refused", False),
    (aiohttp.ClientConnectorError, "cannot connect", True),
    (aiohttp.ClientPayloadError, "incomplete body", True),
    (aiohttp.ClientConnectionError, "connection lost", True),
    (ValueError, "invalid URL or header", False),
    (Exception, "malformed response", False),
]


@dataclass(frozen=True)
class Network:
    """How to talk to servers."""

    user_agent: str = f"warc2zim/{__version__} (offline archive crawler)"
    timeout: float = 30
    """Seconds for connecting, and for each silence after that."""
    retries: int = 2
    largest_file: int = 4 * 10**9
    proxy: str = ""
    """By default, http_proxy, https_proxy and no_proxy apply."""
    cookies: Sequence[Cookie] = ()
    verify_tls: bool = True
    allow_private: bool = False
    obey_robots: bool = True
    resolver: AbstractResolver | None = None


class Fetcher:
    """Fetches over HTTP while it is open."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._named: set[tuple[str, int | None]] = set()
        self._logins: dict[str, str] = {}
        self._routes: dict[str, URL | None] = {}
        self._proxies = dict.fromkeys(("http", "https"), network.proxy)
        if not network.proxy:
            self._proxies = getproxies()

    @property
    def is_logged_in(self) -> bool:
        """Whether requests carry credentials that the user gave."""
        return bool(self.network.cookies or self._logins)

    @property
    def credentials(self) -> set[str]:
        """The values that prove the login, as given and as the site has renewed them."""
        cookies: Iterable[Cookie | Morsel[str]] = (*self.network.cookies, *self.jar)
        return {cookie.value for cookie in cookies} | {
            login.removeprefix("Basic ") for login in self._logins.values()
        }

    def trust(self, typed: str) -> None:
        """Note a URL that the user gave: it may be private, and its password is for it alone."""
        if (url := urls.normalize(typed)) is None:
            return
        parsed, login = URL(url, encoded=True), urlsplit(typed.strip())
        self._named.add(place(parsed.raw_host or "", parsed.port))
        if login.username or login.password:
            secret = b64encode(
                unquote_to_bytes(f"{login.username}:{login.password or ''}")
            ).decode()
            for site in (urls.origin_of(url), f"https://{urls.host_of(url)}"):
                self._logins[site] = f"Basic {secret}"

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Hold connections and cookies."""
        network = self.network
        resolver = network.resolver or aiohttp.ThreadedResolver()
        self._guard = None if network.allow_private else AddressGuard(resolver, self._named)
        self.jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        for cookie in network.cookies:
            self.jar.update_cookies({cookie.name: _morsel(cookie)}, URL.build(host=cookie.host))
        connector = aiohttp.TCPConnector(
            limit=0,
            ssl=network.verify_tls,
            resolver=self._guard or resolver,
            ttl_dns_cache=300,
            keepalive_timeout=5,  # a wide crawl would run out of file descriptors
        )
        # aiohttp has no public way to choose the class of its connections.
        connector._factory = partial(TolerantHandler, loop=asyncio.get_running_loop())  # type: ignore[assignment]
        async with (
            connector,
            self._session(connector, self.jar) as self._own,
            self._session(connector, aiohttp.DummyCookieJar()) as self._relay,
        ):
            yield

    async def fetch(self, request: Request) -> Response:
        """Fetch with the crawl's cookies. Raises FetchError."""
        return await self._exchange(self._own, request)

    async def relay(self, request: Request) -> Response:
        """Fetch for a browser, which has decided for itself what cookies to send."""
        return await self._exchange(self._relay, request)

    def _session(
        self, connector: aiohttp.TCPConnector, jar: aiohttp.abc.AbstractCookieJar
    ) -> aiohttp.ClientSession:
        seconds = self.network.timeout
        return aiohttp.ClientSession(
            connector=connector,
            connector_owner=False,
            cookie_jar=jar,
            headers={"User-Agent": self.network.user_agent, "Accept-Encoding": "gzip, deflate"},
            timeout=aiohttp.ClientTimeout(connect=seconds, sock_read=seconds),
            auto_decompress=False,
            max_line_size=LONGEST_HEAD,
            max_field_size=LONGEST_HEAD,
            max_headers=_MOST_HEADERS,
        )

    async def _exchange(self, session: aiohttp.ClientSession, request: Request) -> Response:
        site, headers = urls.origin_of(request.url), {}
        if request.referrer:
            headers["Referer"] = urls.origin_of(request.referrer) + "/"
        if site in self._logins:
            headers["Authorization"] = self._logins[site]
        raw = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (the response owns it)
        try:
            url = URL(request.url, encoded=True)
            if self._guard:
                self._guard.check(url)
            async with session.request(
                request.method,
                url,
                headers=headers | request.headers,
                data=request.body or None,
                proxy=self._route(site),
                allow_redirects=False,
            ) as answer:
                await self._read(answer, raw)
        except BaseException as error:
            raw.close()
            if isinstance(error, aiohttp.ClientError | TimeoutError | ValueError):
                raise _explain(error) from error
            raise
        major, minor = answer.version or (1, 1)
        line = f"HTTP/{major}.{minor} {answer.status} {answer.reason or ''}"
        return Response(
            request,
            answer.status,
            answer.headers,
            raw,
            raw.tell(),
            line.encode(errors="surrogateescape"),
            answer.raw_headers,
            answer.request_info.headers,
        )

    async def _read(self, answer: aiohttp.ClientResponse, raw: IO[bytes]) -> None:
        declared = answer.content_length or 0
        allowed = _TIMEOUTS_PER_BODY * self.network.timeout + declared / _SLOWEST_RATE
        deadline = time.monotonic() + allowed
        while piece := await answer.content.readany():
            raw.write(piece)
            if max(declared, raw.tell()) > self.network.largest_file:
                raise SkipError("file too large")
            if time.monotonic() > deadline:
                raise FetchError("body never ends")

    def _route(self, site: str) -> URL | None:
        if site not in self._routes:
            scheme, _, host = site.partition("://")
            written, proxy = self._proxies.get(scheme), None
            if written and (self.network.proxy or not proxy_bypass(host)):
                proxy = URL(written if "://" in written else f"http://{written}")
                if proxy.scheme not in ("http", "https"):
                    raise UsageError(f"only HTTP proxies are supported, not {proxy.scheme}")
                self._named.add(place(proxy.raw_host or "", proxy.port))
            self._routes[site] = proxy
        return self._routes[site]


def _explain(error: Exception) -> FetchError:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return FetchError("host not found", transient=error.errno == socket.EAI_AGAIN)
    reason, transient = next(known[1:] for known in _REASONS if isinstance(error, known[0]))
    return FetchError(reason, transient=transient)


def _morsel(cookie: Cookie) -> Morsel[str]:
    morsel: Morsel[str] = Morsel()
    # Morsel.set refuses names that browsers accept, such as `cart[id]`.
    fields = {"key": cookie.name, "value": cookie.value, "coded_value": cookie.value}
    morsel.__setstate__(fields)  # type: ignore[attr-defined]
    morsel["domain"] = cookie.host if cookie.subdomains else ""
    morsel["path"], morsel["secure"] = cookie.path, cookie.secure
    return morsel
