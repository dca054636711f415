"""Profiles held one by one, each as a few words of bits."""

import functools
import itertools
from collections import Counter

import numpy as np

from tilework.arrays import I64
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import DEPTH, Schedule, Slice
from tilework.engines.sweep.lists import list_kernels as kernels
from tilework.engines.sweep.room import NARROWER
from tilework.errors import TooLarge
from tilework.native.kernel import packed
from tilework.runtime import pages
from tilework.runtime.checkpoint import Arrays
from tilework.runtime.limits import need_memory
from tilework.runtime.settings import current
from tilework.runtime.threads import spread

MAX_WORDS = 16
_FOLDED_WORDS = 4  # the time to mirror a profile grows as the square of its words


class Frame:
    """How a schedule's profiles are packed. A cell is the bit ahead * breadth + across.

    A profile is held from its first open cell on, so it needs only the bits that one move spans.
    """

    def __init__(self, schedule: Schedule, may_fold: bool = False) -> None:
        self.counters: Counters = schedule.counters
        slices = {slice_ for slice_, _ in schedule.runs}
        keys = np.concatenate([[0], *(np.append(slice_.keys, slice_.moves) for slice_ in slices)])
        across, ahead = np.divmod(keys[keys >= 0].astype(np.int64), DEPTH)
        self.breadth, self.depth = int(across.max()) + 1, int(ahead.max()) + 1
        # One more than a slice, so that no profile slides by all its bits.
        self._span = max([self.breadth + 1, *map(self._longest_move, slices)])
        self.bit_words = -(-self._span // 64)
        self.words = self.bit_words + (1 if self.counters.limits else 0)
        self._tops = [least if most is None else most for least, most in self.counters.limits]
        # Each digit has a guard bit above it.
        self._shifts = np.cumsum([0, *(top.bit_length() + 1 for top in self._tops)]).tolist()
        may_fold &= self.bit_words <= _FOLDED_WORDS
        self.folds = may_fold and all(map(self._is_symmetric, slices))

    def _longest_move(self, slice_: Slice) -> int:
        return int((self.bits(slice_.moves) - self.bits(slice_.firsts)[:, None]).max(initial=0)) + 1

    def _mirrored(self, bits: I64) -> I64:
        return np.where(bits < 0, -1, bits + self.breadth - 1 - 2 * (bits % self.breadth))

    def _is_symmetric(self, slice_: Slice) -> bool:
        """Whether crossing it the other way gives the same cells and moves."""
        cells = self.bits(slice_.keys)
        if set(cells.tolist()) != set(self._mirrored(cells).tolist()):
            return False
        return self.moves(slice_).items() == self.moves(slice_, mirrored=True).items()

    def moves(
        self, slice_: Slice, mirrored: bool = False, within: int = DEPTH
    ) -> Counter[tuple[object, ...]]:
        """Those that lie within so many slices."""
        bits = self.bits(slice_.moves)
        rows = np.sort(self._mirrored(bits) if mirrored else bits, axis=1)
        cells = rows.view(f"V{8 * rows.shape[1]}").ravel().tolist()
        weights = np.array([*slice_.weights, -1])[slice_.scales].tolist()
        uses = itertools.chain.from_iterable(step.uses for step in slice_.steps)
        inside = (rows[:, -1] < within * self.breadth).tolist()
        return Counter(itertools.compress(zip(cells, weights, uses, strict=True), inside))

    @property
    def usable(self) -> bool:
        return bool(self._shifts[-1] < 64 and self.bit_words <= MAX_WORDS)

    @functools.cached_property
    def packing(self) -> kernels.Packing:
        guards = [1 << shift - 1 for shift in self._shifts[1:]]
        limits = zip(guards, self.counters.limits, strict=True)
        capped = sum(guard for guard, (_, most) in limits if most is None)
        tops = self.pack(tuple(self._tops))
        headroom = sum(guards) - self.pack((1,) * len(guards)) - tops
        sizes, mirror = (self.words, self.bit_words, self.breadth), self._mirror_tables()
        return packed(
            kernels.Packing(*sizes, headroom, sum(guards), capped, tops, mirror.shape[1], mirror)
        )

    def _mirror_tables(self) -> I64:
        """As in Packing. Between slices, a profile covers nothing in the last one of the frame."""
        size = -(-min(self.breadth * (self.depth - 1), self._span) // 8) if self.folds else 0
        words = -(-size // 8)
        images = self.masks(self._mirrored(np.arange(8 * size))[:, None]).T[:words]
        images, tables = images.reshape(words, size, 8), np.zeros((words, size, 256), np.int64)
        for bit in range(8):
            tables[:, :, 1 << bit : 2 << bit] = tables[:, :, : 1 << bit] | images[:, :, bit, None]
        return tables

    def pack(self, tally: Tally) -> int:
        """No digit need go past its top, where it either stops or fails."""
        digits = zip(tally, self._tops, self._shifts, strict=False)
        return sum(min(digit, top + 1) << shift for digit, top, shift in digits)

    def unpack(self, word: int) -> Tally:
        digits = zip(self._tops, self._shifts, strict=False)
        return tuple((word >> shift) % (1 << top.bit_length()) for top, shift in digits)

    def holds(self, profiles: I64) -> bool:
        """Whether these differ, and each is a profile between two slices."""
        allowed = self.masks(np.arange(self.breadth * (self.depth - 1))[None])
        tallies = np.unique(profiles[:, self.bit_words :]).tolist()
        ordered = profiles[np.lexsort(profiles.T)]
        return bool(
            not (profiles[:, : self.bit_words] & ~allowed).any()
            and all(self.counters.step(self.unpack(word), self.counters.start) for word in tallies)
            and all(self.pack(self.unpack(word)) == word for word in tallies)
            and (ordered[1:] != ordered[:-1]).any(axis=1).all()
        )

    def bits(self, keys: I64) -> I64:
        """A padding of -1 stays so."""
        return np.where(keys < 0, -1, keys % DEPTH * self.breadth + keys // DEPTH)

    def masks(self, bits: I64) -> I64:
        """[row, word] for rows of bits. Any outside the words are left out."""
        flags, words = np.left_shift(1, bits & 63), bits >> 6
        columns = [
            np.bitwise_or.reduce(flags * (words == w), axis=1) for w in range(self.bit_words)
        ]
        return np.stack(columns, axis=1)


class ProfileIndex:
    """A growing set of distinct profiles, each with a name. Threads take separate piles."""

    def __init__(self, words: int, piles: int) -> None:
        self.words, self.sizes = words, np.zeros(piles, np.int64)
        self._slots, self._flat = np.empty(0, np.int32), np.empty(0, np.int64)
        self._names, self._has_slots = np.empty(0, np.int32), False
        self._flush, self._searched = dict[Tally, int](), [0] * piles
        self._lay_out(0)

    @classmethod
    def of(cls, profiles: I64) -> "ProfileIndex":
        """These profiles, named in turn."""
        index = cls(profiles.shape[1], 1)
        index.reserve(np.array([len(profiles)]))
        index.view.profiles[0], index.view.names[0] = profiles, np.arange(len(profiles))
        index.sizes[0], index._has_slots = len(profiles), False
        return index

    @property
    def size(self) -> int:
        return int(self.sizes.sum())

    def reserve(self, more: I64) -> bool:
        """Make room for more in each pile. Returns whether the slots must be filled again."""
        wanted, old = int((self.sizes + more).max()), self.view
        had_slots, self._has_slots = self._has_slots, True
        if wanted <= old.room:
            return not had_slots
        if held := int(self.sizes.max()):
            self._flat, self._names = np.empty(0, np.int64), np.empty(0, np.int32)
        self._lay_out(wanted + held // 2)

        def move(pile: int) -> None:  # on every thread, since the first touch of a page is slow
            self.view.profiles[pile, :held] = old.profiles[pile, :held]
            self.view.names[pile, :held] = old.names[pile, :held]

        spread(move, range(len(self.sizes) if held else 0), brief=True, most=1 + self.size // 10**5)
        return True

    def _lay_out(self, room: int) -> None:
        piles, slot_bits = len(self.sizes), (room * 4 // 3 + 1).bit_length()
        places = piles * room
        if places >= 2**31:
            raise TooLarge("there are too many profiles to list", NARROWER)
        if places > len(self._names):
            need_memory(places * (4 * self.words + 10), "the list of profiles", NARROWER)
            self._flat = pages.empty(places * self.words * 5 // 4, np.int64)
            self._names = pages.empty(places * 5 // 4, np.int32)
        if piles << slot_bits > len(self._slots):
            self._slots = pages.empty(piles << slot_bits, np.int32)
        profiles = self._flat[: places * self.words].reshape(piles, room, self.words)
        names = self._names[:places].reshape(piles, room)
        self.view = kernels.Index(room, slot_bits, self._slots, profiles, names, self.sizes)

    def flush(self, frame: Frame) -> dict[Tally, int]:
        """The names of those with nothing sticking out. Each profile is looked at only once."""
        sizes, view = self.sizes.tolist(), self.view
        for pile, (start, end) in enumerate(zip(self._searched, sizes, strict=True)):
            profiles, names = view.profiles[pile, start:end], view.names[pile, start:end]
            for place in (profiles[:, 0] == 0).nonzero()[0].tolist():
                if not profiles[place, : frame.bit_words].any():
                    self._flush[frame.unpack(int(profiles[place, -1]))] = int(names[place])
        self._searched = sizes
        return dict(self._flush)

    def in_order(self) -> I64:
        listed = np.empty((self.size, self.words), np.int64)
        for pile, size in enumerate(self.sizes.tolist()):
            listed[self.view.names[pile, :size]] = self.view.profiles[pile, :size]
        return listed


class ProfileList:
    """The profiles between two slices. It holds them only if a checkpoint may ask for them."""

    def __init__(self, frame: Frame, index: ProfileIndex) -> None:
        self.size, self._index = index.size, index if current().checkpoint else None
        self.flush = index.flush(frame)

    def arrays(self) -> Arrays:
        assert self._index
        return {"profiles": self._index.in_order()[: self.size]}
