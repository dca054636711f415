"""A search that surrounds a first piece: with so many rings, or until it has covered a torus.

A *spot* is an index into a frame of rows, columns and layers. `items` says which item each is.
"""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.native.kernel import Kernel, helper, inlined

NONE, FOUND, UNFINISHED = range(3)
WORK, PIECES, ROWS, SKEW = range(4)  # in `results`
ENDLESS = 1 << 20  # rings
_FREE, _CALL_WORK = -1, 20_000_000


class Shapes(NamedTuple):
    """Each shape as steps in the frame, from the first layer of its origin."""

    number: int
    layers: int
    starts: I32  # [shape] into `steps`
    steps: I32  # to what it takes
    halo_starts: I32
    halos: I32  # to the cells that touch it, if only at a corner
    option_starts: I32  # [layer] into `options`
    options: I32  # [option] a shape, and the step from a cell of that layer back to its origin


class Patch(NamedTuple):
    items: I32  # [spot]
    owners: I32  # [item] its piece
    failures: I32  # [item] how often nothing could cover it
    usable: I32  # [shape] whether it does not overlap itself
    pieces: I32  # [piece] its shape, its origin, its ring, the spot it was laid for, its option
    results: I64


@inlined
def _fits(shapes: Shapes, patch: Patch, option: int, spot: int) -> int:
    shape, origin = shapes.options[2 * option], spot + shapes.options[2 * option + 1]
    for at in range(shapes.starts[shape], shapes.starts[shape + 1]):
        if patch.owners[patch.items[origin + shapes.steps[at]]] != _FREE:
            return 0
    return int(patch.usable[shape])


@inlined
def _set(shapes: Shapes, patch: Patch, piece: int, owner: int) -> None:
    shape, origin = patch.pieces[5 * piece], patch.pieces[5 * piece + 1]
    for at in range(shapes.starts[shape], shapes.starts[shape + 1]):
        patch.owners[patch.items[origin + shapes.steps[at]]] = owner


@helper
def _number_rings(shapes: Shapes, patch: Patch, count: int, rings: int) -> None:
    """A new piece may bring others nearer to the first, so all are numbered anew."""
    pieces, has_changed = patch.pieces, 1
    for piece in range(1, count):
        pieces[5 * piece + 2] = rings
    while has_changed:
        has_changed = 0
        for piece in range(count):
            shape, ring = pieces[5 * piece], pieces[5 * piece + 2] + 1
            if ring >= rings:
                continue
            for at in range(shapes.halo_starts[shape], shapes.halo_starts[shape + 1]):
                other = patch.owners[patch.items[pieces[5 * piece + 1] + shapes.halos[at]]]
                if other != _FREE and pieces[5 * other + 2] > ring:
                    pieces[5 * other + 2] = ring
                    has_changed |= other < piece
            patch.results[WORK] += 20


@helper
def _tightest(shapes: Shapes, patch: Patch, count: int, rings: int) -> int:
    """The open cell beside an inner piece that has the fewest options for its failures, or -1."""
    best, least, weight, work = -1, ENDLESS, 1, 0
    for piece in range(count - 1, -1, -1):
        shape, origin = patch.pieces[5 * piece], patch.pieces[5 * piece + 1]
        if patch.pieces[5 * piece + 2] >= rings:
            continue
        for at in range(shapes.halo_starts[shape], shapes.halo_starts[shape + 1]):
            spot = patch.items[origin + shapes.halos[at]]
            work += 1
            if patch.owners[spot] != _FREE or spot == best:
                continue
            layer, ways, failures = spot % shapes.layers, 0, patch.failures[spot]
            for option in range(shapes.option_starts[layer], shapes.option_starts[layer + 1]):
                ways += _fits(shapes, patch, option, spot)
                work += 3
                if ways * weight >= least * failures:
                    break
            if ways * weight < least * failures:
                best, least, weight = spot, ways, failures
            if not least:
                patch.failures[spot] += 1
                patch.results[WORK] += work
                return best
    patch.results[WORK] += work
    return best


