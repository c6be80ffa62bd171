"""A fresh Python process that calls functions for its parent, and never outlives it.

It is started as a program, not through `multiprocessing`. So it inherits no lock that another
thread holds, does not run the caller's script again, and may be the child of a daemonic process.
Only our own command may be forked instead.

Its standard input stays the user's, because /dev/stdin can be an archive. Calls therefore reach it
in the place of its standard error, and answers leave through its standard output.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from typing import IO, Any, NoReturn, Self

from warc2zim.errors import Warc2ZimError
from warc2zim.support.fork import Fork, may_fork
from warc2zim.support.tuning import ALLOCATIONS_PER_COLLECTION, tune_process

_START = f"""import gc, sys
gc.set_threshold({ALLOCATIONS_PER_COLLECTION})
sys.path[:] = sys.argv[1:]
from {__name__} import serve
serve()"""
_WATCH_SECONDS = 0.05
_LENGTH_BYTES = 8


class WorkerDiedError(Warc2ZimError):
    """A process ended in the middle of its work."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or "a worker process died; if memory ran out, use fewer --workers")


class Child:
    """The parent's side. Functions, arguments and results must be such that pickle takes them."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        far_end, near_end = os.pipe()
        self._calls = open(near_end, "wb")  # noqa: SIM115, PTH123
        # We multiply no matrices, and numpy's idle threads would spin as it loads.
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, **(environment or {})}
        self._process: Fork | subprocess.Popen[bytes]
        with open(far_end, "rb") as calls:  # noqa: PTH123
            if may_fork():
                self._process = Fork(serve, (far_end, near_end), environment)
            else:
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    stdout=subprocess.PIPE,
                    stderr=calls,
                    close_fds=os.name == "nt",  # elsewhere, an input can be a shell's /dev/fd/63
                    env=environment,
                )
        self._answers = queue.SimpleQueue[bytes]()
        arguments = (self._process.stdout, self._answers.put, lambda: self._answers.put(b""))
        threading.Thread(target=_receive, args=arguments, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def call[Result](
        self,
        function: Callable[[], Result],
        *,
        listen: Callable[..., object] = lambda *_: None,
        watch: Callable[[], object] = lambda: None,
        explain: Callable[[BaseException], BaseException] = lambda error: error,
    ) -> Result:
        """Return or raise what `function` does in the child. Errors pass through `explain`.

        Meanwhile `listen` gets whatever it passes to `tell`, and `watch` is called now and then.
        """
        with contextlib.suppress(OSError):  # if the child is gone, the lack of an answer says so
            _send(self._calls, pickle.dumps(function))
        while True:
            try:
                answer = self._answers.get(timeout=_WATCH_SECONDS)
            except queue.Empty:
                watch()
                continue
            if not answer:
                raise WorkerDiedError
            match pickle.loads(answer):
                case "tell", news:
                    listen(*news)
                case "raise", error:
                    raise explain(error)
                case "return", result:
                    return result  # type: ignore[no-any-return]

    def end(self) -> None:
        """End the child now."""
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._calls.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines((len(message).to_bytes(_LENGTH_BYTES), message))
    pipe.flush()


def _receive(pipe: IO[bytes], take: Callable[[bytes], None], at_end: Callable[[], None]) -> None:
    with pipe:
        while length := int.from_bytes(pipe.read(_LENGTH_BYTES)):
            if len(message := pipe.read(length)) == length:
                take(message)
            del message
    at_end()


# The rest runs in the child.

_to_parent: IO[bytes] | None = None
_answering = threading.Lock()


def serve() -> NoReturn:
    """Answer calls until the parent is gone."""
    global _to_parent
    tune_process()
    # Ctrl+C reaches all processes of a terminal. The top one alone decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _to_parent, from_parent = os.fdopen(os.dup(1), "wb"), os.fdopen(os.dup(2), "rb")
    for stream in (1, 2):  # libzim prints unasked
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.excepthook = lambda failure: _fail(failure.exc_value)
    calls = queue.SimpleQueue[bytes]()
    # Destructors have nothing to save, and libzim's can block.
    arguments = (from_parent, calls.put, lambda: os._exit(1))
    threading.Thread(target=_receive, args=arguments, daemon=True).start()
    while True:
        try:
            _answer("return", pickle.loads(calls.get())())
        except BaseException as error:  # a panic in a Rust library is no Exception
            _fail(error)


def is_child() -> bool:
    """Tell whether this process is a child, where nothing but its parent's calls runs."""
    return _to_parent is not None


def tell(*news: object) -> None:
    """Pass something to the parent in the middle of a call."""
    _answer("tell", news)


def _fail(error: Any) -> None:
    import traceback

    if not isinstance(error, Warc2ZimError):
        error.add_note("".join(traceback.format_exception(error)))
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    _answer("raise", error)


def _answer(kind: str, content: object) -> None:
    assert _to_parent is not None
    with _answering:
        _send(_to_parent, pickle.dumps((kind, content)))
