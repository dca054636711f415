"""One tiling, or the reason that there is none."""

from dataclasses import replace
from typing import NoReturn

import numpy as np

from tilework.engines.obstruction import Obstruction
from tilework.errors import CheckFailed, InputError, NoTiling
from tilework.geometry.board import Board
from tilework.geometry.lattice import orientations
from tilework.geometry.problem import Problem
from tilework.geometry.rules.rule import Rule
from tilework.geometry.tiling import Tiling
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.methods.solving import solution
from tilework.render import scenes
from tilework.render.picture_files import Scenes
from tilework.runtime.rivals import within

_BLAME_SECONDS = 5


def solve(problem: Problem) -> Tiling:
    if isinstance(outcome := solution(problem), Tiling):
        return outcome
    raise absence(problem, outcome)


def absence(problem: Problem, proof: Obstruction) -> NoTiling:
    if proof.kind == "search" and (weighed := choose.attempt([table.WEIGHING], Ask(problem))):
        proof = weighed.value  # which shows more than that a search found none
    if proof.kind == "search" and problem.rules:
        proof = replace(proof, reason=_blame(problem))
    elif problem.board.colours and proof.kind not in ("area", "marks"):
        proof = replace(proof, reason=proof.reason + ", given the colours")
    if proof.weights is not None:
        on_board = np.zeros(problem.board.shape, np.int64)
        on_board[problem.board.mask] = proof.weights
        proof = replace(proof, weights=on_board)
    failure = NoTiling(proof.reason + _mirror_hint(problem, proof), proof)
    if scene := certificate_scene(problem.board, failure):
        failure.proof = Scenes([scene])
    return failure


def _blame(problem: Problem) -> str:
    """Which rule leaves no tiling. If there is none without rules either, this raises that."""

    def outcome(*rules: Rule) -> object:
        return within(_BLAME_SECONDS, lambda: solution(replace(problem, rules=rules)))

    if isinstance(unruled := outcome(), Obstruction):
        raise absence(replace(problem, rules=()), unruled)
    rules = problem.rules
    if len(rules) > 1:
        rules = next(((rule,) for rule in rules if isinstance(outcome(rule), Obstruction)), rules)
    faults = " or ".join(rule.fault for rule in rules)
    names = " and ".join(rule.text for rule in rules)
    start = "there are tilings, but each" if unruled else "any tiling"
    return f"{start} has {faults}; an exhaustive search found none that keeps to {names}"


def require_chances(problem: Problem) -> None:
    if min(problem.scales.weights, default=0) < 0:
        least = min(problem.scales.weights)
        raise InputError(f"a weight of {least} is negative, so it gives no probabilities")


def explain_absence(problem: Problem) -> NoReturn:
    """Raise NoTiling, for a problem in which another method has found none."""
    solve(replace(problem, weights=None, costs=None))
    if 0 in problem.scales.weights:
        reason = "every tiling has a piece that weighs 0"
        raise NoTiling(reason, Obstruction("search", reason))
    raise CheckFailed("one method found no tiling, but another found one")


def _mirror_hint(problem: Problem, proof: Obstruction) -> str:
    """Says so if a short search finds a tiling once the tiles may be turned over."""
    tiles = problem.tiles
    freed = tuple(orientations(tiles.lattice, shapes[0], "free") for shapes in tiles.orientations)
    gains = sum(map(len, freed)) > len(tiles.shapes)
    if proof.kind == "area" or problem.rules or not gains or problem.board.area > 10**5:
        return ""
    turned = replace(tiles, orientations=freed)
    numbers = [
        turned.ranges[owner][freed[owner].index(shape)]
        for owner, shape in zip(tiles.owners, tiles.shapes, strict=True)
    ]
    given = tuple(sorted(laid._replace(shape=numbers[laid.shape]) for laid in problem.given))
    relaxed = Problem(problem.board, turned, gaps=problem.gaps, given=given)
    outcome = choose.attempt([table.REPETITION, table.PLAIN_SEARCH], Ask(relaxed))
    if not outcome or isinstance(outcome.value, Obstruction):
        return ""
    fixed = any(tile.turns == "fixed" for tile in tiles.tiles)
    allowed = "turns and mirror images" if fixed else "mirror images"
    return f"; with {allowed} allowed (:free) there is a tiling"


def _proof(failure: NoTiling) -> Obstruction:
    proof = failure.certificate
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
