"""The listing of blockers, with the evidence on all other labels below it."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from subreg.constraints.constraint import Constraint
from subreg.core.displays import Record, Table
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.islands.crossings import TITLES, Crossings

_KEY = {
    "Observed": "In how many different training trees a dependency crosses such a phrase.",
    "Expected": "In how many one would, if gaps were placed by their own labels and their depth, "
    "and by the blockers that were found before this one.",
}


def crossings_lines(others: Sequence[Crossings], most: int | None = None) -> Iterator[str]:
    """A section for each status. With `most`, each has only its first labels."""
    with_licensees = len({each.licensee for each in others}) > 1
    for status, title in TITLES.items():
        if not (group := [each for each in others if each.status == status]):
            continue
        shown = group[:most]
        names = [each.name(with_licensees) for each in shown]
        yield from ("", f"{title}:")
        if status == "untested":
            yield from (f"  {line}" for line in wrap(", ".join(names), break_on_hyphens=False))
        else:
            width = max(map(len, names))
            for name, each in zip(names, shown, strict=True):
                yield f"  {name:<{width}}  {each.text()}"
        if len(shown) < len(group):
            yield f"  and {len(group) - len(shown):,} more, which `subreg show` lists"


class IslandDisplay(GrammarDisplay):
    others: Sequence[Crossings] = ()
    census: Mapping[str, int] = {}

    def with_evidence(
        self, others: Sequence[Crossings], census: Mapping[str, int]
    ) -> "IslandDisplay":
        self.others, self.census, self.key = others, census, self.key | _KEY
        self.subtitle = "A grammar of islands"
        return self

    def title_of(self, constraint: Constraint, local: bool) -> str:
        return "Blockers"

    def tables(self) -> list[Table]:
        tables = [table._replace(title="Blockers") for table in super().tables()]
        with_licensees = len({each.licensee for each in self.others}) > 1
        for status, title in TITLES.items():
            header = ["Label", "Observed", "Expected"]
            header += ["Trees needed"] if status == "undecided" else []
            rows = [
                [c.name(with_licensees), c.observed, round(c.expected, 1), c.rounded_need or ""]
                for c in self.others
                if c.status == status
            ]
            if rows:
                tables.append(Table(title, header, [row[: len(header)] for row in rows]))
        return tables

    def _text_lines(self) -> Iterator[str]:
        # Without an alphabet, the file judges a tree with new labels as the model does.
        return (line for line in super()._text_lines() if not line.startswith("alphabet: "))

    def _constraint_lines(self) -> Iterator[str]:
        yield from super()._constraint_lines()
        yield from (line and f"# {line}" for line in crossings_lines(self.others))

    def _about(self) -> Record:
        others = [each._asdict() for each in self.others]
        return super()._about() | {"census": dict(self.census), "other_labels": others}
