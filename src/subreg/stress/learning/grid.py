"""Rules that first place all the stresses, and then make one of them the main stress.

This search is for words that show a pattern without exceptions, and which the plainer rules do
not fit. It has more kinds of feet, and rules that look at a syllable's neighbours.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.stress.learning.candidates import (
    BINARY_FEET,
    CONTEXT_BITS,
    EXTRAMETRICAL,
    SUPERHEAVY,
    Bits,
    Choice,
    Feet,
    Neighbours,
    Rhythm,
    rhythms,
)
from subreg.stress.learning.lexicon import Lexicon, Rows
from subreg.stress.learning.main_stress import RULE_BITS
from subreg.stress.learning.secondary_stress import Rhythms
from subreg.stress.rules import SIDES

# The sequences that are kept at each length; `benchmarks/stress_rules.py ablations` varies it.
BEAM = 30
_MAX_RULES = 5
_MAX_CONTEXT = 3

_FEET = [
    *BINARY_FEET,
    # A heavy syllable may be a foot alone.
    ("ˈσ σ", "ˈheavy"), ("σ ˈσ", "ˈheavy"), ("ˈheavy", "ˈσ σ"), ("ˈheavy", "σ ˈσ"),
    # No heavy syllable is the weak part of a foot, even if that turns the foot round.
    ("ˈσ light", "ˈheavy"), ("ˈheavy", "light ˈlight"),
    ("ˈσ light", "light ˈheavy", "ˈheavy"), ("light ˈσ", "ˈheavy light", "ˈheavy"),
    ("ˈlight light",), ("light ˈlight",),
]  # fmt: skip
_PLACES = ("every", "initial", "final", "penult", "second", "antepenult", "third")

Context = tuple[tuple[str, ...], tuple[str, ...]]


class Grid(NamedTuple):
    """Some rules, the stresses that they give, and how many syllables that gets wrong."""

    bits: float
    rules: Rhythms
    stressed: Bits
    errors: float


def best_grid(lexicon: Lexicon, rows: Rows) -> Rhythms:
    """The shortest rules that were found to stress just the right syllables, else the best."""
    search = _GridSearch(lexicon, rows)
    beam = [search.start]
    met = {search.start.stressed.tobytes(): search.start}
    for size in range(1, _MAX_RULES + 1):
        longer = sorted((new for grid in beam for new in search.extended(grid)), key=_bits)
        beam = []
        for grid in longer:
            known = met.get(grid.stressed.tobytes())
            if (known is None or grid.bits < known.bits) and (len(beam) < BEAM or not grid.errors):
                met[grid.stressed.tobytes()] = grid
                beam.append(grid)
        beam += search.safe_starts() if size == 1 else ()
        exact = min((grid.bits for grid in met.values() if not grid.errors), default=np.inf)
        beam = [grid for grid in beam if _rule_bits(grid) + RULE_BITS < exact]
    return min(met.values(), key=lambda grid: (grid.errors > 0, grid.bits)).rules


def _bits(grid: Grid) -> float:
    return grid.bits


def _rule_bits(grid: Grid) -> float:
    return sum(RULE_BITS + rule.extras for rule in grid.rules)


class _GridSearch:
    """It counts the errors of all the next rules at once, with a column for each syllable."""

    def __init__(self, lexicon: Lexicon, rows: Rows) -> None:
        self._lexicon, self._shapes, self._none = lexicon, rows.shapes, 0 * rows.main
        lengths = rows.shapes.lengths
        self._words = np.arange(len(lengths)).repeat(lengths)
        self._places = np.arange(len(self._words)) - (lengths.cumsum() - lengths).repeat(lengths)
        wanted = self._columns(rows.main | rows.secondary)
        # What it adds to the errors to stress each syllable.
        self._risks = (1 - 2 * wanted) * rows.counts[self._words].astype(np.float32)
        self.start = Grid(np.inf, (), self._none, float(wanted @ rows.counts[self._words]))
        self._footings = []
        for side in SIDES:
            feet = sorted((rule for rule in _feet() if rule.start == side), key=lambda f: f.extras)
            # Of rules that do the same to these words, the first is the shortest.
            heads = {rule: rule.heads(rows.shapes) for rule in feet}
            kept = list({heads[rule].tobytes(): rule for rule in reversed(feet)}.values())
            for avoid_clash in (False, True):
                rules = [Rhythm(rule, avoid_clash) for rule in kept]
                extras = np.array([rule.extras for rule in rules])
                self._footings.append((rules, extras, np.array([heads[rule] for rule in kept])))
        kinds = ("", "light", "heavy", *([SUPERHEAVY] if rows.shapes.superheavy.any() else []))
        self._choices = [Choice(which, kind) for which, kind in product(_PLACES, kinds)]
        self._offered = np.array([c.offered(rows.shapes, self._none) for c in self._choices])
        sizes = [CONTEXT_BITS * len(after + before) for after, before in _contexts()]
        self._extras = np.add.outer([choice.extras for choice in self._choices], sizes)

    def safe_starts(self) -> Iterator[Grid]:
        """The plain rules that stress no wrong syllable, however many they leave to others."""
        for choice, stressed in zip(self._choices, self._offered, strict=True):
            risks = self._columns(stressed) * self._risks
            if risks.any() and risks.max() <= 0:
                yield Grid(np.inf, (Rhythm(choice),), stressed, self.start.errors + risks.sum())

    def extended(self, grid: Grid) -> Iterator[Grid]:
        """With each of the best further rules. The first may be one that makes more errors."""
        stressed, before = grid.stressed, _rule_bits(grid) + RULE_BITS

        def best(changes: NDArray[np.float32], extras: Bits) -> Iterator[tuple[int, float, float]]:
            useful = np.flatnonzero(changes < 0 if grid.rules else changes != 0)
            errors = grid.errors + changes[useful].astype(np.float64)
            bits = (before + extras[useful] + self._lexicon.secondary_bits(errors)).round(6)
            order = np.lexsort((bits, errors > 0))[: 2 * BEAM]
            return zip(useful[order].tolist(), bits[order], errors[order], strict=True)

        for rules, extras, heads in self._footings:
            results = rules[0].applied(heads, self._none, stressed, self._shapes.longest)
            for n, bits, errors in best(self._columns(results & ~stressed) @ self._risks, extras):
                yield Grid(bits, (*grid.rules, rules[n]), results[n], errors)
        neighbours, contexts = Neighbours(self._shapes, self._none, stressed), _contexts()
        sites = np.array([neighbours.between(*context) for context in contexts])
        columns = self._columns(sites).T
        for removes in (False, True):
            changed = self._offered & (stressed if removes else ~stressed)
            changes = (self._columns(changed) * self._risks * (-1 if removes else 1)) @ columns
            for n, bits, errors in best(changes.ravel(), self._extras.ravel() + removes):
                choice, site = divmod(n, len(contexts))
                rule = Rhythm(self._choices[choice], False, "", removes, *contexts[site])
                result = stressed ^ changed[choice] & sites[site]
                yield Grid(bits, (*grid.rules, rule), result, errors)

    def _columns(self, bits: Bits) -> NDArray[np.float32]:
        return np.array(bits[..., self._words] >> self._places & 1, np.float32)


@cache
def _feet() -> list[Feet]:
    usual = (rule.action for rule in rhythms() if isinstance(rule.action, Feet))
    others = []
    for feet, (near, far), outside in product(_FEET, permutations(SIDES), EXTRAMETRICAL[:2]):
        plain = Feet(feet, near, outside)
        for degenerate, iterative in product((False, True), repeat=2):
            others.append(plain._replace(degenerate=degenerate, iterative=iterative))
        for exhaustive, edges in product((False, True), [(), (far,), (near, far)]):
            others.append(plain._replace(exhaustive=exhaustive, edges=edges))
    return list(dict.fromkeys([*(feet for feet in usual if not feet.within), *others]))


@cache
def _contexts() -> list[Context]:
    """The shapes before and after a syllable, the shortest first."""
    shapes = [
        shape
        for size in range(_MAX_CONTEXT + 1)
        for shape in product(Neighbours.KINDS, repeat=size)
        if "#" not in shape[:-1]
    ]
    pairs = [(one[::-1], other) for one, other in product(shapes, repeat=2)]
    short = [pair for pair in pairs if len(pair[0] + pair[1]) <= _MAX_CONTEXT]
    return sorted(short, key=lambda pair: len(pair[0] + pair[1]))
