"""Arrays as the content of CSV and .npy files."""

import csv
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

KINDS = ("csv", "npy")


def as_csv(array: NDArray[Any]) -> str:
    """A line `//` ends each layer of a box."""
    if array.ndim == 3:
        return "".join(as_csv(layer) + "//\n" for layer in array)
    return "".join(",".join(map(str, row)) + "\n" for row in array.tolist())


def as_remark(words: str) -> str:
    """A line that a spreadsheet shows as one field of text, whatever separates its fields."""
    if set(words).isdisjoint(',;"\t'):
        return f"# {words}\n"  # which NumPy passes over as a comment
    writer = csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow([f"# {words}"])
    return line.getvalue()


def as_npy(array: NDArray[Any]) -> bytes:
    np.save(output := io.BytesIO(), array)
    return output.getvalue()
