"""Read the sources in parallel stretches, and hand on what they hold in recording order."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from warc2zim.processes import Pool
from warc2zim.progress import Progress
from warc2zim.sources.captures import Found, read_record
from warc2zim.sources.inputs import Inputs
from warc2zim.sources.records import SolidCompressionError, Stretch, expand, read_stretch
from warc2zim.sources.stream import Archive, Position, Source

SHORTEST_STRETCH = 1 << 18
LONGEST_STRETCH = 2 << 20


class _Task(NamedTuple):
    source: int
    start: Position
    stop: int
    search: bool


def scan(
    inputs: Inputs, first: int, pool: Pool, progress: Progress, *, all_headers: bool
) -> Iterator[list[Found]]:
    """Yield the contents of the sources from number `first` on. Losses go to `inputs`."""
    while first < len(inputs.sources):
        numbers = range(first, len(inputs.sources))
        first = numbers.stop
        read = partial(_read, list(inputs.sources), all_headers=all_headers)
        tasks = list(_plan(inputs.sources, numbers, pool.size))
        total, done = sum(task.stop - task.start.member for task in tasks), 0
        solid: set[int] = set()
        expected: Position | None = None
        for task, stretch in zip(tasks, pool.map(read, tasks), strict=True):
            done += task.stop - task.start.member
            progress("reading", done, total)
            if task.search:
                if task.source in solid or expected is None or expected.member >= task.stop:
                    continue
                if stretch is None or stretch.first != expected:
                    # The worker's search began inside a record, and was fooled by its content.
                    stretch = read(task._replace(start=expected, search=False))
            if stretch is None:
                solid.add(task.source)
                _expand(inputs, task, expected if task.search else None)
                continue
            expected = stretch.next
            inputs.losses += stretch.losses
            yield stretch.found


def _plan(sources: Sequence[Source], numbers: range, workers: int) -> Iterator[_Task]:
    total = sum(sources[number].end - sources[number].start for number in numbers)
    step = min(max(total // (8 * workers), SHORTEST_STRETCH), LONGEST_STRETCH)
    for number in numbers:
        source = sources[number]
        for start in range(source.start, source.end, step):
            yield _Task(
                number, Position(start), min(start + step, source.end), start > source.start
            )


def _read(sources: Sequence[Source], task: _Task, *, all_headers: bool) -> Stretch[Found] | None:
    read = partial(read_record, source=task.source, all_headers=all_headers)
    archive = Archive(sources[task.source])
    try:
        return read_stretch(archive, task.start, task.stop, read, search=task.search)
    except SolidCompressionError:
        return None


def _expand(inputs: Inputs, task: _Task, expected: Position | None) -> None:
    """Queue a plain copy of what is left of a source that cannot be read at random."""
    source = inputs.sources[task.source]
    rest = Archive(source._replace(start=(expected or task.start).member))
    with inputs.new_source(f"{source.name} (decompressed)") as file:
        inputs.losses += expand(rest, file)
