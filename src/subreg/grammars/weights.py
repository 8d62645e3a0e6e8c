"""The constraints of a weighted grammar with their figures, and how they are shown."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from subreg.constraints.classes import Description, Domain, SymbolClass
from subreg.constraints.conditions import Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.printer import factor_text
from subreg.core.displays import Record, Table
from subreg.core.model import Model
from subreg.core.symbols import braced, counted, json_line
from subreg.grammars.display import DISTANT, LOCAL, GrammarDisplay
from subreg.grammars.evidence import counts_text, interval_text
from subreg.grammars.listing import Listing

# A gap where chance would put fewer has a probability of over 5%.
_LEAST_EXPECTED = 3
_LONGEST_GLOSS = 120
_FINDINGS, _OTHER_TERMS = "Findings", "Long-distance terms that only improve scores"
_TREES = "Constraints"
_FIELDS = ("weight", "observed", "expected", "gain", "local", "ban", "finding", "interval")
_FINDING_KEY = {
    "A finding": "A long-distance pattern that the shapes of words, their clusters and their "
    "shared parts do not explain. The other terms only improve scores; --all lists them."
}
_INTERVAL_KEY = {
    "Interval": "Where observed over expected lies, with 95% confidence. It allows for words that "
    "share a root or a suffix."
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
    # False if it only improves scores. None if no search for findings has judged it.
    finding: bool | None = None
    # Of observed over expected, at 95%. A grammar of trees has none.
    interval: tuple[float, float] | None = None

    @property
    def name(self) -> str:
        return str(self.constraint)

    @property
    def is_ban(self) -> bool:
        return not self.observed and self.expected >= _LEAST_EXPECTED

    def text(self) -> str:
        figures = f"weight {self.weight:.2f}, {counts_text(self.observed, self.expected)}"
        if self.interval and self.expected:
            figures += (
                f", ratio {self.observed / self.expected:.2f} ({interval_text(self.interval)})"
            )
        return f"{figures}; a ban" if self.is_ban else figures

    def as_json(self) -> Record:
        return {name: self.is_ban if name == "ban" else getattr(self, name) for name in _FIELDS}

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
    """Findings, other long-distance constraints and local ones, each strongest first."""

    def __init__(
        self,
        model: Model[Any],
        listing: Listing,
        domain: Domain,
        ranks: Mapping[Constraint, int],
        support: Mapping[Constraint, WeightedConstraint],
    ) -> None:
        super().__init__(model, listing, domain, ranks, support)
        self.subtitle, self.key = f"A weighted grammar of {model.kind}", dict(_KEY)
        self._has_intervals = any(weighted.interval for weighted in support.values())
        if self._has_intervals:
            self.key |= _INTERVAL_KEY
        self._shown = [support[constraint] for constraint in listing.constraints]
        self._titles = [_TREES] if model.kind == "trees" else [DISTANT, LOCAL]
        if any(weighted.finding is not None for weighted in support.values()):
            self._titles = [_FINDINGS]
            self.key |= _FINDING_KEY

    def keep_findings(self) -> None:
        """Leave out the terms that only improve scores, except from JSON and sheets."""
        self._shown = [weighted for weighted in self._shown if weighted.finding is not False]

    @property
    def constraints(self) -> Iterable[Constraint]:
        return [weighted.constraint for weighted in self._shown]

    def title_of(self, constraint: Constraint, local: bool) -> str:
        if self.support[constraint].finding:
            return _FINDINGS
        if self.support[constraint].finding is False and not local:
            return _OTHER_TERMS
        return super().title_of(constraint, local)

    def lines(self, format_name: str) -> Iterable[str] | None:
        if format_name != "tsv":
            return super().lines(format_name)
        # A name starts with a star, so a spreadsheet takes none for a formula.
        rows = (
            [v if isinstance(v, str) else json_line(v) for v in r.values()] for r in self.records()
        )
        return self._sheet(["rank", "name", *_FIELDS], rows)

    def tables(self) -> list[Table]:
        header = ["Rank", "Constraint", "Weight", "Observed", "Expected"]
        header += ["Interval"] if self._has_intervals else []
        tables = []
        for title, group in self._groups().items():
            rows = [[self.ranks[w.constraint], *_cells(w)][: len(header)] for w in group]
            tables.append(Table(title, header, rows, cut=self.cut))
        *others, last = [table for table in tables if table.rows] or tables[:1]
        return [*others, last._replace(notes=[*self._key_notes(), *self._left_out()])]

    def records(self) -> Iterator[Record]:
        return map(self._ranked_fields, self.listing.constraints)

    def facts(self) -> dict[str, int]:
        listed = [self.support[constraint] for constraint in self.listing.constraints]
        if _FINDINGS in self._titles:
            findings = sum(bool(weighted.finding) for weighted in listed)
            return {"finding": findings, "other term": len(listed) - findings}
        local = sum(weighted.local for weighted in listed)
        return {"long-distance constraint": len(listed) - local, "local constraint": local}

    def _groups(self) -> dict[str, list[WeightedConstraint]]:
        groups: dict[str, list[WeightedConstraint]] = {title: [] for title in self._titles}
        for each in self._shown:
            title = _TREES if _TREES in groups else self.title_of(each.constraint, each.local)
            groups.setdefault(title, []).append(each)
        return groups

    def _left_out(self) -> Iterator[str]:
        if hidden := len(self.listing.constraints) - len(self._shown):
            terms = counted(hidden, "other term")
            yield f"Not shown: {terms} for scoring, which --all (in Python, limit=None) lists."

    def _text_lines(self) -> Iterator[str]:
        for number, (title, group) in enumerate(self._groups().items()):
            if number and (group or not self.cut):
                yield ""
            if group or not self.cut:
                yield f"{title}, strongest first:" if group else f"{title}: none."
            for weighted in group:
                yield from weighted.lines(self.ranks[weighted.constraint])
        for note in self._left_out():
            yield from ("", note)
        if self.cut:
            yield f"incomplete: cut short, {self.cut}"


def _cells(weighted: WeightedConstraint) -> list[Any]:
    counts = _count(weighted.observed), round(weighted.expected)
    return [weighted.name, weighted.weight, *counts, interval_text(weighted.interval)]


def _count(observed: float) -> float:
    """It has a fraction only where items have weights."""
    return int(observed) if observed == int(observed) else observed
