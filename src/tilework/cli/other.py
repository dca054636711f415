"""The commands check, export, tiles and serve."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from tilework.arithmetic.text import plural
from tilework.cli.building import Showing
from tilework.cli.commands import argument, option
from tilework.cli.options import BoardWord, Json, Limits, Output, Shape, refuse_together
from tilework.cli.output import print_json, print_scenes, summary
from tilework.errors import CheckFailed, InputError
from tilework.formats import boards, catalogue
from tilework.formats.tiles import read_tiles
from tilework.model.board import describe
from tilework.model.shapes import inline_picture, mask_of
from tilework.model.tile import tile_orientations, tile_set, tile_text
from tilework.runtime.files import save_file

if TYPE_CHECKING:
    from tilework.formats.saved import Grid, Saved


def check(
    shape: Shape,
    limits: Limits,
    file: Annotated[
        str, argument("FILE", "A saved JSON tiling, a grid of letters, or - for input.")
    ],
    board: Annotated[
        str | None, argument("BOARD", "For a grid. The default is its marked cells.")
    ] = None,
    draw: Annotated[bool, option("--draw", help="Draw what was read.")] = False,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Say whether a file holds a valid tiling.

    \b
    Examples:
      tilework check tiling.json
      tilework check letters.txt 6x10 -t pentominoes:1 --draw
    """
    from tilework.formats import saved
    from tilework.questions import check as checking

    refuse_together(json=as_json, draw=draw)
    Showing(output).check()
    content, source = checking.read(file)
    grid = None if saved.is_json(content) else saved.from_grid(content, source)
    if not grid and (board or shape != Shape()):
        raise InputError(
            "a saved tiling names its own board and tiles, so it takes no BOARD, -t or the like"
        )
    try:
        found = [_claims(grid, board, shape)] if grid else saved.from_json(content, source)
        tilings = list(map(checking.validate, found))
    except CheckFailed as fault:
        if as_json:
            print_json({"valid": False, "fault": str(fault)})
        if grid and (draw or output):
            _draw_grid(grid, output)
        raise
    if output:
        Showing(output).show(tilings)
    if as_json:
        print_json({"valid": True, "tilings": len(tilings)})
        return
    if draw:
        Showing().show(tilings)
    for own in tilings:
        print(
            f"valid: {plural(len(own.placements), 'piece')} ({own._tiles}) on {describe(own.board)}"
        )


def _claims(grid: "Grid", board: str | None, shape: Shape) -> "Saved":
    from tilework.questions import check as checking

    if board:
        problem = shape.problem(board)
        return checking.claims_of(grid, problem.board, problem.tiles)
    own = tile_set(read_tiles(shape.tiles or "domino", grid.marks.ndim), grid.marks.ndim)
    marked = boards.board(
        checking.board_under(grid, own), holes=shape.holes, wrap=shape.wrap, cell=shape.cell
    )
    return checking.claims_of(grid, marked, own)


def _draw_grid(grid: "Grid", output: str | None) -> None:
    from tilework.render import colours, files, scenes

    classes = colours.contrast(grid.marks)
    scene = scenes.of_labels(grid.marks, classes, colours.distinct(int(classes.max(initial=0)) + 1))
    if all(len(name) == 1 and name.isascii() for name in grid.names):
        scene = replace(scene, letters="".join(grid.names))
    if output is None:
        print_scenes([scene])
    elif files.kind_of(output, also=("json", "txt")) in files.PICTURES:
        files.save([scene], output)


def export(
    shape: Shape,
    limits: Limits,
    board: BoardWord,
    form: Annotated[
        str | None,
        option("--format", metavar="dlx|cnf", help="The default is dlx, or cnf for -o *.cnf."),
    ] = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Write the problem for an exact-cover or SAT solver.

    \b
    Examples:
      tilework export 6x10 -t pentominoes:1 --format dlx
      tilework export 8x8 -o board.cnf
    """
    from tilework.formats import export as exporting

    refuse_together(json=as_json, output=output)
    form = form or ("cnf" if (output or "").lower().endswith(".cnf") else "dlx")
    if form not in ("dlx", "cnf"):
        raise InputError(f"--format must be dlx or cnf, not {form!r}")
    problem = shape.problem(board)
    limits.tell(summary(problem, f"exporting as {form}"))
    text = exporting.dlx(problem) if form == "dlx" else exporting.cnf(problem)
    if output is not None:
        save_file(output, text)
    elif as_json:
        print_json({"format": form, "text": text})
    else:
        print(text, end="")


def tiles(
    name: Annotated[
        str | None, argument("NAME", "A tile, a set or a file. The default is the catalogue.")
    ] = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Draw the catalogue, or the tiles that a notation names.

    \b
    Examples:
      tilework tiles
      tilework tiles pentominoes:one-sided -o pentominoes.svg
    """
    from tilework.render import files, scenes

    refuse_together(json=as_json, output=output)
    found = read_tiles(list(catalogue.PICTURES) if name is None else name)
    dimensions = max(len(tile.cells[0]) for tile in found)
    if name is not None:
        found = list(tile_set(read_tiles(name, dimensions), dimensions).tiles)
    if as_json:
        entries = [
            {"name": own.name, "picture": inline_picture(mask_of(own.cells)), "turns": own.turns}
            | {"copies": own.copies, "orientations": len(tile_orientations(own, dimensions))}
            for own in found
        ]
        print_json({"tiles": entries} | ({"sets": catalogue.SETS} if name is None else {}))
        return
    drawn = [scenes.of_shape(mask_of(own.cells), tile_text(own), n) for n, own in enumerate(found)]
    if output is not None:
        files.save(drawn, output)
        return
    print_scenes(drawn)
    if name is None:
        print(f"\nsets: {', '.join(catalogue.SETS)}")


def serve(
    port: Annotated[
        int, option("--port", metavar="PORT", help="The default is 8000; 0 picks a free one.")
    ] = 8000,
    no_browser: Annotated[bool, option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Open the explorer in a browser. It listens on this machine alone.

    \b
    Examples:
      tilework serve
      tilework serve --port 9000 --no-browser
    """
    from tilework.web import server

    server.serve(port, open_browser=not no_browser)
