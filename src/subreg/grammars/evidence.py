"""What the training items say of the constraints of `robust`, and how that is saved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
    # For agreement and word order: the pairs of nodes that it speaks of, and those that violate it.
    cases: int = 0
    violations: int = 0
    # False for a tendency, which is listed and rejects nothing.
    is_ban: bool = True

    @property
    def rate(self) -> float | None:
        """The share of its cases in which it holds."""
        return 1 - self.violations / self.cases if self.cases else None

    @property
    def observed(self) -> int:
        return len(self.exceptions) + self.withheld

    @property
    def weight(self) -> float:
        """What a violation takes off an item's score."""
        return math.log((self.expected + 1) / (self.observed + 1))

    def text(self) -> str:
        bound = math.ceil(self.log10_p)
        parts = [f"observed {self.observed:,}, expected {self.expected:,.0f}, p < 1e{bound}"]
        if self.cases:
            parts.insert(0, f"holds in {self.rate_text()} of {counted(self.cases, 'case')}")
        return "; ".join(parts if self.is_ban else [*parts, "only a tendency"])

    def rate_text(self) -> str:
        """Rounded down, so that 100% has no exception."""
        held = self.cases - self.violations
        return f"{1000 * held // self.cases / 10:g}%" if self.cases else ""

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

    def summary(self, model: Model[Any], shown: int, by_strength: bool = True) -> Iterator[str]:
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
        if not by_strength:
            yield f"The first {min(shown, len(self.supports))} of {total}:"
        elif len(self.supports) <= shown:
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
            | ({"cases": support.cases, "violations": support.violations} if support.cases else {})
            | ({} if support.is_ban else {"ban": False})
            for entry, support in zip(constraints, self.supports, strict=True)
        ]
        fields = {"constraints": entries, "counts": self.counts._asdict()}
        if self.fingerprints is None:
            return fields, None
        # Most sentences go against several tendencies, so those are kept once and numbered.
        shared: dict[Item, int] = {}
        examples = [
            (
                {"exceptions": list(map(item_fields, support.exceptions))}
                if support.is_ban
                else {"numbers": [shared.setdefault(e, len(shared)) for e in support.exceptions]}
            )
            | ({"surprises": support.surprises} if support.surprises else {})
            for support in self.supports
        ]
        kept = {"constraints": examples, "fingerprints": sorted(self.fingerprints)}
        return fields, kept | ({"numbered": list(map(item_fields, shared))} if shared else {})

    @classmethod
    def restored(cls, saved: Saved) -> "TrainingEvidence":
        fields = saved.fields
        # Format 2 holds its examples itself, and no counts.
        examples = fields if "fingerprints" in fields else saved.examples
        supports, fingerprints, shared = [], None, tuple[Item, ...]()
        if examples is not None:
            found = numbers(examples, "fingerprints", 0, 256**FINGERPRINT_BYTES)
            require(fingerprints := frozenset(found.tolist()), "fingerprints")
            require(len(examples["constraints"]) == len(fields["constraints"]), "constraints")
            if "numbered" in examples:
                shared = items_from_fields(examples, "numbered", saved.kind, saved.alphabet)
        for number, entry in enumerate(fields["constraints"]):
            expected, log10_p = float(entry["expected"]), float(entry["log10_p"])
            require(0 <= expected < math.inf, "expected")
            require(-math.inf < log10_p <= 0, "log10_p")
            cases, violations = entry.get("cases", 0), entry.get("violations", 0)
            require({type(cases), type(violations)} == {int} and 0 <= violations <= cases, "cases")
            require(type(is_ban := entry.get("ban", True)) is bool, "ban")
            support = Support((), expected, log10_p, 0, (), cases, violations, is_ban)
            if examples is None:
                observed = entry["observed"]
                most = fields["counts"]["exceptions" if is_ban else "different"]
                require(type(observed) is int and 0 <= observed <= most, "observed")
                supports.append(replace(support, withheld=observed))
                continue
            kept = examples["constraints"][number]
            if is_ban:
                exceptions = items_from_fields(kept, "exceptions", saved.kind, saved.alphabet)
            else:
                exceptions = tuple(shared[n] for n in numbers(kept, "numbers", 0, len(shared) - 1))
            surprises = tuple(map(float, kept.get("surprises", ())))
            require(len(surprises) in (0, len(exceptions)), "surprises")
            supports.append(replace(support, exceptions=exceptions, surprises=surprises))
        if fingerprints and "counts" not in fields:
            rejected = {fingerprint(item) for support in supports for item in support.exceptions}
            return cls(tuple(supports), ItemCounts(len(fingerprints), len(rejected)), fingerprints)
        counts = ItemCounts(**fields["counts"])
        require(set(map(type, counts)) == {int} and counts.different, "counts")
        require(0 <= counts.exceptions <= counts.different < LARGEST_COUNT, "counts")
        return cls(tuple(supports), counts, fingerprints)


def interval_text(interval: tuple[float, float] | None) -> str:
    return "{:.2f} to {:.2f}".format(*interval) if interval else ""
