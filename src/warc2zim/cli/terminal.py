"""What every command does alike: one-line errors, exit codes, and sizes that people can read."""

import argparse
import gc
import io
import os
import re
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from warc2zim.errors import UsageError, Warc2ZimError
from warc2zim.support.tuning import ALLOCATIONS_PER_COLLECTION

_BROKEN_PIPE = 141
"""What shells report for SIGPIPE, which Windows lacks."""
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


class Parser(argparse.ArgumentParser):
    """A parser that complains in one line."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


class TerminatedError(KeyboardInterrupt):
    """SIGTERM arrived. It unwinds like Ctrl+C, so that the same clean-up runs."""


def run(program: str, command: Callable[[], int]) -> int:
    """Run a command, and turn whatever a user can cause into one line and an exit code."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, _terminate) if in_main_thread else None
    if isinstance(sys.stdout, io.TextIOWrapper):  # a finished job must not fail on its summary
        sys.stdout.reconfigure(errors="backslashreplace")
    # We multiply no matrices, and numpy's idle threads would spin on every core as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    thresholds = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    try:
        return command()
    except Warc2ZimError as error:
        message, code = str(error), error.exit_code
    except BrokenPipeError:
        return _BROKEN_PIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message, code = f"{place}{error.strerror or error}", 1
    except TerminatedError:
        message, code = "terminated", 128 + signal.SIGTERM
    except KeyboardInterrupt:
        message, code = "interrupted", 128 + signal.SIGINT
    finally:
        gc.freeze()  # or the collector would walk all loaded modules once more on the way out
        gc.set_threshold(*thresholds)
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)
    print(f"{program}: {printable(message)}", file=sys.stderr)
    return code


def _terminate(*_: object) -> NoReturn:
    raise TerminatedError


def printable(text: str) -> str:
    """Make text from an archive safe for a terminal, and keep it on one line."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def byte_count(text: str) -> int:
    """Parse a size such as 500MB, 1.5 GiB or 4096, as an argparse type."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?", text.strip().lower())
    if found is None or float(found[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 500MB or 2GiB")
    unit = found[2] or ""
    return int(float(found[1]) * (1024 ** list(_UNITS).index(unit) if found[3] else _UNITS[unit]))
