"""The listing of `robust` on bundles: bans and tendencies, with the rates at which they hold."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from subreg.constraints.constraint import Constraint
from subreg.core.displays import Record, Table
from subreg.core.model import Model
from subreg.core.symbols import counted
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.evidence import Support
from subreg.grammars.listing import Listing
from subreg.grammars.typology import gloss

_RATE_KEY = {
    "Cases": "How many pairs of nodes an agreement or a word order speaks of.",
    "Rate": "The share of those in which it holds.",
}
_TENDENCY_KEY = {
    "A tendency": "It rejects nothing, since it has too many exceptions or too few cases for a ban."
}
_HEADER = ["Rank", "Constraint", "Rate", "Cases", "Observed", "Expected", "log10 p"]


class RatesDisplay(GrammarDisplay):
    """In its text a tendency is a comment, so that the file judges as the model does."""

    def __init__(
        self,
        model: Model[Any],
        listing: Listing,
        ranks: Mapping[Constraint, int],
        support: Mapping[Constraint, Support],
        sections: Mapping[Constraint, str],
    ) -> None:
        """`sections` is empty if the listing has none."""
        super().__init__(model, listing, "bundles", ranks, support)
        self._sections = sections
        self._tendencies = sum(not support[c].is_ban for c in listing.constraints)
        if any(support[constraint].cases for constraint in listing.constraints):
            self.key = self.key | _RATE_KEY
        if self._tendencies:
            self.key = self.key | _TENDENCY_KEY

    def by_section(self, entries: Iterable[Any]) -> Iterable[Any]:
        return entries if self._sections else super().by_section(entries)

    def title_of(self, constraint: Constraint, local: bool) -> str:
        return self._sections.get(constraint) or super().title_of(constraint, local)

    def tables(self) -> list[Table]:
        tables = [
            Table(title or "Constraints", _HEADER, list(map(self._cells, group)), cut=self.cut)
            for title, group in self._groups()
        ]
        *others, last = tables or [Table("Constraints", _HEADER, [], cut=self.cut)]
        return [*others, last._replace(notes=self._key_notes())]

    def _groups(self) -> Iterable[tuple[str, Iterable[Constraint]]]:
        return groupby(self.constraints, lambda constraint: self._sections.get(constraint, ""))

    def _cells(self, constraint: Constraint) -> list[Any]:
        support = self.support[constraint]
        name = str(constraint) if support.is_ban else f"{constraint} (a tendency)"
        counts = support.observed, round(support.expected), round(support.log10_p)
        return [self.ranks[constraint], name, support.rate_text(), support.cases or "", *counts]

    def _ranked_fields(self, constraint: Constraint) -> Record:
        support = self.support[constraint]
        fields = {"ban": support.is_ban, "cases": support.cases or None, "rate": support.rate}
        if self._sections:
            fields |= {"section": self._sections[constraint], "gloss": gloss(constraint) or None}
        return super()._ranked_fields(constraint) | fields

    def _heading(self) -> str:
        total = len(self.listing.constraints)
        if not (self._sections or self._tendencies):
            return super()._heading()
        heading = counted(total, "constraint")
        if self._tendencies:
            heading += f": {counted(total - self._tendencies, 'ban')}, and {self._tendencies:,} "
            heading += "with a # in front, which hold as a rule and reject nothing"
        return heading

    def _constraint_lines(self) -> Iterator[str]:
        for title, group in self._groups():
            yield from ("", f"# {title}") if title else [""]
            for constraint in group:
                support = self.support[constraint]
                about = filter(None, [gloss(constraint) if title else "", support.text()])
                line = f"{constraint}  # {self.ranks[constraint]}: {'; '.join(about)}"
                yield line if support.is_ban else f"# {line}"
