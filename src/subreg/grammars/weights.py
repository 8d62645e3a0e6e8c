"""The constraints of a weighted grammar, and how they are shown and explained."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from subreg.constraints.schemas import CONDITIONS, Schema, ranked_within
from subreg.core.displays import Bounds, Record, Table
from subreg.core.model import Model
from subreg.core.symbols import counted, json_line, shortened
from subreg.core.text.item_text import headline, item_cell, item_text
from subreg.grammars.bundles.display import tree_entry
from subreg.grammars.display import Card, ConstraintDisplay
from subreg.grammars.entries import Entry, entry_of, spelled_out
from subreg.grammars.support import (
    ON_A_PAGE,
    counts_text,
    exception_json,
    exceptions_card,
    key_notes,
)
from subreg.index.withheld import NOT_AT_HAND
from subreg.matching.violations import Located

# A gap where chance would put fewer has a probability of over 5%.
_LEAST_EXPECTED = 3
# For a constraint that skips symbols, and for one that does not.
_TITLES = {
    "words": ("Long-distance constraints", "Local constraints"),
    "trees": ("Constraints",) * 2,
}
_WRITTEN = re.compile(rf"(.+) on ([\[{{].*[\]}}])(,? (?:{'|'.join(CONDITIONS)}))?")
_KEY = {
    "Weight": "Each violation divides the odds of the symbol that completes it by e to this power.",
    "Observed": "How often the training items violate the constraint.",
    "Expected": "How often they would, given the constraints that were found before it.",
    "A ban": f"Observed 0, and expected {_LEAST_EXPECTED} or more. Only a ban rejects an item.",
}


class Weighted(NamedTuple):
    """A constraint with its figures. The counts are of violations in the training words."""

    # A `Schema`, or for trees a `TreeConstraint`.
    schema: Any
    # Each violation divides the odds of the symbol that completes it by e to this power.
    weight: float
    observed: float
    # Under the constraints that were found before it.
    expected: float
    # In nats. The listing is in this order.
    gain: float
    # Whether it skips no symbol.
    local: bool

    @property
    def name(self) -> str:
        return str(self.schema)

    @property
    def is_ban(self) -> bool:
        return not self.observed and self.expected >= _LEAST_EXPECTED

    def text(self) -> str:
        figures = f"weight {self.weight:.2f}, {counts_text(self.observed, self.expected)}"
        return figures + "; a ban" * self.is_ban

    def figures(self) -> Record:
        figures = {name: getattr(self, name) for name in self._fields[1:]}
        return figures | {"ban": self.is_ban}


class WeightedDisplay(ConstraintDisplay):
    """Long-distance constraints and then local ones, each strongest first."""

    ranked, key = True, _KEY

    def __init__(self, model: Model[Any], constraints: Sequence[Weighted], bounds: Bounds) -> None:
        ranks, self.cut = ranked_within([own.schema for own in constraints], bounds)
        self._model, self._ranked = model, [(rank, constraints[rank - 1]) for rank in ranks]
        self.subtitle, titles = f"A weighted grammar of {model.kind}", _TITLES[model.kind]
        self.in_features = model.kind == "trees"
        self._constraints = constraints
        self._groups = {t: [r for r in self._ranked if titles[r[1].local] == t] for t in titles}

    def tables(self) -> list[Table]:
        header, tables = ["Rank", "Constraint", "Weight", "Observed", "Expected"], []
        for title, ranked in self._groups.items():
            rows = [[n, c.name, c.weight, _count(c.observed), round(c.expected)] for n, c in ranked]
            tables.append(Table(title, header, rows, cut=self.cut))
        *others, last = [table for table in tables if table.rows] or tables[:1]
        return [*others, last._replace(notes=key_notes(self.key))]

    def entries(self) -> Iterator[Entry]:
        for rank, own in self._ranked:
            entry = tree_entry(own.schema) if self.in_features else self._word_entry(own.schema)
            yield entry._replace(
                constraint=rank, local=own.local, rank=rank, figures=own.text(), weight=own.weight
            )

    def has_evidence(self, constraint: int) -> bool:
        return bool(self._constraints[constraint - 1].observed)

    def card(self, constraint: int, with_examples: bool) -> Card | None:
        if not with_examples or self._model.lacks_examples:
            return None
        found = cast(Tendency, self._model.explain(constraint, ON_A_PAGE))
        return exceptions_card(found.shown, found.words or 0)

    def _word_entry(self, schema: Schema) -> Entry:
        entry = entry_of(schema.instances, len(self._model.alphabet))
        # Only its name has the variable, and a saved model keeps no other names of classes.
        parts = _WRITTEN.fullmatch(schema.name)
        if parts is None:
            return entry._replace(ban=schema.name)
        ban, tier, condition = parts.groups("")
        gloss = spelled_out(entry.factors) * bool("[" in ban or condition)
        return entry._replace(ban=ban + condition, tier_name=tier * ("[" in tier), gloss=gloss)

    def lines(self, format_name: str) -> Iterable[str]:
        forms = {"text": self._text_lines, "json": self._json_lines, "tsv": self._tsv_lines}
        return forms[format_name]()

    def records(self) -> Iterator[Record]:
        return ({"rank": rank, "name": own.name} | own.figures() for rank, own in self._ranked)

    def facts(self) -> dict[str, int]:
        local, listed = sum(own.local for _, own in self._ranked), " listed" * bool(self.cut)
        return {
            f"long-distance constraint{listed}": len(self._ranked) - local,
            f"local constraint{listed}": local,
        }

    def _text_lines(self) -> Iterator[str]:
        for number, (title, ranked) in enumerate(self._groups.items()):
            if ranked or not self.cut:
                yield from [""] * number
                yield f"{title}, strongest first:" if ranked else f"{title}: none."
            for rank, own in ranked:
                yield from constraint_lines(rank, own)
        if self.cut:
            yield f"incomplete: cut short, {self.cut}"

    def _json_lines(self) -> Iterator[str]:
        about = {
            "items": self._model.kind,
            "alphabet": self._model.alphabet,
            "complete": not self.cut,
        }
        yield json_line(about | {"cut": self.cut})[:-1] + ', "constraints": ['
        for number, (rank, own) in enumerate(self._ranked, 1):
            entry = {"rank": rank} | own.schema.as_json() | own.figures()
            yield json_line(entry) + "," * (number < len(self._ranked))
        yield "]}"

    def _tsv_lines(self) -> Iterator[str]:
        # A name starts with a star, so a spreadsheet takes none for a formula.
        yield "\t".join(["rank", "name", *Weighted._fields[1:], "ban"])
        for record in self.records():
            yield "\t".join(v if isinstance(v, str) else json_line(v) for v in record.values())
        if self.cut:
            yield f"incomplete\tcut short, {self.cut}" + "\t" * 6


def _count(observed: float) -> float:
    """It has a fraction only where items have weights."""
    return int(observed) if observed == int(observed) else observed


def constraint_lines(rank: int, constraint: Weighted) -> Iterator[str]:
    schema = constraint.schema
    yield f"{rank:>3}  {schema}"
    if gloss := schema.gloss(constraint.local):
        yield f"       that is, {gloss}"
    yield f"       {constraint.text()}"


@dataclass(frozen=True)
class Tendency:
    """What `explain` says of a constraint of a weighted grammar, or of one that was typed."""

    schema: Any
    observed: float
    # For a typed constraint, under the local part fitted alone.
    expected: float
    # The grammar's own entry; or else what the whole grammar expects.
    own: Weighted | None
    expected_by_grammar: float | None
    # The first violation in each of the first words that have one; and how many words do.
    shown: tuple[Located, ...]
    words: int | None

    @property
    def holds(self) -> bool:
        return not self.observed

    @property
    def lacks_examples(self) -> bool:
        return self.words is None and not self.holds

    def lines(self) -> Iterator[str]:
        yield str(self.schema)
        if self.own:
            yield self.own.text()
        else:
            yield f"{counts_text(self.observed, self.expected)} from the local part alone"
            yield f"It is not in the grammar, which expects {self.expected_by_grammar:,.1f}."
        for violation in self.shown:
            item = violation.item
            text = headline(item, violation.at) if item.depths else shortened(item_text(item), 200)
            yield f"  {text}"
            yield f"    at: {violation.places_text()}"
        if self.lacks_examples:
            yield f"  {NOT_AT_HAND}"
        elif more := (self.words or 0) - len(self.shown):
            noun = self.shown[0].item.kind[:-1]
            yield f"… and {counted(more, 'more ' + noun)}; raise --limit to see them"

    def as_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("observed", "expected", "holds")}
        return {
            **self.schema.as_json(),
            **(
                self.own.figures()
                if self.own
                else {"expected_by_grammar": self.expected_by_grammar}
            ),
            **figures,
            "exceptions": list(map(exception_json, self.shown)),
            "complete": not (self.lacks_examples or self.records()[1]),
        }

    def records(self) -> tuple[list[Record], str | None]:
        cut = "only the first exceptions" if len(self.shown) < (self.words or 0) else None
        return [{"item": item_cell(v.item), "at": v.at} for v in self.shown], cut
