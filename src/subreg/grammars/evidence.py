"""The evidence behind a ranked grammar as a whole, and how it is saved."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from subreg.core.batches import LARGEST_COUNT
from subreg.core.errors import InputError
from subreg.core.items import FINGERPRINT_BYTES, fingerprint
from subreg.core.model import Fields, Model, Saved
from subreg.core.saved_fields import item_fields, items_from_fields, numbers, require
from subreg.core.symbols import counted, shortened
from subreg.grammars.support import Support

_Listed = TypeVar("_Listed")


class ItemCounts(NamedTuple):
    """How many items counted as evidence, and how many of them the grammar rejects."""

    different: int
    exceptions: int


class Backing(NamedTuple):
    # One for each constraint, strongest first.
    supports: tuple[Support, ...]
    counts: ItemCounts
    # None in a model that lacks its examples.
    fingerprints: frozenset[int] | None

    def summary(self, model: Model[Any], shown: int) -> Iterator[str]:
        """What stands above the first constraints."""
        different, exceptions = self.counts
        repeats = model.training and "repeats" in model.training.settings
        items = counted(different, "different " * (not repeats) + model.kind[:-1])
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
            entry | {"observed": own.observed, "expected": own.expected, "log10_p": own.log10_p}
            for entry, own in zip(constraints, self.supports, strict=True)
        ]
        fields = {"constraints": entries, "counts": self.counts._asdict()}
        if self.fingerprints is None:
            return fields, None
        examples = [
            {"exceptions": list(map(item_fields, own.exceptions))}
            | ({"surprises": own.surprises} if own.surprises else {})
            for own in self.supports
        ]
        return fields, {"constraints": examples, "fingerprints": sorted(self.fingerprints)}

    @classmethod
    def restored(cls, saved: Saved) -> "Backing":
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
            own = examples["constraints"][number]
            exceptions = items_from_fields(own, "exceptions", saved.kind, saved.alphabet)
            surprises = tuple(map(float, own.get("surprises", ())))
            require(len(surprises) in (0, len(exceptions)), "surprises")
            supports.append(Support(exceptions, expected, log10_p, surprises=surprises))
        if fingerprints and "counts" not in fields:
            rejected = {fingerprint(item) for own in supports for item in own.exceptions}
            return cls(tuple(supports), ItemCounts(len(fingerprints), len(rejected)), fingerprints)
        counts = ItemCounts(**fields["counts"])
        require(set(map(type, counts)) == {int} and counts.different, "counts")
        require(0 <= counts.exceptions <= counts.different < LARGEST_COUNT, "counts")
        return cls(tuple(supports), counts, fingerprints)


def by_rank(given: object, listed: Sequence[_Listed]) -> _Listed | None:
    """None if what was given is no number."""
    text = str(given).strip()
    if not text.isdecimal():
        return None
    if len(text) > 9 or not 0 < int(text) <= len(listed):
        raise InputError(
            f"there is no constraint {shortened(text)}: the model has {len(listed)}. "
            "`subreg show` lists them."
        )
    return listed[int(text) - 1]


def not_its_own() -> InputError:
    return InputError(
        "`robust` keeps the evidence for its own constraints only, and this is not one. Give the "
        "number that `subreg show` prints for one. To list the items that violate yours, type it "
        "in a .grammar file and use `subreg check`, or ask a model of `weighted`."
    )
