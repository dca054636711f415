"""Kernels that list profiles: expanding them into edges, and numbering where those lead.

A listed profile is some `words` of bits. With limits on copies, its last word holds the tally.
"""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.diagram_kernels import MIX, NODE_MASK
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import (
    count_bits,
    extract_bits,
    prefetch,
    prefetch_word,
    shift_right,
    trailing_zeros,
)

PAGE = 256  # records
_AHEAD = 12  # how many records early a slot is asked for


class Packing(NamedTuple):
    words: int
    bit_words: int  # those that hold cells
    breadth: int  # the bits of one slice
    headroom: int  # added to a tally, this sets the guard bit of each digit that is past its top
    guards: int
    capped: int  # the guards of digits that stop at their top, as "at least" does
    tops: int
    mirror_bytes: int  # 0 unless mirror images are to be one profile
    mirror: I64  # [byte, its value] the image of those bits


class Branches(NamedTuple):
    """The moves at one cell, as sets of `set_words` words."""

    masks: I64  # [move, word]; in the tally's word, what it adds
    set_words: int
    bytes: int  # of a profile, which the moves touch
    fits: I64  # [byte, its value, word] the moves that it allows


class Windows(NamedTuple):
    """A window is a few cells. Its table says which patterns on them can still be filled."""

    number: int
    masks: I64  # [window, word]
    table_words: int
    tables: I64


class Index(NamedTuple):
    """Hash tables of distinct profiles, one for each shard."""

    shards: int
    room: int  # profiles a shard
    slot_bits: int
    slots: I32  # [shard, slot] one more than a profile's place; 0 is empty
    profiles: I64  # [shard, place, word]
    names: I32  # [shard, place]
    sizes: I64


class Mail(NamedTuple):
    """Edges that wait for their targets to be numbered. A record is a profile, a source and a move.

    A *box* has those that one lane made for one first open cell and one shard, as a chain of pages.
    A page ends with the address of the next.
    """

    lanes: int
    shards: int
    lane_boxes: int
    pages: I64
    firsts: I64  # [lane, cell, shard] the address of its first page
    ends: I64  # likewise, where its next record goes
    counts: I64
    spare: I64  # [lane, 8] its chain of free pages, its first unused word, and its last


