"""The two conditions of Definition 8 in *Syntactic Learning over Tree Tiers*, each by itself.

The canonical grammar has every least tier of every factor, and most are not needed. So, as in the
definition, a condition holds if some grammar for the same language meets it.
`docs/methods/exact.md` gives the reading in full. Each test is for an MTSL language with k=2,
and gives None if it holds.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import Word, too_many_states
from subreg.automata.minimisation import minimised
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, TwoPath, paths
from subreg.core.items import Item
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.one_tier import OneTierGrammar
from subreg.index.path_index import PathIndex
from subreg.languages.hierarchy.witnesses import Witness
from subreg.languages.sampling.shortest_words import shortest_words

Symbols = frozenset[str]
# For some factors, symbols that must be off their one tier.
_OffTier = dict[Factor, Symbols]

# Each allowed state brings one path to try. A grammar's automaton costs as much as so many.
_STEPS_PER_CONSTRAINT = 20
_WORDS_AT_ONCE = 20


class Conditions:
    def __init__(self, minimal: Acceptor, index: PathIndex, max_states: int) -> None:
        self._outside, self._index, self._max_states = _complement(minimal), index, max_states
        self._alphabet, self._steps = index.alphabet.symbols, 0
        sides = [None, *self._alphabet]
        every = (Factor(left, right) for left, right in product(sides, sides))
        sets = ((f, [entry.interveners for entry in index.sets(f)]) for f in every)
        # The factors that the language lacks, each with its minimal intervener sets.
        self._sets = {factor: minimal_sets for factor, minimal_sets in sets if all(minimal_sets)}

    def dependent(self) -> Witness | None:
        """A factor's only tier that can be independent is the one that CUTIA gives it."""
        cutia = OneTierGrammar(self._index).constraints()
        if not (words := self._wrongly_accepted(c for c in cutia if not self._tied(c))):
            return None
        word = words[0]
        constraint = self._least(*next(self._violating(word)))
        return Witness(word, constraints=(constraint,), together=self._tied(constraint))

    def not_unique(self) -> Witness | None:
        """Choose a least tier for each factor, so that the wrong words met so far are rejected."""
        words: list[Word] = []
        violating: list[list[TwoPath]] = []
        while (off_tier := self._choice(violating)) is not None:
            chosen = (self._least(f, off_tier.get(f, frozenset())) for f in self._sets)
            if not (new := self._wrongly_accepted(chosen)):
                return None
            for word in new:
                words.append(word)
                violating.append(list(self._violating(word)))
        # Up to the first word that no choice can reject along with those before it.
        count = bisect_left(
            range(len(words)), True, key=lambda n: self._choice(violating[:n]) is None
        )
        words, violating, needed = words[:count], violating[:count], list(range(count))
        for number in range(count - 1):
            fewer = [other for other in needed if other != number]
            if self._choice([violating[other] for other in fewer]) is None:
                needed = fewer
        earlier = self._choice([violating[number] for number in needed[:-1]]) or {}
        factor, passed = violating[-1][0]
        return Witness(
            words[-1],
            alternatives=tuple(words[number] for number in needed[:-1]),
            constraints=(self._least(factor, earlier[factor]), self._least(factor, passed)),
        )

    def _choice(self, violating: list[list[TwoPath]]) -> _OffTier | None:
        """One path of each word, such that one tier for each factor shows them all."""
        waiting: list[_OffTier] = [{}]
        while waiting:
            off_tier = waiting.pop()
            options = []
            for word_paths in violating:
                self._spend(len(word_paths))
                wider = [(f, passed | off_tier.get(f, passed)) for f, passed in word_paths]
                if not any(off_tier.get(f) == off for f, off in wider):
                    options.append([(f, off) for f, off in wider if self._banned(f, off)])
            if not options:
                return off_tier
            waiting += (off_tier | {f: off} for f, off in reversed(min(options, key=len)))
        return None

    def _violating(self, word: Word) -> Iterator[TwoPath]:
        ordered = sorted(paths(Item(word)), key=lambda path: (len(path.interveners), str(path)))
        return (path for path in ordered if self._banned(*path))

    def _banned(self, factor: Factor, off_tier: Symbols) -> bool:
        return (
            factor in self._sets
            and factor.symbols.isdisjoint(off_tier)
            and not any(map(off_tier.issuperset, self._sets[factor]))
        )

    def _least(self, factor: Factor, off_tier: Symbols) -> Constraint:
        """A constraint of the canonical grammar whose tier has none of these."""
        sets = self._sets[factor]
        tier = set().union(*sets) - off_tier
        for symbol in sorted(
            tier.difference(*(interveners for interveners in sets if len(interveners) == 1))
        ):
            if not any(map((tier - {symbol}).isdisjoint, sets)):
                tier.remove(symbol)
        return Constraint(factor, factor.symbols | tier)

    def _tied(self, constraint: Constraint) -> tuple[str, ...]:
        """A smallest intervener set of a tier symbol that breaks independence, or nothing."""
        sets, smallest = self._sets[constraint.factor], dict[str, int]()
        for interveners in sets:
            for symbol in interveners:
                smallest.setdefault(symbol, len(interveners))
        for interveners in sets:
            new_on_tier = {
                s for s in interveners & constraint.tier if smallest[s] == len(interveners)
            }
            if new_on_tier and new_on_tier != interveners:
                return tuple(sorted(interveners))
        return ()

    def _wrongly_accepted(self, constraints: Iterable[Constraint]) -> list[Word]:
        """The first few such words, since each automaton takes long to build."""
        listed = list(constraints)
        self._spend(_STEPS_PER_CONSTRAINT * len(listed))
        machine = ListedGrammar(self._alphabet, listed).acceptor(self._max_states)
        wrong = minimised([machine, self._outside], self._max_states)
        if not wrong.state_count:
            return []
        return list(shortest_words([wrong], _WORDS_AT_ONCE, None, None, self._max_states))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._max_states:
            raise too_many_states(self._max_states)


def _complement(minimal: Acceptor) -> Acceptor:
    table = np.pad(minimal.table(), ((0, 1), (0, 0)), constant_values=-1)
    table[table < 0] = minimal.state_count
    sources, symbols = np.indices(table.shape).reshape(2, -1)
    final = ~np.append(minimal.final, False)
    return Acceptor.of(minimal.alphabet, [0], final, sources, symbols, table.ravel())
