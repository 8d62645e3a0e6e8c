"""What the training items say of the constraints of `robust`, and how that is saved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from subreg.core.batches import LARGEST_COUNT
from subreg.core.items import FINGERPRINT_BYTES, Item, fingerprint
from subreg.core.model import Fields, Model, Saved
from subreg.core.saved_fields import item_fields, items_from_fields, numbers, require
from subreg.core.symbols import counted

SUPPORT_KEY = {
    "Observed": "How many different training items violate the constraint: its exceptions.",
    "Expected": "How many would by chance, given the constraints that were found before it.",
    "p": "The probability of so few exceptions by chance, corrected for the search.",
}


@dataclass(frozen=True)
class Support:
    """The evidence for a constraint. A repeated item counts once, unless repeats were counted."""

    # The training items that violate it.
    exceptions: tuple[Item, ...]
    # How many would by chance, under the constraints that were found before it.
    expected: float
    # Of the p-value, corrected for the search. The value itself is often too small for a float.
    log10_p: float
    # How many exceptions are not among `exceptions`: all, in a model that lacks its examples.
    withheld: int = 0
    # For bundles, how surprising each exception is, in nats. They are then in that order.
    surprises: tuple[float, ...] = ()

    @property
    def observed(self) -> int:
        return len(self.exceptions) + self.withheld

    @property
    def weight(self) -> float:
        """What a violation takes off an item's score."""
        return math.log((self.expected + 1) / (self.observed + 1))

    def text(self) -> str:
        bound = math.ceil(self.log10_p)
        return f"observed {self.observed:,}, expected {self.expected:,.0f}, p < 1e{bound}"

    def as_json(self) -> dict[str, Any]:
        return {
            "observed": self.observed,
            "expected": self.expected,
            "p": 10**self.log10_p,
            "log10_p": self.log10_p,
            "weight": self.weight,
        }


def counts_text(observed: float, expected: float) -> str:
    decimals = 1 if expected < 10 else 0
    return f"observed {round(observed, 2):,}, expected {expected:,.{decimals}f}"


class ItemCounts(NamedTuple):
    """How many items counted as evidence, and how many of them the grammar rejects."""

    different: int
    exceptions: int


class TrainingEvidence(NamedTuple):
    # One for each constraint, strongest first.
    supports: tuple[Support, ...]
    counts: ItemCounts
    # None in a model that lacks its examples.
    fingerprints: frozenset[int] | None

    def summary(self, model: Model[Any], shown: int) -> Iterator[str]:
        """What stands above the first constraints."""
        different, exceptions = self.counts
        repeats = model.training and "repeats" in model.training.settings
        noun = "stretch" if model.reading.within else model.kind[:-1]
        items = counted(different, noun if repeats else f"different {noun}")
        if not self.supports:
            yield ""
            yield (
                f"No constraint is significant in {items}. It takes a gap where chance would put "
                "some tens of them; `mtsl` bans every gap, however small."
            )
            return
        yield (
            f"Exceptions: {exceptions:,} of {items} ({exceptions / different:.1%}). "
            "`subreg evaluate` estimates the share of new ones."
        )
        total = counted(len(self.supports), "constraint")
        yield ""
        if len(self.supports) <= shown:
            yield f"The whole grammar ({total}), strongest first:"
        else:
            yield f"The strongest {shown} of {total}:"

    def saved(self, constraints: Sequence[Fields]) -> tuple[Fields, Fields | None]:
        entries = [
            entry
            | {
                "observed": support.observed,
                "expected": support.expected,
                "log10_p": support.log10_p,
            }
            for entry, support in zip(constraints, self.supports, strict=True)
        ]
        fields = {"constraints": entries, "counts": self.counts._asdict()}
        if self.fingerprints is None:
            return fields, None
        examples = [
            {"exceptions": list(map(item_fields, support.exceptions))}
            | ({"surprises": support.surprises} if support.surprises else {})
            for support in self.supports
        ]
        return fields, {"constraints": examples, "fingerprints": sorted(self.fingerprints)}

    @classmethod
    def restored(cls, saved: Saved) -> "TrainingEvidence":
        fields = saved.fields
        # Format 2 holds its examples itself, and no counts.
        examples = fields if "fingerprints" in fields else saved.examples
        supports, fingerprints = [], None
        if examples is not None:
            found = numbers(examples, "fingerprints", 0, 256**FINGERPRINT_BYTES)
            require(fingerprints := frozenset(found.tolist()), "fingerprints")
            require(len(examples["constraints"]) == len(fields["constraints"]), "constraints")
        for number, entry in enumerate(fields["constraints"]):
            expected, log10_p = float(entry["expected"]), float(entry["log10_p"])
            require(0 <= expected < math.inf, "expected")
            require(-math.inf < log10_p <= 0, "log10_p")
            if examples is None:
                observed, most = entry["observed"], fields["counts"]["exceptions"]
                require(type(observed) is int and 0 <= observed <= most, "observed")
                supports.append(Support((), expected, log10_p, withheld=observed))
                continue
            kept = examples["constraints"][number]
            exceptions = items_from_fields(kept, "exceptions", saved.kind, saved.alphabet)
            surprises = tuple(map(float, kept.get("surprises", ())))
            require(len(surprises) in (0, len(exceptions)), "surprises")
            supports.append(Support(exceptions, expected, log10_p, surprises=surprises))
        if fingerprints and "counts" not in fields:
            rejected = {fingerprint(item) for support in supports for item in support.exceptions}
            return cls(tuple(supports), ItemCounts(len(fingerprints), len(rejected)), fingerprints)
        counts = ItemCounts(**fields["counts"])
        require(set(map(type, counts)) == {int} and counts.different, "counts")
        require(0 <= counts.exceptions <= counts.different < LARGEST_COUNT, "counts")
        return cls(tuple(supports), counts, fingerprints)


def interval_text(interval: tuple[float, float] | None) -> str:
    return "{:.2f} to {:.2f}".format(*interval) if interval else ""
