"""What the Board view asks: how its question reads, the count, pictures and files."""

import base64
import contextlib
import json
import shlex
from dataclasses import replace

import numpy as np

from tilework.arithmetic.digits import decimal
from tilework.errors import InputError, NoTiling, TileworkError
from tilework.formats.saved import document
from tilework.geometry.board import Board
from tilework.geometry.pictures import picture_of
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling
from tilework.methods import table
from tilework.methods.choose import Outcome
from tilework.numbers import plural
from tilework.questions.counts import count as counting
from tilework.questions.endless import plane as planes
from tilework.questions.endless.plane import Plane
from tilework.questions.lessons.trace import Trace, steps_as_data
from tilework.questions.posing.description import Description
from tilework.questions.tilings import heatmap, listing, puzzles
from tilework.questions.tilings.optimum import optimum
from tilework.questions.tilings.sample import drawn
from tilework.questions.tilings.solve import certificate_scene, solve
from tilework.render import export, picture_files, views
from tilework.render.scenes import Scene, of_board
from tilework.runtime.settings import settings
from tilework.web import requests, tile_calls
from tilework.web.messages import in_page_words, to_player
from tilework.web.requests import Data, number, problem_of, symmetry_of, text, words

MAX_SEED = 2**53
_MAX_INDEX, _MAX_LISTED_HOLES, _PLANE_SECONDS = 10**15, 4, 5


def reading(request: Data) -> Data:
    """The board to draw, even if the rest is at fault; and the question in words."""
    outline = {"outline": _outline(requests.board_of(request))}
    try:
        problem = problem_of(request)
        play = (
            tile_calls.tray(problem, requests.fixed_pieces(problem, request))
            if request.get("play")
            else {}
        )
    except TileworkError as error:
        return outline | {"error": in_page_words(error)}
    subject = f"{problem.board.description} by {problem.pieces_text}"
    subject += f", with {plural(len(problem.given), 'piece')} laid" if problem.given else ""
    command = shlex.join([*_board_words(request, problem.board), *_option_words(request)])
    weights = shlex.join(part for word in words(request, "weights") for part in ("--weight", word))
    boardless = {key: request.get(key, "") for key in ("tiles", "rules")}
    boardless["grid"] = "" if problem.board.lattice.fills_boxes else problem.board.lattice.grid
    typed = [command, weights, shlex.join(_option_words(boardless))]
    figures = tile_calls.figures(problem.tiles)
    return outline | play | {"figures": figures, "subject": subject, "words": typed}


def _outline(board: Board) -> Data:
    lattice, phase = board.lattice, board.phase
    marks = [list(row) for row in picture_of(board.mask, lattice, phase).split("/")]
    for row, col in board.optional:
        marks[row][col] = "?"
    rows = list(map("".join, marks))
    outline = {"marks": rows, "grid": lattice.grid, "phase": phase, "sides": requests.sides(board)}
    # A slanted board keeps its name while it is painted, since only a parallelogram can wrap.
    is_named = not lattice.fills_boxes and board.outline.name != "picture"
    whole = picture_of(board.unmarked().mask, lattice, phase).split("/") if is_named else None
    return outline | {
        "whole": whole,
        "isBox": board.is_box,
        "wrap": board.wrap,
        "twist": board.twist,
    }


def _board_words(request: Data, board: Board) -> list[str]:
    word, lattice = text(request, "board"), board.lattice
    mark, gaps = requests.drawn_mark(word), np.argwhere(~board.mask)
    if mark and lattice.fills_boxes and not board.optional and len(gaps) <= _MAX_LISTED_HOLES:
        holes = (part for gap in gaps for part in ("--hole", show_cell(gap)))
        return ["x".join(map(str, board.shape)), *holes]
    holes = (part for hole in sorted(board.holes) for part in ("--hole", show_cell(hole)))
    return [word, *(("--cell", mark) if mark else ()), *(holes if request.get("holes") else ())]


def _option_words(request: Data) -> list[str]:
    options = ["-t", text(request, "tiles")]
    for name, option in requests.OPTIONS.items():
        if name not in ("tiles", "weights") and (value := text(request, name, "")):
            values = words(request, name) if option.repeats else [value]
            options += (part for word in values for part in (f"--{option.words[0]}", word))
    return options


def count(request: Data) -> Data:
    answer = counting.count(counting.Question(problem_of(request), symmetry=symmetry_of(request)))
    return {"count": decimal(answer.total), "method": answer.method}


def best(request: Data) -> Data:
    problem = problem_of(request)
    try:
        best = optimum(problem)
    except NoTiling as failure:
        return _panels(*_disproof(problem, failure))
    return {"count": decimal(best.value)} | _panels([views.scene(best.tiling)], None)


