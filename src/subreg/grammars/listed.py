"""A grammar that is a plain list of constraints, such as one typed by hand."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain

from subreg.constraints.bundles import features_of, implied_by
from subreg.constraints.constraint import Constraint, feature_values
from subreg.constraints.features import FeatureTable
from subreg.constraints.scope import Scope, require_known
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.log import notes
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.core.symbols import counted, spaced
from subreg.grammars.grammar import Grammar
from subreg.grammars.migration import with_plain_features
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.hitting_sets import Budget
from subreg.matching.forests import Forest
from subreg.matching.on_forests import possible_violations
from subreg.matching.on_paths import PathMatcher, PossibleViolation
from subreg.matching.violations import Violation

IN_SUMMARY = 10
_NAMED_FEATURES = 8


class ListedGrammar(TierGrammar):
    """Accepts the items over `alphabet` that violate none of `constraints` (Definition 7).

    If these are over bundles, and `reading` splits labels, then a new label is judged by those of
    its features that some label of the alphabet has, and is unknown only if there are none.
    Without an alphabet, no label is then unknown.

    >>> from subreg import Factor
    >>> grammar = ListedGrammar("abx", [Constraint(Factor("a", "b"), frozenset("ab"))])
    >>> grammar.accepts("bxa"), grammar.accepts("axb")
    (True, False)
    """

    saved_as = "constraints"
    is_list = True

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Iterable[Constraint],
        kind: Kind = "words",
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        super().__init__(alphabet, kind, reading, training)
        instances = (instance for constraint in constraints for instance in constraint.instances)
        listed = [c if c.kind == kind else replace(c, kind=kind) for c in dict.fromkeys(instances)]
        in_features = any(constraint.domain == "bundles" for constraint in listed)
        if in_features or (kind == "trees" and self.reading.bundle_mark and not listed):
            self.domain = "bundles"
            self._listed = list(dict.fromkeys(map(Constraint.over_bundles, listed)))
            return
        self._listed = sorted(listed, key=lambda constraint: len(constraint.tier))
        for tier in {constraint.tier for constraint in listed}:
            require_known(tier, self.known.symbols)
        for constraint in self._listed:
            factor = constraint.factor
            if kind == "words" and factor.relation == "sibling":
                raise InputError(f"words have no siblings, so {constraint} would ban nothing.")
            if kind == "trees" and (len(factor.positions) != 2 or factor.relation == "precedence"):
                raise InputError(
                    f"a factor of a tree is a parent and a child, or two siblings; not *{factor}."
                )

    def __repr__(self) -> str:
        how = ", in features" if self.domain == "bundles" else ""
        return f"<grammar over {self.kind}{how}: {counted(len(self._listed), 'constraint')}>"

    @property
    def path_width(self) -> int | None:
        return None if any(c.factor.relation == "precedence" for c in self._listed) else self.k

    def knows(self, symbol: str) -> bool:
        if not self.mark:
            return super().knows(symbol)
        return not self.alphabet or any(map(self._knows_feature, features_of(symbol, self.mark)))

    def summary(self) -> Iterator[str]:
        if self.domain != "bundles":
            yield from super().summary()
            return
        total = counted(len(self._listed), "constraint")
        whole = len(self._listed) <= IN_SUMMARY
        yield ""
        yield f"The whole grammar ({total}):" if whole else f"The first {IN_SUMMARY} of {total}:"
        yield from (f"  {constraint}" for constraint in self._listed[:IN_SUMMARY])

    def summary_fields(self) -> Fields:
        return {"constraints": len(self._listed)}

    def saved(self) -> tuple[Fields, Fields | None]:
        fields: Fields = {"constraints": list(map(saved_entry, self._listed))}
        if self.domain == "symbols" and any(any(c.classes()) for c in self._listed):
            values = feature_values(self._listed)
            fields["features"] = {v: sorted(values[v] & self.known.symbols) for v in sorted(values)}
            fields["names"] = list(map(str, self._listed))
        return fields, None

    @classmethod
    def restored(cls, saved: Saved) -> "ListedGrammar":
        fields, constraints = saved.fields, saved_constraints(saved)
        if "names" in fields:
            scope = Scope(saved.alphabet, saved.kind, FeatureTable(fields["features"]))
            named = list(map(scope.constraint, fields["names"]))
            require(named == constraints, "names")
            constraints = named
        grammar = cls(
            saved.alphabet, constraints, saved.kind, Reading.of(fields.get("reading", {}))
        )
        grammar.is_hypothesis = "training" not in fields
        return grammar

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return iter(self._listed)

    def _violations_in(self, batch: Batch, coded: Coded) -> Iterator[PossibleViolation]:
        if self.domain == "bundles":
            return possible_violations(Forest.of(batch, self.mark), self._listed)
        return self._possible_violations(coded)

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        return chain.from_iterable(matcher.possible_violations(coded) for matcher in self._matchers)

    @cached_property
    def _matchers(self) -> list[PathMatcher]:
        groups = (
            [c for c in self._listed if (c.factor.relation == "precedence") == precedence]
            for precedence in (False, True)
        )
        return [PathMatcher(group, self._alphabet) for group in groups if group]

    def _codes_for(self, batch: Batch) -> Mapping[str, int]:
        if not self.mark:
            return self._codes
        return {label: code for code, label in enumerate(filter(self.knows, batch.symbols), 1)}

    def _knows_feature(self, feature: str) -> bool:
        return not self.scope.features.isdisjoint([feature, *implied_by(feature)])

    @property
    def _takes_new_symbols(self) -> bool:
        return bool(self.mark and self.alphabet)

    def _note_new(self, symbols: set[str]) -> None:
        features = {feature for label in symbols for feature in features_of(label, self.mark)}
        if new := sorted(feature for feature in features if not self._knows_feature(feature)):
            notes.info(
                "The model never saw %s, which played no part: %s%s",
                counted(len(new), "feature"),
                spaced(new[:_NAMED_FEATURES]),
                " …" if len(new) > _NAMED_FEATURES else "",
            )


def first_violations(
    grammar: Grammar, constraint: Constraint, items: Iterable[Item]
) -> tuple[Violation, ...]:
    """Where each of these training items first violates the constraint."""
    alone = ListedGrammar(grammar.alphabet, [constraint], grammar.kind, grammar.reading)
    return tuple(found for verdict in alone.check(items, 1) for found in verdict.violations)


def saved_entry(constraint: Constraint) -> Fields:
    """One over bundles has no members to list, so it is saved in the notation."""
    return {"name": str(constraint)} if constraint.domain == "bundles" else constraint.as_json()


def saved_constraints(saved: Saved) -> list[Constraint]:
    entries = saved.fields["constraints"]
    if all("factor" in entry for entry in entries):
        return list(map(Constraint.from_json, entries))
    require(saved.kind == "trees", "items")
    scope = Scope(saved.alphabet, "trees", mark=Reading.of(saved.fields["reading"]).bundle_mark)
    constraints = [scope.constraint(entry["name"], in_features=True) for entry in entries]
    if saved.fields["version"] < 4 and "training" in saved.fields:
        return with_plain_features(constraints, scope)
    return constraints
