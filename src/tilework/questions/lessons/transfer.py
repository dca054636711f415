"""A strip's transfer matrix with its profiles: as data, as a matrix of pictures, and as a graph."""

import cmath
import functools
import math
from pathlib import Path

from tilework.arithmetic.digits import decimal
from tilework.errors import LimitError
from tilework.questions.lessons.equations import Coupled, Strip, coupled, matrix_market
from tilework.render import picture_files
from tilework.render.picture_files import PICTURES, Figure
from tilework.render.sheets import Sheet, arrange, note_width
from tilework.runtime.saving import Place, destination, save_file

MAX_DRAWN = 40
_MAX_DENSE = 3000


class Transfer(Figure):
    """The count at length N is `start` times `matrix` to the power N - `offset`, times `end`.

    `profiles` are pictures of the next cells, in which X is free and a dot is covered already.
    It draws itself as the graph of which profile leads to which.
    """

    def __init__(self, strip: Strip) -> None:
        self._strip, self._steps, system = strip, strip.system.steps, strip.system
        self.offset = system.head
        self.start = [system.start.get(profile, 0) for profile in self._steps]
        self.end = [int(system.is_flush(profile)) for profile in self._steps]

    @functools.cached_property
    def profiles(self) -> list[str]:
        return [
            f"{self._strip.picture(step)} {self._strip.used(step)}".strip() for step in self._steps
        ]

    @functools.cached_property
    def matrix(self) -> list[list[int]]:
        if len(self._steps) > _MAX_DENSE:
            raise LimitError(
                f"a matrix is listed for up to {_MAX_DENSE:,} profiles; save this one as .mtx"
            )
        return [[row.get(other, 0) for other in self._steps] for row in self._steps.values()]

    @functools.cached_property
    def equations(self) -> Coupled:
        return coupled(self._strip)

    def save_matrix(self, path: Place, format: str | None = None) -> None:
        """As Matrix Market text (mtx); or as tex, svg or png, with a picture of each profile."""
        target = destination(path, format)
        if format == "mtx" or not format and Path(target).suffix.lower()[1:] not in PICTURES:
            save_file(target, matrix_market(self._strip))
        else:
            picture_files.save(self._matrix_sheet(), target)

    def __str__(self) -> str:
        rows = [
            [name, *map(decimal, row)] for name, row in zip(self.profiles, self.matrix, strict=True)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)

    def __repr__(self) -> str:
        return f"<Transfer matrix of {len(self._steps)} profiles>"

    def _pictures(self) -> tuple[list[Sheet], int, int]:
        """Each profile's, and the rows and columns of the largest."""
        if len(self._steps) > MAX_DRAWN:
            raise LimitError(
                f"up to {MAX_DRAWN} profiles are drawn, and this strip has {len(self._steps):,}"
            )
        pictures = [arrange([self._strip.scene(profile)]) for profile in self._steps]
        rows, cols = map(max, zip((1, 1), *(picture.size for picture in pictures), strict=True))
        return pictures, rows, cols

    def _matrix_sheet(self) -> Sheet:
        (pictures, rows, cols), sheet = self._pictures(), Sheet()
        widest = max(
            (note_width(decimal(entry)) for row in self.matrix for entry in row), default=0
        )
        down, across, count = rows + 1, max(cols, math.ceil(widest)) + 1, len(pictures)
        for k, (picture, row) in enumerate(zip(pictures, self.matrix, strict=True), 1):
            sheet.add(picture, 0, k * across + 1)
            sheet.add(picture, k * down, 0)
            for j, entry in enumerate(row, 1):
                sheet.notes.append(
                    ((k * down + rows / 2, j * across + 1 + cols / 2), decimal(entry))
                )
        top, bottom = down - 0.3, (count + 1) * down - 0.7
        for x, hook in ((across + 0.2, 0.3), ((count + 1) * across + 0.8, -0.3)):
            sheet.lines.append([(top, x + hook), (top, x), (bottom, x), (bottom, x + hook)])
        return sheet

    def _sheet(self) -> Sheet:
        (pictures, rows, cols), sheet = self._pictures(), Sheet()
        reach = math.hypot(rows, cols) / 2 + 0.3  # from a picture's centre to where arrows end
        radius = max(len(pictures), 4) * (reach + 1) / math.pi * 1.2
        middle = (radius + reach + 3) * (1 + 1j)  # with the rows as the real part
        outward = [-cmath.exp(-2j * math.pi * k / len(pictures)) for k in range(len(pictures))]
        corners = [middle + radius * way - complex(rows, cols) / 2 for way in outward]
        centres = [complex(round(z.real) + rows / 2, round(z.imag) + cols / 2) for z in corners]
        for k, (picture, centre, row) in enumerate(
            zip(pictures, centres, self.matrix, strict=True)
        ):
            sheet.add(picture, round(corners[k].real), round(corners[k].imag))
            for other, ways in zip(centres, row, strict=True):
                if not ways:
                    continue
                if other == centre:
                    turns = (cmath.exp(1j * (math.pi - 2.4 + 0.4 * step)) for step in range(13))
                    path = [centre + outward[k] * (reach + 0.7 - 0.8 * turn) for turn in turns]
                    label = centre + outward[k] * (reach + 2.1)
                else:  # a little to one side, to leave room for the arrow back
                    way = (other - centre) / abs(other - centre)
                    path = [centre + way * (reach + 0.2j), other - way * (reach - 0.2j)]
                    label = (2 * path[0] + path[1]) / 3 + 0.45j * way
                sheet.arrow(*((z.real, z.imag) for z in path))
                if ways != 1:
                    sheet.notes.append(((label.real, label.imag), decimal(ways)))
        return sheet
