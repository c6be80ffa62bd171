"""Chromium processes on this machine. They have no network of their own: see traffic.py.

Each page has a process to itself while it loads. That is how a request from any frame or worker
is known to be that page's, and why ending a process costs no other page. A process shows page
after page in one tab, because a new tab costs several times as much as a page does.
"""

import asyncio
import os
from contextlib import suppress
from typing import Any, Self

import psutil
from playwright import async_api as playwright

from warc2zim.crawl.browser.traffic import Traffic, reply
from warc2zim.crawl.browser.visitor import FIRST_SCRIPT, PageLostError, Visitor
from warc2zim.crawl.browser.visits import CRASHED, HUNG, Ask, StartError, Visit, VisitResult
from warc2zim.support.chromium import can_sandbox, launch_flags
from warc2zim.web import urls

_PAGES_PER_PROCESS = 500
"""A tab's memory grows with each page, so it is not used for ever."""
_SECONDS_BETWEEN_STARTS = 1
"""A few pages are done sooner by one process than by starting one for each."""
_BUSY_PERCENT = 80
"""More processes than cores pay only while they wait for the network."""
_STORAGE = "cache_storage,file_systems,indexeddb,service_workers"
_DISABLED_FEATURES = (
    # This list replaces Playwright's, of which these bear on what a page requests.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "OptimizationHints",
    "PaintHolding",
    "MediaRouter",
    # The address bar's pop-ups are pages themselves, and take half of the start-up.
    "InitialWebUI",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # With these, each page gets a new frame or process, which slows its tab.
    "ProactivelySwapBrowsingInstance",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    # A page looks idle while another thread compiles its script.
    "ScriptStreaming",
)
_FLAGS = [
    *launch_flags(),
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--blink-settings=lazyLoadEnabled=false",
]


class Chromium:
    """A pool of processes, which start when they are needed."""

    def __init__(self, path: str, capacity: int) -> None:
        self._path, self.capacity = path, capacity
        self._driver: asyncio.Task[playwright.Playwright] | None = None
        self._growth: asyncio.Task[None] | None = None
        self._turns = asyncio.Semaphore()
        self._idle: list[_Tab] = []

    async def visit(self, visit: Visit, ask: Ask) -> VisitResult:
        """Render a page. Raises StartError if Chromium does not start."""
        async with self._turns:
            tab = await self._take(visit.user_agent)
            try:
                return await tab.visit(visit, ask)
            finally:
                self._idle.append(tab)

    async def close(self) -> None:
        """End all the processes."""
        if self._growth:
            self._growth.cancel()
        if self._driver:
            with suppress(playwright.Error, OSError):
                await (await self._driver).stop()

    async def _take(self, user_agent: str) -> _Tab:
        while self._idle:
            tab = self._idle.pop()
            if tab.is_usable:
                return tab
            await tab.close()
        self._driver = self._driver or asyncio.create_task(playwright.async_playwright().start())
        try:
            tab = await _Tab.open(await asyncio.shield(self._driver), self._path, user_agent)
        except (playwright.Error, OSError) as error:
            reason = str(error).partition("\n")[0].removeprefix("BrowserType.launch: ")
            raise StartError(f"{self._path} did not start: {reason}") from error
        self._growth = self._growth or asyncio.create_task(self._grow())
        return tab

    async def _grow(self) -> None:
        processes = 1
        while processes < self.capacity:
            psutil.cpu_percent()
            await asyncio.sleep(_SECONDS_BETWEEN_STARTS)
            if processes < (os.process_cpu_count() or 1) or psutil.cpu_percent() < _BUSY_PERCENT:
                processes += 1
                self._turns.release()


class _Tab:
    """A process and its only tab."""

    def __init__(
        self,
        browser: playwright.Browser,
        network: playwright.CDPSession,
        page: playwright.Page,
        session: playwright.CDPSession,
        main_frame: str,
    ) -> None:
        self._browser, self._network = browser, network
        self._page, self._session, self._main_frame = page, session, main_frame
        self._traffic: Traffic | None = None
        self._sockets: list[str] = []
        self._pages_left = _PAGES_PER_PROCESS
        network.on("Fetch.requestPaused", self._on_request)
        page.on("websocket", lambda socket: self._sockets.append(socket.url))
        page.on("crash", lambda _: self.close())
        page.context.on("page", _close_popup)

    @classmethod
    async def open(cls, driver: playwright.Playwright, path: str, user_agent: str) -> Self:
        browser = await driver.chromium.launch(
            executable_path=path, args=_FLAGS, chromium_sandbox=can_sandbox(), handle_sigint=False
        )
        network = await browser.new_browser_cdp_session()
        await network.send("Fetch.enable", {"patterns": [{"urlPattern": "http*"}]})
        context = await browser.new_context(
            user_agent=user_agent,
            viewport={"width": 1366, "height": 900},
            service_workers="block",
            accept_downloads=False,
        )
        await context.add_init_script(FIRST_SCRIPT)
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        # Even an unseen window draws its tabs and address bar, at a third of a page's cost.
        window = await session.send("Browser.getWindowForTarget")
        bounds = {"windowId": window["windowId"], "bounds": {"windowState": "fullscreen"}}
        await session.send("Browser.setWindowBounds", bounds)
        frames = await session.send("Page.getFrameTree")
        return cls(browser, network, page, session, frames["frameTree"]["frame"]["id"])

    @property
    def is_usable(self) -> bool:
        return self._pages_left > 0 and self._browser.is_connected()

    async def close(self) -> None:
        self._pages_left = 0
        with suppress(playwright.Error):
            await self._browser.close()

    async def visit(self, visit: Visit, ask: Ask) -> VisitResult:
        findings = VisitResult()
        traffic = self._traffic = Traffic(self._network, self._main_frame, visit, ask)
        # Unless the visit comes to an orderly end, the tab may still be showing this page.
        pages_left, self._pages_left, self._sockets = self._pages_left, 0, findings.sockets
        try:
            try:
                await self._explore(visit, traffic, findings)
            finally:
                self._traffic = None
                await traffic.close()
            async with asyncio.timeout(visit.timeout):
                await self._forget(visit)
            self._pages_left = pages_left - 1
        except (TimeoutError, playwright.Error) as error:
            if not findings.markup:
                findings.note = HUNG if isinstance(error, TimeoutError) else CRASHED
            await self.close()
        return findings

    async def _explore(self, visit: Visit, traffic: Traffic, findings: VisitResult) -> None:
        with suppress(PageLostError):
            async with asyncio.timeout(visit.timeout):
                if visit.cookies:
                    await self._page.context.add_cookies(visit.cookies)  # type: ignore[arg-type]
                await self._page.goto(visit.url, wait_until="commit", timeout=0)
            await Visitor(self._session, traffic, visit, findings).explore()

    async def _forget(self, visit: Visit) -> None:
        """Leave nothing by which the next page could tell that it is not the first."""
        await self._page.goto("about:blank", wait_until="commit", timeout=0)
        stored = {"origin": urls.origin_of(visit.url), "storageTypes": _STORAGE}
        await asyncio.gather(
            self._session.send("Storage.clearDataForOrigin", stored),
            self._session.send("Network.clearBrowserCookies"),
        )

    async def _on_request(self, event: dict[str, Any]) -> None:
        if self._traffic:
            self._traffic.on_request(event)
        else:  # a page's last words, as it is left
            await reply(self._network, event, None)


async def _close_popup(page: playwright.Page) -> None:
    with suppress(playwright.Error):
        await page.close()
