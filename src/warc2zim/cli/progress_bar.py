"""A progress bar for each stage, on a terminal only."""

import sys
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from tqdm import tqdm

_FORMAT = "{desc:9} {percentage:3.0f}% {bar} {elapsed}, {remaining} left"


class ProgressBar:
    """Use as a context manager, and pass `show` as a job's progress callback."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, stage: str, done: int, total: int) -> None:
        """Draw the bar."""
        if not (sys.stderr and sys.stderr.isatty()):
            return
        if self._bar is None or stage != self._stage:
            from tqdm import tqdm

            self.__exit__()
            self._bar = tqdm(desc=stage, bar_format=_FORMAT, leave=False, dynamic_ncols=True)
            self._stage = stage
        self._bar.total = total
        self._bar.update(done - self._bar.n)
