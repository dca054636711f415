"""The connected parts of a graph. SciPy has this too, but takes longer to load than most solves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I64
from tilework.runtime.limits import tick


def components(size: int, ones: NDArray[Any], others: NDArray[Any]) -> I64:
    """[vertex] its part, where edges join `ones` to `others`. Parts come by their first vertex."""
    roots = np.arange(size)
    while (apart := roots[ones] != roots[others]).any():
        tick()
        ones, others = roots[ones[apart]], roots[others[apart]]
        np.minimum.at(roots, np.maximum(ones, others), np.minimum(ones, others))
        while ((deeper := roots[roots]) < roots).any():
            roots = deeper
    return np.take(np.cumsum(roots == np.arange(size)) - 1, roots)
