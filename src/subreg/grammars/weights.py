"""The constraints of a weighted grammar with their figures, and how they are shown."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from subreg.constraints.classes import Description, Domain, SymbolClass
from subreg.constraints.conditions import Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.printer import factor_text
from subreg.core.displays import Record, Table
from subreg.core.model import Model
from subreg.core.symbols import braced, json_line
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.evidence import counts_text
from subreg.grammars.listing import Listing

# A gap where chance would put fewer has a probability of over 5%.
_LEAST_EXPECTED = 3
_LONGEST_GLOSS = 120
# For a constraint that skips symbols, and for one that does not.
_TITLES = {
    "words": ("Long-distance constraints", "Local constraints"),
    "trees": ("Constraints",) * 2,
}
_KEY = {
    "Weight": "Each violation divides the odds of the symbol that completes it by e to this power.",
    "Observed": "How often the training items violate the constraint.",
    "Expected": "How often they would, given the constraints that were found before it.",
    "A ban": f"Observed 0, and expected {_LEAST_EXPECTED} or more. Only a ban rejects an item.",
}


class WeightedConstraint(NamedTuple):
    """A constraint with its figures. The counts are of violations in the training items."""

    constraint: Constraint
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
        return str(self.constraint)

    @property
    def is_ban(self) -> bool:
        return not self.observed and self.expected >= _LEAST_EXPECTED

    def text(self) -> str:
        figures = f"weight {self.weight:.2f}, {counts_text(self.observed, self.expected)}"
        return f"{figures}; a ban" if self.is_ban else figures

    def as_json(self) -> Record:
        return {name: getattr(self, name) for name in self._fields[1:]} | {"ban": self.is_ban}

    def lines(self, rank: int) -> Iterator[str]:
        yield f"{rank:>3}  {self.constraint}"
        if self._has_descriptions and len(gloss := self._spelled_out()) <= _LONGEST_GLOSS:
            yield f"       that is, {gloss}"
        yield f"       {self.text()}"

    @property
    def _has_descriptions(self) -> bool:
        """Other than `on []`, which is plain enough."""
        constraint, tier = self.constraint, self.constraint.tier
        classes = list(constraint.classes())
        proviso = isinstance(constraint.condition, Instances) and constraint.condition.proviso
        if isinstance(tier, SymbolClass) and tier.terms == (Description(),):
            classes = classes if tier.excepted or proviso else classes[:-1]
        return constraint.domain == "symbols" and bool(classes)

    def _spelled_out(self) -> str:
        texts = []
        for instance in self.constraint.instances:
            plain = [frozenset(p) if isinstance(p, frozenset) else p for p in instance.positions]
            texts.append("*" + factor_text(plain, instance.factor.relations, with_dominance=False))
        return "; ".join(texts) + ("" if self.local else f" on {braced(self.constraint.tier)}")


class Measurement(NamedTuple):
    """The figures of a typed constraint that is not in the grammar."""

    observed: float
    # Under the local part, fitted alone.
    expected: float
    expected_by_grammar: float

    def text(self) -> str:
        return (
            f"{counts_text(self.observed, self.expected)} from the local part alone\n"
            f"It is not in the grammar, which expects {self.expected_by_grammar:,.1f}."
        )

    def as_json(self) -> Record:
        return self._asdict()


class WeightedDisplay(GrammarDisplay):
    """Long-distance constraints and then local ones, each strongest first."""

    def __init__(
        self,
        model: Model[Any],
        listing: Listing,
        domain: Domain,
        ranks: Mapping[Constraint, int],
        support: Mapping[Constraint, WeightedConstraint],
    ) -> None:
        super().__init__(model, listing, domain, ranks, support)
        self.subtitle, self.key = f"A weighted grammar of {model.kind}", _KEY
        titles = _TITLES[model.kind]
        self._groups: dict[str, list[tuple[int, WeightedConstraint]]] = {
            title: [] for title in titles
        }
        for constraint in listing.constraints:
            self._groups[titles[support[constraint].local]].append(
                (ranks[constraint], support[constraint])
            )

    def lines(self, format_name: str) -> Iterable[str] | None:
        if format_name != "tsv":
            return super().lines(format_name)
        # A name starts with a star, so a spreadsheet takes none for a formula.
        rows = (
            [v if isinstance(v, str) else json_line(v) for v in r.values()] for r in self.records()
        )
        return self._sheet(["rank", "name", *WeightedConstraint._fields[1:], "ban"], rows)

    def tables(self) -> list[Table]:
        header, tables = ["Rank", "Constraint", "Weight", "Observed", "Expected"], []
        for title, ranked in self._groups.items():
            rows = [[n, c.name, c.weight, _count(c.observed), round(c.expected)] for n, c in ranked]
            tables.append(Table(title, header, rows, cut=self.cut))
        *others, last = [table for table in tables if table.rows] or tables[:1]
        return [*others, last._replace(notes=self._key_notes())]

    def records(self) -> Iterator[Record]:
        return map(self._ranked_fields, self.constraints)

    def facts(self) -> dict[str, int]:
        local = [self.support[constraint].local for constraint in self.constraints]
        return {
            "long-distance constraint": local.count(False),
            "local constraint": local.count(True),
        }

    def _text_lines(self) -> Iterator[str]:
        for number, (title, ranked) in enumerate(self._groups.items()):
            if number and (ranked or not self.cut):
                yield ""
            if ranked or not self.cut:
                yield f"{title}, strongest first:" if ranked else f"{title}: none."
            for rank, weighted in ranked:
                yield from weighted.lines(rank)
        if self.cut:
            yield f"incomplete: cut short, {self.cut}"


def _count(observed: float) -> float:
    """It has a fraction only where items have weights."""
    return int(observed) if observed == int(observed) else observed
