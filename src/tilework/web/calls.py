"""What the page can ask. Requests hold notation only, and none of it is taken for a file name."""

import base64
import itertools
import json
import shlex
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from tilework.arithmetic.digits import decimal
from tilework.errors import InputError, LimitError, NoTiling, TileworkError, explain
from tilework.formats import boards, catalogue, export
from tilework.formats.cells import read_position
from tilework.formats.tiles import Context, read_tiles
from tilework.formats.tiling_json import document
from tilework.geometry.board import box, is_diamond, size_text, with_holes, wrap_names
from tilework.geometry.lattice import SQUARES
from tilework.geometry.outlines import OPEN
from tilework.geometry.pictures import picture_of, shape_picture
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling
from tilework.numbers import read_integer, read_modulus
from tilework.questions import arguments, equations, heatmap, listing, window
from tilework.questions import count as counting
from tilework.questions import recurrence as recurrences
from tilework.questions.sample import samples
from tilework.questions.solve import certificate_scene, solve
from tilework.render import formulas, picture_files, views
from tilework.render.scenes import Scene
from tilework.runtime.settings import settings

Data = dict[str, Any]
SECONDS, MEMORY = 30, 1500 * 10**6  # for one request
_MAX_SIDE, _MAX_WINDOW, _MAX_PROFILES, _MAX_COLUMN, _MAX_DIGITS = 64, 256, 400, 500, 200_000


def answer(name: str, request: Data) -> Data:
    """The reply to one call. A failure is a reply too."""
    try:
        with settings(timeout=SECONDS, memory=MEMORY):
            return CALLS[name](request)
    except LimitError as error:
        return {"error": explain(error, _spelled), "limit": True}
    except TileworkError as error:
        return {"error": explain(error, _spelled)}
    except MemoryError:
        return {"error": "the work ran out of memory", "limit": True}


def _spelled(option: str) -> str:
    return "a modulus" if option == "mod" else f"--{option} on the command line"


def _text(request: Data, key: str, default: str | None = None) -> str:
    if not isinstance(value := request.get(key, default), str):
        raise InputError(f"the request needs text for {key!r}")
    return value


def _number(request: Data, key: str, most: int, least: int = 0) -> int:
    if (value := read_integer(request.get(key, 0), f"the {key}", least)) > most:
        raise LimitError(f"the {key} may be {most:,} at most here")
    return value


def _problem(request: Data) -> Problem:
    word = _text(request, "board")
    board = boards.from_word(word, boards.drawn_mark(word), False, SQUARES)
    if len(board.shape) != 2 or not 0 < min(board.shape) <= max(board.shape) <= _MAX_SIDE:
        raise InputError(f"the explorer takes flat boards with sides from 1 to {_MAX_SIDE}")
    board = boards.adjusted(board, (), _text(request, "wrap", "") or None)
    return arguments.problem_of(board, _text(request, "tiles"), files=False)


def _strip(request: Data, length: int = OPEN) -> Problem:
    board = box(_number(request, "height", _MAX_SIDE, least=1), length)
    return arguments.problem_of(board, _text(request, "tiles"), files=False)


def _symmetry(request: Data) -> str | None:
    return "all" if request.get("alike") else None


def chessboard(request: Data) -> Data:
    order = _number(request, "order", 60)
    hole = read_position(_text(request, "hole"), "the hole", (2,))
    top, left, rows, cols = part = read_position(_text(request, "window"), "the window", (4,))
    with_holes(box(2**order, 2**order), [hole])
    inside = min(top, left) >= 0 and max(top + rows, left + cols) <= 2**order
    if not inside or not 0 < min(rows, cols) <= max(rows, cols) <= _MAX_WINDOW:
        raise InputError(f"the window must lie on the board, with sides from 1 to {_MAX_WINDOW}")
    patch = window.patch(order, hole, part, None)
    lists = {"labels": patch.labels.ravel(), "depths": patch.depths, "turns": patch.orientations}
    return {key: array.tolist() for key, array in lists.items()}


def tile_names(_: Data) -> Data:
    def picture(name: str) -> str:
        return shape_picture(read_tiles(name, Context(files=False))[0].cells, SQUARES)

    sets = [name for name in catalogue.SETS if not catalogue.grid_of(name)]
    return {"tiles": {name: picture(name) for name in catalogue.PICTURES}, "sets": sets}


def count(request: Data) -> Data:
    found = counting.count(counting.Question(_problem(request), symmetry=_symmetry(request)))
    return {"count": decimal(found.counts[0]), "method": found.method}


