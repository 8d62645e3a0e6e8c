"""What `robust` learns: a list of constraints, strongest first, each with its evidence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, repeat
from types import MappingProxyType

from subreg.constraints.classes import ANY_LABEL, Description
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import SIDES
from subreg.constraints.features import FeatureTable
from subreg.constraints.printer import members_gloss
from subreg.core.advice import FEATURES, TENDENCIES, WIDER
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind, fingerprint
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import printable, shortened
from subreg.core.text.item_text import item_text
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.evidence import Support, TrainingEvidence
from subreg.grammars.exceptions import Exceptions
from subreg.grammars.listed import (
    IN_SUMMARY,
    ListedGrammar,
    first_violations,
    saved_constraints,
    saved_entry,
)
from subreg.grammars.listing import Listing, take_ranked, wanted_symbols
from subreg.grammars.naming import Namer
from subreg.grammars.rates import RatesDisplay
from subreg.grammars.typology import gloss, sections_of
from subreg.index.withheld import lack_of_examples

_EXCEPTIONS_IN_SUMMARY = 3
# A strong tendency has at most this share of the exceptions that chance would give it.
_STRONG = 0.2


class RobustGrammar(ListedGrammar):
    """An item's score is minus the weights of the constraints that it violates.

    On bundles it may also have tendencies. They are listed and explained, and judge nothing.
    """

    saved_as, has_examples_file = "robust", True
    is_ranked = True
    training: Training

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Sequence[Constraint],
        evidence: TrainingEvidence,
        kind: Kind,
        features: FeatureTable,
        training: Training,
        reading: Reading | None = None,
    ) -> None:
        """The constraints are in the order of their `evidence`."""
        bans = compress(constraints, (support.is_ban for support in evidence.supports))
        super().__init__(alphabet, bans, kind, reading, training)
        self._evidence, self.features = evidence, features
        self.counts, self.fingerprints = evidence.counts, evidence.fingerprints
        self.lacks_examples = evidence.fingerprints is None
        if self.domain == "symbols":
            namer, symbols = Namer(features), self.known.symbols
            self._listed = [namer.constraint(replace(c, kind=kind), symbols) for c in constraints]
        ranked = self._listed if self.domain == "symbols" else constraints
        self._support = dict(zip(ranked, evidence.supports, strict=True))

    def __repr__(self) -> str:
        return "<robust " + super().__repr__()[1:]

    @property
    def support(self) -> Mapping[Constraint, Support]:
        return MappingProxyType(self._support)

    @property
    def tendencies(self) -> list[Constraint]:
        """What holds far more often than chance would have it, but has no room among the bans."""
        return [constraint for constraint, support in self._support.items() if not support.is_ban]

    @cached_property
    def sections(self) -> Mapping[Constraint, str]:
        """For a treebank, the title of the section that each is listed in."""
        has_rates = any(support.cases for support in self._support.values())
        is_treebank = has_rates and self.mark and not self.scope.features.isdisjoint(SIDES)
        return sections_of(self._support) if is_treebank else {}

    @property
    def exceptions(self) -> list[Item]:
        """The training items that it rejects: the oddest, or those of strong bans, first."""
        return [item for item, _ in self._violating(self._listed)]

    def display(self, bounds: Bounds) -> GrammarDisplay:
        if bounds.factors or not self.tendencies:
            return super().display(bounds)
        wanted = wanted_symbols(bounds.symbols)
        listing = take_ranked(list(self._support), bounds.limit, bounds.max_tier, wanted)
        return self.display_of(listing) if listing.constraints else super().display(bounds)

    def display_of(self, listing: Listing) -> GrammarDisplay:
        if self.domain != "bundles":
            return super().display_of(listing)
        return RatesDisplay(self, listing, self._ranks, self._support, self.sections)

    def summary(self) -> Iterator[str]:
        yield from self._evidence.summary(self, IN_SUMMARY, by_strength=not self.sections)
        ranked = list(enumerate(self._support, 1))
        for rank, constraint in ranked[:IN_SUMMARY]:
            support = self._support[constraint]
            about = [
                gloss(constraint) if self.sections else members_gloss(constraint.positions),
                support.text(),
                *(self._examples(support, rank) if support.is_ban else ()),
            ]
            yield f"{rank:>3}  {constraint}"
            yield from (f"       {line}" for line in about if line)
        if self.domain == "symbols":
            classes = (
                part for constraint in self._listed[:IN_SUMMARY] for part in constraint.classes()
            )
            if any(Description() in part.terms for part in classes):
                yield "[] is any symbol, so `on []` bans neighbours."
            return
        distant = [(rank, c) for rank, c in ranked[IN_SUMMARY:] if c.tier != ANY_LABEL]
        if distant := [(rank, c) for rank, c in distant if self._support[c].is_ban]:
            yield "The next that skip nodes:"
            yield from (f"{rank:>3}  {constraint}" for rank, constraint in distant[:IN_SUMMARY])
        if self.counts.exceptions:
            yield "`subreg explain MODEL all` lists the exceptions, the most surprising first."

    def next_steps(self) -> Iterator[str]:
        if self.domain == "symbols":
            yield TENDENCIES
        if self.kind == "words" and not self.features.values:
            yield FEATURES
        if self.kind == "words" and self.training.settings.get("k") == 2:
            yield WIDER

    def summary_fields(self) -> Fields:
        return super().summary_fields() | {"exceptions": self.counts.exceptions}

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Exceptions:
        """The constraint may be given by its rank. With `all`, the exceptions to any.

        That includes the strong tendencies, whose exceptions are as likely to be errors.
        """
        if str(constraint).strip().lower() == "all":
            rejected = self._violating(filter(self._is_strong, self._support))
            shown = (v for item, c in rejected[:limit] for v in first_violations(self, c, [item]))
            return Exceptions(None, None, tuple(shown), len(rejected))
        constraint = self.constraint(constraint)
        if not (support := self._support.get(constraint)):
            raise InputError(
                "`robust` keeps the evidence for its own constraints only, and this is not one. "
                "Give the number that `subreg show` prints for one. To list the items that violate "
                "yours, type it in a .grammar file and use `subreg check`, or ask a model of "
                "`weighted`."
            )
        violations = first_violations(self, constraint, support.exceptions[:limit])
        return Exceptions(
            constraint, support, violations, None if support.withheld else support.observed
        )

    def saved(self) -> tuple[Fields, Fields | None]:
        fields, examples = self._evidence.saved(list(map(saved_entry, self._support)))
        features = {value: sorted(having) for value, having in self.features.values.items()}
        return {"features": features} | fields, examples

    @classmethod
    def restored(cls, saved: Saved) -> "RobustGrammar":
        alphabet, kind, fields, _ = saved
        features = FeatureTable(
            fields["features"] if kind == "words" else fields.get("features", {})
        )
        require(all(having <= set(alphabet) for having in features.values.values()), "features")
        training = training_from_fields(fields["training"], len(alphabet))
        evidence, reading = TrainingEvidence.restored(saved), Reading.of(fields["reading"])
        return cls(alphabet, saved_constraints(saved), evidence, kind, features, training, reading)

    @cached_property
    def _ranks(self) -> Mapping[Constraint, int]:
        return {constraint: rank for rank, constraint in enumerate(self._support, 1)}

    def _is_strong(self, constraint: Constraint) -> bool:
        support = self._support[constraint]
        return support.is_ban or support.observed <= _STRONG * support.expected

    def _violating(self, constraints: Iterable[Constraint]) -> list[tuple[Item, Constraint]]:
        """Each exception once, with the constraint that it violates most surprisingly, or first."""
        if any(support.withheld for support in self._support.values()):
            raise lack_of_examples()
        found: list[tuple[float, Item, Constraint]] = []
        for constraint in constraints:
            support = self._support[constraint]
            surprises = support.surprises or repeat(0.0)
            found += zip(surprises, support.exceptions, repeat(constraint), strict=False)
        firsts: dict[int, tuple[Item, Constraint]] = {}
        for _, item, constraint in sorted(found, key=lambda entry: -entry[0]):
            firsts.setdefault(fingerprint(item), (item, constraint))
        return list(firsts.values())

    def _examples(self, support: Support, rank: int) -> list[str]:
        texts = list(map(self._example_text, support.exceptions[:_EXCEPTIONS_IN_SUMMARY]))
        left = support.observed - _EXCEPTIONS_IN_SUMMARY
        more = [f"and {left:,} more (explain {rank})"] if left > 0 else []
        if self.kind == "trees":
            return [*(f"except {text}" for text in texts), *more]
        return [" ".join(["except", ", ".join(texts), *more])] if texts else []

    def _example_text(self, item: Item) -> str:
        if self.kind == "trees":
            name = shortened(item.name, 200) or printable(item.where)
            return f"{name}: {shortened(item.sentence(), 70) or item_text(item)}"
        if self.reading.segment == "characters" and item.symbols:
            return shortened("".join(item.symbols))
        return item_text(item)

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        violated: dict[int, set[Constraint]] = {}
        for found in self._violations_in(batch, coded):
            violated.setdefault(found.item, set()).update(found.constraints)
        return dict.fromkeys(range(len(coded)), 0.0) | {
            number: math.fsum(-self._support[c].weight for c in constraints)
            for number, constraints in violated.items()
        }
