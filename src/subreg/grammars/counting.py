"""How often each item violates each constraint of a grammar."""

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.core.batches import Batch
from subreg.grammars.contexts.pairs import paired_item
from subreg.grammars.grammar import Grammar
from subreg.grammars.listed import ListedGrammar
from subreg.matching.steps import Array


class ViolationCounter:
    def __init__(self, grammar: Grammar) -> None:
        self.constraints, self._grammar = grammar.all_constraints(), grammar
        self._columns: dict[Constraint, list[int]] = {}
        for column, constraint in enumerate(self.constraints):
            for instance in set(constraint.instances):
                self._columns.setdefault(instance, []).append(column)
        symbols = set(grammar.alphabet)
        if grammar.domain == "pairs":
            symbols = set().union(*(constraint.tier for constraint in self.constraints))
        self._list = ListedGrammar(symbols, self.constraints, grammar.kind, grammar.reading)
        self._codes = {symbol: code for code, symbol in enumerate(self._list.alphabet, 1)}
        self._codes |= {new: self._codes[old] for new, old in grammar.stand_ins.items()}

    def counts(self, batch: Batch) -> Array:
        """By item and constraint, for items without unknown symbols."""
        if self._grammar.domain == "pairs":
            batch = Batch(list(map(paired_item, batch.items)), "words")
        counts = np.zeros((len(batch.items), len(self.constraints)), np.int64)
        coded = batch.coded(self._codes, len(self._list.alphabet) + 1)
        for item, _, violated in self._list._violations_in(batch, coded):
            counts[item, [column for each in violated for column in self._columns[each]]] += 1
        return counts
