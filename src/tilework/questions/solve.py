"""One tiling, or the reason that there is none."""

from dataclasses import replace
from typing import NoReturn

import numpy as np

from tilework.engines.obstruction import Obstruction
from tilework.errors import CheckFailed, NoTiling, certificate_of
from tilework.geometry.board import Board
from tilework.geometry.lattice import orientations
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.methods import table
from tilework.methods.tilings import PLAIN_STEPS
from tilework.render import scenes


def solve(problem: Problem) -> Tiling:
    found = table.answer(table.SOLVE, problem)
    if isinstance(found, Tiling):
        return found
    if found.weights is not None:
        on_board = np.zeros(problem.board.shape, np.int64)
        on_board[problem.board.mask] = found.weights
        found = replace(found, weights=on_board)
    raise NoTiling(found.reason + _mirror_hint(problem, found), found)


def explain_absence(problem: Problem) -> NoReturn:
    """Raise NoTiling, for a problem in which another method has found none."""
    solve(problem)
    raise CheckFailed("one method found no tiling, but another found one")


def _mirror_hint(problem: Problem, found: Obstruction) -> str:
    """Says so if a short search finds a tiling once the tiles may be turned over."""
    tiles = problem.tiles
    freed = tuple(orientations(tiles.lattice, shapes[0], "free") for shapes in tiles.orientations)
    gains = sum(map(len, freed)) > len(tiles.shapes)
    if found.kind == "area" or not gains or problem.board.area > 10**5:
        return ""
    relaxed = replace(problem, tiles=replace(tiles, orientations=freed))
    if not (
        table.attempt(table.REPETITION, relaxed)
        or table.attempt(table.SHORT_SEARCH, relaxed, PLAIN_STEPS)
    ):
        return ""
    fixed = any(tile.turns == "fixed" for tile in tiles.tiles)
    allowed = "turns and mirror images" if fixed else "mirror images"
    return f"; with {allowed} allowed (:free) there is a tiling"


def _proof(failure: NoTiling) -> Obstruction:
    proof = certificate_of(failure)
    assert isinstance(proof, Obstruction)
    return proof


def certificate_scene(board: Board, failure: NoTiling) -> scenes.Scene | None:
    proof = _proof(failure)
    if proof.weights is None:
        return None
    return scenes.of_weights(board, proof.weights, proof.modulus is not None)


def certificate_data(failure: NoTiling) -> dict[str, object]:
    proof = _proof(failure)
    weights = None if proof.weights is None else proof.weights.tolist()
    return {"kind": proof.kind, "weights": weights, "modulus": proof.modulus}