def _random(problem: Problem, request: Data) -> Outcome[list[Tiling]]:
    return drawn(problem, 1, number(request, "seed", MAX_SEED), table.QUICK_SAMPLE)


def _tiling(problem: Problem, request: Data) -> Tiling:
    if text(request, "goal", "") and request.get("show") != "cells":
        return optimum(problem).tiling
    if (show := text(request, "show", "tiling")) == "random":
        return _random(problem, request).value[0]
    problem = replace(problem, weights=None)  # which only say how likely a tiling is
    if show in ("play", "cells"):
        return puzzles.as_tiling(problem, problem.given)
    index = number(request, "index", _MAX_INDEX)
    every = listing.tilings(problem, symmetry_of(request), skipped=index)
    if (tiling := next(every, None)) is None:
        solve(problem)
        raise InputError(f"there are fewer than {index + 1:,} tilings")
    return tiling


def _disproof(problem: Problem, failure: NoTiling) -> tuple[list[Scene], str]:
    scene = certificate_scene(problem.board, failure)
    return [scene] if scene else [], to_player(failure.reason)


def _scenes(problem: Problem, request: Data) -> tuple[list[Scene], str | None]:
    """What the view shows, and the reason if there is no tiling."""
    if (show := text(request, "show", "tiling")) == "cells":
        return [of_board(problem.board)], None
    try:
        if show == "heat":
            return heatmap.heat_of(problem).scenes(), None
        return [views.scene(_tiling(problem, request))], None
    except NoTiling as failure:
        return _disproof(problem, failure)


def _panels(scenes: list[Scene], reason: str | None) -> Data:
    panels = [
        {
            "labels": scene.labels.ravel().tolist(),
            "colours": [scene.palette[class_] for class_ in scene.classes.tolist()],
            "scale": scene.palette[::25],
            "notes": [[*cell, note] for cell, note in scene.notes.items()],
            "caption": scene.caption,
            "patches": tile_calls.patches(scene),
        }
        for scene in scenes
    ]
    return {"panels": panels, "reason": reason}


def picture(request: Data) -> Data:
    problem = problem_of(request)
    with contextlib.suppress(NoTiling):  # which the other way explains
        if request.get("show") == "random":
            outcome = _random(problem, request)
            return _panels([views.scene(outcome.value[0])], None) | {
                "method": outcome.estimate.method
            }
    return _panels(*_scenes(problem, request))


def trace(request: Data) -> Data:
    traced = Trace(problem_of(request))
    return {"steps": steps_as_data(traced), "count": decimal(traced.count)}


def _plane(request: Data) -> Plane:
    """For the tiles and the rules. The board and what lies on it play no part."""
    rules, grid = tuple(words(request, "rules")), text(request, "grid", "") or None
    described = Description(requests.tiles_of(request), grid=grid, rules=rules)
    with settings(timeout=_PLANE_SECONDS):
        return planes.plane(described.boardless())


def plane(request: Data) -> Data:
    """Whether the tiles cover the plane, and the picture of that with the cells of its core."""
    verdict = _plane(request)
    scene = verdict._scene()
    rows, cols = scene.labels.shape
    return _panels([scene], None) | {
        "covers": verdict.tiles_plane,
        "rings": verdict.rings,
        "pieces": verdict._core,
        "core": np.argwhere((scene.labels >= 0) & (scene.labels < verdict._core)).tolist(),
        "frame": {"rows": rows, "cols": cols, "grid": scene.lattice.grid, "phase": scene.phase},
    }


def download(request: Data) -> Data:
    kind, content = text(request, "kind"), _plane_file if request.get("show") == "plane" else _file
    return {"content": base64.b64encode(content(request, kind)).decode()}


def _plane_file(request: Data, kind: str) -> bytes:
    if kind == "json":
        return json.dumps(document(_plane(request).tiling)).encode()
    if kind not in picture_files.PICTURES:
        raise InputError(f"{kind.upper()} states a problem on a board, and the plane is none")
    return picture_files.encode(_plane(request)._sheet(), kind)


def _file(request: Data, kind: str) -> bytes:
    problem = problem_of(request)
    if kind in picture_files.PICTURES:
        return _picture_file(problem, request, kind)
    if kind == "json":
        return json.dumps(document(_tiling(problem, request))).encode()
    if kind not in ("dlx", "cnf"):
        raise InputError(f"{kind!r} is not a format")
    if text(request, "goal", ""):
        raise InputError(f"{kind.upper()} states a counting problem, and no best tiling")
    return export.writer(kind)(problem).encode()


def _picture_file(problem: Problem, request: Data, kind: str) -> bytes:
    if request.get("show") == "trace":
        return Trace(problem)._encoded(kind)
    scenes, reason = _scenes(problem, request)
    if not scenes:
        raise InputError(f"there is nothing to draw: {reason or 'no tiling has a piece'}")
    return picture_files.encode(scenes, kind)
