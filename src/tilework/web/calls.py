"""What the page can ask. Requests hold notation only, and none of it is taken for a file name."""

import base64
import itertools
import json
import shlex
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from tilework.arithmetic.text import decimal, read_integer, read_modulus
from tilework.errors import InputError, LimitError, NoTiling, TileworkError
from tilework.formats import boards, catalogue, export
from tilework.formats.cells import read_position
from tilework.formats.tiles import read_tiles
from tilework.model import views
from tilework.model.board import OPEN, box, is_diamond, size_text, with_holes, wrap_names
from tilework.model.document import document
from tilework.model.problem import Problem
from tilework.model.shapes import inline_picture, mask_of, show_cell
from tilework.model.tiling import Tiling
from tilework.questions import arguments, chance, coupled, laws, lesson, listing, pictures
from tilework.questions import count as counting
from tilework.questions.solve import solve
from tilework.render import files, formulas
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
        return {"error": str(error), "limit": True}
    except TileworkError as error:
        return {"error": str(error)}
    except MemoryError:
        return {"error": "the work ran out of memory", "limit": True}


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
    board = boards.from_word(word, boards.drawn_mark(word), files=False)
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
    top, left, rows, cols = window = read_position(_text(request, "window"), "the window", (4,))
    with_holes(box(2**order, 2**order), [hole])
    inside = min(top, left) >= 0 and max(top + rows, left + cols) <= 2**order
    if not inside or not 0 < min(rows, cols) <= max(rows, cols) <= _MAX_WINDOW:
        raise InputError(f"the window must lie on the board, with sides from 1 to {_MAX_WINDOW}")
    patch = lesson.patch(order, hole, window, None)
    lists = {"labels": patch.labels.ravel(), "depths": patch.depths, "turns": patch.orientations}
    return {key: own.tolist() for key, own in lists.items()}


def tile_names(_: Data) -> Data:
    def picture(name: str) -> str:
        return inline_picture(mask_of(read_tiles(name, files=False)[0].cells))

    sets = [name for name in catalogue.SETS if name != "soma"]
    return {"tiles": {name: picture(name) for name in catalogue.PICTURES}, "sets": sets}


def count(request: Data) -> Data:
    found = counting.count(counting.Question(_problem(request), symmetry=_symmetry(request)))
    return {"count": decimal(found.counts[0]), "method": found.method}


def command(request: Data) -> Data:
    """The command lines that give what the page shows."""
    board = _problem(request).board
    gaps = [show_cell(cell) for cell in np.argwhere(~board.mask)]
    words = [inline_picture(board.mask), "--cell", "X"]
    if is_diamond(replace(board, wrap=(False, False))):
        words = [size_text(board)]
    elif len(gaps) <= 4:
        words = [size_text(box(*board.shape)), *(word for gap in gaps for word in ("--hole", gap))]
    words += ["-t", _text(request, "tiles")]
    if wraps := wrap_names(board):
        words += ["--wrap", "both" if len(wraps) == 2 else wraps[0]]
    alike = ["--up-to-symmetry"] * bool(_symmetry(request))
    shown = {
        "tiling": ["list", *words, *alike, "--limit", str(_number(request, "index", 10**6) + 1)],
        "random": ["sample", *words, "--seed", str(_number(request, "seed", 2**53))],
        "heat": ["heatmap", *words],
    }
    lines = [["count", *words, *alike], shown.get(_text(request, "show", "tiling"))]
    return {"lines": [shlex.join(["tilework", *line]) for line in lines if line]}


def _tiling(problem: Problem, request: Data) -> Tiling:
    if _text(request, "show", "tiling") == "random":
        return chance.samples(problem, 1, _number(request, "seed", 2**53))[0]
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
            return pictures.heat_map(problem, chance.probabilities(problem)), None
        return [views.scene(_tiling(problem, request), _text(request, "colour", "") or None)], None
    except NoTiling as failure:
        scene = pictures.certificate_scene(problem.board, pictures.certificate(failure))
        return [scene] if scene else [], failure.reason


def picture(request: Data) -> Data:
    scenes, reason = _scenes(_problem(request), request)
    panels = [
        {
            "labels": scene.labels.ravel().tolist(),
            "colours": [scene.palette[own] for own in scene.classes.tolist()],
            "notes": [[*cell, note] for cell, note in scene.notes.items()],
            "caption": scene.caption,
        }
        for scene in scenes
    ]
    return {"panels": panels, "reason": reason}


def download(request: Data) -> Data:
    kind, problem = _text(request, "kind"), _problem(request)
    if kind in files.PICTURES:
        scenes, reason = _scenes(problem, request)
        if not scenes:
            raise InputError(f"there is nothing to draw: {reason}")
        content = files.encode(scenes, kind)
    elif kind == "json":
        content = json.dumps(document(_tiling(problem, request))).encode()
    elif kind in ("dlx", "cnf"):
        content = (export.dlx if kind == "dlx" else export.cnf)(problem).encode()
    else:
        raise InputError(f"{kind!r} is not a format")
    return {"content": base64.b64encode(content).decode()}


def system(request: Data) -> Data:
    own = coupled.system_of(_strip(request), _MAX_PROFILES)
    numbers = {profile: index for index, profile in enumerate(own.steps)}
    profiles = [
        {
            "picture": coupled.picture_of(own, p),
            "used": coupled.used_by(own, p),
            "flush": own.is_flush(p),
        }
        for p in numbers
    ]
    entries = [
        [numbers[a], numbers[b], decimal(n)] for a, row in own.steps.items() for b, n in row.items()
    ]
    return {"profiles": profiles, "entries": entries} | asdict(coupled.coupled(own))


def column(request: Data) -> Data:
    """The count of each profile after some columns, and after one fewer."""
    own, length = (
        coupled.system_of(_strip(request), _MAX_PROFILES),
        _number(request, "column", _MAX_COLUMN),
    )
    vectors = own.vectors(length + 1)
    return {"counts": [[decimal(ways.get(p, 0)) for p in own.steps] for ways in vectors[-2:]]}


def recurrence(request: Data) -> Data:
    law = laws.recurrence(_strip(request))
    above, below = formulas.polynomial(law.numerator), formulas.polynomial(law.denominator)
    written = {"rule": formulas.rule(law), "above": above, "below": below}
    return formulas.as_data(law) | written | {"terms": formulas.first_terms(law)[:12]}


def term(request: Data) -> Data:
    problem = _strip(request, read_integer(_text(request, "length"), "the length"))
    modulus = read_modulus(_text(request, "mod", "").strip() or None)
    total = counting.count(counting.Question(problem, modulus)).counts[0]
    if total.bit_length() > _MAX_DIGITS * 3.33:
        raise LimitError(f"the count has more than {_MAX_DIGITS:,} digits; give a modulus")
    return {"count": decimal(total)}


def warm_up(_: Data) -> Data:
    """Compile the kernels once, in a worker that no edit will stop."""
    for method in ("sweep", "search"):
        counting.count(counting.Question(arguments.problem_of("2x2", "domino"), method=method))
    return {}


CALLS: dict[str, Callable[[Data], Data]] = {
    own.__name__: own
    for own in (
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
