"""What a sweep costs, and the numbers by which that is foreseen. Times are in nanoseconds.

They were fitted by hand to the boards of `make benchmark`, on an EPYC Zen 4.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tilework.runtime.limits import running_threads

TRIAL_SECONDS = 3.0  # for which a cost may be measured


class Cost(NamedTuple):
    serial: float  # which more threads do not shorten
    parallel: float  # on one thread
    bytes: float | None
    at_least: bool = False  # whether these are only lower bounds

    @property
    def seconds(self) -> float:
        return (self.serial + self.parallel / running_threads()) / 1e9


@dataclass
class Model:
    # From the times of following, planning and replaying, against nodes, profiles and moves.
    slice_time: float = 1e4
    cell_time: float = 3e4  # to follow a diagram past a cell, besides its nodes
    planning: float = 5  # times as long as following
    shared_slice: float = 3e4  # the least time of a slice that threads can share
    edge_time: float = 3  # to take a count along a listed edge
    listing_time: float = 30  # to list one
    halves_share: float = 0.55
    exact_halves_share: float = 0.2
    halved_work: float = 2e7  # below this, joining the halves costs more than it saves
    halved_bytes: float = 13  # for each word: two buffers, the other half's copy, and some spare

    # From sweeping each board both ways. `evidence` is the time spent on nodes so far.
    least_evidence: float = 1.5e6
    least_nodes: int = 300
    first_slice_evidence: float = 30  # early diagrams hold few profiles, however regular they are
    late_evidence: float = 10  # from here on, and past a few slices, most of the growth is over
    late_profiles: float = 10  # then the least that `profiles_a_node` is taken to be
    slowest_cell: float = 2e8  # to follow, unless memory is ample
    hopeless_digits: float = 13  # of the profiles after one slice
    quick_list: float = 5e6  # profiles; a longer list costs more for each
    wide_span: float = 0.7  # of the front, past which moves leave a plan no passive keys
    wide_factor: float = 15
    no_pruning_factor: float = 40  # by which a list is worse where it can drop no dead profiles
    trial_share: float = 0.4  # of the best sweep's cost, which may go on trying other orders
    quick_sweep: float = 2e7  # no other order is tried after one this quick

    def node_time(self, nodes: int, roots: int, moves: int) -> int:
        return (nodes + 30 * roots) * (100 + 10 * moves)

    def visit_time(self, moves: float, tallies: int) -> float:
        """For one profile. Each tally has its own rows in a plan, so many outgrow the cache."""
        return (0.15 + 0.035 * moves) * min(1 + (tallies - 1) / 16, 6)

    def profiles_a_node(self, evidence: float) -> float:
        """For each nanosecond on nodes, the profile visits below which a list is quicker."""
        return float(min(0.8 * evidence**0.7, 5))

    def puzzle_time(self, front_bits: float, tally_bits: float) -> float:
        """To list a puzzle, within a factor of 8 on 22 sets of pieces in rectangles and boxes."""
        bits = min(0.33 * front_bits + 0.75 * tally_bits + 3.3, 99)
        return 4 * self.listing_time * math.exp2(bits)


MODEL = Model()
