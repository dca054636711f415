"""The commands plane and growth, which need no board."""

import click

from tilework.cli.declaring import STATUS, option
from tilework.cli.options import JSON, OUTPUT, Limits, Plain, Weighted, refuse_together
from tilework.cli.output import print_json
from tilework.cli.showing import shown_plainly
from tilework.formats.saved import document
from tilework.questions.endless.plane import Plane, each_alone
from tilework.questions.endless.plane import plane as decide
from tilework.render import picture_files
from tilework.runtime.settings import without_deadline


def plane(
    described: Plain,
    limits: Limits,
    each: bool = option("--each", "Try each tile alone, one line for each."),
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Say whether the tiles can cover the whole plane.

    tilework plane -t Y5 -o patch.svg
    tilework plane -t hexominoes --each
    """
    refuse_together(each=each, output=output)
    showing = shown_plainly(output=output, as_json=as_json)
    kind, problem, status = showing.check(), described.boardless(), 0
    limits.tell(f"the plane of {problem.tiles.lattice.name} with {problem.pieces_text}")
    for name, verdict in each_alone(problem) if each else ():
        status = 3 if verdict.tiles_plane is None else status
        if as_json:
            print_json({"tile": name} | _data(verdict))
        else:
            print(f"{name}: {verdict}", flush=True)
    if not each:
        verdict = decide(problem)
        status = {True: 0, False: 1, None: 3}[verdict.tiles_plane]
        with without_deadline():
            if as_json:
                print_json(_data(verdict) | {"patch": document(verdict.tiling)})
            else:
                print(verdict)
                if output and kind in picture_files.PICTURES:
                    verdict.save(output)
                else:
                    showing.show([verdict.tiling])
    click.get_current_context().meta[STATUS] = status


def _data(verdict: Plane) -> dict[str, object]:
    data: dict[str, object] = {"tiles_plane": verdict.tiles_plane}
    if verdict.tiles_plane:
        return data | {"shifts": verdict.shifts}
    data |= {"rings": verdict.rings, "largest_period": verdict.largest_period}
    return data if verdict.heesch is None else data | {"heesch": verdict.heesch}


def growth(described: Weighted, limits: Limits, as_json: bool = JSON) -> None:
    """Estimate the logarithm of the count, for each cell of a large board.

    tilework growth -t monomino,1x2:fixed
    """
    from tilework.questions.endless.growth import growth as estimate

    problem = described.boardless()
    limits.tell(f"the plane of {problem.tiles.lattice.name} with {problem.pieces_text}")
    rate = estimate(problem)
    if as_json:
        print_json(rate.figures)
    else:
        print(rate)
