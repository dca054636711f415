"""The constructions for L-trominoes."""

import json
import random

import numpy as np
import pytest
from helpers import assert_valid, run, seeds

import tilework as tw
from tilework.engines.tromino import rectangle, square


def pieces(labels):
    return {
        frozenset(map(tuple, np.argwhere(labels == n).tolist()))
        for n in np.unique(labels)
        if n >= 0
    }


@pytest.mark.parametrize("order", range(5))
def test_every_hole_of_a_square(order):
    side, chance = 2**order, random.Random(order)
    for hole in np.ndindex(side, side):
        board = tw.board(f"{side}x{side}", holes=[hole])
        tiling = tw.solve(board, "L3")
        assert_valid(tiling, board)
        cell = chance.randrange(side), chance.randrange(side)
        if cell != hole:
            assert tw.tromino_at(order, hole, cell) == tiling.placements[tiling.labels[cell]].cells


@pytest.mark.parametrize("rows", range(1, 11))
def test_every_rectangle_against_the_counter(rows):
    for cols in range(1, 11):
        # The counter gives all holes at once: the chance of a monomino there.
        area, possible = rows * cols, set()
        if area % 3 == 1 and tw.count(f"{rows}x{cols}", "L3,monomino:1"):
            chances = tw.probabilities(f"{rows}x{cols}", "L3,monomino:1")
            possible = {
                own.cells[0] for own, share in chances.items() if share and len(own.cells) == 1
            }
        possible |= {None} if tw.count(f"{rows}x{cols}", "L3") else set()
        for hole in (None, *np.ndindex(rows, cols)):
            board = tw.board(f"{rows}x{cols}", holes=[hole] * bool(hole))
            assert (rectangle.obstacle(rows, cols, hole) is None) == (hole in possible)
            if hole in possible:
                assert_valid(tw.solve(board, "L3"), board)
            else:
                with pytest.raises(tw.NoTiling):
                    tw.solve(board, "L3")


@pytest.mark.parametrize("seed", seeds(14))
def test_larger_rectangles(seed):
    chance = random.Random(seed)
    rows, cols = chance.randint(6, 70), chance.choice((2, 4, 5, 7, chance.randint(6, 70)))
    rows += rows * cols % 3 == 2
    rows += rows * cols % 3 == 2
    holes = [(chance.randrange(rows) // 3 * 3, chance.randrange(cols))] * (rows * cols % 3)
    board = tw.board(f"{rows}x{cols}", holes=holes)
    assert_valid(tw.solve(board, "L3"), board)


def test_a_long_rectangle_is_refused_with_its_reason():
    with pytest.raises(tw.NoTiling, match="3 wide"):
        tw.solve("3x100001", "L3")


@pytest.mark.parametrize("seed", seeds(6))
def test_a_window_is_part_of_the_same_tiling(seed):
    chance = random.Random(seed)
    hole = chance.randrange(256), chance.randrange(256)
    top, left = (max(x - chance.randrange(40), 0) // 2 for x in hole)
    window = square.window(8, hole, top, left, 40, 100)
    part = np.s_[top : top + 40, left : left + 100]
    assert pieces(window.labels) == pieces(square.labels(8, hole)[part])
    assert np.array_equal(window.depths, square.depths(8, hole)[part])


def test_a_window_on_the_largest_board():
    middle = 2**59
    line = f"solve 2^60x2^60 -t L3 --hole 5,7 --window {middle - 2},{middle - 2},4,4 --json"
    found = json.loads(run(line).out)
    labels = np.array(found["labels"])
    cells = np.argwhere(labels == labels[2, 2]) + middle - 2
    assert tuple(map(tuple, cells.tolist())) == tw.tromino_at(60, (5, 7), (middle, middle))
    assert found["depths"][labels[2, 2]] == 0


def test_depth_stops_the_recursion():
    assert run("solve 4x4 -t L3 --hole 0,0 --depth 1").out == "....\n..A.\n.AA.\n....\n"


@pytest.mark.parametrize(
    ("cell", "words"), [((1, 2), "is the hole"), ((8, 0), "0 to 7"), ((-1, 0), "outside")]
)
def test_cells_without_a_piece(cell, words):
    with pytest.raises(tw.InputError, match=words):
        tw.tromino_at(3, (1, 2), cell)
