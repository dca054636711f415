"""Kernels that fill a listing's tables: the moves that fit, and the patterns that can be filled."""

from tilework.arrays import I64
from tilework.engines.sweep.lists.list_kernels import Branches, Packing, Windows
from tilework.native.kernel import Kernel, helper
from tilework.native.simd import count_bits, extract_bits, shift_right


@helper
def _tabulate_chunk(branches: Branches, count: int, words: int, row: int, first_bit: int) -> None:
    """Each word has 64 numbers for `first_bit`, of which its touched bits take the lowest."""
    size, touched = branches.set_words, branches.touched[first_bit >> 6]
    for word in range(size):
        left = count - 64 * word
        branches.fits[row + word] = -1 if left >= 64 else ~(-1 << left)
    for bit in range(8):
        for word in range(size):
            allowed = 0
            for move in range(64 * word, min(64 * word + 64, count)):
                mask = extract_bits(branches.masks[move * words + (first_bit >> 6)], touched)
                allowed |= (~mask >> (first_bit & 63) + bit & 1) << move % 64
            for value in range(1 << bit):
                at = row + value * size + word
                branches.fits[at + (size << bit)] = branches.fits[at] & allowed


@Kernel
def tabulate_fits(packing: Packing, branches: Branches, count: int) -> int:
    row = 0
    for word in range(packing.bit_words):
        for first_bit in range(0, count_bits(branches.touched[word]), 8):
            _tabulate_chunk(branches, count, packing.words, row, 64 * word + first_bit)
            row += 256 * branches.set_words
    return 0


@helper
def _apart_from(part: int) -> int:
    """As bits of a word, the patterns of six cells that share none with `part`."""
    patterns = 1
    for bit in range(6):
        if not part >> bit & 1:
            patterns |= patterns << (1 << bit)
    return patterns


@helper
def _fill_table(parts: I64, count: int, size: int, tables: I64, base: int) -> None:
    """A pattern can be filled if some part fits it and leaves a pattern that can be.

    `parts` fall. A word holds the 64 patterns that differ in the last six cells.
    """
    full, whole = (1 << size - 6) - 1, -1 << 63
    for pattern in range(62, -1, -1):
        for index in range(count - 1, -1, -1):
            if parts[index] >= 64:
                break
            if not parts[index] & pattern:
                whole |= (whole >> (pattern | parts[index]) & 1) << pattern
    tables[base + full] = whole
    for index in range(count):
        parts[count + index] = _apart_from(parts[index] & 63)
    # Only the parts on a pattern's highest open cell need be tried.
    last = count
    for cell in range(size - 6):
        while last and parts[last - 1] >> 6 < 1 << cell:
            last -= 1
        first = last
        while first and parts[first - 1] >> 6 < 2 << cell:
            first -= 1
        for high in range(full + 1 - (2 << cell), full + 1 - (1 << cell)):
            word = 0
            for index in range(first, last):
                part = parts[index]
                after = shift_right(tables[base + (high | part >> 6)], part & 63)
                word |= 0 if high & part >> 6 else after & parts[count + index]
            tables[base + high] = word


@helper
def _sort_parts(parts: I64, count: int, size: int, tables: I64, base: int) -> int:
    """Leave the distinct ones above 0, falling, and say how many. The table serves as a set."""
    for word in range(1 << size - 6):
        tables[base + word] = 0
    for index in range(count):
        tables[base + (parts[index] >> 6)] |= 1 << (parts[index] & 63)
    tables[base], distinct = tables[base] & ~1, 0
    for word in range((1 << size - 6) - 1, -1, -1):
        for bit in range(63 if tables[base + word] else -1, -1, -1):
            if tables[base + word] >> bit & 1:
                parts[distinct], distinct = 64 * word + bit, distinct + 1
    return distinct


@Kernel
def tabulate_window(windows: Windows, window: int, size: int, parts: I64, count: int) -> int:
    """`parts` has what each move covers of the window, and as much room again behind them."""
    base = window * windows.table_words
    distinct = _sort_parts(parts, count, size, windows.tables, base)
    _fill_table(parts, distinct, size, windows.tables, base)
    return 0
