"""The shortest rules for secondary stress, once the main stress has its rules."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from subreg.stress.learning.candidates import DESTRESS, Bits, Rhythm, rhythms
from subreg.stress.learning.lexicon import Lexicon, Rows, bit_counts
from subreg.stress.learning.main_stress import RULE_BITS, MainRules

# The sequences that are kept at each length; `benchmarks/stress_rules.py ablations` varies it.
BEAM = 3
_MAX_RULES = 3

Rhythms = tuple[Rhythm, ...]


def rhythm_bits(rules: Sequence[Rhythm]) -> float:
    return sum(RULE_BITS + rule.extras for rule in rules)


def stressed(rows: Rows, main_rules: MainRules, rules: Rhythms) -> tuple[Bits, Bits]:
    """The main stress and the secondary ones that the rules give."""
    heads = main_rules.heads(rows.shapes)
    main = main_rules.applied(rows.shapes, heads)
    secondary = heads & ~main
    for rule in rules:
        secondary = rule.secondary(rows.shapes, main, secondary)
    return main, secondary


def secondary_errors(rows: Rows, main: Bits, secondary: Bits) -> Any:
    """Syllables that should have a secondary stress or should not, for each row of `secondary`."""
    wrong = (secondary ^ rows.secondary) & ~rows.main & ~main
    return bit_counts(wrong, rows.shapes.longest) @ rows.counts


def best_rhythms(
    lexicon: Lexicon, rows: Rows, main_rules: MainRules, weight_bits: float
) -> Rhythms:
    """A beam search over sequences of rules. Bringing in weight takes `weight_bits`."""
    main, heads = stressed(rows, main_rules, ())
    if not lexicon.has_secondary:
        return (DESTRESS,) if main_rules.feet else ()
    targets = cache(lambda rule: rule.targets(rows.shapes, main))
    groups: dict[tuple[bool, ...], list[Rhythm]] = {}
    for rule in sorted(
        rhythms(3 if rows.shapes.superheavy.any() else 2), key=lambda rule: rule.extras
    ):
        groups.setdefault((rule.removes, rule.avoid_clash, rule.backwards), []).append(rule)
    tables = []
    for rules in groups.values():
        # Of rules that do the same to these words, the first is the shortest.
        rows_of = {targets(r._replace(avoid_clash=False)).tobytes(): r for r in reversed(rules)}
        kept = list(rows_of.values())[::-1]
        table = np.array([targets(rule._replace(avoid_clash=False)) for rule in kept])
        tables.append((kept, table))

    def cost(rules: Rhythms, error_bits: float) -> float:
        weighs = not main_rules.weighs and any(rule.weighs for rule in rules)
        return round(rhythm_bits(rules) + (weight_bits if weighs else 0) + error_bits, 6)

    errors = secondary_errors(rows, main, heads)
    beam: list[tuple[float, Rhythms, Bits, float]] = [
        (cost((), lexicon.secondary_bits(errors)), (), heads, errors)
    ]
    best = beam[0]
    for _ in range(_MAX_RULES + bool(main_rules.feet)):
        longer = []
        for _, before, secondary, errors_before in beam:
            for rules, table in tables:
                results = rules[0].applied(table, main, secondary, rows.shapes.longest)
                errors = secondary_errors(rows, main, results)
                bits = lexicon.secondary_bits(errors).tolist()
                for n in np.flatnonzero(errors < errors_before).tolist():
                    extended = (*before, rules[n])
                    longer.append((cost(extended, bits[n]), extended, results[n], errors[n]))
        longer.sort(key=lambda entry: entry[0])
        different: dict[bytes, Any] = {}
        for entry in longer[: 20 * BEAM]:
            different.setdefault(entry[2].tobytes(), entry)
        if not (beam := list(different.values())[:BEAM]):
            break
        best = min(best, beam[0], key=lambda entry: entry[0])
    return best[1]
