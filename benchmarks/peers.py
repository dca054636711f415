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


def maximum_matching(mask):
    """By SciPy's maximum flow, on a network that is already built."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    numbers, size = mask.cumsum().reshape(mask.shape) - 1, int(mask.sum())
    black = (np.indices(mask.shape).sum(axis=0) % 2 == 0)[mask]
    pairs = [
        np.column_stack([own[:-1][both], own[1:][both]])
        for own, both in ((numbers, mask[:-1] & mask[1:]), (numbers.T, mask.T[:-1] & mask.T[1:]))
    ]
    pairs, cells = np.concatenate(pairs), np.arange(size)
    pairs = np.where(black[pairs[:, :1]], pairs, pairs[:, ::-1])
    tails = np.append(pairs[:, 0], np.where(black, size, cells)).astype(np.int32)
    heads = np.append(pairs[:, 1], np.where(black, cells, size + 1)).astype(np.int32)
    network = csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(size + 2,) * 2)
    return lambda: maximum_flow(network, size, size + 1).flow_value


def by_cp_sat(cover, is_packing, seconds):
    """The most cells covered, or the fewest pieces; None if that is not proved in time."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    used = np.array([model.new_bool_var("") for _ in cover.moves])
    for item in range(cover.item_count):
        add = model.add_at_most_one if is_packing else model.add_exactly_one
        add(used[(cover.moves == item).any(axis=1)].tolist())
    if is_packing:
        model.maximize(sum(used * (cover.moves >= 0).sum(axis=1).tolist()))
    else:
        model.minimize(sum(used))
    solver.parameters.max_time_in_seconds = seconds
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None
