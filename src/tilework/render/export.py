"""A problem in the input formats of exact-cover and SAT solvers."""

from collections.abc import Callable
from fractions import Fraction

from tilework.arithmetic.digits import decimal
from tilework.engines.sat.cnf import clauses_of
from tilework.errors import InputError
from tilework.geometry.marks import spelling
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.traits import LOWERED, UNWEIGHTED
from tilework.runtime.limits import need_memory


def writer(form: str) -> Callable[[Problem], str]:
    if form not in ("dlx", "cnf"):
        raise InputError(f"the format must be dlx or cnf, not {form!r}")
    return dlx if form == "dlx" else cnf


def dlx(problem: Problem) -> str:
    """Knuth's DLX text. A limit other than 1 or 0-1 is a DLX3 multiplicity, `least:most|item`."""
    problem.require(UNWEIGHTED, "DLX text")
    cover = problem.cover
    need_memory(150 * cover.moves.size, "the export")
    # Knuth's programs take names of up to 8 characters, so large boards number their cells.
    names = ["_".join(map(str, cell)) for cell in problem.lowering.cells.tolist()]
    comments = []
    if max(map(len, names), default=0) > 8:
        comments = [f"| {n:x} is the cell {name.replace('_', ',')}" for n, name in enumerate(names)]
        names = [f"{index:x}" for index in range(len(names))]
    if problem.rules:
        comments.append("| items r0, r1, ... and the options that hold no cell state the rules")
        names += [f"r{index:x}" for index in range(cover.item_count - len(names))]
    if problem.board.optional:
        comments.append("| each optional cell has an option of its own, which leaves it empty")
    primary, secondary = list(names), []
    limited = problem.digit_names()
    for digit, (least, most) in enumerate(cover.counters.limits):
        most = max(problem.board.area, least) if most is None else most
        comments.append(f"| t{digit} is the tile {limited[digit]}")
        if (least, most) == (0, 1):
            secondary.append(f"t{digit}")
        elif least == most:
            primary.append(f"t{digit}" if most == 1 else f"{most}|t{digit}")
        else:
            primary.append(f"{least}:{most}|t{digit}")
    lines = [f"| tilings of {problem.board.description}", *comments]
    lines.append(" ".join([*primary, "|", *secondary] if secondary else primary))
    for items, use in zip(cover.moves.tolist(), cover.uses.tolist(), strict=True):
        tiles = [f"t{digit}" for digit, used in enumerate(use) if used]
        lines.append(" ".join([*(names[item] for item in items if item >= 0), *tiles]))
    return "\n".join(lines) + "\n"


def cnf(problem: Problem) -> str:
    """DIMACS text with one model for each tiling. Comments give each variable's placement."""
    problem.require(LOWERED, "CNF text")
    lowering, tiles, formula = problem.lowering, problem.tiles, clauses_of(problem.cover)
    cells = list(map(show_cell, lowering.cells.tolist()))
    lines = [f"c tilings of {problem.board.description}"]
    pieces = zip(lowering.shapes, lowering.pieces.tolist(), strict=True)
    for variable, (shape, items) in enumerate(pieces, 1):
        name = tiles.tiles[tiles.owners[shape]].name
        name += f" as {spelling(tiles.lattice, tiles.shapes[shape])}" if tiles.is_marked else ""
        lines.append(f"c {variable} {name} " + " ".join(cells[item] for item in items if item >= 0))
    lines.append(f"p cnf {formula.variables} {len(formula.clauses)}")
    if problem.weights:
        lines += _weight_lines(problem)
    lines += [" ".join(map(str, [*clause, 0])) for clause in formula.clauses]
    return "\n".join(lines) + "\n"


def _weight_lines(problem: Problem) -> list[str]:
    """As the model counting competition writes them. Other variables weigh 1 either way."""
    lines, lowering = ["c t wmc"], problem.lowering
    pieces = zip(lowering.shapes.tolist(), problem.cover.move_weights(), strict=False)
    for variable, (shape, weight) in enumerate(pieces, 1):
        value = Fraction(weight.factor, problem.scales.unit ** len(problem.tiles.shapes[shape]))
        lines += [f"c p weight {variable} {decimal(value)} 0", f"c p weight -{variable} 1 0"]
    return lines
