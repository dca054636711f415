"""Random problems, and an enumerator that shares no code with the product."""

import itertools
import random

import numpy as np

import tilework as tw


def random_shape(chance, dimensions, size):
    cells = {(0,) * dimensions}
    while len(cells) < size:
        cell = list(chance.choice(sorted(cells)))
        cell[chance.randrange(dimensions)] += chance.choice((-1, 1) * 6 + (2,))
        cells.add(tuple(cell))
    return cells


def random_tiles(chance, dimensions=2, copies=True):
    limits = [None] * 4 + [1, 2, (0, 1), (1, 3), (2, None)] * copies
    sizes = [chance.choice((1, 2, 2)), *(chance.randint(2, 4) for _ in range(chance.randint(0, 2)))]
    return [
        tw.tile(
            random_shape(chance, dimensions, size),
            name=f"t{index}",
            turns=chance.choice((None, None, "free", "one-sided", "fixed")),
            copies=chance.choice(limits),
        )
        for index, size in enumerate(sizes)
    ]


def random_problem(seed, area=14, copies=True):
    """A board and tiles: flat or solid, often with holes, sometimes wrapped."""
    chance = random.Random(seed)
    dimensions = chance.choice((2, 2, 2, 3))
    shape = [area + 1]
    while not area / 2 <= np.prod(shape) <= area:
        shape = [chance.randint(1, 8) for _ in range(dimensions)]
    density = chance.choice((1, 1, 0.9, 0.8))
    mask = np.array([chance.random() < density for _ in range(np.prod(shape))]).reshape(shape)
    wrap = chance.choice((None, None, None, "rows", "cols", "both"))
    return tw.board(mask, wrap=wrap), random_tiles(chance, dimensions, copies)


def signed_permutations(dimensions):
    for axes in itertools.permutations(range(dimensions)):
        for signs in itertools.product((1, -1), repeat=dimensions):
            yield np.eye(dimensions, dtype=int)[list(axes)] * signs


def turned(tile, dimensions):
    turns = tile.turns or ("free" if dimensions == 2 else "one-sided")
    found = set()
    for matrix in signed_permutations(dimensions):
        fixed = (matrix == np.eye(dimensions)).all()
        if fixed or turns == "free" or (turns == "one-sided" and np.linalg.det(matrix) > 0):
            cells = np.array(tile.cells) @ matrix
            found.add(frozenset(map(tuple, (cells - cells.min(axis=0)).tolist())))
    return found


def enumerate_tilings(board, tiles):
    """Each tiling as a list of (tile's index, its cells before wrapping)."""
    cells = set(map(tuple, np.argwhere(board.mask).tolist()))
    placements = []
    for index, tile in enumerate(tiles):
        for shape in turned(tile, len(board.shape)):
            for offset in np.ndindex(*board.shape):
                plain = np.array(sorted(shape)) + offset
                covered = set(map(tuple, np.where(board.wrap, plain % board.shape, plain).tolist()))
                if len(covered) == len(shape) and covered <= cells:
                    placements.append((covered, (index, plain)))

    def extend(left, chosen):
        if not left:
            yield chosen
        for covered, placement in placements if left else ():
            if min(left) in covered and covered <= left:
                yield from extend(left - covered, [*chosen, placement])

    def allowed(tiling):
        used = [sum(own == index for own, _ in tiling) for index in range(len(tiles))]
        limits = (tile.copies for tile in tiles)
        return all(a <= n and (b is None or n <= b) for n, (a, b) in zip(used, limits, strict=True))

    return list(filter(allowed, extend(cells, [])))


def surface(seed, area):
    """A parallelogram of any grid, wrapped in any way, less a few pairs of cells."""
    chance = random.Random(seed)
    grid, rows = chance.choice(("square", "triangle", "hex")), chance.randint(1, 6)
    cols = chance.randint(1, max(area // rows // (2 if grid == "triangle" else 1), 1))
    size = f"{rows}x{cols}" if chance.random() < 0.5 else f"{cols}x{rows}"
    board = tw.board(size, grid=grid, wrap=chance.choice((None, "rows", "cols", "both", "both")))
    cells = np.argwhere(board.mask).tolist()
    holes = chance.sample(cells, min(len(cells) % 2 + chance.choice((0, 0, 2, 2, 4)), len(cells)))
    tiles = chance.choice(("domino", "domino", "domino", "a=domino,b=domino:fixed"))
    return tw.board(board, holes=holes), tiles


def random_strip(seed):
    chance = random.Random(seed)
    form = chance.choice(("1xN", "2xN", "3xN", "Nx2", "Nx3", "1x2xN"))
    holes = [[0 if side == "1" else chance.randrange(2) for side in form.split("x")]] * (
        seed % 3 == 0
    )
    wrap = "rows" if form in ("2xN", "3xN") and seed % 4 == 0 else None
    tiles = [tile for tile in random_tiles(chance) if np.max(tile.cells) < 3] or ["domino"]

    def direct(length, **options):
        try:
            board = tw.board(form.replace("N", str(length)), holes=holes, wrap=wrap)
        except tw.InputError:
            return 0
        return tw.count(board, tiles, **options)

    return tw.board(form, holes=holes, wrap=wrap), tiles, direct
