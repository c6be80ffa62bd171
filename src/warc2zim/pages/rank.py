"""PageRank."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

DAMPING = 0.85
_TOLERANCE = 1e-9
_MOST_ROUNDS = 200


def pagerank(count: int, sources: ArrayLike, targets: ArrayLike) -> NDArray[np.float64]:
    """Rank pages 0 to count - 1, given distinct links as two arrays. The ranks add up to 1.

    The rank of a dead end is shared among all pages.
    """
    sources, targets = np.asarray(sources, np.intp), np.asarray(targets, np.intp)
    degree = np.bincount(sources, minlength=count)
    share = np.divide(DAMPING, degree, out=np.zeros(count), where=degree > 0)
    rank = np.full(count, 1 / max(count, 1))
    for _ in range(_MOST_ROUNDS if count else 0):
        passed = np.bincount(targets, (rank * share)[sources], minlength=count)
        previous, rank = rank, passed + (1 - passed.sum()) / count
        if np.abs(rank - previous).sum() < _TOLERANCE:
            break
    return rank
