"""A Dask cluster as an Executor. docs/clusters.md says how to start one.

Dask runs a task again if its worker dies. What is added here are the checks before the work
starts, and errors of one line.
"""

import contextlib
import gc
import hashlib
import logging
import os
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from functools import partial
from pathlib import Path
from typing import Any

from warc2zim.errors import UsageError, Warc2ZimError
from warc2zim.support.child import WorkerDiedError
from warc2zim.support.tuning import ALLOCATIONS_PER_COLLECTION
from warc2zim.support.workers import forget_finished

CONNECT_SECONDS = 8
WORKER_SECONDS = 10
"""How long to wait for a first worker, which may have been started a moment ago."""

_WATCH_SECONDS = 0.5


class ClusterError(Warc2ZimError):
    """The cluster cannot be reached, or cannot do the job."""


class Cluster(Executor):
    """Connects to a scheduler whose workers run this warc2zim and see the `shared` paths.

    `size` is how many tasks they run at once. Shutting down cancels the tasks that are left, and
    leaves the cluster running.
    """

    def __init__(self, address: str, shared: Iterable[Path] = ()) -> None:
        self._address = address
        self.client = _connect(address)
        try:
            with self._talking():
                self.size = self._count_threads()
                self._check_versions()
                self._check_workers([path.resolve() for path in shared])
        except BaseException:
            self.client.close()
            raise
        self._executor: Executor = self.client.get_executor(pure=False)
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Start a task. It may be run more than once."""
        with self._talking():
            # In a partial, Dask leaves the arguments alone: it would rebuild lists and tuples.
            remote = self._executor.submit(partial(function, *args, **kwargs))
        self._pending.add(future := Future[Any]())
        future.add_done_callback(self._pending.discard)
        future.add_done_callback(partial(self._pass_on_cancel, remote))
        remote.add_done_callback(partial(self._settle, future))
        return future

    def on_each_worker(self, function: Callable[..., Any], /, *args: Any) -> dict[str, Any]:
        """Call a quick function on the workers, and return its results by their addresses."""
        with self._talking():
            return dict(self.client.run(function, *args, on_error="ignore"))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect. The scheduler drops the tasks of a client that has left."""
        if self._closed.is_set():
            return
        self._closed.set()
        finished = not self._pending
        for future in list(self._pending):
            future.cancel()
        if finished and self.client.status == "running":
            with contextlib.suppress(ClusterError), self._talking():
                self.client.run(forget_finished, on_error="ignore")
        with contextlib.suppress(OSError):
            self.client.close()

    def _count_threads(self) -> int:
        try:
            self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                f"{self._address} has no workers; start some with: dask worker {self._address}"
            ) from None
        return sum(self.client.nthreads().values()) or 1

    def _check_versions(self) -> None:
        found = self.client.get_versions(packages=["warc2zim"])
        members = {f"the worker {name}": about for name, about in found["workers"].items()}
        for member, about in {"the scheduler": found["scheduler"], **members}.items():
            for package in ("warc2zim", "distributed"):
                ours, theirs = (side["packages"].get(package) for side in (found["client"], about))
                if ours != theirs:
                    has = f"{package} {theirs}" if theirs else f"no {package}"
                    raise ClusterError(f"{member} has {has}, and this machine has {ours}")

    def _check_workers(self, shared: list[Path]) -> None:
        digest = _code_digest()
        for name, answer in self.client.run(_join, shared, on_error="return").items():
            if isinstance(answer, OSError):
                continue  # it has just died
            if isinstance(answer, Exception) or answer["code"] != digest:
                raise ClusterError(f"the worker {name} runs another version of warc2zim")
            if answer["unseen"]:
                raise ClusterError(
                    f"the worker {name} cannot see {answer['unseen'][0]};"
                    " share it under that same path, for the same user"
                )

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except Warc2ZimError:
            raise
        except Exception as error:
            if isinstance(error, OSError) or self.client.status != "running":
                raise self._lost() from error
            raise

    def _lost(self) -> ClusterError:
        return ClusterError(f"lost the connection to the scheduler at {self._address}")

    def _watch(self) -> None:
        """A result that is being fetched when the scheduler goes would be awaited for good."""
        while not self._closed.wait(_WATCH_SECONDS):
            if self.client.status != "running":
                for future in list(self._pending):
                    with contextlib.suppress(InvalidStateError):
                        future.set_exception(self._lost())

    def _settle(self, future: Future[Any], remote: Future[Any]) -> None:
        from distributed import KilledWorker

        error = self._lost() if remote.cancelled() else remote.exception()
        if isinstance(error, KilledWorker):
            error = WorkerDiedError("several workers died on one task; give them more memory")
        with contextlib.suppress(InvalidStateError):  # it was cancelled
            if error is None:
                future.set_result(remote.result())
            else:
                future.set_exception(error)

    def _pass_on_cancel(self, remote: Future[Any], future: Future[Any]) -> None:
        if future.cancelled() and not self._closed.is_set() and self.client.status == "running":
            remote.cancel()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask: install warc2zim with the extra [cluster]"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    logging.getLogger("tornado.application").addFilter(_is_not_from_dask)
    warnings.filterwarnings("ignore", module="distributed")
    scheme, _, place = address.rpartition("://")
    if scheme not in ("", "tcp", "tls") or not place.rpartition(":")[2].isdecimal():
        raise UsageError("--scheduler must be an address such as tcp://HOST:8786")
    connected = Future[Any]()

    def connect() -> None:
        try:
            connected.set_result(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))  # type: ignore[no-untyped-call]
        except Exception as error:
            connected.set_exception(error)

    # Dask's own limit leaves out its handshake, for which another kind of server stays silent.
    threading.Thread(target=connect, daemon=True).start()
    try:
        return connected.result(CONNECT_SECONDS)
    except OSError as error:
        raise ClusterError(f"no Dask scheduler answers at {address}") from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(f"cannot use the scheduler at {address}: {error}") from error


def _is_not_from_dask(record: logging.LogRecord) -> bool:
    """Dask's event loop logs each read that closing cuts off. The caller may use Tornado too."""
    frames = traceback.walk_tb(record.exc_info[2] if record.exc_info else None)
    return not any(frame.f_globals.get("__package__") == "distributed" for frame, _ in frames)


def _code_digest() -> str:
    """Two checkouts can differ under one version number, and would make a book of mixed parts."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _join(shared: list[Path]) -> dict[str, Any]:
    """Set a worker up as a local one is. Return what code it runs, and what it cannot see."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    unseen = [str(path) for path in shared if not os.access(path, os.R_OK)]
    return {"code": _code_digest(), "unseen": unseen}
