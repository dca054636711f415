"""A box seen from a corner. Each cube shows as six triangles, so this is a scene of triangles."""

import numpy as np

from tilework.geometry.lattice import TRIANGLES
from tilework.render import colours
from tilework.render.scenes import Scene

_SHADES = (1.0, 0.8, 0.62)  # of the top, and of the faces towards the last row and the last column
_TRIANGLES = (((0, 0), (1, 0)), ((0, 1), (0, 2)), ((1, 1), (1, 2)))  # of each, as (across, down)


def isometric(scene: Scene) -> Scene:
    """Layer 0 lies at the bottom."""
    spread = np.pad(scene.labels, ((0, 0), (0, 1)), constant_values=-1)
    box = spread.reshape(len(spread), scene.layers, -1).transpose(1, 0, 2)[:, :, :-1]
    layers, rows, cols = box.shape
    cubes = np.argwhere((box >= 0) & (box != scene.gap))
    cubes = cubes[np.argsort(cubes.sum(axis=1), kind="stable")]
    layer, row, col = cubes.T
    across, down = col - row + rows - 1, row + col + 2 * (layers - 1 - layer)
    # The faces of one piece that lie in one plane are drawn as one. Nearer cubes come later.
    piece_sides = box[layer, row, col, None].astype(np.int64) * 3 + np.arange(3)
    faces = piece_sides * max(box.shape) + cubes
    steps = np.array(_TRIANGLES)
    seen = np.full((rows + cols, rows + cols + 2 * layers - 1), -1)
    triangles = across[:, None, None] + steps[..., 0], down[:, None, None] + steps[..., 1]
    seen[triangles] = faces[..., None]
    kinds, labels = np.unique(np.append(seen, -1), return_inverse=True)
    pieces, sides = np.divmod(kinds[1:] // max(box.shape), 3)
    palette = [
        colours.hex_of([shade * part for part in colours.rgb_of(colour)])
        for colour in scene.palette
        for shade in _SHADES
    ]
    classes = (3 * scene.classes[pieces] + sides).astype(np.int32)
    shown = (labels[:-1].reshape(seen.shape) - 1).astype(np.int32)
    return Scene(shown, classes, palette, lattice=TRIANGLES, phase=rows % 2, is_transposed=True)
