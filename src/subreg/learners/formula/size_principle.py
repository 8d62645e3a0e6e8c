"""What the words themselves say, if they were drawn at random from the good and the bad strings.

Suppose that all good words have two rare factors, and no bad word has either. One factor separates
them, but it leaves the other a coincidence. A formula that is true of fewer strings makes the good
words cheaper to describe: the size principle (Tenenbaum and Griffiths 2001). So the objective gains
a term: for each word, the log of the share of strings of its length that get the same verdict.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from subreg.automata.transitions import Transitions
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.formulas.automata import compiled
from subreg.formulas.logic import Expression, Leaf, atoms, joined, subformulas
from subreg.languages.sampling.counting import PathCounts
from subreg.learners.formula.assembly import Assembly, on_one_tier, shortened, with_class_split
from subreg.learners.formula.beam import Fit, best_atoms
from subreg.learners.formula.edits import Edits, is_well_formed
from subreg.learners.formula.selection import splitting
from subreg.learners.formula.words import LabelledWords
from subreg.matching.steps import Array

# These bound the time: the states of a formula, the real words that are held against as many
# random ones, and the atoms of one search that are tried in the formula.
MAX_STATES, _COMPARED, _TRIED = 3_000, 512, 4
SEED = 0


class SizePrinciple:
    """It applies only if the words on the wider side of a formula look like random strings.

    Real words and designed stimuli do not, and there the shortest formula stands.
    """

    def __init__(self, assembly: Assembly, shortest: Expression) -> None:
        self._assembly, self._words = assembly, assembly.words
        self._descriptions, self._shortest = assembly.descriptions, shortest
        self._machine, self._length = cache(self._compiled), cache(self._total_length)
        self._most_errors = assembly.errors(shortest)
        self._applies = False
        with suppress(LimitExceeded):
            shares = self._log_shares(self._machine(shortest))[:, self._words.lengths].sum(axis=1)
            self._narrow_side = bool(shares[1] < shares[0])
            contrast = self._contrast(shortest, not self._narrow_side) if atoms(shortest) else None
            self._applies = bool(contrast and best_atoms(*contrast)[0][0] >= 0)

    def narrowed(self) -> Expression:
        if not self._applies:
            return self._shortest
        return self._improved(self._shortest, self._narrow_side)

    def prefers(
        self, machine: Transitions, length: float, verdicts: Array, formula: Expression
    ) -> bool:
        """Whether a machine that is shorter than the formula stays so with this term."""
        if formula == self._shortest:
            return True
        return length + self._words_length(machine, verdicts) < self._length(formula)

    def _improved(self, formula: Expression, side: bool) -> Expression:
        while contrast := self._contrast(formula, side):
            options = [*self._with_new_atom(formula, *contrast), *self._edited(formula, *contrast)]
            shortlist = sorted(dict.fromkeys(options), key=self._length)[:_TRIED]
            best = min([formula, *map(self._pruned, [formula, *shortlist])], key=self._length)
            if best == formula:
                break
            formula = best
        return formula

    def _pruned(self, formula: Expression) -> Expression:
        shorter = min([formula, *filter(self._fits, shortened(formula))], key=self._length)
        return formula if shorter is formula else self._pruned(shorter)

    def _fits(self, formula: Expression) -> bool:
        return self._assembly.errors(formula) <= self._most_errors

    def _with_new_atom(self, formula: Expression, edits: Edits, fit: Fit) -> Iterator[Expression]:
        """As a new leaf, or in place of a part."""
        found = best_atoms(edits, fit, atoms(formula), sets=False)[:_TRIED]
        literals = [Leaf(atom, negated) for _, atom in found for negated in (False, True)]
        for _, context in subformulas(formula):
            yield from filter(self._fits, map(context, literals))
        for accepted, context, connective, parts in self._assembly.grown(formula, literals):
            if (accepted ^ self._words.good).bit_count() <= self._most_errors:
                yield context(joined(connective, parts))

    def _edited(self, formula: Expression, edits: Edits, fit: Fit) -> Iterator[Expression]:
        """With one edit of one atom, a class split, or one tier for several."""
        yield from filter(self._fits, with_class_split(formula))
        for part, context in subformulas(formula):
            if not isinstance(part, Leaf):
                continue
            near, contrasted = self._assembly.edits.of(part.atom), edits.of(part.atom)
            errors = self._assembly.errors_in(context, part.negated)(near.truths)
            scores = self._words.errors_length(errors) + near.lengths + fit(contrasted.truths)
            rows = np.flatnonzero(errors <= self._most_errors)
            best = map(near.atom, rows[np.argsort(scores[rows].round(6), kind="stable")[:_TRIED]])
            for atom in filter(is_well_formed, best):
                yield context(Leaf(atom, part.negated))
                yield from filter(self._fits, [on_one_tier(formula, part.atom.tier, atom.tier)])

    def _contrast(self, formula: Expression, side: bool) -> tuple[Edits, Fit] | None:
        """For telling the words with this verdict from random strings with the same."""
        words, machine = self._words, self._machine(formula)
        numbers = np.flatnonzero(words.members(self._assembly.accepted(formula)) == side)
        if not len(numbers):
            return None
        real = words.words.take(numbers[:: -(-len(numbers) // _COMPARED)])
        lengths = np.diff(real.bounds).repeat(_COMPARED // len(real))
        source = (machine if side else machine.complement()).acceptor(real.alphabet)
        counts = PathCounts(source)
        counts.total(real.longest)
        drawn = counts.drawn(lengths, np.random.default_rng(SEED))
        bounds = np.append(real.bounds, real.bounds[-1] + drawn.ends)
        both = Coded(real.alphabet, np.append(real.codes, drawn.codes), bounds)
        mixed = LabelledWords(both, np.arange(len(both)) < len(real))
        cells = [mixed.everything]
        for truth in map(mixed.truth, atoms(formula)[:3]):
            cells = [part for cell in cells for part in (cell & truth, cell & ~truth) if part]
        return Edits(mixed, self._descriptions), splitting(mixed, cells)

    def _total_length(self, formula: Expression) -> float:
        verdicts = self._words.members(self._assembly.accepted(formula))
        try:
            words_length = self._words_length(self._machine(formula), verdicts)
        except LimitExceeded:
            return math.inf
        return round(self._assembly.length(formula) + words_length, 6)

    def _words_length(self, machine: Transitions, verdicts: Array) -> float:
        """That of the words, less that of as many random strings."""
        words, accepted = self._words, int(verdicts.sum())
        shares = self._log_shares(machine)[verdicts.astype(np.intp), words.lengths].sum()
        return float(words.code_length(accepted, words.count - accepted) / words.weight + shares)

    def _log_shares(self, machine: Transitions) -> Array:
        """By verdict and by length, that of the strings which get it."""
        chances = np.bincount(machine.columns) / len(machine.columns)
        ahead = np.array([~machine.final, machine.final], np.float64)
        shares = []
        for _ in range(self._words.lengths[-1] + 1):
            shares.append(ahead[:, 0])
            ahead = ahead[:, machine.targets] @ chances
        return np.asarray(np.log(np.maximum(np.array(shares).T, np.finfo(float).tiny)))

    def _compiled(self, formula: Expression) -> Transitions:
        descriptions = self._descriptions
        return compiled(descriptions.spelled(formula), descriptions.alphabet, MAX_STATES)
