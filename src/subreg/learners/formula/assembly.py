"""Joining atoms into the formula with the least description of itself and of its errors."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np

from subreg.formulas.logic import (
    AND,
    FALSE,
    IFF,
    OR,
    TRUE,
    Compound,
    Expression,
    Leaf,
    atoms,
    joined,
    negation,
    subformulas,
    value,
    with_atoms,
)
from subreg.learners.formula.beam import Fit, best_atoms
from subreg.learners.formula.descriptions import CodedAtom
from subreg.learners.formula.edits import Edits, is_well_formed
from subreg.matching.steps import Array

Context = Callable[[Expression], Expression]

# The formulas that are kept of each size, and the sizes tried past the best.
_WIDTH, _PATIENCE = 12, 3
# A class of up to so many symbols may give way to a test for each.
_SPLIT = 8


class Assembly:
    def __init__(self, edits: Edits) -> None:
        self.edits, self.words, self.descriptions = edits, edits.words, edits.descriptions

    def accepted(self, formula: Expression) -> int:
        return int(value(formula, self.words.truth, self.words.everything))

    def errors(self, formula: Expression) -> int:
        return (self.accepted(formula) ^ self.words.good).bit_count()

    def length(self, formula: Expression) -> float:
        """The objective, in nats."""
        errors = float(self.words.errors_length(self.errors(formula)))
        return round(self.descriptions.formula_length(formula) + errors, 6)

    def constant(self) -> Expression:
        return min(TRUE, FALSE, key=self.errors)

    def assembled(self, pool: Sequence[CodedAtom]) -> Expression:
        """A beam of formulas, which grow by a leaf at a time."""
        best, idle = self.constant(), 0
        literals = [Leaf(atom, negated) for atom in pool for negated in (False, True)]
        beam: list[Expression] = list(literals)
        seen = set(map(self.accepted, beam))
        while beam and idle < _PATIENCE:
            shortest = min([best, *beam], key=self.length)
            best, idle = shortest, idle + 1 if shortest is best else 0
            grown = [each for formula in beam for each in self.grown(formula, literals)]
            grown.sort(key=lambda each: ((each[0] ^ self.words.good).bit_count(), each[2] == IFF))
            beam = []
            for accepted, context, connective, parts in grown:
                if accepted not in seen and len(beam) < _WIDTH:
                    seen.add(accepted)
                    beam.append(context(joined(connective, parts)))
        return best

    def grown(
        self, formula: Expression, literals: Sequence[Leaf]
    ) -> Iterator[tuple[int, Context, str, tuple[Expression, Leaf]]]:
        """Each way to join a literal to a part: the words then accepted, and how to build it."""
        truths = list(map(self.accepted, literals))
        for part, context in subformulas(formula):
            without, matters = self.influence(context)
            present = self.accepted(part)
            for literal, truth in zip(literals, truths, strict=True):
                ways = (AND, present & truth), (OR, present | truth), (IFF, ~present ^ truth)
                for connective, joint in ways:
                    yield without ^ matters & joint, context, connective, (part, literal)

    def influence(self, context: Context) -> tuple[int, int]:
        """The words accepted if a part is false, and those for which the part matters."""
        without = self.accepted(context(FALSE))
        return without, without ^ self.accepted(context(TRUE))

    def errors_in(self, context: Context, negated: bool) -> Callable[[Array], Array]:
        """The formula's errors with each of some atoms in one leaf."""
        without, matters = self.influence(context)
        wrong = (without ^ matters if negated else without) ^ self.words.good
        rows = self.words.rows([matters & wrong, matters & ~wrong])

        def errors(truths: Array) -> Array:
            mended, spoiled = self.words.common(truths, rows)
            return np.asarray(wrong.bit_count() - mended + spoiled)

        return errors

    def fit_in(self, context: Context, negated: bool) -> Fit:
        errors = self.errors_in(context, negated)
        return lambda truths: self.words.errors_length(errors(truths))

    def polished(self, formula: Expression) -> Expression:
        """With each leaf revised or dropped under the objective itself."""
        while True:
            options = [
                formula,
                *shortened(formula),
                *without_iff(formula),
                *with_class_split(formula),
            ]
            tiers = sorted({atom.tier for atom in atoms(formula)})
            options += (on_one_tier(formula, *pair) for pair in permutations(tiers, 2))
            for part, context in subformulas(formula):
                if isinstance(part, Leaf):
                    fit = self.fit_in(context, part.negated)
                    (_, atom), *_ = best_atoms(self.edits, fit, [part.atom], afresh=False)
                    options.append(context(Leaf(atom, part.negated)))
            if (best := min(options, key=self.length)) is formula:
                return formula
            formula = min(best, self.assembled(atoms(best)), key=self.length)


def on_one_tier(formula: Expression, old: int, new: int) -> Expression:
    """With each atom on the `old` tier moved to the `new`, if it can be."""

    def moved(atom: CodedAtom) -> CodedAtom:
        other = atom._replace(tier=new)
        return other if atom.tier == old and atom.gaps and is_well_formed(other) else atom

    return with_atoms(formula, moved)


def without_iff(formula: Expression) -> Iterator[Expression]:
    """With just one of the two ways in which an `iff` can hold, or can fail."""
    for part, context in subformulas(formula):
        if isinstance(part, Compound) and part.connective == IFF:
            one, other = part.parts
            for first, second in (one, other), (negation(one), negation(other)):
                yield context(joined(AND, [first, second]))
                yield context(joined(OR, [first, negation(second)]))


def with_class_split(formula: Expression) -> Iterator[Expression]:
    """With `a a` or `b b` for `{a b} {a b}`."""
    for part, context in subformulas(formula):
        if not isinstance(part, Leaf):
            continue
        atom, connective = part.atom, AND if part.negated else OR
        for bits in dict.fromkeys(atom.classes):
            members = bits & atom.tier
            if atom.classes.count(bits) > 1 and 1 < members.bit_count() <= _SPLIT:
                singles = (1 << code for code in range(members.bit_length()) if members >> code & 1)
                rows = (tuple(one if c == bits else c for c in atom.classes) for one in singles)
                tests = (Leaf(atom._replace(classes=row), part.negated) for row in rows)
                yield context(joined(connective, tests))


def shortened(formula: Expression) -> Iterator[Expression]:
    """Without one of its parts."""
    for part, context in subformulas(formula):
        if isinstance(part, Compound):
            for place in range(len(part.parts)):
                rest = part.parts[:place] + part.parts[place + 1 :]
                yield context(joined(part.connective, rest) if len(rest) != 1 else rest[0])
