"""A PNG picture as a board, with one cell for each pixel."""

import io

import numpy as np

from tilework.arrays import F64, I64, Mask
from tilework.errors import InputError, LimitError
from tilework.formats.readings import Ambiguous
from tilework.geometry.shapes import show_cell
from tilework.numbers import plural

SHADES = ("black", "white")
_MAX_PIXELS, _LEAST_CONTRAST = 2**26, 0.02
_TWO_COLOURS = "save the picture in black and white, with no smoothing"


def read_cells(data: bytes, source: str, shade: str | None) -> Mask:
    """The pixels of one shade. With a transparent ground, the opaque ones."""
    colours, lightness, opacity = _pixels(data, source)
    is_opaque = _is_high(opacity, np.ones_like(opacity, bool), source, "clear nor opaque")
    if shade is None and is_opaque.any() and not is_opaque.all():
        return is_opaque
    if shade not in (None, *SHADES):
        raise InputError(f"{source} is a picture, whose cells are black or white; not {shade!r}")
    count, levels = len(np.unique(colours[is_opaque])), lightness[is_opaque]
    if count == 2 and np.ptp(levels) > _LEAST_CONTRAST:  # then the darker stands for black
        lightness = (lightness == levels.max()).astype(float)
    elif count > 1 and (levels.max() < 0.5 or levels.min() > 0.5 or count == 2):
        raise InputError(f"{source} has colours, but none much darker than another", _TWO_COLOURS)
    is_white = _is_high(lightness, is_opaque, source, "black nor white")
    masks = {"black": is_opaque & ~is_white, "white": is_opaque & is_white}
    if shade is None:
        counts = {name: plural(int(mask.sum()), f"{name} cell") for name, mask in masks.items()}
        raise Ambiguous(source, {count: f"say {{cell}} {name}" for name, count in counts.items()})
    if not masks[shade].any():
        raise InputError(f"{source} has no {shade} pixel, which was to mark its cells")
    return masks[shade]


def _pixels(data: bytes, source: str) -> tuple[I64, F64, F64]:
    """A number for each pixel's colour; then its lightness and its opacity, from 0 to 1."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=["PNG"])
        if image.width * image.height > _MAX_PIXELS:
            raise Image.DecompressionBombError
        # Pillow scales the pixels to 8 bits, but not the colour that is transparent.
        key, depth, is_deep = image.info.get("transparency"), data[24], image.mode.startswith("I")
        if image.mode in ("L", "RGB") and key is not None and depth != 8:
            scaled = np.array(key) >> 8 if depth == 16 else np.array(key) * 255 // (2**depth - 1)
            image.info["transparency"] = tuple(scaled.tolist()) if scaled.ndim else int(scaled)
        if is_deep:
            return (grey := np.asarray(image)), grey / 65535, 1.0 * (grey != key)
        rgba = image.convert("RGBA")
        grey, alpha = np.moveaxis(np.asarray(rgba.convert("LA")) / 255, -1, 0)
        return np.asarray(rgba)[..., :3] @ [1 << 16, 1 << 8, 1], grey, alpha
    except Image.DecompressionBombError:
        raise LimitError(f"{source} has more than the limit of {_MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(f"{source} is not a readable PNG picture; it may be cut short") from None


def _is_high(levels: F64, matters: Mask, source: str, neither: str) -> Mask:
    if len(doubtful := np.argwhere(matters & (abs(levels - 0.5) < 0.25))):
        cause = f"{source}: the pixel at {show_cell(doubtful[0])} is neither {neither}"
        raise InputError(cause, _TWO_COLOURS)
    return levels > 0.5
