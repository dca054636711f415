"""The chain's steps. A window's region is laid again by a profile DP on its own items."""

import math
from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import shift_right, trailing_zeros

OUTSIDE, HELD = -1, -2  # in place of an item's number in the region
MAX_WORDS, MAX_PROFILES, MAX_OPTIONS, TABLE_BITS = 16, 20_000, 40_000, 15
RANDOM, BASE, CENTRE, STEPS, VALID, WORK, CHANGED, GIVEN_UP = range(8)
_RUN = 16  # windows that follow each other along the cells, which keeps them in the cache
_GOLDEN, _MIXER = -0x61C8864680B583EB, -0x40A7B892E31B1A47
_LOG2_E = 1.4426950408889634


class Region(NamedTuple):
    """A cover, with a grid that says which of its items are near each other."""

    cells: int  # the first items
    width: int
    digits: int
    moves: I32  # [move, k]
    uses: I32  # [move, digit]
    move_starts: I32  # [item] into `by_first`
    by_first: I32  # the moves, by their first item
    grid: I32  # a cell or -1, with a margin as wide as any window
    places: I32  # [cell] its index in the grid
    extra_starts: I32  # [cell] into `extras`
    extras: I32  # the other items, by each cell that they are about


class Bias(NamedTuple):
    """Steps are drawn with a pull on each digit, and kept or undone so as to cancel it."""

    weights: F64  # [move] with the pulls
    limits: I64  # [digit] the least, and then the most
    pulls: F64  # [digit] the logarithm of what one piece gains
    stiffness: F64  # [digit] a stray of n past the limits has the energy stiffness n^2 / 2


class State(NamedTuple):
    owners: I32  # [item] its move
    tally: I64
    forces: F64  # [digit] the slope of its energy, summed over the steps
    counters: I64


class Scratch(NamedTuple):
    numbers: I32  # [item] its number in the region
    window: I32  # the window's items, last first
    region: I32  # the items that are lifted
    heads: I32  # [number] the first option that starts there; then the first profile
    options: I32  # [option] its move, and the next option
    option_bits: I64
    profiles: I32  # [profile] the one before, the move from there, and the next profile
    profile_bits: I64
    totals: F64  # [profile] the weight of the ways to it
    table: I64  # a profile's number, plus the BASE of its step
    change: I64  # [digit]


@inlined
def _random(counters: I64) -> float:
    counters[RANDOM] += _GOLDEN
    word = counters[RANDOM]
    word = (word ^ shift_right(word, 30)) * _MIXER
    word = (word ^ shift_right(word, 27)) * _GOLDEN
    return shift_right(word, 11) / 9007199254740992.0


@inlined
def _hold(scratch: Scratch, item: int, held: int) -> int:
    if scratch.numbers[item] != OUTSIDE or held == 64 * MAX_WORDS:
        return held
    scratch.numbers[item], scratch.window[held] = HELD, item
    return held + 1


@inlined
def _open(cover: Region, scratch: Scratch, place: int, offsets: I32, count: int) -> int:
    """Hold the items of a window, and say how many. Each other item follows its last cell."""
    held = 0
    for at in range(count - 1, -1, -1):
        cell = cover.grid[place + offsets[at]]
        if cell >= 0:
            for extra in range(cover.extra_starts[cell], cover.extra_starts[cell + 1]):
                held = _hold(scratch, cover.extras[extra], held)
            held = _hold(scratch, cell, held)
    return held


@inlined
def _lift(cover: Region, state: State, scratch: Scratch, held: int) -> int:
    """Number the items whose moves lie wholly in the window, and say how many."""
    size = 0
    for at in range(held - 1, -1, -1):
        item = scratch.window[at]
        row, is_inside = state.owners[item] * cover.width, 1
        for k in range(row, row + cover.width):
            if cover.moves[k] >= 0 and scratch.numbers[cover.moves[k]] == OUTSIDE:
                is_inside = 0
        if is_inside:
            scratch.numbers[item], scratch.region[size] = size, item
            size += 1
    return size


