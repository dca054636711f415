"""From two diagrams to a plan, without listing the profiles.

A profile is head + prefix + window + suffix, and its rank is the sum of an offset for each. Head
and window make a *row*. Prefixes that reach the same nodes form a class. A *group* is one class
with the suffixes that allow the same rows: a dense matrix, all of whose columns undergo the same
additions. Those are recorded once, on patterns.
"""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.cover.counters import Counters
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.plans import record_kernels as kernels
from tilework.engines.sweep.plans import tables
from tilework.engines.sweep.plans.plan import Plan
from tilework.engines.sweep.plans.record_kernels import Blocks, Graph, Slots, Tape
from tilework.engines.sweep.plans.replay_kernels import Tables
from tilework.engines.sweep.plans.stretches import Stretch
from tilework.engines.sweep.plans.table_kernels import Paths
from tilework.engines.sweep.plans.tables import bucket, need_entries, number_rows, starts_of

_TAPE = 1 << 20  # entries recorded in one call, besides the group in hand


class _RowTable(NamedTuple):
    """The rows of every class, before and after the stretch, sorted by block."""

    patterns: I64
    offsets: I64
    outgoing: Mask
    blocks: Blocks
    block_places: I32  # which of a prefix's offsets each block takes
    class_starts: I64
    prefix_starts: I64  # sorted by class
    prefix_offsets: I64
    suffixes: tables.Passive


