"""Counts and lists up to symmetry."""

import itertools

import numpy as np
import pytest
from helpers import problem_of, seeds
from problems import enumerate_tilings, random_problem, signed_permutations, turned

import tilework as tw
from tilework.questions.counts.burnside import parts


def test_burnside_counts_each_conjugacy_class_once():
    found = parts(problem_of(tw.board("8x8", wrap="both"), "domino"), "all")
    assert (len(found), sum(part.weight for part in found)) == (35, 512)


def classes_by_brute_force(board, tiles, rotations_only):
    """Map every tiling by every motion and shift, and keep the maps that fix board and tiles."""
    size, sides = len(board.shape), np.array(board.shape)
    cells = np.argwhere(board.mask)

    def wrapped(points):
        return np.where(board.wrap, points % sides, points)

    def as_set(points):
        return frozenset(map(tuple, points.tolist()))

    def keeps(tile, matrix):
        images = (np.array(sorted(shape)) @ matrix for shape in turned(tile, size))
        return {as_set(own - own.min(axis=0)) for own in images} == turned(tile, size)

    group = [
        (matrix, shift)
        for matrix in signed_permutations(size)
        if np.linalg.det(matrix) > 0 or not rotations_only
        if all(keeps(tile, matrix) for tile in tiles)
        if np.array_equal(np.abs(sides * board.wrap @ matrix), sides * board.wrap)
        for shift in itertools.product(range(-max(sides), 2 * max(sides)), repeat=size)
        if as_set(wrapped(cells @ matrix + shift)) == as_set(cells)
        if all(
            0 <= x < side or not on for x, side, on in zip(shift, sides, board.wrap, strict=True)
        )
    ]

    def image(tiling, matrix, shift):
        moved = ((tile, own @ matrix + shift) for tile, own in tiling)
        return frozenset(
            (tile, as_set(own - own.min(axis=0) + wrapped(own.min(axis=0)))) for tile, own in moved
        )

    seen, count = set(), 0
    for tiling in enumerate_tilings(board, tiles):
        if image(tiling, np.eye(size, dtype=int), 0) not in seen:
            seen |= {image(tiling, *motion) for motion in group}
            count += 1
    return count


@pytest.mark.parametrize("seed", seeds(20))
def test_burnside_and_listing_match_brute_force(seed):
    board, tiles = random_problem(seed, area=8)
    # The brute force does not exchange tiles, so they must differ in size.
    tiles = list({len(tile.cells): tile for tile in reversed(tiles)}.values())
    kind = "rotation" if seed % 3 == 0 else True
    expected = classes_by_brute_force(board, tiles, kind == "rotation")
    for method in ("auto", "sweep", "search"):
        assert tw.count(board, tiles, up_to_symmetry=kind, method=method) == expected
    assert tw.count(board, tiles, up_to_symmetry=kind, mod=4) == expected % 4
    assert len(list(tw.tilings(board, tiles, up_to_symmetry=kind))) == expected


@pytest.mark.parametrize(
    ("board", "tiles", "expected"),
    [
        ("4x4", "domino", 9),
        ("6x6", "domino", 930),
        ("6x10", "pentominoes:1", 2339),
        ("3x4x5", "pentominoes:1", 3940),
        ("3x3x3", "soma", 240),
        ("3x30", "pentominoes:one-sided:1", 46),
    ],
)
def test_published_classes(board, tiles, expected):
    assert tw.count(board, tiles, up_to_symmetry=True) == expected


def test_counts_too_large_to_list():
    exact = tw.count("14x14", up_to_symmetry=True)
    assert tw.count("14x14") < 8 * exact < tw.count("14x14") * 1.0001
    assert tw.count("14x14", up_to_symmetry=True, mod=2**20) == exact % 2**20


def test_mirror_tiles_may_swap_unless_one_is_counted():
    tiles = "L4:one-sided,J4:one-sided"
    assert tw.count("2x4", tiles, up_to_symmetry=True) == 1
    assert tw.count_by("2x4", tiles, "L4:one-sided", up_to_symmetry=True) == [1, 0, 1]
    assert tw.count("2x4", "L4:one-sided:0-2,J4:one-sided", up_to_symmetry=True) == 2
