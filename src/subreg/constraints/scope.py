"""What the names in a typed constraint stand for: an alphabet, its features, and its classes."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from itertools import product
from typing import Any, cast

from subreg.constraints.bundles import PLAIN, attribute_of, features_of, implied_by
from subreg.constraints.classes import (
    Description,
    InContext,
    SymbolClass,
    Term,
    Variable,
    bundles,
    symbol_union,
)
from subreg.constraints.conditions import Agreement
from subreg.constraints.constraint import Constraint, EmptyClassError
from subreg.constraints.factors import Factor, Position
from subreg.constraints.features import FeatureTable
from subreg.constraints.pairs import pair_name, require_few_symbols
from subreg.constraints.parser import FORMS, HASH_ADVICE, Parser, Statement, Written
from subreg.constraints.printer import EXCEPT, class_text
from subreg.constraints.projection import as_tier
from subreg.constraints.relations import ADJACENT, OF_TREES
from subreg.constraints.variables import as_written, instances_under, variables_of, with_signs
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Kind
from subreg.core.symbols import braced, shortened, spaced

_MOST_ALTERNATIVES = 100_000


class Scope:
    """Reads constraints and tiers. With a `mark`, labels are bundles, and need no alphabet."""

    def __init__(
        self,
        alphabet: Iterable[str],
        kind: Kind = "words",
        table: FeatureTable | None = None,
        mark: str | None = None,
        contexts: bool = False,
    ) -> None:
        self.alphabet, self.kind, self.mark, self.contexts = (
            frozenset(alphabet),
            kind,
            mark,
            contexts,
        )
        self.table = FeatureTable(table.values if table else {})
        # What `class` lines define over bundles.
        self._defined: dict[str, tuple[Description, ...]] = {}
        self._tiers: dict[tuple[Written, bool], frozenset[Any]] = {}
        if contexts and kind != "words":
            raise InputError("contexts are for words. Remove the line `context: 2`.")
        if contexts:
            require_few_symbols(len(self.alphabet))

    @cached_property
    def features(self) -> frozenset[str]:
        """Those of its labels. Without a mark, each label is its own one feature."""
        if not self.mark:
            return self.alphabet
        written = {feature for label in self.alphabet for feature in features_of(label, self.mark)}
        return frozenset(written).union(*map(implied_by, written))

    @cached_property
    def _known(self) -> frozenset[str]:
        return self.alphabet | self.features

    def parser(self, text: str) -> Parser:
        return Parser(text, self._known, self.kind, self.contexts)

    def constraint(
        self, text: str, tier: Written | None = None, in_features: bool = False
    ) -> Constraint:
        """`tier` is the one in force if it names none."""
        statement = self.parser(text).statement()
        statement = statement._replace(tier=statement.tier or tier)
        in_features = in_features or self._is_in_features(statement)
        variables = variables_of(statement)
        attributes = [
            v for v in variables if not self.table.has(v.feature) and self.kind == "trees"
        ]
        if attributes:
            return self._agreement(statement, variables)
        if not (variables or statement.proviso):
            return self._plain(statement, in_features)
        instances: list[Constraint] = []
        empty: EmptyClassError | None = None
        for signed in with_signs(statement, variables):
            try:
                instances.append(self._plain(signed, in_features))
            except EmptyClassError as error:
                empty = error
        if empty and not instances:
            raise empty
        under = [
            each
            for plain in instances
            for each in instances_under(statement.proviso, plain, self.contexts)
        ]
        return as_written(statement, under)

    def tier(self, text: str, in_features: bool = False) -> frozenset[Any]:
        return self._tier(self.parser(text).tier(), in_features)

    def checked_tier(self, text: str, in_features: bool = False) -> Written:
        """That of a `tier` line, which each constraint below it reads in its own way."""
        written = self.parser(text).tier()
        self._tier(written, in_features or self._is_in_features(Statement((), (), written)))
        return written

    def given_tiers(self, given: Any) -> list[frozenset[str]]:
        """Those of a learner. Each is a set, or text: `a e i`, `aei`, `[+syl]`, `{[+syl] h}`."""
        tiers = []
        for each in given if isinstance(given, list | tuple) else [given]:
            if isinstance(each, str) and "[" in each and each.strip() not in self.alphabet:
                tiers.append(self.tier(each))
            else:
                tiers.append(as_tier(each, self.alphabet))
                require_known(tiers[-1], self.alphabet)
            if not tiers[-1]:
                raise InputError(f"the tier {shortened(str(each))} has no symbol of the data.")
        return tiers

    def widened(self, constraint: Constraint) -> Constraint:
        """One over pairs, with all that its descriptions stand for, also what no word has."""
        tier = None
        if constraint.needs_tier:
            tier = self._pairs(Written(cast(SymbolClass, constraint.tier).terms))
        positions = [
            position and position.with_members(self._pairs_on(Written(position.terms), tier))
            for position in constraint.positions
        ]
        factor = Factor.of(positions, constraint.factor.relation)
        return Constraint(
            factor, cast(SymbolClass, constraint.tier).with_members(tier or factor.symbols)
        )

    def define(self, value: str, written: Written) -> None:
        """As a `class` line does."""
        self._tiers.clear()
        if self.kind == "trees":
            self._defined[value] = self._bundles(written).terms
        members = () if self.mark else self.symbols(written, self.alphabet)
        self.table.values.update(FeatureTable({value: members}).values)

    def symbols(self, written: Written, within: frozenset[str]) -> Any:
        """A symbol, or a set. A description stands for those `within` that fit it."""
        parts = [self._part(term, within) for term in written.terms]
        if not written.in_braces:
            return parts[0]
        if not written.excepted:
            return symbol_union(parts)
        if not parts[0].issuperset(written.excepted):
            raise InputError(
                f"after `{EXCEPT}`, list some of the symbols of {class_text(parts[0])}: "
                f"{braced(parts[0])}."
            )
        return parts[0].without(frozenset(written.excepted))

    def _part(self, term: Term, within: frozenset[str]) -> Any:
        if isinstance(term, Description):
            return self.table.members(term.has, within, term.lacks)
        if not isinstance(term, str):
            raise InputError(f"an edge cannot stand here. {FORMS['contexts']}")
        if term not in self.alphabet:
            require_known([term], self.alphabet, self._advice_on(term))
        return term

    def _advice_on(self, unknown: str) -> str:
        if "#" in unknown:
            return HASH_ADVICE
        if self.kind == "words" and unknown in OF_TREES:
            return f"`{unknown}` is for trees. {FORMS['words']}"
        if self.kind == "words" and "/" in unknown and not self.contexts:
            return "A symbol with its context, such as b/a_, needs the line `context: 2`."
        return FORMS["contexts" if self.contexts else self.kind]

    def _is_in_features(self, statement: Statement) -> bool:
        """Whether it says more than a ban of two listed labels, or classes of them, can."""
        if self.kind == "words":
            return False
        indexed = ADJACENT.issuperset(statement.relations)
        if statement.daughters or statement.guards or len(statement.positions) > 2 or not indexed:
            return True
        classes = filter(None, (*statement.positions, statement.tier))
        terms = [term for written in classes for term in written.terms]
        if self.mark:
            return not self.alphabet.issuperset(terms) or self.features.issuperset(terms)
        named = (
            f for term in terms if isinstance(term, Description) for f in term.has + term.lacks
        )
        return any(f in self.alphabet and f not in self.table.values for f in named)

    def _plain(self, statement: Statement, in_features: bool) -> Constraint:
        positions, relations, written_tier, daughters, _, written_guards = statement
        any_tier = relations[0] == "precedence" or (self.contexts and len(positions) < 2)
        tier = self._tier(written_tier, in_features) if written_tier else None
        classes: list[Position]
        if in_features:
            classes = [position and self._bundles(position) for position in positions]
        elif self.contexts:
            classes = [p and self._pairs_on(p, None if any_tier else tier) for p in positions]
        else:
            classes = [
                p and _as_position(self.symbols(p, tier or self.alphabet)) for p in positions
            ]
        factor = Factor.of(classes, relations)
        if any_tier and (self.contexts or tier is None):
            tier = factor.symbols if self.contexts else self.alphabet
        if tier is None:
            raise InputError("this constraint has no tier. Add one, as in `on {a b c}` or `on []`.")
        guards = (g._replace(daughter=self._bundles(g.daughter)) for g in written_guards)
        return Constraint(factor, tier, self.kind, daughters, tuple(guards))

    def _tier(self, written: Written, in_features: bool) -> frozenset[Any]:
        if (written, in_features) not in self._tiers:
            tier: frozenset[Any] | str
            if in_features:
                tier = self._bundles(written)
            elif self.contexts:
                tier = self._pairs(written)
            else:
                tier = self.symbols(written, self.alphabet)
            self._tiers[written, in_features] = frozenset([tier]) if isinstance(tier, str) else tier
        return self._tiers[written, in_features]

    def _pairs(self, written: Written) -> frozenset[str]:
        pairs: set[tuple[str | None, str | None]] = set()
        if written.excepted:
            written = Written(tuple(self.symbols(written, self.alphabet)))
        for term in written.terms:
            if not isinstance(term, InContext):
                pairs.update(product([None, *self.alphabet], self._side([term], edge=False)))
            elif term.after is None:
                pairs.update(product(self._side(term.symbols), [None]))
            else:
                pairs.update(product(self._side(term.after), self._side(term.symbols, edge=False)))
        return frozenset(map(pair_name, pairs))

    def _side(self, terms: Iterable[Term], edge: bool = True) -> Iterator[str | None]:
        for term in terms:
            part = None if term is None and edge else self._part(term, self.alphabet)
            yield from part if isinstance(part, frozenset) else [part]

    def _pairs_on(self, written: Written, tier: frozenset[str] | None) -> frozenset[str]:
        """A bare symbol, or a class in brackets, stands for as much of it as is on the tier."""
        pairs = self._pairs(written)
        if tier is None:
            return pairs
        for term in written.terms:
            if isinstance(term, Description):
                continue
            part = self._pairs(Written((term,)))
            sides = (*term.symbols, *(term.after or ())) if isinstance(term, InContext) else ()
            described = any(isinstance(side, Description) for side in sides)
            if not described and (part.isdisjoint(tier) or (sides and not part <= tier)):
                raise InputError(
                    f"the tier lacks {shortened(min(part - tier))}, so the constraint would "
                    "not ban it. Put the factor's own symbols on its tier."
                )
        return pairs & tier

    def _bundles(self, written: Written) -> SymbolClass:
        if not written.terms:
            raise InputError("`{}` has no label in it. For all labels, write `[]`.")
        found: list[Description] = []
        for term in written.terms:
            has, lacks, _ = term if isinstance(term, Description) else Description((str(term),))
            choices = [self._alternatives(feature) for feature in has]
            # To be outside a class is to fail each of its descriptions in some way.
            excluded = (d for f in (*lacks, *written.excepted) for d in self._alternatives(f))
            choices += map(_ways_to_fail, excluded)
            if math.prod(map(len, choices)) > _MOST_ALTERNATIVES:
                raise LimitExceeded(
                    f"spelled out, a class here has over {_MOST_ALTERNATIVES:,} alternatives, "
                    "which is the limit. Give its labels a feature that they share."
                )
            found += map(_conjunction, product(*choices))
        if not found:
            raise EmptyClassError("an empty class matches nothing, so this would ban nothing.")
        return bundles(*found)

    def _alternatives(self, feature: str) -> Sequence[Description]:
        if feature in self._defined:
            return self._defined[feature]
        if feature in self.table.values:
            return [Description((label,)) for label in sorted(self.table.values[feature])]
        if self.alphabet and not self.features & {feature, feature.removesuffix(PLAIN)}:
            raise _no_such_feature(feature, feature, self.features)
        return [Description((feature,))]

    def _agreement(self, statement: Statement, variables: list[Variable]) -> Constraint:
        attributes = set(map(attribute_of, self.features))
        for variable in variables:
            if self.alphabet and variable.feature not in attributes:
                raise _no_such_feature(f"{variable.feature}=…", variable.feature, attributes)
        by_position = [variables_of(Statement((position,), ())) for position in statement.positions]
        constraint = self._plain(statement, in_features=True)
        with suppress(ValueError):
            (one,), (other,) = by_position
            opposed = one.negated != other.negated and one.letter == other.letter
            single = all(len(position) == 1 for position in constraint.positions)
            if opposed and single and not (statement.daughters or statement.proviso):
                return replace(constraint, condition=Agreement(one.feature, other.feature))
        raise InputError(
            "a variable stands in both positions of a ban of two nodes, once with a minus, as in "
            '`*[αCase] ◁ [amod -αCase]` or `*[nsubj αNumber] ↔ [aux -α"Number[abs]"]`.'
        )


def require_known(symbols: Iterable[str], alphabet: Collection[str], advice: str = "") -> None:
    if unknown := {symbol for symbol in symbols if symbol not in alphabet}:
        listed = spaced(sorted(alphabet)[:100]) + (" …" if len(alphabet) > 100 else "")
        raise InputError(
            f"the grammar's alphabet has no {shortened(spaced(sorted(unknown)), 200)}. "
            f"It has: {listed}" + (f". {advice}" if advice else "")
        )


def _as_position(symbols: Any) -> Position:
    """A union keeps no name, since its classes were read within the tier."""
    is_union = isinstance(symbols, SymbolClass) and len(symbols.terms) > 1
    return frozenset(symbols) if is_union else symbols


def _ways_to_fail(term: Description) -> list[Description]:
    return [*(Description((), (f,)) for f in term.has), *(Description((f,)) for f in term.lacks)]


def _conjunction(terms: Sequence[Description]) -> Description:
    has = dict.fromkeys(feature for term in terms for feature in term.has)
    lacks = dict.fromkeys(feature for term in terms for feature in term.lacks)
    return Description(tuple(has), tuple(lacks))


def nearest_feature(name: str, known: Iterable[str]) -> str:
    """A sentence that offers it, in whatever case it has; or nothing."""
    by_lower_case = {other.lower(): other for other in sorted(known) if other}
    nearest = get_close_matches(name.lower(), by_lower_case, 1)
    return f" Did you mean `{shortened(by_lower_case[nearest[0]])}`?" if nearest else ""


def _no_such_feature(shown: str, name: str, known: Iterable[str]) -> InputError:
    return InputError(
        f"no label has the feature `{shortened(shown)}`.{nearest_feature(name, known)}"
    )
