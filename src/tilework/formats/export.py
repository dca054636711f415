"""A problem in the input formats of exact-cover and SAT solvers."""

from tilework.engines.sat.cnf import clauses_of
from tilework.geometry.board import describe
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.runtime.limits import need_memory


def dlx(problem: Problem) -> str:
    """Knuth's DLX text. A limit other than 1 or 0-1 is a DLX3 multiplicity, `least:most|item`."""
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
        zip(problem.lowering.shapes, cover.moves.tolist(), strict=True), 1
    ):
        name = tiles.tiles[tiles.owners[shape]].name
        lines.append(f"c {variable} {name} " + " ".join(cells[item] for item in items if item >= 0))
    lines.append(f"p cnf {formula.variables} {len(formula.clauses)}")
    lines += [" ".join(map(str, [*clause, 0])) for clause in formula.clauses]
    return "\n".join(lines) + "\n"
