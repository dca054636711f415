"""Cells in the notation `XX/X.` or `.A./AVA`."""

import numpy as np

from tilework.arrays import Mask
from tilework.geometry.lattice import SQUARES, TRIANGLES, Lattice
from tilework.geometry.shapes import Shape, mask_of


def picture_of(mask: Mask, lattice: Lattice = SQUARES, phase: int = 0) -> str:
    if mask.ndim == 3:
        return "//".join(map(picture_of, mask))
    marks = np.array("X")
    if lattice == TRIANGLES:
        marks = np.where((np.indices(mask.shape).sum(axis=0) + phase) % 2, "A", "V")
    return "/".join("".join(row) for row in np.where(mask, marks, ".").tolist())


def drawn(shape: Shape) -> tuple[Mask, int]:
    """A shape's mask with no blank column first, and the phase that this gives it."""
    phase = min(cell[-1] for cell in shape)
    return mask_of(shape)[..., phase:], phase


def shape_picture(shape: Shape, lattice: Lattice) -> str:
    mask, phase = drawn(shape)
    return picture_of(mask, lattice, phase)


def shape_in(mask: Mask, lattice: Lattice, phase: int = 0) -> Shape:
    return lattice.normal((*cell[:-1], cell[-1] + phase) for cell in np.argwhere(mask).tolist())
