"""A problem in the input formats of exact-cover and SAT solvers."""

from fractions import Fraction

from tilework.arithmetic.digits import decimal
from tilework.engines.sat.cnf import clauses_of
from tilework.geometry.board import describe
from tilework.geometry.problem import UNWEIGHTED, Problem, require
from tilework.geometry.shapes import show_cell
from tilework.runtime.limits import need_memory


def dlx(problem: Problem) -> str:
    """Knuth's DLX text. A limit other than 1 or 0-1 is a DLX3 multiplicity, `least:most|item`."""
    require(problem, UNWEIGHTED, "DLX text")
    cover = problem.cover
    need_memory(150 * cover.moves.size, "the export")
    # Knuth's programs take names of up to 8 characters, so large boards number their cells.
    names = ["_".join(map(str, cell)) for cell in problem.lowering.cells.tolist()]
    comments = []
    if max(map(len, names), default=0) > 8:
        comments = [
            f"| {index:x} is the cell {name.replace('_', ',')}" for index, name in enumerate(names)
        ]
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
        else:
            bounds = (
                "" if least == most == 1 else f"{most}|" if least == most else f"{least}:{most}|"
            )
            primary.append(f"{bounds}t{digit}")
    options = [
        " ".join(
            [names[item] for item in items if item >= 0] + [f"t{d}" for d, n in enumerate(use) if n]
        )
        for items, use in zip(cover.moves.tolist(), cover.uses.tolist(), strict=True)
    ]
    header = " ".join([*primary, "|", *secondary] if secondary else primary)
    return (
        "\n".join([f"| tilings of {describe(problem.board)}", *comments, header, *options]) + "\n"
    )


def cnf(problem: Problem) -> str:
    """DIMACS text with one model for each tiling. Comments give each variable's placement."""
    cover, tiles = problem.cover, problem.tiles
    formula, cells = (
        clauses_of(cover),
        [show_cell(cell) for cell in problem.lowering.cells.tolist()],
    )
    lines = [f"c tilings of {describe(problem.board)}"]
    for variable, (shape, items) in enumerate(
        zip(problem.lowering.shapes, problem.lowering.pieces.tolist(), strict=True), 1
    ):
        name = tiles.tiles[tiles.owners[shape]].name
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
