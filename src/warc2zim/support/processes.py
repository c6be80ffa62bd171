"""The standard library's process pool, set up so that its workers start early and end with us."""

import contextlib
import gc
import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from warc2zim.support.tuning import tune_process

_MOST_ON_WINDOWS = 61


class Processes(ProcessPoolExecutor):
    """Workers that have the named modules loaded.

    `may_fork` says that no other thread is at work here. On Linux, the modules are then loaded
    once, and this process is copied. Otherwise the workers load them in the background.
    """

    def __init__(self, size: int, modules: Sequence[str] = (), *, may_fork: bool = False) -> None:
        forks = may_fork and sys.platform == "linux"
        context = multiprocessing.get_context("fork" if forks else "spawn")
        size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        super().__init__(size, context, _prepare, (modules,))
        self._starting = threading.Thread(target=self._start, args=(size,), daemon=True)
        if forks:
            _load(modules)
            self.submit(int)  # which makes all the copies
        self._starting.start()

    def _start(self, size: int) -> None:
        with contextlib.suppress(RuntimeError, OSError, EOFError):  # real tasks will report it
            for _ in range(size):
                self.submit(int)

    def __exit__(self, *_: object) -> None:
        self._starting.join()
        self.kill_workers()


def _prepare(modules: Sequence[str]) -> None:
    # Ctrl+C reaches all processes of a terminal. The top one alone decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _load(modules)


def _load(modules: Sequence[str]) -> None:
    for module in modules:
        importlib.import_module(module)
    gc.freeze()  # or the collector would walk them again and again


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
