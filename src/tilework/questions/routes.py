"""The ways to count one problem, and the choice between them."""

from collections.abc import Callable

from tilework.arithmetic.moduli import WORD
from tilework.arithmetic.series import need_digits
from tilework.engines import obstruction, reference
from tilework.errors import InputError, LimitError
from tilework.model.board import is_box, is_diamond, is_flat
from tilework.model.orders import schedules
from tilework.model.problem import Problem
from tilework.model.schedule import Order
from tilework.model.tile import DOMINO
from tilework.questions.route import PLAIN_BUDGET, Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import thread_count

_SMALL_AREA = 100  # up to here the plain DP is over before FLINT has loaded
_LARGE_DIAMOND = 110  # past this order the determinant takes more than a few seconds
LONG = 1000  # from this length on, a recurrence may beat walking the board


def route(problem: Problem, modulus: int | None, method: str) -> Route:
    if method == "kasteleyn" and not is_dimer(problem):
        raise InputError(
            "--method kasteleyn counts any number of plain dominoes on a flat board, "
            "with no wrapping, --by or symmetry"
        )
    if method == "recurrence" and not is_strip(problem):
        raise InputError("--method recurrence needs a rectangle or a box, with no --by or symmetry")
    if not problem.board.area:
        totals = problem.counters.totals({problem.counters.start: 1}, modulus)
        return Route("the empty board", lambda: totals)
    return _ROUTES[method](problem, modulus)


def by_choice(problem: Problem, modulus: int | None) -> Route:
    board = problem.board
    if obstruction.by_area(board, problem.tiles):
        return Route("area", lambda: [0], detail="the pieces cannot add up to it")
    long = is_strip(problem) and max(board.shape) >= LONG
    corridor = long and board.holes and min(board.shape) <= 16 and board.area > 100_000
    if is_dimer(problem) and board.area > _SMALL_AREA and not corridor:
        return by_kasteleyn(problem, modulus)
    if is_puzzle(problem) and board.area > 30:
        return by_search(problem, modulus)
    if long:
        return _along_strip(problem, modulus)
    try:
        totals = reference.count(next(schedules(problem)), modulus, PLAIN_BUDGET)
    except reference.OverBudget:
        if is_dimer(problem):
            return by_kasteleyn(problem, modulus)
        return (by_search if is_puzzle(problem) else by_sweep)(problem, modulus)
    return Route("reference", lambda: totals)


def is_dimer(problem: Problem) -> bool:
    plain = not problem.tracked and not problem.fixed_by and not problem.counters.limits
    shapes = sorted(problem.tiles.shapes) == [DOMINO, ((0, 0), (1, 0))]
    return plain and shapes and is_flat(problem.board) and problem.tiles.tiles[0].copies[1] != 0


def is_strip(problem: Problem) -> bool:
    return is_box(problem.board) and not problem.tracked and not problem.fixed_by


def is_puzzle(problem: Problem) -> bool:
    """Whether most pieces differ, so that profiles would seldom merge."""
    limited = [tile for tile in problem.tiles.tiles if tile.copies[1] is not None]
    pieces = sum(tile.copies[1] or 0 for tile in limited)
    covered = sum((tile.copies[1] or 0) * len(tile.cells) for tile in limited)
    return len(limited) >= 5 and pieces <= 2 * len(limited) and problem.board.area - covered <= 8


def _along_strip(problem: Problem, modulus: int | None) -> Route:
    """A recurrence of order d takes about 3d steps modulo a prime, or else d^2 / 10."""
    from tilework.questions import laws

    if quick := laws.quick_route(problem, modulus):
        return quick
    sweep = by_sweep(problem, modulus)
    order = sweep.profiles / 2
    steps = 3 * order if laws.is_word_prime(modulus) else order**2 / 10 if modulus else 2 * order
    if max(problem.board.shape) > steps and laws.has_one_long_run(problem):
        return by_recurrence(problem, modulus)
    return sweep


def by_reference(problem: Problem, modulus: int | None) -> Route:
    schedule = next(schedules(problem))
    seconds = None if schedule.length < 10**9 else 1e-5 * min(schedule.length, 10**100)
    return Route(
        "reference", lambda: reference.count(schedule, modulus), seconds, None, order=schedule.order
    )


def by_sweep(problem: Problem, modulus: int | None, avoid: Order | None = None) -> Route:
    from tilework.engines.sweep.counting import Sweep

    if max(problem.board.shape) > 10**5 and problem.counters.tallies > 10**4:
        raise LimitError(
            "on a board this long, the limits on copies may multiply to 10,000 at most"
        )
    sweep = Sweep(problem, modulus, avoid)
    course, order = sweep.course, sweep.course.schedule.order
    names = ("layers", "rows", "columns")[-len(order.axes) :]
    way = "diagonals" if order.diagonal else names[order.axes[0]]
    backwards = ", backwards" * (order.signs[0] < 0)
    detail = f"by {way}{backwards}, {course.peak:,.0f} profiles"
    seconds = course.nanoseconds / 1e9 / thread_count() * (1 if (modulus or 0) < WORD else 2)
    seconds *= bool(course.last.flush)
    return Route("sweep", sweep.count, seconds, sweep.bytes, detail, order, course.peak)


def by_recurrence(problem: Problem, modulus: int | None) -> Route:
    from tilework.questions import laws

    return laws.route(problem, modulus)


def by_kasteleyn(problem: Problem, modulus: int | None, determinant: bool = False) -> Route:
    from tilework.engines.dimer import rectangle, region

    board = problem.board
    if is_diamond(board) and board.shape[0] > 2 * _LARGE_DIAMOND and not determinant:
        return _by_diamond_formula(board.shape[0] // 2, modulus)
    whole = is_box(board) and not board.holes and not determinant
    short, long = sorted(board.shape)
    seconds, size = rectangle.cost(short, long, modulus) if whole else region.cost(board.mask)

    def run() -> list[int]:
        with Ledger(problem.identity(), "product" if whole else "determinant") as ledger:
            total = (
                rectangle.count(short, long, modulus, ledger)
                if whole
                else region.count(board.mask, ledger)
            )
        return [total % modulus if modulus else total]

    return Route("kasteleyn", run, seconds, size, "product" if whole else "determinant")


def _by_diamond_formula(order: int, modulus: int | None) -> Route:
    """The determinant is 2^(n(n+1)/2), by Elkies, Kuperberg, Larsen and Propp (1992)."""
    power = order * (order + 1) // 2
    if not modulus:
        need_digits(power * 30103 // 100000)
    return Route(
        "kasteleyn",
        lambda: [pow(2, power, modulus) if modulus else 1 << power],
        detail="diamond formula",
    )


def by_search(problem: Problem, modulus: int | None, check: bool = False) -> Route:
    from tilework.engines.search import counting

    def run() -> list[int]:
        return [total % modulus if modulus else total for total in counting.count(problem, check)]

    detail = "from the far corner, without symmetry" if check else ""
    return Route("search", run, None, 50.0 * problem.cover.moves.size, detail)


_ROUTES: dict[str, Callable[[Problem, int | None], Route]] = {
    "auto": by_choice,
    "reference": by_reference,
    "sweep": by_sweep,
    "recurrence": by_recurrence,
    "kasteleyn": by_kasteleyn,
    "search": by_search,
}
