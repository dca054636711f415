"""From two diagrams to a plan, without listing the profiles.

A profile is head + prefix + window + suffix, and its rank is the sum of an offset for each. Head
and window make a *row*. Prefixes that reach the same nodes form a class. A *group* is one class
with the suffixes that allow the same rows: a dense matrix, all of whose columns undergo the same
additions. Those are recorded once, on patterns.
"""

from typing import NamedTuple

import numpy as np

from tilework.engines.sweep import record_kernels as kernels
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.plan import Plan
from tilework.engines.sweep.record_kernels import Graph, Ports, Slots, Tape
from tilework.engines.sweep.replay_kernels import Tables
from tilework.engines.sweep.stretches import Cut
from tilework.engines.sweep.table_kernels import Paths
from tilework.engines.sweep.tables import (
    Passive,
    Stretch,
    branch,
    bucket,
    need_entries,
    number_rows,
    starts_of,
)
from tilework.model.counters import Counters
from tilework.model.schedule import Step
from tilework.runtime.native import I32, I64, Mask

_TAPE = 1 << 20  # entries recorded in one call, besides the group in hand


class _Rows(NamedTuple):
    """The rows of every class, before and after the stretch, sorted by port."""

    patterns: I64
    offsets: I64
    outgoing: Mask
    ports: Ports
    port_places: I32  # which of a prefix's offsets each port takes
    class_starts: I64
    prefix_starts: I64  # sorted by class
    prefix_offsets: I64
    suffixes: Passive


