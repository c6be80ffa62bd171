"""Start a child as a copy of this process, which need not load Python and our modules again."""

import contextlib
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping

_is_allowed = False


def allow_forking() -> None:
    """Declare that this process runs nothing but our command."""
    global _is_allowed
    _is_allowed = sys.platform == "linux"


def may_fork() -> bool:
    """Tell whether a copy of this process would be safe."""
    return _is_allowed and threading.active_count() == 1


class Fork:
    """Like a subprocess.Popen that runs `main`, with its standard output piped.

    `stderr` is the two ends of a pipe, of which the copy gets the first.
    """

    def __init__(
        self, main: Callable[[], object], stderr: tuple[int, int], environment: Mapping[str, str]
    ) -> None:
        reading, writing = os.pipe()
        if pid := os.fork():
            os.close(writing)
            self._pid, self.stdout = pid, os.fdopen(reading, "rb")
            return
        try:
            os.dup2(writing, 1)
            os.dup2(stderr[0], 2)
            for descriptor in (reading, writing, *stderr):
                os.close(descriptor)
            os.environ.update(environment)
            tempfile.tempdir = None
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            main()
        finally:
            os._exit(1)  # what is left of the stack is the parent's to unwind

    def kill(self) -> None:
        """End the copy."""
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> None:
        """Return once the copy has ended."""
        with contextlib.suppress(ChildProcessError):  # whoever started us may ignore SIGCHLD
            os.waitpid(self._pid, 0)