@Kernel
def tabulate_fits(packing: Packing, branches: Branches, count: int) -> int:
    size = branches.set_words
    for byte in range(branches.bytes):
        row = byte * 256 * size
        for word in range(size):
            left = count - 64 * word
            branches.fits[row + word] = -1 if left >= 64 else ~(-1 << left)
        for bit in range(8):
            for word in range(size):
                allowed = 0
                for move in range(64 * word, min(64 * word + 64, count)):
                    mask = branches.masks[move * packing.words + byte // 8]
                    allowed |= (~mask >> byte % 8 * 8 + bit & 1) << move % 64
                for value in range(1 << bit):
                    at = row + value * size + word
                    branches.fits[at + (size << bit)] = branches.fits[at] & allowed
    return 0


@inlined
def _pattern(windows: Windows, window: int, profiles: I64, at: int, bit_words: int) -> int:
    pattern = 0
    for word in range(bit_words):
        mask = windows.masks[window * bit_words + word]
        pattern = pattern << count_bits(mask) | extract_bits(profiles[at + word], mask)
    return pattern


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


@Kernel
def project(
    windows: Windows, window: int, bit_words: int, masks: I64, count: int, parts: I64
) -> int:
    """The part of each move that lies in a window."""
    for move in range(count):
        parts[move] = _pattern(windows, window, masks, move * bit_words, bit_words)
    return 0


@Kernel
def tabulate_window(windows: Windows, window: int, size: int, parts: I64, count: int) -> int:
    """`parts` are distinct, falling and above 0, with as much room again behind them."""
    _fill_table(parts, count, size, windows.tables, window * windows.table_words)
    return 0


@helper
def _capped(packing: Packing, tally: int, over: int) -> int:
    """The tally with the digits whose guards are in `over` put back to their tops."""
    low, guards = 1, packing.guards
    while guards:
        guard = guards & -guards
        if over & guard:
            field = 2 * guard - low
            tally = tally & ~field | packing.tops & field
        low, guards = 2 * guard, guards ^ guard
    return tally


@inlined
def _hash(profiles: I64, at: int, words: int) -> int:
    code = 0
    for word in range(words):
        code = (code ^ profiles[at + word]) * MIX
        code ^= shift_right(code, 32)
    return code * MIX


@inlined
def _shard(code: int, shards: int) -> int:
    return code >> 24 & shards - 1


@inlined
def _follow(
    packing: Packing, branches: Branches, windows: Windows, move: int, made: I64, words: int
) -> int:
    """Make a move on the profile in `made`. Returns 1 if it may lead to a solution, else 0."""
    alive, bit_words = 1, 1 if words == 1 else packing.bit_words
    for word in range(bit_words):
        made[word] |= branches.masks[move * words + word]
    if words > bit_words:
        tally = made[bit_words] + branches.masks[move * words + bit_words]
        over = tally + packing.headroom & packing.guards
        alive = 0 if over & ~packing.capped else 1
        made[bit_words] = _capped(packing, tally, over) if over & packing.capped else tally
    for window in range(windows.number):
        pattern = _pattern(windows, window, made, 0, bit_words)
        alive &= windows.tables[window * windows.table_words + (pattern >> 6)] >> (pattern & 63)
    return alive


@inlined
def _first_open(packing: Packing, made: I64, at: int, words: int) -> int:
    """With none in this slice, the profile is made relative to the next."""
    cell, bit_words = 0, 1 if words == 1 else packing.bit_words
    for word in range(bit_words):
        if cell == 64 * word:
            cell += trailing_zeros(~made[at + word])
    if cell < packing.breadth:
        return cell
    skip, places = packing.breadth >> 6, packing.breadth & 63
    for word in range(bit_words):
        low = made[at + word + skip] if word + skip < bit_words else 0
        high = made[at + word + skip + 1] if word + skip + 1 < bit_words else 0
        made[at + word] = shift_right(low, places) | high << 1 << 63 - places
    if packing.mirror_bytes:
        image = 0
        for byte in range(packing.mirror_bytes):
            image |= packing.mirror[256 * byte + (made[at] >> 8 * byte & 255)]
        made[at] = min(made[at], image)
    return packing.breadth


@helper
def _new_page(mail: Mail, lane: int, box: int, size: int) -> int:
    """Returns 0 if there is none left."""
    page = mail.spare[8 * lane]
    if page:
        mail.spare[8 * lane] = mail.pages[page + size]
    else:
        page = mail.spare[8 * lane + 1]
        if page + size + 1 > mail.spare[8 * lane + 2]:
            return 0
        mail.spare[8 * lane + 1] = page + size + 1
    if mail.counts[box]:
        mail.pages[mail.ends[box]] = page
    else:
        mail.firsts[box] = page
    mail.ends[box] = page
    return 1


@inlined
def _post(packing: Packing, mail: Mail, lane: int, made: I64, count: int, words: int) -> int:
    """Put some records in their boxes. Returns 0 if there is no room."""
    for record in range(count):
        at = (record + 1) * (words + 1)
        box = lane * mail.lane_boxes + _first_open(packing, made, at, words) * mail.shards
        box += _shard(_hash(made, at, words), mail.shards)
        if mail.counts[box] & PAGE - 1 == 0 and not _new_page(mail, lane, box, PAGE * (words + 1)):
            return 0
        end = mail.ends[box]
        prefetch_word(mail.pages, end + 24, 1)
        for word in range(words + 1):
            mail.pages[end + word] = made[at + word]
        mail.ends[box], mail.counts[box] = end + words + 1, mail.counts[box] + 1
    return 1


class Task(NamedTuple):
    """One lane's part of the profiles of an index: those from `done` on, in every nth shard."""

    lane: int
    done: I64
    first_move: int  # or -1 for the move that enters a slice, whose sources are named from -1 down
    made: I64  # room for 66 + PAGE records


@inlined
def _expand(
    packing: Packing,
    branches: Branches,
    windows: Windows,
    index: Index,
    mail: Mail,
    task: Task,
    words: int,
) -> int:
    made, size, count, shard = task.made, branches.set_words, 0, task.lane
    while shard < index.shards:
        for place in range(
            shard * index.room + task.done[shard], shard * index.room + index.sizes[shard]
        ):
            at, source = place * words, int(index.names[place])
            source = (source if task.first_move >= 0 else ~source) << 32
            for word in range(size):
                fitting = -1
                for byte in range(branches.bytes):
                    value = index.profiles[at + (byte >> 3 if words > 1 else 0)] >> (byte & 7) * 8
                    fitting &= branches.fits[(byte * 256 + (value & 255)) * size + word]
                while fitting:
                    move, fitting = 64 * word + trailing_zeros(fitting), fitting & fitting - 1
                    for part in range(words):
                        made[part] = index.profiles[at + part]
                    alive = _follow(packing, branches, windows, move, made, words)
                    to = (count + 1) * (words + 1)
                    for part in range(words):
                        made[to + part] = made[part]
                    made[to + words], count = source | task.first_move + move + 1, count + alive
                if count >= PAGE:
                    if not _post(packing, mail, task.lane, made, count, words):
                        return 0
                    count = 0
        shard += mail.lanes
    return _post(packing, mail, task.lane, made, count, words)


@Kernel
def expand(
    packing: Packing, branches: Branches, windows: Windows, index: Index, mail: Mail, task: Task
) -> int:
    """Post the edges out of some profiles. Returns 0 if there is no room."""
    if packing.words == 1:
        return _expand(packing, branches, windows, index, mail, task, 1)
    return _expand(packing, branches, windows, index, mail, task, packing.words)


@inlined
def _find(index: Index, shard: int, size: int, profiles: I64, at: int, words: int) -> int:
    """A profile's place in a shard that has `size` of them. A new one is put at that place."""
    slot = shift_right(_hash(profiles, at, words), 64 - index.slot_bits)
    table, base = shard << index.slot_bits, shard * index.room
    while index.slots[table + slot]:
        place, differs = index.slots[table + slot] - 1, 0
        for word in range(words):
            differs |= index.profiles[(base + place) * words + word] ^ profiles[at + word]
        if not differs:
            return int(place)
        slot = slot + 1 & (1 << index.slot_bits) - 1
    index.slots[table + slot] = size + 1
    for word in range(words):
        index.profiles[(base + size) * words + word] = profiles[at + word]
    return size


@helper
def _fill_slots(index: Index, shard: int, words: int) -> None:
    for slot in range(shard << index.slot_bits, shard + 1 << index.slot_bits):
        index.slots[slot] = 0
    for place in range(index.sizes[shard]):
        _find(index, shard, place, index.profiles, (shard * index.room + place) * words, words)


class Delivery(NamedTuple):
    """The edges into one cell."""

    cell: int
    fresh_slots: int  # 1 if the index's slots are yet to be filled
    starts: I64  # [shard] its first edge
    edges: I32  # [edge] source, target
    with_moves: int
    moves: I32


@inlined
def _number(index: Index, mail: Mail, delivery: Delivery, shard: int, words: int) -> None:
    size, edge, edges = index.sizes[shard], delivery.starts[shard], delivery.edges
    for lane in range(mail.lanes):
        box = lane * mail.lane_boxes + delivery.cell * mail.shards + shard
        at, left = mail.firsts[box], mail.counts[box]
        while left:
            records = min(left, PAGE)
            # Another core may have written the next page, and it is slow to come.
            following = mail.pages[at + PAGE * (words + 1)] if left > PAGE else at
            for record in range(records):
                prefetch_word(mail.pages, following + record * (words + 1), 0)
                code = _hash(
                    mail.pages, at + min(_AHEAD, records - 1 - record) * (words + 1), words
                )
                prefetch(
                    index.slots,
                    (shard << index.slot_bits) + shift_right(code, 64 - index.slot_bits),
                )
                place = _find(index, shard, size, mail.pages, at, words)
                size = max(size, place + 1)
                edges[2 * edge], edges[2 * edge + 1] = mail.pages[at + words] >> 32, place
                if delivery.with_moves:
                    delivery.moves[edge] = (mail.pages[at + words] & NODE_MASK) - 1
                at, edge = at + words + 1, edge + 1
            at, left = following, left - records
    index.sizes[shard] = size


@Kernel
def number(index: Index, mail: Mail, delivery: Delivery, lane: int, words: int) -> int:
    """Write the edges into a lane's shards, each with the place of its target."""
    shard = lane
    while shard < index.shards:
        if delivery.fresh_slots:
            _fill_slots(index, shard, words)
        if words == 1:
            _number(index, mail, delivery, shard, 1)
        else:
            _number(index, mail, delivery, shard, words)
        shard += mail.lanes
    return 0


@Kernel
def name(index: Index, mail: Mail, delivery: Delivery, known: I64, first: int, words: int) -> int:
    """Name the new profiles from `first` on, put names in the edges, and empty the cell's boxes."""
    for shard in range(index.shards):
        base, fresh = shard * index.room, known[shard]
        for place in range(fresh, index.sizes[shard]):
            index.names[base + place] = first + place - fresh
        for edge in range(delivery.starts[shard], delivery.starts[shard + 1]):
            place = delivery.edges[2 * edge + 1]
            delivery.edges[2 * edge + 1] = index.names[base + place] if fresh else first + place
        first += index.sizes[shard] - fresh
        for lane in range(mail.lanes):
            box = lane * mail.lane_boxes + delivery.cell * mail.shards + shard
            if mail.counts[box]:
                last = mail.ends[box] + (-mail.counts[box] & PAGE - 1) * (words + 1)
                mail.pages[last], mail.spare[8 * lane] = mail.spare[8 * lane], mail.firsts[box]
                mail.counts[box] = 0
    return first