def command(request: Data) -> Data:
    """The command lines that give what the page shows."""
    board = _problem(request).board
    gaps = [show_cell(cell) for cell in np.argwhere(~board.mask)]
    words = [picture_of(board.mask), "--cell", "X"]
    if is_diamond(board):
        words = [size_text(board)]
    elif len(gaps) <= 4:
        words = [size_text(box(*board.shape)), *(word for gap in gaps for word in ("--hole", gap))]
    words += ["-t", _text(request, "tiles")]
    if wraps := wrap_names(board):
        words += ["--wrap", "both" if len(wraps) == 2 else wraps[0]]
    alike = ["--up-to-symmetry"] if _symmetry(request) else []
    shown = {
        "tiling": ["list", *words, *alike, "--limit", str(_number(request, "index", 10**6) + 1)],
        "random": ["sample", *words, "--seed", str(_number(request, "seed", 2**53))],
        "heat": ["heatmap", *words],
    }
    lines = [["count", *words, *alike], shown.get(_text(request, "show", "tiling"))]
    return {"lines": [shlex.join(["tilework", *line]) for line in lines if line]}


def _tiling(problem: Problem, request: Data) -> Tiling:
    if _text(request, "show", "tiling") == "random":
        return samples(problem, 1, _number(request, "seed", 2**53))[0]
    index = _number(request, "index", 10**6)
    found = next(itertools.islice(listing.tilings(problem, _symmetry(request)), index, None), None)
    if found is None:
        solve(problem)
        raise InputError(f"there are fewer than {index + 1} tilings")
    return found


def _scenes(problem: Problem, request: Data) -> tuple[list[Scene], str | None]:
    """What the board view shows, and the reason if there is no tiling."""
    try:
        if _text(request, "show", "tiling") == "heat":
            return heatmap.heat_map(problem, heatmap.probabilities(problem)), None
        return [views.scene(_tiling(problem, request), _text(request, "colour", "") or None)], None
    except NoTiling as failure:
        scene = certificate_scene(problem.board, failure)
        return [scene] if scene else [], failure.reason


def picture(request: Data) -> Data:
    scenes, reason = _scenes(_problem(request), request)
    panels = [
        {
            "labels": scene.labels.ravel().tolist(),
            "colours": [scene.palette[class_] for class_ in scene.classes.tolist()],
            "notes": [[*cell, note] for cell, note in scene.notes.items()],
            "caption": scene.caption,
        }
        for scene in scenes
    ]
    return {"panels": panels, "reason": reason}


def download(request: Data) -> Data:
    kind, problem = _text(request, "kind"), _problem(request)
    if kind in picture_files.PICTURES:
        scenes, reason = _scenes(problem, request)
        if not scenes:
            raise InputError(f"there is nothing to draw: {reason}")
        content = picture_files.encode(scenes, kind)
    elif kind == "json":
        content = json.dumps(document(_tiling(problem, request))).encode()
    elif kind in ("dlx", "cnf"):
        content = (export.dlx if kind == "dlx" else export.cnf)(problem).encode()
    else:
        raise InputError(f"{kind!r} is not a format")
    return {"content": base64.b64encode(content).decode()}


def system(request: Data) -> Data:
    strip = equations.Strip(_strip(request), _MAX_PROFILES)
    matrix = strip.system
    numbers = {profile: index for index, profile in enumerate(matrix.steps)}
    profiles = [
        {"picture": strip.picture(p), "used": strip.used(p), "flush": matrix.is_flush(p)}
        for p in numbers
    ]
    entries = [
        [numbers[a], numbers[b], decimal(n)]
        for a, row in matrix.steps.items()
        for b, n in row.items()
    ]
    return {"profiles": profiles, "entries": entries} | asdict(equations.coupled(strip))


def column(request: Data) -> Data:
    """The count of each profile after some columns, and after one fewer."""
    matrix = equations.Strip(_strip(request), _MAX_PROFILES).system
    length = _number(request, "column", _MAX_COLUMN)
    vectors = matrix.vectors(length + 1)
    return {"counts": [[decimal(ways.get(p, 0)) for p in matrix.steps] for ways in vectors[-2:]]}


def recurrence(request: Data) -> Data:
    found = recurrences.recurrence(_strip(request))
    above, below = formulas.polynomial(found.numerator), formulas.polynomial(found.denominator)
    written = {"rule": formulas.rule(found), "above": above, "below": below}
    return formulas.as_data(found) | written | {"terms": formulas.first_terms(found)[:12]}


def term(request: Data) -> Data:
    problem = _strip(request, read_integer(_text(request, "length"), "the length"))
    modulus = read_modulus(_text(request, "mod", "").strip() or None)
    total = int(counting.count(counting.Question(problem, modulus)).counts[0])
    if total.bit_length() > _MAX_DIGITS * 3.33:
        raise LimitError(f"the count has more than {_MAX_DIGITS:,} digits; give a modulus")
    return {"count": decimal(total)}


def warm_up(_: Data) -> Data:
    """Compile the kernels once, in a worker that no edit will stop."""
    for method in ("sweep", "search"):
        counting.count(counting.Question(arguments.problem_of("2x2", "domino"), method=method))
    return {}


CALLS: dict[str, Callable[[Data], Data]] = {
    call.__name__: call
    for call in (
        chessboard,
        tile_names,
        count,
        command,
        picture,
        download,
        system,
        column,
        recurrence,
        term,
        warm_up,
    )
}
QUICK = {"chessboard", "tile_names"}  # bounded and short, so they need no worker