@inlined
def _list_options(cover: Region, scratch: Scratch, size: int, words: int) -> int:
    """The moves that fit the region, by their first item there. It says how many."""
    count = 0
    for number in range(2 * size + 1):
        scratch.heads[number] = -1
    for number in range(size):
        item = scratch.region[number]
        for at in range(cover.move_starts[item], cover.move_starts[item + 1]):
            move, first = cover.by_first[at], number
            for word in range(words):
                scratch.option_bits[count * words + word] = 0
            for k in range(move * cover.width, (move + 1) * cover.width):
                if cover.moves[k] < 0:
                    break
                other = scratch.numbers[cover.moves[k]]
                first = min(first, other)
                if other < 0:
                    break
                scratch.option_bits[count * words + (other >> 6)] |= 1 << (other & 63)
            if first >= 0:
                scratch.options[2 * count] = move
                scratch.options[2 * count + 1] = scratch.heads[first]
                scratch.heads[first] = count
                count += 1
                if count == MAX_OPTIONS:
                    return count
    return count


@inlined
def _find(scratch: Scratch, base: int, new: int, words: int) -> int:
    """The profile with the same bits as the new one. If there is none, the new one is entered."""
    key, bits = 0, scratch.profile_bits
    for word in range(words):
        key = (key + bits[new * words + word]) * _GOLDEN
        key ^= shift_right(key, 29)
    slot = shift_right(key * _MIXER, 64 - TABLE_BITS)
    while scratch.table[slot] >= base:
        old, difference = scratch.table[slot] - base, 0
        for word in range(words):
            difference |= bits[old * words + word] ^ bits[new * words + word]
        if not difference:
            return int(old)
        slot = (slot + 1) & ((1 << TABLE_BITS) - 1)
    scratch.table[slot] = base + new
    return new


@inlined
def _first_open(bits: I64, start: int, words: int) -> int:
    for word in range(words):
        if ~bits[start + word]:
            return 64 * word + trailing_zeros(~bits[start + word])
    return 64 * words


@inlined
def _draw(weights: F64, counters: I64, scratch: Scratch, size: int, words: int) -> int:
    """The last profile of a way to cover the region, or -1 if the profiles are too many.

    Each profile keeps one of the ways into it, drawn by weight as they arrive.
    """
    bits, profiles, totals = scratch.profile_bits, scratch.profiles, scratch.totals
    base, count, work = counters[BASE], 1, 0
    counters[BASE] += MAX_PROFILES
    for word in range(words):
        bits[word] = 0
    totals[0], profiles[2], scratch.heads[size] = 1.0, -1, 0
    for number in range(size):
        profile = scratch.heads[size + number]
        while profile >= 0 and count < MAX_PROFILES:
            option = scratch.heads[number]
            while option >= 0 and count < MAX_PROFILES:
                clash = 0
                for word in range(words):
                    own = bits[profile * words + word]
                    more = scratch.option_bits[option * words + word]
                    clash |= own & more
                    bits[count * words + word] = own | more
                if not clash:
                    move, state = scratch.options[2 * option], _find(scratch, base, count, words)
                    weight = totals[profile] * weights[move]
                    if state == count:
                        head = size + _first_open(bits, count * words, words)
                        profiles[3 * count + 2], scratch.heads[head] = scratch.heads[head], count
                        totals[count] = 0.0
                        count += 1
                    before = totals[state]
                    totals[state] = before + weight
                    if before == 0 or _random(counters) * (before + weight) < weight:
                        profiles[3 * state], profiles[3 * state + 1] = profile, move
                    work += 4
                option = scratch.options[2 * option + 1]
                work += 1
            profile = profiles[3 * profile + 2]
    counters[WORK] += work * words
    last = scratch.heads[2 * size]
    return last if count < MAX_PROFILES and totals[last] > 0 else -1


