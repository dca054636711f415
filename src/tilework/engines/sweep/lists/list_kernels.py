"""Kernels that list profiles: expanding them into edges, and numbering where those lead.

A listed profile is some `words` of bits, and the lowest stands for its first open cell. With limits
on copies, its last word holds the tally.
"""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.diagrams.diagram_kernels import MIX, NODE_MASK
from tilework.native import simd
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import count_bits, extract_bits, shift_right, trailing_zeros

PAGE = 256  # records
BATCH = 256
WINDOWS = 2  # more find few more dead profiles
NEXT_EDGE, BLOCK_END, LISTED = range(3)  # a worker's cursors; the last counts all its edges
_MAX_NAME = 2**31 - 2**16
_NONE = 2**31 - 1
_PILE_MIX = 0x5851F42D4C957F2D


class Packing(NamedTuple):
    words: int
    bit_words: int  # those that hold cells
    breadth: int  # the bits of one slice
    headroom: int  # added to a tally, this sets the guard bit of each digit that is past its top
    guards: int
    capped: int  # the guards of digits that stop at their top, as "at least" does
    tops: int
    mirror_bytes: int  # 0 unless mirror images are to be one profile
    mirror: I64  # [word, byte, its value] that word of the image of those bits


class Branches(NamedTuple):
    """The moves at one cell, as sets of `set_words` words."""

    masks: I64  # [move, word]; in the tally's word, what it adds
    set_words: int
    touched: I64  # [word] the bits that may bar a move. A *chunk* is 8 of those, from one word
    fits: I64  # [chunk, its value, word] the moves that it allows


class Windows(NamedTuple):
    """A window is a few cells. Its table says which patterns on them can still be filled."""

    masks: I64  # [window, word]
    table_words: int
    tables: I64


class Cell(NamedTuple):
    """What is done to the profiles whose first open cell this is."""

    place: int
    packing: Packing
    branches: Branches
    windows: Windows
    first_move: int  # or -1 for the move that enters a slice, whose sources are named from -1 down


class Index(NamedTuple):
    """Hash tables of distinct profiles, one for each pile."""

    room: int  # profiles a pile
    slot_bits: int
    slots: I32  # [pile, slot] a profile's place, or _NONE
    profiles: I64  # [pile, place, word]
    names: I32  # [pile, place]
    sizes: I64


class PendingEdges(NamedTuple):
    """Edges that wait for their targets to be numbered. A record is a profile, a source and a move.

    A *box* has those that one worker made for one first open cell and pile, as a chain of pages.
    A page ends with the address of the next.
    """

    workers: int
    piles: int
    worker_boxes: int
    beyond: int  # the cell at which profiles wait when they have crossed the slice
    deciding: I64  # [cell, word] the bits that choose the pile of a profile that waits there
    pages: I64
    firsts: I64  # [worker, cell, pile] the address of its first page
    ends: I64  # likewise, where its next record goes
    counts: I64
    spare: I64  # [worker, 8] its chain of free pages; then the first unused word, and the last


@inlined
def _bit_words(packing: Packing, words: int) -> int:
    """In a form that lets the compiler unroll loops, where `words` is a constant."""
    return words - 1 if words > 1 and packing.bit_words < words else words


@inlined
def _pattern(windows: Windows, window: int, profiles: I64, at: int, bit_words: int) -> int:
    pattern = 0
    for word in range(bit_words - 1, -1, -1):
        mask = windows.masks[window * bit_words + word]
        pattern = pattern << count_bits(mask) | extract_bits(profiles[at + word], mask)
    return pattern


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
def _pile(pending: PendingEdges, cell: int, made: I64, at: int, words: int) -> int:
    bits = 0
    for word in range(words):
        bits ^= made[at + word] & pending.deciding[cell * words + word]
    # Turning them back to where they stood gives the same pile at each cell of a stretch.
    turned = bits << (cell & 63) | shift_right(bits, -cell & 63)
    return turned * _PILE_MIX >> 58 & pending.piles - 1


@inlined
def _follow(cell: Cell, move: int, made: I64, at: int, words: int) -> int:
    """Make a move on a profile in `made`. Returns 1 if it may lead to a solution, else 0."""
    packing, branches, windows = cell.packing, cell.branches, cell.windows
    alive, bit_words = 1, _bit_words(packing, words)
    for word in range(bit_words):
        made[at + word] |= branches.masks[move * words + word]
    if words > bit_words:
        tally = made[at + bit_words] + branches.masks[move * words + bit_words]
        over = tally + packing.headroom & packing.guards
        alive = 0 if over & ~packing.capped else 1
        made[at + bit_words] = _capped(packing, tally, over) if over & packing.capped else tally
    for window in range(WINDOWS):
        pattern = _pattern(windows, window, made, at, bit_words)
        alive &= windows.tables[window * windows.table_words + (pattern >> 6)] >> (pattern & 63)
    return alive


