"""What `robust` learns: a list of constraints, strongest first, each with its evidence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import parse_constraint
from subreg.core.advice import FEATURES, TENDENCIES, WIDER
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.items import Item, Kind, fingerprint
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import (
    require,
    training_from_fields,
)
from subreg.core.symbols import counted
from subreg.grammars.evidence import Backing, by_rank, not_its_own
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.listing import Listing
from subreg.grammars.support import Exceptions, RankedDisplay, Support
from subreg.index.withheld import lack_of_examples

_IN_SUMMARY = 10


class RobustGrammar(ListedGrammar):
    """It judges as any list of constraints does, and also scores items."""

    saved_as, has_examples_file = "robust", True
    training: Training

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Sequence[Constraint],
        backing: Backing,
        kind: Kind,
        features: FeatureTable,
        training: Training,
    ) -> None:
        """The constraints are in the order of their `backing`."""
        super().__init__(alphabet, constraints, kind, training=training)
        self._backing = backing
        self.counts = backing.counts
        self.fingerprints = backing.fingerprints
        self.features, self.lacks_examples = features, backing.fingerprints is None
        self._listed = [
            named_constraint(replace(own, kind=kind), features, self.known.symbols)
            for own in constraints
        ]
        self._support = dict(zip(self._listed, backing.supports, strict=True))

    def __repr__(self) -> str:
        return f"<robust grammar over {self.kind}: {counted(len(self._listed), 'constraint')}>"

    @property
    def support(self) -> Mapping[Constraint, Support]:
        """Each constraint's evidence, strongest first."""
        return MappingProxyType(self._support)

    @property
    def exceptions(self) -> list[Item]:
        """The training items that the grammar rejects, those of strong constraints first."""
        if any(support.withheld for support in self._support.values()):
            raise lack_of_examples()
        items = (item for support in self._support.values() for item in support.exceptions)
        return list({fingerprint(item): item for item in items}.values())

    def summary(self) -> Iterator[str]:
        yield from self._backing.summary(self, _IN_SUMMARY)
        yield from self.display_of(self.listing(limit=_IN_SUMMARY)).summary_lines()

    def next_steps(self) -> Iterator[str]:
        yield TENDENCIES
        if self.kind == "words":
            yield from [FEATURES] * (not self.features.values)
            yield from [WIDER] * bool(self.training and self.training.settings.get("k") == 2)

    def summary_fields(self) -> Fields:
        return {"constraints": len(self._listed), "exceptions": self.counts.exceptions}

    def display_of(self, listing: Listing) -> RankedDisplay:
        return RankedDisplay(self, listing, self._support, self.counts.exceptions)

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Exceptions:
        """The constraint may be given by its number in the listing."""
        if ranked := by_rank(constraint, self._listed):
            constraint = ranked
        elif not isinstance(constraint, Constraint):
            constraint = parse_constraint(str(constraint), self, self.features)
        own = next((c for c in self._listed if c == constraint), None)
        if own is None:
            raise not_its_own()
        probe = ListedGrammar(self.alphabet, [own], self.kind)
        verdicts = probe.check(self._support[own].exceptions[:limit], max_violations=1)
        shown = tuple(violation for verdict in verdicts for violation in verdict.violations)
        return Exceptions(own, self._support[own], shown)

    def saved(self) -> tuple[Fields, Fields | None]:
        fields, examples = self._backing.saved([own.as_json() for own in self._listed])
        features = {value: sorted(having) for value, having in self.features.values.items()}
        return {"features": features} | fields, examples

    @classmethod
    def restored(cls, saved: Saved) -> "RobustGrammar":
        alphabet, kind, fields, _ = saved
        constraints = list(map(Constraint.from_json, fields["constraints"]))
        features = FeatureTable(fields["features"])
        require(all(having <= set(alphabet) for having in features.values.values()), "features")
        training = training_from_fields(fields["training"], len(alphabet))
        return cls(alphabet, constraints, Backing.restored(saved), kind, features, training)

    def _fitting_first(self, listed: Iterator[Constraint], max_tier: int) -> Iterator[Constraint]:
        return iter(sorted(listed, key=lambda constraint: len(constraint.tier) > max_tier))

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        """Minus the weights of the constraints that each item violates."""
        violated: dict[int, set[Constraint]] = {}
        for found in self._possible_violations(coded):
            violated.setdefault(found.item, set()).update(found.constraints)
        return dict.fromkeys(range(len(coded)), 0.0) | {
            number: math.fsum(-self._support[c].weight for c in constraints)
            for number, constraints in violated.items()
        }


def named_constraint(
    constraint: Constraint, features: FeatureTable, alphabet: frozenset[str]
) -> Constraint:
    """With its classes and its tier under their shortest descriptions."""
    tier = constraint.tier
    positions = [
        features.named_position(at, tier) if isinstance(at, frozenset) else at
        for at in constraint.factor.positions
    ]
    factor = Factor.of(positions, constraint.factor.relation)
    named = replace(constraint, factor=factor, tier=features.named_tier(tier, alphabet))
    # A name that is also a symbol, as `[]` may be, would be read back as that symbol.
    text = named.written("trees")
    return constraint if any(s[0] == "[" and s in text for s in alphabet) else named
