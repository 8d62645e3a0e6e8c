"""The classes that a learned rule may name, and the length of a rule's description, in nats."""

from collections.abc import Collection
from functools import cache

import numpy as np

from subreg.alternations.inventory import EDGE_CODE, FIRST_SEGMENT, Array, Inventory
from subreg.alternations.learning.kernels.contexts import MAX_PARTS, NO_PART, best_class
from subreg.alternations.rules import ANY_SEGMENT, BOUNDARIES, EDGE, MORPHEME_BOUNDARY, Rule
from subreg.alternations.tables import Cascade, RuleTable, rule_table
from subreg.constraints.classes import Description, Term
from subreg.constraints.parser import Written
from subreg.learners.search.vocabulary import CHOICE, TIER_VALUES, Vocabulary, symbol_length

# That there is one more rule; whether it inserts, deletes or changes; and its direction.
RULE_LENGTH = 4 * CHOICE
# Added for a rule with no context. A segment that is always changed alike would not be posited.
UNCONDITIONAL_LENGTH = 4 * CHOICE


class Descriptions:
    """A class is a union of *parts*: natural classes, and single symbols.

    It also keeps the tables of the rules that it has seen, since searches try each rule often.
    """

    def __init__(self, inventory: Inventory, used: Array, abstract: Collection[str]) -> None:
        """Of natural classes that have the same `used` codes, it keeps the shortest.

        An `abstract` symbol never surfaces, and is named among the few of its kind.
        """
        self._abstract = abstract
        self.inventory, named = inventory, FIRST_SEGMENT + len(inventory.symbols)
        common = np.concatenate([[True], used[FIRST_SEGMENT:named]])
        vocabulary = Vocabulary(inventory.symbols, inventory.table, common)
        self._value_lengths = vocabulary.value_lengths
        self.symbol_length = symbol_length(int(common.sum()))
        # That of `[]` and of `+`. A phonologist names the sounds that change and that trigger it.
        self.any_length = self.symbol_length + CHOICE
        self.parts: list[Term] = [Description(each.values or ()) for each in vocabulary.natural]
        described = len(self.parts)
        self.parts += [EDGE, *BOUNDARIES, *inventory.symbols]
        self.members = np.array([inventory.members(Written((part,))) for part in self.parts])
        self.lengths = np.array(list(map(self.term_length, self.parts)), np.float32)
        # The part that is just the symbol with a code.
        self.singles = described + self.members[described:].argmax(axis=0)
        rows = np.ascontiguousarray(self.members.T, np.float32)
        # What the kernels need to choose a class.
        self.arrays = rows, self.lengths, described, CHOICE, self.symbol_length + CHOICE
        may_be_tier = np.array([
            len(part.has) <= TIER_VALUES if isinstance(part, Description) else bool(members @ used)
            for part, members in zip(self.parts, self.members, strict=True)
        ])  # fmt: skip
        self.tier_parts = np.flatnonzero(may_be_tier & ~self.members[:, :FIRST_SEGMENT].any(axis=1))
        self.table, self.cascade = cache(self._table), cache(self._cascade)
        self.rule_length = cache(self._rule_length)

    def _table(self, rule: Rule) -> RuleTable:
        return rule_table(rule, self.inventory)

    def _cascade(self, rules: tuple[Rule, ...]) -> Cascade:
        return Cascade.of(list(map(self.table, rules)), self.inventory.size)

    def term_length(self, term: Term) -> float:
        if term in (Description(), MORPHEME_BOUNDARY):
            return self.any_length
        if isinstance(term, Description):
            values = sum(self._value_lengths[value] + CHOICE for value in term.has)
            return CHOICE + values + CHOICE * len(term.variables)
        if term in self._abstract:
            return symbol_length(len(self._abstract))
        return 2 * CHOICE if term in (EDGE, *BOUNDARIES) else self.symbol_length

    def class_length(self, written: Written) -> float:
        joins = CHOICE * (len(written.terms) - 1)
        exceptions = (self.symbol_length + CHOICE) * len(written.excepted)
        return sum(map(self.term_length, written.terms)) + joins + exceptions

    def change_length(self, change: str | Description | None) -> float:
        """The features of its variables are named here, and only pointed to in the context."""
        variables = change.variables if isinstance(change, Description) else ()
        features = sum(self._value_lengths["+" + v.feature] + CHOICE * v.negated for v in variables)
        return RULE_LENGTH + features + (self.term_length(change) if change else 0)

    def _rule_length(self, rule: Rule) -> float:
        classes = sum(map(self.class_length, filter(None, (*rule.positions, rule.tier))))
        contexts = CHOICE * (len(rule.left) + len(rule.right) + 2 * rule.if_identical)
        if {*rule.left, *rule.right} <= {ANY_SEGMENT}:
            contexts += UNCONDITIONAL_LENGTH
        return self.change_length(rule.change) + classes + contexts

    def written(self, parts: Array, members: Array) -> Written:
        """A class as the kernels give it. What its parts have beyond `members` is excepted."""
        numbers = sorted(parts[parts != NO_PART].tolist())
        lacking = np.flatnonzero(self.members[numbers].any(axis=0) & ~members)
        names = map(self.inventory.names.__getitem__, lacking)
        excepted = tuple(name for name in names if name in self.inventory.symbols)
        # As in `{[+cons] #}`.
        terms = sorted((self.parts[n] for n in numbers), key=lambda term: term == EDGE)
        return Written(tuple(terms), excepted, len(terms) > 1 or bool(excepted))

    def best_tier(self, gains: Array, natural_only: bool) -> Written:
        """The class of segments whose `gains`, by code, are highest for its length."""
        gains = np.where(np.arange(len(gains)) < FIRST_SEGMENT, 0.0, gains)
        members, parts = np.empty(len(gains), np.bool_), np.empty(MAX_PARTS, np.int64)
        best_class(
            gains, *self.arrays, True, natural_only, np.empty_like(self.lengths), members, parts
        )
        members[EDGE_CODE] = False
        return self.written(parts, members)