@inlined
def _fold(packing: Packing, made: I64, at: int, words: int) -> None:
    """Put a profile's mirror image in its place, if that is less."""
    mirror_words = 1 if words == 1 else packing.mirror_bytes + 7 >> 3
    spare, row, is_less = 2 * BATCH * words, 0, False
    for word in range(mirror_words):
        image = 0
        for byte in range(packing.mirror_bytes):
            source = at if words == 1 else at + (byte >> 3)
            image |= packing.mirror[row + (made[source] >> 8 * (byte & 7) & 255)]
            row += 256
        made[spare + word] = image
        is_less = (image < made[at + word]) | is_less & (image == made[at + word])
    for word in range(mirror_words):
        made[at + word] = made[(spare if is_less else at) + word]


@inlined
def _slide(packing: Packing, place: int, made: I64, at: int, words: int) -> int:
    """Move a profile on from `place` to its first open cell, or to the next slice. Says where."""
    covered, bit_words = 0, _bit_words(packing, words)
    for word in range(bit_words):
        if covered == 64 * word:
            covered += trailing_zeros(~made[at + word])
    covered = min(covered, packing.breadth - place)
    skip, places = covered >> 6 if bit_words > 1 else 0, covered & 63
    for word in range(bit_words):
        low = made[at + word + skip] if word + skip < bit_words else 0
        high = made[at + word + skip + 1] if word + skip + 1 < bit_words else 0
        made[at + word] = shift_right(low, places) | high << 1 << 63 - places
    if place + covered == packing.breadth and packing.mirror_bytes:
        _fold(packing, made, at, words)
    return place + covered


@helper
def _new_page(pending: PendingEdges, worker: int, box: int, size: int) -> int:
    """Returns 0 if there is none left."""
    page = pending.spare[8 * worker]
    if page:
        pending.spare[8 * worker] = pending.pages[page + size]
    else:
        page = simd.fetch_add(pending.spare, 8 * pending.workers, size + 1)
        if page + size + 1 > pending.spare[8 * pending.workers + 1]:
            return 0
    if pending.counts[box]:
        pending.pages[pending.ends[box]] = page
    else:
        pending.firsts[box] = page
    pending.ends[box] = page
    return 1


class Table(NamedTuple):
    """One of the hash tables of an index."""

    first_slot: int
    slot_bits: int
    first_place: int


class Edges(NamedTuple):
    ends: I32  # [edge] source, target
    with_moves: int
    moves: I32
    named: I64  # how many inner nodes have a name, which all workers count up


class Piles(NamedTuple):
    first: int
    end: int


class Task(NamedTuple):
    """What one worker works in."""

    worker: int
    fitting: I64  # [BATCH] a set of moves for each of some profiles
    tries: I64  # [BATCH + 68] a place and a move
    made: I64  # likewise, the profile that results; and at 2 * BATCH, a spare one
    boxes: I64  # likewise, for those that are kept: a box and the number of the try
    cursors: I64


class Job(NamedTuple):
    """All that a worker reads and writes, while it has some piles of an index."""

    known: Index
    pending: PendingEdges
    edges: Edges
    task: Task
    piles: Piles


# Expanding goes in stages, each a short loop over a batch. In one long loop the loads would wait
# for the addresses of earlier stores, which here come from slow lookups.


@inlined
def _try(cell: Cell, job: Job, count: int, words: int) -> int:
    """Make the moves in `task.tries`. Returns how many may lead to a solution, and boxes those."""
    index, pending, task, made, kept = job.known, job.pending, job.task, job.task.made, 0
    for first in range(0, count, 64):
        alive = 0
        for attempt in range(first, min(first + 64, count)):
            place, move = task.tries[attempt] >> 32, task.tries[attempt] & NODE_MASK
            at = attempt * words
            for word in range(words):
                made[at + word] = index.profiles[place * words + word]
            alive |= _follow(cell, move, made, at, words) << (attempt & 63)
        while alive:
            attempt, alive = first + trailing_zeros(alive), alive & alive - 1
            waits_at = _slide(cell.packing, cell.place, made, attempt * words, words)
            box = waits_at * pending.piles + _pile(pending, waits_at, made, attempt * words, words)
            task.boxes[kept], kept = box << 32 | attempt, kept + 1
    return kept


