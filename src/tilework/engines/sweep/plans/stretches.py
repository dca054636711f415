"""Where to cut a slice into stretches, and which keys are active in each."""

import itertools
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.diagram_kernels import LAST_KEY
from tilework.engines.sweep.plans import record_kernels

SMALL_WORK = 20_000  # profile visits; below this, one plan costs less than choosing


class Stretch(NamedTuple):
    """Cells first to last - 1. Keys fall into a head, a prefix, a window and a suffix, in turn.

    Moves touch only the head and the window. The head holds the tally, and the far side of a seam.
    """

    first: int
    last: int
    prefix: int  # the key where each part starts
    window: int
    suffix: int
    active: I64


def all_keys(steps: list[Step], diagrams: list[Diagram]) -> I64:
    parts = [np.array([step.key for step in steps], np.int64)]
    parts += (step.moves.ravel() for step in steps)
    for diagram in diagrams:
        keys = diagram.nodes.keys
        parts.append(keys[1:][keys[1:] != keys[:-1]])
    every: I64 = np.sort(np.concatenate([*parts, [-1]]))
    return every[1:].compress(every[1:] != every[:-1])


def rests(steps: list[Step]) -> list[int]:
    """The steps before which a vector may stand, and then their number.

    A step with no moves only drops profiles. Where the moves before it touch its key, it goes
    with them, so that those profiles are never held.
    """
    places, touched = [], set[int]()
    for place, step in enumerate(steps):
        if len(step.moves) or step.key not in touched:
            places.append(place)
            touched = set(step.moves.ravel().tolist())
    return [*places, len(steps)]


def fitting_moves(steps: list[Step]) -> float:
    """A guess at how many moves fit a profile, between two rests. Each further key must agree."""
    return float(len(steps[0].moves) / 2 ** ((len(steps) - 1) / 2))


def cut_slice(steps: list[Step], diagrams: list[Diagram], passes: float) -> list[Stretch]:
    """`diagrams` stand before each step and after the last."""
    levels, places = all_keys(steps, [diagrams[0]]), rests(steps)
    moves = [fitting_moves(steps[first:last]) for first, last in itertools.pairwise(places)]
    steps, diagrams = [steps[at] for at in places[:-1]], [diagrams[at] for at in places]
    sizes = np.array([diagram.size for diagram in diagrams])
    if sizes.sum() * (1 + passes / 100) < SMALL_WORK:
        return [Stretch(0, places[-1], 0, 0, LAST_KEY, levels)]
    touched = np.zeros((len(steps), len(levels)), np.int8)
    for row, step in zip(touched, steps, strict=True):
        row[levels.searchsorted(np.append(step.moves[step.moves >= 0], step.key))] = 1
    bits, widths, spans = np.stack([one.survey(levels)[0][1:] for one in diagrams[:-1]], axis=1)
    additions = 0.1 + 0.13 * np.array(moves) ** 0.8
    figures = touched, bits, widths.cumsum(axis=1), spans.cumsum(axis=1), sizes, additions
    survey = record_kernels.Survey(len(steps), len(levels), *figures, float(passes))
    choices = np.zeros((len(steps) + 2, 4), np.int64)
    active, totals = np.empty(len(levels), np.int8), np.empty(len(steps) + 1)
    record_kernels.choose_stretches(survey, active, totals, choices)
    stretches, last, bounds = [], len(steps), [*levels.tolist(), LAST_KEY]
    while last:
        first, prefix, window, suffix = choices[last].tolist()
        keys = np.concatenate([levels[:prefix], levels[window:suffix]])
        cuts = bounds[prefix], bounds[window], bounds[suffix]
        stretches.append(Stretch(places[first], places[last], *cuts, keys))
        last = first
    return stretches[::-1]


def least_stretches(steps: list[Step], diagrams: list[Diagram], start: int = 0) -> list[Stretch]:
    """The shortest that there can be, from one step on."""
    return [
        stretch._replace(first=first, last=last)
        for first, last in itertools.pairwise(start + at for at in rests(steps[start:]))
        for stretch in cut_slice(steps[first:last], diagrams[first : last + 1], passes=10)
    ]
