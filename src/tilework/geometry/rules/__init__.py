"""Rules on how pieces meet. Each is one class, which parses, lowers, checks and explains it."""

from collections.abc import Iterable

from tilework.errors import CheckFailed, InputError
from tilework.geometry.lattice import Lattice
from tilework.geometry.marks import BLANK, PIPE
from tilework.geometry.rules.apart import Apart
from tilework.geometry.rules.edges import Border, Meet
from tilework.geometry.rules.fault_free import FaultFree
from tilework.geometry.rules.pipes import Loop, Path, Pipes
from tilework.geometry.rules.rule import Rule, Select
from tilework.geometry.rules.tatami import Tatami
from tilework.geometry.tile import Tile, TileSet
from tilework.geometry.tiling import Tiling
from tilework.numbers import quoted

KINDS: dict[str, type[Rule]] = {
    kind.kind: kind for kind in (Tatami, FaultFree, Apart, Meet, Border, Loop, Path)
}
FORMS = ", ".join(kind.form for kind in KINDS.values())


def _kind(word: object) -> type[Rule] | None:
    name = str(word).partition(":")[0].strip().lower()
    return KINDS.get(name.replace("_", "-").replace("faultfree", "fault-free"))


def own_tiles(words: Iterable[object], lattice: Lattice) -> list[Tile]:
    """The tiles that these rules supply."""
    return [tile for kind in set(map(_kind, words)) if kind for tile in kind.own_tiles(lattice)]


def are_piped(tiles: TileSet) -> bool:
    """Whether their tilings keep to a rule on pipes."""
    return any(_kind(word) in (Loop, Path) for word in tiles.edge_rules)


def parsed(words: Iterable[object], tiles: TileSet, select: Select) -> tuple[Rule, ...]:
    """The different rules, in order. Marks always have a `Meet`, unless the pipes imply it."""
    rules = set[Rule]()
    for text in (str(word).strip() for word in (*words, *tiles.edge_rules)):
        (_, colon, argument), kind = text.partition(":"), _kind(text)
        value = argument.strip() if colon else None
        if not kind or not (rule := kind.parse(text, value, tiles, select)):
            raise InputError(f"unknown rule {quoted(text)}; the rules are {FORMS}")
        rules.add(rule)
    pairs = {rule for rule in rules if isinstance(rule, Meet)}
    implied = {PIPE, BLANK} if any(isinstance(rule, Pipes) for rule in rules) else set()
    if pairs or set(tiles.edge_marks) - implied:
        rules = rules - pairs | {Meet.of_all(pairs)}
        spellings: dict[str, str] = {}
        for mark in (mark for mark in tiles.edge_marks if mark[2:] and not pairs):
            if (other := spellings.setdefault(mark.casefold(), mark)) != mark:
                cause = f"the marks {other} and {mark} differ only in case"
                raise InputError(cause, "write them alike, or name them in a rule meet")
    for family in (Border, Pipes):
        if len(texts := sorted(rule.text for rule in rules if isinstance(rule, family))) > 1:
            raise InputError(f"the rules {texts[0]} and {texts[1]} disagree; give one")
    return tuple(sorted(rules, key=lambda rule: (rule.kind, rule.chosen)))


def require_rules(tiling: Tiling, rules: Iterable[Rule]) -> None:
    for rule in rules:
        for fault in rule.faults(tiling):
            raise CheckFailed(f"{fault}, against the rule {rule.text}")