@inlined
def _post(cell: Cell, job: Job, count: int, words: int) -> int:
    """Post what the moves in `task.tries` make. Returns 0 if there is no room."""
    kept, flip = _try(cell, job, count, words), -1 if cell.first_move < 0 else 0
    index, pending, task, following = job.known, job.pending, job.task, job.task.boxes[0]
    for record in range(kept):
        box, attempt = task.worker * pending.worker_boxes + (following >> 32), following & NODE_MASK
        following, held = task.boxes[record + 1], pending.counts[box]
        if held & PAGE - 1 == 0 and not _new_page(pending, task.worker, box, PAGE * (words + 1)):
            return 0
        place = task.tries[attempt] >> 32
        move = task.tries[attempt] & NODE_MASK
        end = pending.ends[box]
        simd.prefetch_word(pending.pages, end + 24, 1)
        pending.pages[end + words] = (index.names[place] ^ flip) << 32 | cell.first_move + move + 1
        for word in range(words):
            pending.pages[end + word] = task.made[attempt * words + word]
        pending.ends[box], pending.counts[box] = end + words + 1, held + 1
    return 1


@inlined
def _fitting(cell: Cell, profiles: I64, place: int, set_word: int, words: int) -> int:
    branches, fitting, row = cell.branches, -1, set_word
    for word in range(_bit_words(cell.packing, words)):
        pattern = extract_bits(profiles[place * words + word], branches.touched[word])
        for _ in range(count_bits(branches.touched[word]) + 7 >> 3):
            fitting &= branches.fits[row + (pattern & 255) * branches.set_words]
            pattern, row = shift_right(pattern, 8), row + 256 * branches.set_words
    return fitting


@inlined
def _expand(cell: Cell, job: Job, first: int, end: int, words: int) -> int:
    """Post the edges out of the profiles at some places. Returns 0 if there is no room."""
    index, task, count = job.known, job.task, 0
    for start in range(first, end, BATCH):
        for word in range(cell.branches.set_words):
            for place in range(start, min(start + BATCH, end)):
                task.fitting[place - start] = _fitting(cell, index.profiles, place, word, words)
            for place in range(start, min(start + BATCH, end)):
                fitting = task.fitting[place - start]
                at, count = count, count + count_bits(fitting)
                # Four at a time, wanted or not, since the processor cannot guess their number.
                while True:
                    for more in range(4):
                        task.tries[at + more] = (place << 32) + 64 * word + trailing_zeros(fitting)
                        fitting &= fitting - 1
                    at += 4
                    if not fitting:
                        break
                if count >= BATCH:
                    if not _post(cell, job, count, words):
                        return 0
                    count = 0
    return _post(cell, job, count, words)


@Kernel
def enter(cell: Cell, job: Job, done: I64) -> int:
    """Post the profiles of an index, from `done` on in each pile. Returns 0 with no room."""
    index, words = job.known, cell.packing.words
    for pile in range(job.piles.first, job.piles.end):
        first, end = pile * index.room + done[pile], pile * index.room + index.sizes[pile]
        if words == 1 and not _expand(cell, job, first, end, 1):
            return 0
        if words > 1 and not _expand(cell, job, first, end, words):
            return 0
    return 1


@inlined
def _find(index: Index, table: Table, size: int, profiles: I64, at: int, words: int) -> int:
    """A profile's place in a table that has `size` of them. A new one is put at that place.

    It is put there in any case, so that a new profile and a known one take the same branch.
    """
    slot = shift_right(_hash(profiles, at, words), 64 - table.slot_bits)
    for word in range(words):
        index.profiles[(table.first_place + size) * words + word] = profiles[at + word]
    while True:
        place, differs = min(index.slots[table.first_slot + slot], size), 0
        for word in range(words):
            held = index.profiles[(table.first_place + place) * words + word]
            differs |= held ^ profiles[at + word]
        if not differs:
            index.slots[table.first_slot + slot] = place
            return int(place)
        slot = slot + 1 & (1 << table.slot_bits) - 1


@helper
def _fill_slots(index: Index, table: Table, size: int, words: int) -> None:
    for slot in range(table.first_slot, table.first_slot + (1 << table.slot_bits)):
        index.slots[slot] = _NONE
    for place in range(size):
        _find(index, table, place, index.profiles, (table.first_place + place) * words, words)


