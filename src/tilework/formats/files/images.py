"""A PNG picture as a board, with one cell for each pixel."""

import io

import numpy as np

from tilework.arrays import F64, Mask
from tilework.errors import InputError, LimitError
from tilework.formats.readings import Ambiguous
from tilework.geometry.shapes import show_cell
from tilework.numbers import plural

SHADES = ("black", "white")
_MAX_PIXELS = 2**26


def read_cells(data: bytes, source: str, shade: str | None) -> Mask:
    """The pixels of one shade. With a transparent ground, the opaque ones."""
    lightness, opacity = _pixels(data, source)
    is_opaque = _is_high(opacity, np.ones_like(opacity, bool), source, "clear nor opaque")
    if shade is None and not is_opaque.all():
        return is_opaque
    if shade not in (None, *SHADES):
        raise InputError(f"{source} is a picture, whose cells are black or white; not {shade!r}")
    if len(levels := np.unique(lightness[is_opaque])) == 2:  # then the darker stands for black
        lightness = (lightness == levels[1]).astype(float)
    is_white = _is_high(lightness, is_opaque, source, "black nor white")
    masks = {"black": is_opaque & ~is_white, "white": is_opaque & is_white}
    if shade is None:
        counts = {name: plural(int(mask.sum()), f"{name} cell") for name, mask in masks.items()}
        raise Ambiguous(source, {count: f"say {{cell}} {name}" for name, count in counts.items()})
    if not masks[shade].any():
        raise InputError(f"{source} has no {shade} pixel, which was to mark its cells")
    return masks[shade]


def _pixels(data: bytes, source: str) -> tuple[F64, F64]:
    """Their lightness and their opacity, from 0 to 1."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=["PNG"])
        if image.width * image.height > _MAX_PIXELS:
            raise Image.DecompressionBombError
        grey, alpha = np.moveaxis(np.asarray(image.convert("RGBA").convert("LA")) / 255, -1, 0)
        return np.asarray(image) / 65535 if image.mode.startswith("I") else grey, alpha
    except Image.DecompressionBombError:
        raise LimitError(f"{source} has more than the limit of {_MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(f"{source} is not a readable PNG picture; it may be cut short") from None


def _is_high(levels: F64, matters: Mask, source: str, neither: str) -> Mask:
    if len(doubtful := np.argwhere(matters & (abs(levels - 0.5) < 0.25))):
        raise InputError(
            f"{source}: the pixel at {show_cell(doubtful[0])} is neither {neither}",
            "save the picture with two colours, and no smoothing",
        )
    return levels > 0.5