def plan(before: Diagram, after: Diagram, steps: list[Step], counters: Counters, cut: Cut) -> Plan:
    stretch = Stretch(before, after, steps, counters, cut.active)
    rows = _rows(stretch, cut, len(before.roots))
    members, suffix_starts, suffixes = _groups(rows)
    sizes, tape = _record(rows.ports, _graph(stretch, rows), members)
    ports_in, ports_out, additions, results, slots = sizes.T
    prefix_counts = np.diff(rows.class_starts)[members[:, 0]]
    suffix_counts = np.diff(suffix_starts)
    groups = np.array(
        [
            *(rows.class_starts[members[:, 0]], prefix_counts, suffix_starts[:-1], suffix_counts),
            *(starts_of(ports_in + ports_out)[:-1], ports_in, ports_out),
            *(starts_of(additions)[:-1], additions, starts_of(results)[:-1], slots),
        ]
    ).T[results > 0]
    lanes = prefix_counts * suffix_counts
    costs = starts_of(((lanes + 3) * (slots + results + additions // 6 + 8))[results > 0])
    ports = np.array(
        [rows.ports.rows[:-1], rows.ports.rows[1:], rows.port_places, rows.ports.ends]
    ).T
    tables = Tables(
        group_count=len(groups),
        groups=np.ascontiguousarray(groups),
        costs=costs / costs[-1],
        group_ports=tape.ports,
        ports=np.ascontiguousarray(ports),
        row_offsets=np.concatenate([rows.offsets, np.zeros(64, np.int64)]),  # prefetch reads on
        prefix_starts=rows.prefix_starts,
        prefix_offsets=rows.prefix_offsets,
        suffixes=suffixes,
        suffix_starts=rows.suffixes.starts,
        suffix_offsets=rows.suffixes.offsets,
        suffix_rows=rows.suffixes.classes * np.int32(rows.ports.end_count),
        suffix_places=rows.suffixes.places(),
        additions=tape.additions,
        results=tape.results,
    )
    return Plan(tables, int(before.size), int(after.size), int(costs[-1]))


def _rows(stretch: Stretch, cut: Cut, incoming_roots: int) -> _Rows:
    heads, head_roots = stretch.extend(stretch.roots, cut.prefix)
    threads, first_heads = number_rows(heads.ends)
    prefixes = stretch.passive(heads.ends[first_heads], cut.window)
    class_count = len(prefixes.reached)
    by_class, class_starts = bucket(prefixes.classes, class_count)

    need_entries(class_count * len(threads), 40)
    entries = prefixes.reached[:, threads]
    entry_classes, entry_heads = entries.nonzero()
    entered = Paths(
        heads.words, heads.patterns[entry_heads], heads.offsets[entry_heads], entries[entries > 0]
    )
    paths, path_entries = stretch.extend(entered, cut.suffix)
    ends, first_ends = number_rows(paths.ends)
    suffixes = stretch.passive(paths.ends[first_ends])
    holds = suffixes.reached.astype(np.int8)

    # Entries come by class and then by side, so ports numbered in order of appearance do too.
    sides = 2 * entry_classes + (head_roots[entry_heads] >= incoming_roots)
    doors, _ = number_rows(sides * len(first_heads) + threads[entry_heads])
    path_ports, first_paths = number_rows(doors[path_entries].astype(np.int64) << 32 | ends)
    order, port_rows = bucket(path_ports, len(first_paths))
    port_entries = path_entries[first_paths]
    port_starts = sides[port_entries].searchsorted(np.arange(2 * class_count + 1))
    return _Rows(
        patterns=paths.patterns[order],
        offsets=paths.offsets[order],
        outgoing=(sides[port_entries] % 2 == 1).repeat(np.diff(port_rows)),
        ports=Ports(port_starts, port_rows, ends[first_paths], len(first_ends), holds),
        port_places=prefixes.places()[
            entry_classes[port_entries], threads[entry_heads[port_entries]]
        ],
        class_starts=class_starts,
        prefix_starts=prefixes.starts[by_class],
        prefix_offsets=prefixes.offsets,
        suffixes=suffixes,
    )


def _groups(rows: _Rows) -> tuple[I64, I64, I32]:
    """Each group's (class, suffix class), and its suffixes as starts into one list."""
    classes, kinds = len(rows.class_starts) - 1, len(rows.ports.holds)
    suffix_count = len(rows.suffixes.classes)
    need_entries(classes * suffix_count, 24)
    groups, renumber = np.zeros((classes, kinds), np.int32), np.empty(2 * kinds + 2, np.int32)
    count = kernels.group_suffixes(rows.ports, classes, kinds, renumber, groups)
    order, starts = bucket(groups.take(rows.suffixes.classes, axis=1).ravel(), count + 1)
    own, suffixes = np.divmod(order[starts[1] :], np.int32(suffix_count))
    starts = starts[1:] - starts[1]
    members = np.empty((count, 2), np.int64)
    members[:, 0], members[:, 1] = own[starts[:-1]], rows.suffixes.classes[suffixes[starts[:-1]]]
    return members, starts, suffixes


def _graph(stretch: Stretch, rows: _Rows) -> Graph:
    """Run the stretch once on every incoming pattern, so that no group has to look one up."""
    of_row = np.empty(len(rows.outgoing), np.int32)
    incoming = rows.patterns[~rows.outgoing]
    of_row[~rows.outgoing], firsts = number_rows(incoming)
    patterns, finals, edge_count = incoming[firsts], 0, 0
    starts, targets = [], []
    for choices in stretch.choices:
        edges = branch(patterns, choices)
        numbers, firsts = number_rows(edges.patterns)
        finals += len(patterns)
        starts.append(edges.starts[:-1] + edge_count)
        targets.append(numbers + np.int32(finals))
        patterns, edge_count = edges.patterns[firsts], edge_count + len(numbers)
        need_entries(finals + edge_count, 24)
    numbers, _ = number_rows(np.concatenate([patterns, rows.patterns[rows.outgoing]]))
    of_row[rows.outgoing] = numbers[len(patterns) :] + finals
    graph = Graph(finals, np.concatenate([*starts, [edge_count]]), np.concatenate(targets), of_row)
    kernels.prune(graph, np.empty(finals, np.int8))
    return graph


def _record(ports: Ports, graph: Graph, members: I64) -> tuple[I64, Tape]:
    patterns = max(graph.finals, int(graph.targets.max(initial=0)) + 1)
    slots = Slots(np.full(patterns, -1, np.int32), *np.empty((3, patterns + 1), np.int32))
    one_group = np.array([len(ports.ends), 3 * len(graph.targets), patterns - graph.finals])
    room = np.minimum(one_group * len(members), _TAPE)
    sizes = np.empty((len(members), 5), np.int64)
    arrays = [np.empty(size, np.int32) for size in one_group + room]
    pieces: list[list[I32]] = [[], [], []]
    done = recorded = 0
    while done < len(members):
        used = np.zeros(3, np.int64)
        tape = Tape(arrays[0], arrays[1], arrays[2], used)
        left = len(members) - done
        done += kernels.record(ports, graph, slots, tape, room, members[done:], left, sizes[done:])
        for piece, array, size in zip(pieces, arrays, used, strict=True):
            piece.append(array[:size].copy())
        need_entries(recorded := recorded + int(used.sum()), 8)
    whole = [piece[0] if len(piece) == 1 else np.concatenate(piece) for piece in pieces]
    return sizes, Tape(whole[0], whole[1], whole[2], used)
