"""What the page can ask, and how a failure is answered."""

from collections.abc import Callable

from tilework.errors import InputError, LimitError, TileworkError
from tilework.formats.cells import read_position
from tilework.geometry.board import box
from tilework.native.kernel import prepare_all
from tilework.questions.lessons import window
from tilework.runtime.limits import one_call
from tilework.runtime.settings import Progress, settings
from tilework.web import board_calls, play_calls, strip_calls, tile_list
from tilework.web.messages import in_page_words
from tilework.web.requests import Data, number, text

SECONDS, MEMORY = 30, 1500 * 10**6  # for one request
_MAX_WINDOW = 256


def answer(name: str, request: Data, progress: Progress | None = None) -> Data:
    """The reply to one call. A failure is a reply too."""
    try:
        with settings(timeout=SECONDS, memory=MEMORY, progress=progress, files=False), one_call():
            return CALLS[name](request)
    except TileworkError as error:
        return {"error": in_page_words(error, name), "limit": isinstance(error, LimitError)}


def chessboard(request: Data) -> Data:
    order = number(request, "order", 60)
    hole = read_position(text(request, "hole"), "the hole", (2,))
    top, left, rows, cols = part = read_position(text(request, "window"), "the window", (4,))
    box(2**order, 2**order).with_holes([hole])
    inside = min(top, left) >= 0 and max(top + rows, left + cols) <= 2**order
    if not inside or not 0 < min(rows, cols) <= max(rows, cols) <= _MAX_WINDOW:
        raise InputError(f"the window must lie on the board, with sides from 1 to {_MAX_WINDOW}")
    patch = window.patch(order, hole, part, None)
    lists = {"labels": patch.labels.ravel(), "depths": patch.depths, "turns": patch.orientations}
    return {key: array.tolist() for key, array in lists.items()}


def warm_up(_: Data) -> Data:
    """Compile the kernels once, in a worker that no edit will stop."""
    prepare_all()
    return {}


_CALLS = [chessboard, warm_up, play_calls.move, board_calls.plane, tile_list.tile_names]
_CALLS += tile_list.rows, tile_list.added, tile_list.edge_table
_CALLS += board_calls.reading, board_calls.count, board_calls.best, board_calls.picture
_CALLS += board_calls.trace, board_calls.download, strip_calls.system, strip_calls.column
_CALLS += strip_calls.recurrence, strip_calls.term
CALLS: dict[str, Callable[[Data], Data]] = {call.__name__: call for call in _CALLS}
QUICK = {"chessboard", "tile_names"}  # bounded and short, so they need no worker
