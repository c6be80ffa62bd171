"""Load the same page from several ZIMs in Chromium, and time it."""

import shutil
import socket
import subprocess
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

ROUNDS = 31
LOAD = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
BUILD = """() => {
    const start = performance.now();
    for (let n = 0; n < 2000; n++) {
        const row = document.createElement("p");
        row.innerHTML = `<a href="/${n}">link</a> <b class="x">text</b>`;
        row.style.width = "9em";
        document.body.appendChild(row);
    }
    return performance.now() - start;
}"""


def _times(tab: Page, url: str) -> tuple[float, float]:
    tab.goto(url)  # so that taking down the last page, with its rows, is not timed
    tab.goto(url)
    return tab.evaluate(LOAD), tab.evaluate(BUILD)


def compare(zims: list[Path]) -> dict[str, list[float]]:
    """Return median milliseconds for a page with nothing injected, and then for each ZIM."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["kiwix-serve", "-n", "-i", "127.0.0.1", "-p", str(port), *zims]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server, sync_playwright() as tool:
        try:
            time.sleep(1)
            root = f"http://127.0.0.1:{port}"
            pages = [f"{root}/{zims[0].stem}/_Replay/missing.html"]
            pages += [f"{root}/{zim.stem}/made-up.test/" for zim in zims]
            tab = tool.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            rounds = [[_times(tab, url) for url in pages] for _ in range(ROUNDS)]
        finally:
            server.kill()
    return {
        label: [float(median(one[page][part] for one in rounds)) for page in range(len(pages))]
        for part, label in enumerate(("Load a one-line page", "Add 2,000 rows with links"))
    }
