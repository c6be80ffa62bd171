"""Who may call `convert`, and what becomes of its processes when one of them is stopped."""

import asyncio
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from harness import Zim, gzipped, page, response
from libzim.reader import Archive

import warc2zim

# Python runs this in every process. A worker that gets to rendering says who it is, and stalls.
STALLING = """import os, time
from warc2zim.zim.render import Renderer
def stall(*_):
    with open("stalled", "w") as pipe:
        print(os.getpid(), file=pipe)
    time.sleep(999)
Renderer.__call__ = stall"""
UNGUARDED = """import multiprocessing, warc2zim
def pages(output):
    return warc2zim.convert("in.warc", output, workers=2).pages
print(pages("a.zim"))
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map(pages, ["b.zim"]))"""
COMMAND = [sys.executable, "-m", "warc2zim", "in.warc", "-o", "old.zim", "--overwrite"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.warc").write_bytes(gzipped([page("/"), page("/about")]))
    Path("old.zim").write_text("old")


def test_a_script_needs_no_main_guard_and_may_call_from_a_daemonic_process():
    Path("script.py").write_text(UNGUARDED)
    run = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("2\n2\n", "")


def test_threads_and_asyncio_may_call_while_another_thread_uses_sqlite():
    done = threading.Event()

    def use_sqlite():
        while not done.wait(0.001):
            sqlite3.connect(":memory:").execute("CREATE TABLE t (a)").connection.close()

    async def convert_both():
        calls = (asyncio.to_thread(warc2zim.convert, "in.warc", f"{name}.zim") for name in "ab")
        return await asyncio.gather(*calls)

    with ThreadPoolExecutor() as threads:
        threads.submit(use_sqlite)
        try:
            assert [report.pages for report in asyncio.run(convert_both())] == [2, 2]
        finally:
            done.set()


def test_a_small_job_takes_one_process_and_leaves_none():
    before, seen = set(psutil.Process().children(recursive=True)), set()

    def progress(*_):
        seen.update(psutil.Process().children(recursive=True))

    warc2zim.convert("in.warc", "a.zim", progress=progress)
    (child,) = seen - before
    assert not child.is_running()


def test_workers_give_the_entries_that_one_process_gives(convert):
    records = [page(f"/{n}", f"<a href='/{n + 1}'>word{n}</a>") for n in range(1100)]
    records += [response("/a.bin", os.urandom(600_000))]

    def contents(zim):
        entries = (entry for entry in zim.entries() if entry.path.startswith("site.test/"))
        return {entry.path: bytes(entry.get_item().content) for entry in entries}

    alone = contents(convert(records))
    assert len(alone) > 1100
    assert contents(Zim(warc2zim.convert("input.warc", "b.zim", workers=2))) == alone


def test_what_the_progress_callback_raises_ends_the_conversion():
    def cancel(*_):
        raise RuntimeError("cancelled")

    with pytest.raises(RuntimeError, match=r"^cancelled$"):
        warc2zim.convert("in.warc", "a.zim", progress=cancel)
    assert sorted(os.listdir()) == ["in.warc", "old.zim"]  # noqa: PTH208


def test_a_second_run_for_the_same_output_is_refused():
    def progress(*_):
        with pytest.raises(warc2zim.Warc2ZimError, match=r"another run is writing a\.zim"):
            warc2zim.convert("in.warc", "a.zim")

    assert warc2zim.convert("in.warc", "a.zim", progress=progress).pages == 2


@pytest.mark.parametrize("line", ["cat in.warc | {} /dev/stdin", "{} <(cat in.warc)"])
def test_an_input_may_be_a_pipe(line):
    command = line.format(f"'{sys.executable}' -m warc2zim -o a.zim")
    assert "Wrote a.zim" in subprocess.check_output(["bash", "-c", command], text=True)


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_the_standard_streams_may_be_closed(closed):
    command = f"'{sys.executable}' -m warc2zim in.warc -o a.zim --workers 2 {closed}"
    subprocess.run(["bash", "-c", command], check=True)
    assert Archive("a.zim").has_entry_by_path("site.test/about")


@pytest.mark.parametrize(
    ("victim", "number", "message"),
    [
        ("group", signal.SIGINT, "interrupted"),
        ("command", signal.SIGTERM, "terminated"),
        ("worker", signal.SIGKILL, "a worker process died"),
        ("child", signal.SIGKILL, "a worker process died"),
        ("command", signal.SIGKILL, None),
    ],
)
def test_being_stopped(tmp_path_factory, victim, number, message):
    hooks, temporary = tmp_path_factory.mktemp("hooks"), tmp_path_factory.mktemp("temporary")
    (hooks / "sitecustomize.py").write_text(STALLING)
    os.mkfifo("stalled")
    with subprocess.Popen(
        [*COMMAND, "--workers", "2"],
        env=os.environ | {"PYTHONPATH": str(hooks), "TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as run:
        worker = int(Path("stalled").read_text())
        descendants = psutil.Process(run.pid).children(recursive=True)
        child = psutil.Process(worker).ppid()
        pids = {"group": -run.pid, "command": run.pid, "child": child, "worker": worker}
        os.kill(pids[victim], number)
        lines = run.stderr.readlines()
    _, alive = psutil.wait_procs(descendants, timeout=60)
    assert (run.returncode != 0, alive) == (True, [])
    if message:
        assert [message in line for line in lines] == [True]
        assert not list(temporary.iterdir())
    else:  # nothing can clean up after SIGKILL but the next run
        assert subprocess.run([*COMMAND, "-u", "site.test/no"]).returncode == 4
    assert sorted(os.listdir()) == ["in.warc", "old.zim", "stalled"]  # noqa: PTH208
    assert Path("old.zim").read_text() == "old"
