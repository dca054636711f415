"""What one would write with other libraries, for `run.py` to measure against."""

import numpy as np
from flint import fmpz_mat, fmpz_poly


def resultant(side):
    """Dominoes on an even square, from the Chebyshev polynomial whose roots are 4 cos^2."""
    earlier, latest = fmpz_poly([1]), fmpz_poly([-1, 1])
    for _ in range(side // 2 - 1):
        earlier, latest = latest, fmpz_poly([-2, 1]) * latest - earlier
    return abs(latest.resultant(latest(fmpz_poly([0, -1]))))


def determinant(mask):
    """Dominoes on a region, from the whole Kasteleyn matrix."""
    cells = list(map(tuple, np.argwhere(mask).tolist()))
    black = [cell for cell in cells if sum(cell) % 2 == 0]
    white = {cell: index for index, cell in enumerate(own for own in cells if sum(own) % 2)}
    matrix = fmpz_mat(len(black), len(white))
    for index, (row, col) in enumerate(black):
        for other in ((row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)):
            if other in white:
                to_the_left = int(mask[min(row, other[0]), :col].sum())
                matrix[index, white[other]] = 1 if other[0] == row else (-1) ** to_the_left
    return abs(int(matrix.det()))


def exact_covers(cover):
    """The tilings of a puzzle whose tiles are each used once, enumerated by xcover."""
    import xcover

    pieces = cover.item_count + cover.uses.argmax(axis=1)
    return sum(1 for _ in xcover.covers(np.column_stack([cover.moves, pieces]).tolist()))


def dense_determinant(graph):
    """Of the matrix that tilework makes small. Of a torus's four, this is one."""
    rows, cols = np.flatnonzero(graph.black), np.flatnonzero(~graph.black)
    if not graph.is_bipartite:
        rows = cols = np.arange(graph.size)
    places, entries = {col: at for at, col in enumerate(cols.tolist())}, graph.matrix()
    matrix = fmpz_mat(len(rows), len(cols))
    for at, row in enumerate(rows.tolist()):
        for col, entry in entries[row].items():
            matrix[at, places[col]] = entry
    return abs(int(matrix.det()))