@inlined
def _stray(bias: Bias, digit: int, count: int) -> int:
    return count - min(max(count, bias.limits[2 * digit]), bias.limits[2 * digit + 1])


@inlined
def _energy(bias: Bias, digit: int, count: int) -> float:
    stray = _stray(bias, digit, count)
    return float(bias.pulls[digit] * (count - stray) + bias.stiffness[digit] * stray * stray / 2)


@helper
def _is_kept(
    cover: Region, bias: Bias, state: State, scratch: Scratch, size: int, last: int
) -> int:
    """Metropolis's test, on what the new moves do to the tally. If it passes, the tally changes."""
    rise = 0.0
    for digit in range(cover.digits):
        change, profile = 0, last
        while profile:
            change += cover.uses[scratch.profiles[3 * profile + 1] * cover.digits + digit]
            profile = scratch.profiles[3 * profile]
        for number in range(size):
            old = state.owners[scratch.region[number]]
            if cover.moves[old * cover.width] == scratch.region[number]:
                change -= cover.uses[old * cover.digits + digit]
        scratch.change[digit], count = change, state.tally[digit]
        rise += _energy(bias, digit, count + change) - _energy(bias, digit, count)
    if rise > 0 and _random(state.counters) >= math.exp2(-_LOG2_E * rise):
        return 0
    for digit in range(cover.digits):
        state.tally[digit] += scratch.change[digit]
    return 1


@inlined
def _lay(cover: Region, state: State, scratch: Scratch, last: int) -> None:
    profile = last
    while profile:
        move = scratch.profiles[3 * profile + 1]
        for k in range(move * cover.width, (move + 1) * cover.width):
            item = cover.moves[k]
            if item >= 0 and state.owners[item] != move:
                state.owners[item] = move
                state.counters[CHANGED] += item < cover.cells
        profile = scratch.profiles[3 * profile]


@helper
def _relay(cover: Region, bias: Bias, state: State, scratch: Scratch, size: int) -> None:
    words, last = (size + 63) >> 6, -1
    options = _list_options(cover, scratch, size, words)
    state.counters[WORK] += 4 * options
    if options < MAX_OPTIONS and words == 1:
        last = _draw(bias.weights, state.counters, scratch, size, 1)
    elif options < MAX_OPTIONS:
        last = _draw(bias.weights, state.counters, scratch, size, words)
    if last < 0:
        state.counters[GIVEN_UP] += 1
    elif not cover.digits or _is_kept(cover, bias, state, scratch, size, last):
        _lay(cover, state, scratch, last)


@Kernel
def walk(
    cover: Region,
    bias: Bias,
    state: State,
    scratch: Scratch,
    offsets: I32,
    count: int,
    side: int,
    steps: int,
    valid_steps: int,
) -> int:
    """Take `steps` steps, or stop once `valid_steps` have ended within the limits; say how many."""
    counters, valid = state.counters, 0
    for _ in range(steps):
        reach = 2 * side if counters[STEPS] % _RUN else cover.cells
        counters[CENTRE] = (counters[CENTRE] + int(_random(counters) * reach)) % cover.cells
        held = _open(cover, scratch, cover.places[counters[CENTRE]], offsets, count)
        size = _lift(cover, state, scratch, held)
        if size:
            _relay(cover, bias, state, scratch, size)
        for at in range(held):
            scratch.numbers[scratch.window[at]] = OUTSIDE
        is_valid = 1
        for digit in range(cover.digits):
            stray, limits = _stray(bias, digit, state.tally[digit]), bias.limits
            is_inside = not stray and limits[2 * digit] < limits[2 * digit + 1]
            state.forces[digit] += bias.stiffness[digit] * stray + bias.pulls[digit] * is_inside
            is_valid &= not stray
        counters[STEPS] += 1
        counters[WORK] += 30 + 2 * count + 3 * held * cover.width
        valid += is_valid
        if valid == valid_steps:
            break
    counters[VALID] += valid
    return valid
