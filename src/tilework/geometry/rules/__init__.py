"""Rules on how pieces meet. Each is one class, which parses, lowers, checks and explains it."""

from collections.abc import Iterable

from tilework.errors import CheckFailed, InputError
from tilework.geometry.rules.apart import Apart
from tilework.geometry.rules.edges import Border, Meet
from tilework.geometry.rules.fault_free import FaultFree
from tilework.geometry.rules.rule import Rule, Select
from tilework.geometry.rules.tatami import Tatami
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling
from tilework.numbers import quoted

KINDS: dict[str, type[Rule]] = {
    kind.kind: kind for kind in (Tatami, FaultFree, Apart, Meet, Border)
}
FORMS = ", ".join(kind.form for kind in KINDS.values())


def parsed(words: Iterable[object], tiles: TileSet, select: Select) -> tuple[Rule, ...]:
    """The different rules, in order. Tiles with marks on their edges always have a `Meet`."""
    rules = set[Rule]()
    for text in (str(word).strip() for word in (*words, *tiles.edge_rules)):
        name, colon, argument = text.partition(":")
        kind = KINDS.get(name.strip().lower().replace("_", "-").replace("faultfree", "fault-free"))
        value = argument.strip() if colon else None
        if not kind or not (rule := kind.parse(text, value, tiles, select)):
            raise InputError(f"unknown rule {quoted(text)}; the rules are {FORMS}")
        rules.add(rule)
    if tiles.edge_marks:
        pairs = {rule for rule in rules if isinstance(rule, Meet)}
        rules = rules - pairs | {Meet.of_all(pairs)}
        spellings: dict[str, str] = {}
        for mark in (mark for mark in tiles.edge_marks if mark[2:] and not pairs):
            if (other := spellings.setdefault(mark.casefold(), mark)) != mark:
                cause = f"the marks {other} and {mark} differ only in case"
                raise InputError(cause, "write them alike, or name them in a rule meet")
    if len(borders := sorted(rule.text for rule in rules if isinstance(rule, Border))) > 1:
        raise InputError(f"the rules {borders[0]} and {borders[1]} disagree; give one")
    return tuple(sorted(rules, key=lambda rule: (rule.kind, rule.chosen)))


def require_rules(tiling: Tiling, rules: Iterable[Rule]) -> None:
    for rule in rules:
        for fault in rule.faults(tiling):
            raise CheckFailed(f"{fault}, against the rule {rule.text}")
