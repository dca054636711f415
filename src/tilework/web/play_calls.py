"""A player's moves. Each gives the pieces that are then laid, as the letters of `--given`."""

from tilework.errors import InputError
from tilework.formats.cells import read_position
from tilework.geometry.given import Laid, laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import placement
from tilework.questions import puzzles
from tilework.questions.challenges import challenges
from tilework.questions.given import read_given, with_given
from tilework.render import views
from tilework.web.board_calls import MAX_SEED, reading
from tilework.web.requests import Data, number, problem_of, text


def move(request: Data) -> Data:
    plain = problem_of(request | {"given": "", "weights": ""})
    marks = read_given(plain, text(request, "given", "") or None, files=False)
    pieces = _after(with_given(plain, marks), marks, request)
    kept = {laid: mark for laid, mark in marks.items() if laid in pieces}
    letters = views.in_words(puzzles.as_tiling(plain, pieces), kept) if pieces else ""
    given = letters.replace("\n", "/")
    return {"given": given, "reading": reading(request | {"given": given})}


def _after(problem: Problem, marks: dict[Laid, str], request: Data) -> list[Laid]:
    board, tiles, kind = problem.board, problem.tiles, text(request, "move")
    if kind == "hint":
        return laid_in(puzzles.hint(problem, dict.fromkeys(marks, "")))
    if kind == "challenge":
        ((start, _),) = challenges(with_given(problem, ()), number(request, "seed", MAX_SEED))
        return laid_in(start)
    cell = read_position(text(request, "cell"), "the cell", (2,))
    if kind == "lift":
        return [laid for laid in marks if cell not in placement(board, tiles, *laid).cells]
    shape = number(request, "shape", len(tiles.shapes) - 1)
    dropped = placement(board, tiles, shape, cell)
    others = [placement(board, tiles, *laid) for laid in marks]
    free = set(dropped.cells).difference(*(other.cells for other in others))
    if len(free) < len(tiles.shapes[shape]) or not all(board.has_cell(at) for at in free):
        raise InputError(f"{dropped.tile.name} does not fit there")
    return list(read_given(with_given(problem, ()), [*others, dropped]))
