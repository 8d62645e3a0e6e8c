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

from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.formulas.automata import Transitions, compiled
from subreg.formulas.logic import Expression, Leaf, atoms, subformulas, with_atoms
from subreg.formulas.logic import joined
from subreg.languages.sampling.counting import PathCounts
from subreg.learners.formula.assembly import Assembly, on_one_tier, shortened
from subreg.learners.formula.beam import Fit, best_atoms
from subreg.learners.formula.descriptions import CodedAtom
from subreg.learners.formula.edits import Edits, is_well_formed
from subreg.learners.formula.selection import splitting
from subreg.learners.formula.words import LabelledWords
from subreg.matching.steps import Array

# These bound the time: the states of a formula, the real words that are held against as many
# random ones, and the atoms of one search that are tried in the formula.
_MAX_STATES, _COMPARED, _TRIED = 3_000, 512, 4


class SizePrinciple:
    def __init__(self, assembly: Assembly) -> None:
        self._assembly, self._words = assembly, assembly.words
        self._descriptions = assembly.descriptions
        self._machine, self._length = cache(self._compiled), cache(self._total_length)

    def narrowed(self, formula: Expression) -> Expression:
        """The formula itself, unless its words on the wider side look like random strings."""
        with suppress(LimitExceeded):
            shares = self._log_shares(formula)[:, self._words.lengths].sum(axis=1)
            narrow = bool(shares[1] < shares[0])
            self._most_errors = self._assembly.errors(formula)
            best = self._improved(formula, narrow)
            contrast = self._contrast(best, not narrow) if best != formula else None
            if contrast and best_atoms(*contrast)[0][0] >= 0:
                return best
        return formula

    def _improved(self, formula: Expression, side: bool) -> Expression:
        while contrast := self._contrast(formula, side):
            options = {*self._with_new_atom(formula, *contrast), *self._edited(formula, *contrast)}
            shortlist = sorted(options, key=lambda each: (self._length(each), str(each)))[:_TRIED]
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
        """With one edit of one atom, or with one tier for several."""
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
        words, (machine, groups) = self._words, self._machine(formula)
        numbers = np.flatnonzero(words.members(self._assembly.accepted(formula)) == side)
        if not len(numbers):
            return None
        real = words.words.take(numbers[:: -(-len(numbers) // _COMPARED)])
        lengths = np.diff(real.bounds).repeat(_COMPARED // len(real))
        source = (machine if side else machine.complement()).acceptor(real.alphabet, groups)
        counts = PathCounts(source)
        counts.total(real.longest)
        drawn = counts.drawn(lengths, np.random.default_rng(0))
        bounds = np.append(real.bounds, real.bounds[-1] + drawn.ends)
        both = Coded(real.alphabet, np.append(real.codes, drawn.codes), bounds)
        mixed = LabelledWords(both, np.arange(len(both)) < len(real))
        cells = [mixed.everything]
        for truth in map(mixed.truth, atoms(formula)[:3]):
            cells = [part for cell in cells for part in (cell & truth, cell & ~truth) if part]
        return Edits(mixed, self._descriptions), splitting(mixed, cells)

    def _total_length(self, formula: Expression) -> float:
        words = self._words
        verdicts = words.members(self._assembly.accepted(formula)).astype(np.intp)
        try:
            shares = self._log_shares(formula)[verdicts, words.lengths].sum()
        except LimitExceeded:
            return math.inf
        sides = words.code_length(verdicts.sum(), words.count - verdicts.sum())
        return round(self._assembly.length(formula) + float(sides + shares), 6)

    def _log_shares(self, formula: Expression) -> Array:
        """By verdict and by length, that of the strings which get it."""
        machine, groups = self._machine(formula)
        chances = np.bincount(groups) / len(groups)
        ahead = np.array([~machine.final, machine.final], np.float64)
        shares = []
        for _ in range(self._words.lengths[-1] + 1):
            shares.append(ahead[:, 0])
            ahead = ahead[:, machine.targets] @ chances
        return np.asarray(np.log(np.maximum(np.array(shares).T, np.finfo(float).tiny)))

    def _compiled(self, formula: Expression) -> tuple[Transitions, Array]:
        decoded = with_atoms(formula, self._descriptions.decoded)
        return compiled(decoded, self._descriptions.alphabet, _MAX_STATES)