@helper
def _grow(shapes: Shapes, patch: Patch, first: int, origin: int, rings: int, work: int) -> int:
    """Unless it has FOUND a patch, it leaves every item free."""
    pieces, count, is_new, limit = patch.pieces, 1, 1, patch.results[WORK] + work
    pieces[0], pieces[1], pieces[2] = first, origin, 0
    _set(shapes, patch, 0, 0)
    while count and patch.results[WORK] < limit:
        row = 5 * count
        if is_new:
            if rings != ENDLESS:
                _number_rings(shapes, patch, count, rings)
            pieces[row + 3] = _tightest(shapes, patch, count, rings)
            if pieces[row + 3] < 0:
                patch.results[PIECES] = count
                return FOUND
            pieces[row + 4] = shapes.option_starts[pieces[row + 3] % shapes.layers] - 1
        spot, option = pieces[row + 3], pieces[row + 4] + 1
        end = shapes.option_starts[spot % shapes.layers + 1]
        while option < end and not _fits(shapes, patch, option, spot):
            option += 1
        is_new = option < end
        if is_new:
            pieces[row] = shapes.options[2 * option]
            pieces[row + 1] = spot + shapes.options[2 * option + 1]
            pieces[row + 2], pieces[row + 4] = 0, option
            _set(shapes, patch, count, count)
            count += 1
        else:
            count -= 1
            _set(shapes, patch, count, _FREE)
        patch.results[WORK] += 30
    for piece in range(count):
        _set(shapes, patch, piece, _FREE)
    return UNFINISHED if count else NONE


@Kernel
def surround(shapes: Shapes, patch: Patch, first: int, origin: int, rings: int, work: int) -> int:
    return _grow(shapes, patch, first, origin, rings, work)


@helper
def _is_usable(shapes: Shapes, patch: Patch, shape: int, origin: int) -> int:
    is_apart = 1
    for at in range(shapes.starts[shape], shapes.starts[shape + 1]):
        item = patch.items[origin + shapes.steps[at]]
        is_apart &= patch.owners[item] == _FREE
        patch.owners[item] = 0
    for at in range(shapes.starts[shape], shapes.starts[shape + 1]):
        patch.owners[patch.items[origin + shapes.steps[at]]] = _FREE
    return is_apart


@helper
def _wrap(
    patch: Patch, layers: int, margin: int, width: int, rows: int, cols: int, skew: int
) -> None:
    """Fold the frame onto the torus whose shifts are (rows, skew) and (0, cols)."""
    for row in range(rows + 2 * margin):
        rounds = (row - margin) // rows
        start, home = (row - rounds * rows) * width + margin, (-margin - rounds * skew) % cols
        for col in range(cols + 2 * margin):
            for layer in range(layers):
                spot = (row * width + col) * layers + layer
                patch.items[spot], patch.failures[spot] = (start + home) * layers + layer, 1
            home = home + 1 if home + 1 < cols else 0
    patch.results[WORK] += (rows + 2 * margin) * (cols + 2 * margin) * layers


@Kernel
def cover_a_torus(
    shapes: Shapes, patch: Patch, first: int, area: int, margin: int, width: int, work: int
) -> int:
    """Try the tori of an area, from the ROWS and SKEW in the results on, each for so much work."""
    origin, results = (margin * width + margin) * shapes.layers, patch.results
    pause = results[WORK] + _CALL_WORK
    while results[ROWS] <= area:
        rows = results[ROWS]
        if area % rows or results[SKEW] == area // rows:
            results[ROWS], results[SKEW] = rows + 1, 0
            continue
        if results[WORK] > pause:
            return UNFINISHED
        _wrap(patch, shapes.layers, margin, width, rows, area // rows, results[SKEW])
        for shape in range(shapes.number):
            patch.usable[shape] = _is_usable(shapes, patch, shape, origin)
        if patch.usable[first] and _grow(shapes, patch, first, origin, ENDLESS, work) == FOUND:
            return FOUND
        results[SKEW] += 1
    return NONE
