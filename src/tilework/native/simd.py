"""Single instructions and SIMD operations for kernels.

The bodies here run in the plain mode, and `instructions.py` has the compiled forms. `width` must
be a constant.
"""

from fractions import Fraction

from tilework.arrays import I32, I64

# Logarithms are in units of 1/LOG_UNIT bit. log2(1 + 2^-gap) is convex, so it lies under its
# chords. Each pair here is a line at or above one chord: height - (gap * slope >> 8).
LOG_UNIT = 256
LOG_CHORDS = ((256, 116), (246, 95), (218, 67), (161, 38), (107, 21), (56, 8), (15, 1), (1, 0))
LOG_CEILING = 2**31 - 2**10
LIMB_BITS = 30
FACTOR_LANES = 64
SQUARE = 8
LANES, KEY_BITS = 16, 14
Lanes = list[int]  # so many words, in a kernel's variable


def copy_lanes(target: I32, to: int, source: I32, start: int, width: int) -> None:
    for lane, value in enumerate([source[start + lane] for lane in range(width)]):
        target[to + lane] = value


def transpose_lanes(target: I32, source: I32, starts: I64) -> None:
    """A square of lanes. `starts` has those of its lines in `target`, then those in `source`."""
    for line in range(SQUARE):
        for lane in range(SQUARE):
            target[starts[line] + lane] = source[starts[SQUARE + lane] + line]


def add_residues(rows: I32, to: int, a: int, b: int, moduli: I32, at: int, width: int) -> None:
    """Lane by lane, rows[to] = rows[a] + rows[b] modulo moduli[at]."""
    for lane in range(width):
        total, modulus = rows[a + lane] + rows[b + lane], moduli[at + lane]
        rows[to + lane] = total - modulus if total >= modulus else total


def add_logs(rows: I32, to: int, a: int, b: int, width: int) -> None:
    """Lane by lane, a logarithm no lower than that of the sum. It sticks at LOG_CEILING."""
    for lane in range(width):
        low, high = sorted((int(rows[a + lane]), int(rows[b + lane])))
        gap = min(high - low, 16 * LOG_UNIT)
        rise = max(height - (gap * slope >> 8) for height, slope in LOG_CHORDS)
        rows[to + lane] = min(high + rise, LOG_CEILING)


def add_limb(rows: I32, to: int, a: int, b: int, less: int, carries: I32, width: int) -> None:
    """Lane by lane, one limb of rows[a] + rows[b] - less. A carry is -1, 0 or 1."""
    for lane in range(width):
        total = int(rows[a + lane]) + int(rows[b + lane]) + int(carries[lane]) - less
        carries[lane], rows[to + lane] = divmod(total, 1 << LIMB_BITS)


def restore_limb(rows: I32, to: int, more: int, carries: I32, width: int) -> None:
    """Add one limb back in the lanes whose carry was left at -1. Its own carries follow those."""
    for lane in range(width):
        total = int(rows[to + lane]) + (more & int(carries[lane])) + int(carries[width + lane])
        carries[width + lane], rows[to + lane] = divmod(total, 1 << LIMB_BITS)


def prefetch(array: I32, index: int) -> None:
    """A hint that array[index] is wanted soon."""


def prefetch_word(array: I64, index: int, writing: int) -> None:
    """The same for words. `writing` is a constant: 1 if it is to be written."""


def fused(a: float, b: float, c: float) -> float:
    """a * b + c, rounded once."""
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def nearest(value: float) -> float:
    return float(round(value))


def trailing_zeros(word: int) -> int:
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


def count_bits(word: int) -> int:
    return (int(word) % 2**64).bit_count()


def extract_bits(word: int, mask: int) -> int:
    """The bits of `word` where `mask` has a 1, side by side."""
    places = [place for place in range(64) if int(mask) >> place & 1]
    bits = sum((int(word) >> place & 1) << index for index, place in enumerate(places))
    return bits - (bits >> 63 << 64)


def shift_right(word: int, places: int) -> int:
    """With zeros coming in from the left. `places` is below 64."""
    if not 0 <= places < 64:
        raise ValueError(f"a kernel shifted by {places} places")
    return (int(word) % 2**64) >> int(places) if places else word


def fetch_add(words: I64, at: int, more: int) -> int:
    """Add to a word that threads share, and return what it was. Earlier writes show first."""
    words[at] += more
    return int(words[at] - more)


def fetch(words: I64, at: int) -> int:
    """A word that threads share, with all that was written before it was last added to."""
    return int(words[at])


def call_entry(address: int, arguments: I64) -> int:
    """Call a compiled kernel with a block of arguments. The plain mode has none."""
    raise NotImplementedError


def scale_residues(
    rows: I32, to: int, source: int, factors: I32, at: int, moduli: I32, lane: int, width: int
) -> None:
    """Lane by lane, rows[to] = rows[source] * factors[at] modulo moduli[lane].

    FACTOR_LANES after each factor stands itself times 2^32 over its modulus.
    """
    for k in range(width):
        rows[to + k] = int(rows[source + k]) * int(factors[at + k]) % int(moduli[lane + k])


def shift_lanes(rows: I32, to: int, source: int, amount: int, ceiling: int, width: int) -> None:
    """Lane by lane, rows[to] = rows[source] + amount, up to `ceiling`. None is negative."""
    for lane in range(width):
        rows[to + lane] = min(int(rows[source + lane]) + amount, ceiling)


def least_lanes(rows: I32, to: int, a: int, b: int, width: int) -> None:
    for lane in range(width):
        rows[to + lane] = min(rows[a + lane], rows[b + lane])


def add_cheapest(rows: I32, to: int, a: int, b: int, ways: int, modulus: int, width: int) -> None:
    """As `least_lanes`. `ways` after each cost stands its count; those of the least add up."""
    for lane in range(width):
        least = min(rows[a + lane], rows[b + lane])
        total = sum(int(rows[at + lane + ways]) for at in (a, b) if rows[at + lane] == least)
        rows[to + lane], rows[to + lane + ways] = least, total % modulus


def in_every_lane(word: int) -> Lanes:
    return [word] * LANES


def add_shared_bits(counts: Lanes, words: I64, at: int, word: int) -> Lanes:
    """Add to each lane the number of bits that `word` shares with its own, from `at` on."""
    return [count + count_bits(words[at + lane] & word) for lane, count in enumerate(counts)]


def lower_keys(keys: Lanes, counts: Lanes, first: int, chosen: int) -> Lanes:
    """The lesser key in each lane whose bit is set in `chosen`: a count, and then first + lane."""
    new = [count << KEY_BITS | first + lane for lane, count in enumerate(counts)]
    return [min(key, new[lane]) if chosen >> lane & 1 else key for lane, key in enumerate(keys)]


def least_lane(lanes: Lanes) -> int:
    return min(lanes)
