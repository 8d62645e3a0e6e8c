"""Rules as a foma script, with one replace rule for each."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from subreg.alternations.coding import DELETED, FOLLOWS, PRECEDES, REPLACES
from subreg.alternations.inventory import EDGE_CODE, NOWHERE, Array
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import BOUNDARIES
from subreg.alternations.tables import RuleTable


def foma_lines(rules: RuleSet) -> Iterator[str]:
    """Features and variables are spelled out as symbols. The whole is left on the stack."""
    tables = rules.tables
    names = list(map(_symbol, rules.inventory.names))
    names[EDGE_CODE] = ".#."
    yield f"define Alphabet {_union(map(_symbol, rules.alphabet + BOUNDARIES))};"
    texts = [*rules.texts, "The boundaries are erased."]
    for number, (text, table) in enumerate(zip(texts, tables, strict=True), 1):
        yield f"# {text}"
        parts = [
            part
            for instance in range(table.shape.instances)
            for part in _replacements(table, instance, names)
        ]
        yield f"define Rule{number} " + (" ,,\n    ".join(parts) or "?*") + ";"
    yield f"regex Alphabet*{''.join(f' .o. Rule{n}' for n in range(1, len(tables) + 1))};"


def _replacements(table: RuleTable, instance: int, names: Sequence[str]) -> Iterator[str]:
    shape, (targets, *contexts) = table.shape, table.masks[instance]
    if not all(mask.any() for mask in contexts):
        return

    def members(mask: Array) -> str:
        return _union(names[code] for code in np.flatnonzero(mask).tolist() if code != NOWHERE)

    passed = f"{members(~table.tier)}*" if np.delete(~table.tier, NOWHERE).any() else ""
    left, right = (
        [part for mask in side for part in (passed, members(mask)) if part]
        for side in (contexts[: shape.behind], contexts[shape.behind :])
    )
    placement, operator = shape.placement, "//" if shape.iterative else "||"
    if shape.mirrored:
        left, right, operator = right, left, "\\\\"
        placement = {FOLLOWS: PRECEDES, PRECEDES: FOLLOWS}.get(placement, placement)
    changes = []
    for code in np.flatnonzero(targets).tolist():
        outcome = table.outcomes[instance, code]
        old, new = names[code], "0" if outcome == DELETED else names[outcome]
        if code == EDGE_CODE:
            sides = [old, "_", *right] if placement == FOLLOWS else [*left[::-1], "_", old]
            yield f"[..] -> {new} {operator} {' '.join(sides)}"
        elif code != NOWHERE:
            made = {REPLACES: new, FOLLOWS: f"[{old} {new}]", PRECEDES: f"[{new} {old}]"}
            changes.append(f"{old} -> {made[placement]}")
    if changes:
        yield f"{', '.join(changes)} {operator} {' '.join([*left[::-1], '_', *right])}"


def _union(parts: Iterable[str]) -> str:
    return f"[{'|'.join(parts)}]"


def _symbol(symbol: str) -> str:
    if '"' in symbol or "\\" in symbol:
        return "".join("%" + character for character in symbol)
    return f'"{symbol}"'