def plan(diagrams: list[Diagram], steps: list[Step], counters: Counters, stretch: Stretch) -> Plan:
    """For a stretch of these steps. `diagrams` stand before each step and after the last."""
    before, after = diagrams[stretch.first], diagrams[stretch.last]
    steps = steps[stretch.first : stretch.last]
    forest = tables.StretchTables(before, after, steps, counters, stretch.active)
    rows = _rows(forest, stretch, len(before.roots))
    members, suffix_starts, suffixes = _groups(rows)
    sizes, tape = _record(rows.blocks, _graph(forest, rows, steps), members)
    blocks_in, blocks_out, additions, results, slots = sizes.T
    prefix_counts = np.diff(rows.class_starts)[members[:, 0]]
    suffix_counts = np.diff(suffix_starts)
    columns = rows.class_starts[members[:, 0]], prefix_counts, suffix_starts[:-1], suffix_counts
    blocks = starts_of(blocks_in + blocks_out)[:-1], blocks_in, blocks_out
    tapes = starts_of(additions)[:-1], additions, starts_of(results)[:-1], slots
    groups = np.column_stack([*columns, *blocks, *tapes])[results > 0]
    lanes = prefix_counts * suffix_counts
    costs = starts_of(((lanes + 10) * (slots + results + additions // 6 + 8))[results > 0])
    ends = rows.blocks.rows[:-1], rows.blocks.rows[1:]
    recorded = Tables(
        group_count=len(groups),
        groups=groups,
        costs=costs / costs[-1],
        group_blocks=tape.blocks,
        blocks=np.column_stack([*ends, rows.block_places, rows.blocks.ends]),
        row_offsets=np.concatenate([rows.offsets, np.zeros(64, np.int64)]),  # prefetch reads on
        prefix_starts=rows.prefix_starts,
        prefix_offsets=rows.prefix_offsets,
        suffixes=suffixes,
        suffix_starts=rows.suffixes.starts,
        suffix_offsets=rows.suffixes.offsets,
        suffix_rows=rows.suffixes.classes * np.int32(rows.blocks.end_count),
        suffix_places=rows.suffixes.places(),
        additions=tape.additions,
        results=tape.results,
    )
    return Plan(recorded, int(before.size), int(after.size), int(costs[-1]), stretch)


def _rows(forest: tables.StretchTables, stretch: Stretch, incoming_roots: int) -> _RowTable:
    heads, head_roots = forest.extend(forest.roots, stretch.prefix)
    cursors, first_heads = number_rows(heads.ends)
    prefixes = forest.passive(heads.ends[first_heads], stretch.window)
    class_count = len(prefixes.reached)
    by_class, class_starts = bucket(prefixes.classes, class_count)

    need_entries(class_count * len(cursors), 40)
    entries = prefixes.reached[:, cursors]
    entry_classes, entry_heads = entries.nonzero()
    patterns, offsets = heads.patterns[entry_heads], heads.offsets[entry_heads]
    entered = Paths(heads.words, patterns, offsets, entries[entries > 0])
    paths, path_entries = forest.extend(entered, stretch.suffix)
    ends, first_ends = number_rows(paths.ends)
    suffixes = forest.passive(paths.ends[first_ends])
    holds = suffixes.reached.astype(np.int8)

    # Entries come by class and then by side, so blocks numbered in order of appearance do too.
    sides = 2 * entry_classes + (head_roots[entry_heads] >= incoming_roots)
    entry_kinds, _ = number_rows(sides * len(first_heads) + cursors[entry_heads])
    path_blocks, first_paths = number_rows(entry_kinds[path_entries].astype(np.int64) << 32 | ends)
    order, block_rows = bucket(path_blocks, len(first_paths))
    block_entries = path_entries[first_paths]
    block_starts = sides[block_entries].searchsorted(np.arange(2 * class_count + 1))
    block_cursors = cursors[entry_heads[block_entries]]
    return _RowTable(
        patterns=paths.patterns[order],
        offsets=paths.offsets[order],
        outgoing=(sides[block_entries] % 2 == 1).repeat(np.diff(block_rows)),
        blocks=Blocks(block_starts, block_rows, ends[first_paths], len(first_ends), holds),
        block_places=prefixes.places()[entry_classes[block_entries], block_cursors],
        class_starts=class_starts,
        prefix_starts=prefixes.starts[by_class],
        prefix_offsets=prefixes.offsets,
        suffixes=suffixes,
    )


def _groups(rows: _RowTable) -> tuple[I64, I64, I32]:
    """Each group's (class, suffix class), and its suffixes as starts into one list."""
    classes, kinds = len(rows.class_starts) - 1, len(rows.blocks.holds)
    suffix_count = len(rows.suffixes.classes)
    need_entries(classes * suffix_count, 24)
    groups, renumber = np.zeros((classes, kinds), np.int32), np.empty(2 * kinds + 2, np.int32)
    count = kernels.group_suffixes(rows.blocks, classes, kinds, renumber, groups)
    order, starts = bucket(groups.take(rows.suffixes.classes, axis=1).ravel(), count + 1)
    classes_in_order, suffixes = np.divmod(order[starts[1] :], np.int32(suffix_count))
    starts = starts[1:] - starts[1]
    members = np.empty((count, 2), np.int64)
    members[:, 0] = classes_in_order[starts[:-1]]
    members[:, 1] = rows.suffixes.classes[suffixes[starts[:-1]]]
    return members, starts, suffixes


def _graph(forest: tables.StretchTables, rows: _RowTable, steps: list[Step]) -> Graph:
    """Run the stretch once on every incoming pattern, so that no group has to look one up."""
    of_row = np.empty(len(rows.outgoing), np.int32)
    incoming = rows.patterns[~rows.outgoing]
    of_row[~rows.outgoing], firsts = number_rows(incoming)
    patterns, finals, edge_count = incoming[firsts], 0, 0
    starts, targets, scales = [], [], []
    for choices, step in zip(forest.choices, steps, strict=True):
        edges = tables.branch(patterns, choices)
        numbers, firsts = number_rows(edges.patterns)
        finals += len(patterns)
        starts.append(edges.starts[:-1] + edge_count)
        targets.append(numbers + np.int32(finals))
        scales.append(np.append(step.scales, np.int32(-1))[edges.moves])
        patterns, edge_count = edges.patterns[firsts], edge_count + len(numbers)
        need_entries(finals + edge_count, 24)
    numbers, _ = number_rows(np.concatenate([patterns, rows.patterns[rows.outgoing]]))
    of_row[rows.outgoing] = numbers[len(patterns) :] + finals
    edge_starts = np.concatenate([*starts, [edge_count]])
    graph = Graph(finals, edge_starts, np.concatenate(targets), np.concatenate(scales), of_row)
    kernels.prune(graph, np.empty(finals, np.int8))
    return graph


def _record(blocks: Blocks, graph: Graph, members: I64) -> tuple[I64, Tape]:
    patterns = max(graph.finals, int(graph.targets.max(initial=0)) + 1)
    users, free, queue = np.empty((3, patterns + 3), np.int32)
    slots = Slots(np.full(patterns, -1, np.int32), users, free, queue, np.zeros(2, np.int64))
    entries = len(graph.targets) + np.count_nonzero(graph.scales >= 0)
    one_group = np.array([len(blocks.ends), 3 * entries, patterns - graph.finals])
    room = np.minimum(one_group * len(members), _TAPE)
    sizes = np.empty((len(members), 5), np.int64)
    arrays = [np.empty(size, np.int32) for size in one_group + room]
    parts: list[list[I32]] = [[], [], []]
    done = recorded = 0
    while done < len(members):
        used = np.zeros(3, np.int64)
        tape = Tape(arrays[0], arrays[1], arrays[2], used)
        left = kernels.Groups(len(members) - done, members[done:], sizes[done:], room)
        done += kernels.record(blocks, graph, slots, tape, left)
        for part, array, size in zip(parts, arrays, used, strict=True):
            part.append(array[:size].copy())
        need_entries(recorded := recorded + int(used.sum()), 8)
    whole = [part[0] if len(part) == 1 else np.concatenate(part) for part in parts]
    return sizes, Tape(whole[0], whole[1], whole[2], used)
