"""Cut the entries into tasks for the workers."""

from collections.abc import Iterable, Iterator

MOST_ENTRIES = 1024
BATCH_BYTES = 1 << 20
"""A task's results travel as one message, so this bounds the memory in flight."""


def batches(sizes: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Group (id, size) pairs, in order."""
    batch: list[int] = []
    total = 0
    for entry, size in sizes:
        batch.append(entry)
        total += size
        if len(batch) == MOST_ENTRIES or total >= BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