@inlined
def _number(job: Job, table: Table, size: int, box: int, words: int, is_inner: bool) -> int:
    """Turn the records of one box of each worker into edges, each with the place of its target.

    Returns the new size of the table. The pages become the task's own, but for those that wait
    because the table might have no room for them.
    An inner profile with one edge into it has its source's count, so it takes that name.
    """
    index, pending, edges, task, _piles = job
    edge, page_words = task.cursors[NEXT_EDGE], PAGE * (words + 1)
    for _ in range(pending.workers):
        page, left = pending.firsts[box], pending.counts[box]
        while left and size + min(left, PAGE) <= index.room:
            records = min(left, PAGE)
            # Another core may have written the next page, and it is slow to come.
            following = pending.pages[page + page_words] if left > PAGE else page
            for record in range(records):
                at = page + record * (words + 1)
                simd.prefetch_word(pending.pages, following + record * (words + 1), 0)
                place = _find(index, table, size, pending.pages, at, words)
                source = pending.pages[at + words] >> 32
                edges.ends[2 * edge], edges.ends[2 * edge + 1] = source, table.first_place + place
                if is_inner:
                    is_alone = (place == size) & (edges.with_moves == 0)
                    index.names[place] = source if is_alone else _NONE
                size = max(size, place + 1)
                if edges.with_moves:
                    edges.moves[edge] = (pending.pages[at + words] & NODE_MASK) - 1
                edge += 1
            pending.pages[page + page_words] = pending.spare[8 * task.worker]
            pending.spare[8 * task.worker] = page
            page, left = following, left - records
        pending.firsts[box], pending.counts[box], box = page, left, box + pending.worker_boxes
    task.cursors[LISTED] += edge - task.cursors[NEXT_EDGE]
    task.cursors[NEXT_EDGE] = edge
    return size


@helper
def _name_inner(index: Index, size: int, edges: Edges, task: Task, first_edge: int) -> None:
    """Name the profiles that have no name yet, and drop the edges into the others."""
    names, ends, count, end = index.names, edges.ends, 0, task.cursors[NEXT_EDGE]
    for place in range(size):
        count += names[place] == _NONE
    fresh = simd.fetch_add(edges.named, 0, count)
    for place in range(size):
        is_shared = _NONE - 1 - names[place] >> 63  # all ones, or none
        names[place] += fresh - names[place] & is_shared
        fresh -= is_shared
    kept = first_edge
    for edge in range(first_edge, end):
        source, target = ends[2 * edge], names[ends[2 * edge + 1]]
        ends[2 * kept], ends[2 * kept + 1] = source, target
        kept += source != target
    task.cursors[NEXT_EDGE] = kept


@helper
def _waiting(pending: PendingEdges, box: int) -> int:
    count = 0
    for worker in range(pending.workers):
        count += pending.counts[worker * pending.worker_boxes + box]
    return count


@inlined
def _visit(cell: Cell, job: Job, words: int) -> int:
    index, pending, edges, task, piles = job
    for pile in range(piles.first, piles.end):
        box = cell.place * pending.piles + pile
        count, first_edge, slot_bits = _waiting(pending, box), task.cursors[NEXT_EDGE], 1
        while 1 << slot_bits < 3 * count and slot_bits < index.slot_bits:
            slot_bits += 1
        table = Table(0, slot_bits, 0)
        _fill_slots(index, table, 0, words)
        size = _number(job, table, 0, box, words, True)
        _name_inner(index, size, edges, task, first_edge)
        if not _expand(cell, job, 0, size, words):
            return -1
    return 0


@Kernel
def visit(cell: Cell, job: Job) -> int:
    """Write the edges into a cell's profiles, and post those out. Returns 0 when that is done.

    Otherwise it returns the number of edges that it needs room for, or -1 if there can be none.
    """
    (scratch, pending, edges, task, piles), count = job, 0
    for pile in range(piles.first, piles.end):
        count += _waiting(pending, cell.place * pending.piles + pile)
    if not count:
        return 0
    if simd.fetch(edges.named, 0) + pending.workers * count >= _MAX_NAME:
        return -1
    if task.cursors[NEXT_EDGE] + count > task.cursors[BLOCK_END] or 2 * count > scratch.room:
        return count
    if cell.packing.words == 1:
        return _visit(cell, job, 1)
    if cell.packing.words == 2 and cell.packing.bit_words == 2:
        return _visit(cell, job, 2)
    return _visit(cell, job, cell.packing.words)


@Kernel
def leave(job: Job, fresh_slots: int, words: int) -> int:
    """Write the edges into the next slice's profiles, with each one's place in the whole index."""
    index, pending = job.known, job.pending
    for pile in range(job.piles.first, job.piles.end):
        table = Table(pile << index.slot_bits, index.slot_bits, pile * index.room)
        box, size = pending.beyond * pending.piles + pile, index.sizes[pile]
        if fresh_slots:
            _fill_slots(index, table, size, words)
        if words == 1:
            index.sizes[pile] = _number(job, table, size, box, 1, False)
        else:
            index.sizes[pile] = _number(job, table, size, box, words, False)
    return 0


@Kernel
def name_outer(job: Job, known: I64, firsts: I64, first: int, end: int) -> int:
    """Name each pile's new profiles from `firsts` on, and put names in some edges."""
    index, edges = job.known, job.edges
    for pile in range(job.piles.first, job.piles.end):
        for place in range(known[pile], index.sizes[pile]):
            index.names[pile * index.room + place] = firsts[pile] + place - known[pile]
    for edge in range(first, end):
        edges.ends[2 * edge + 1] = index.names[edges.ends[2 * edge + 1]]
    return 0
