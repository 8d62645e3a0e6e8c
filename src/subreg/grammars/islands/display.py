"""The listing of blockers, with the evidence on all other labels below it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from textwrap import wrap

from subreg.constraints.constraint import Constraint
from subreg.core.displays import Record, Table
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.islands.crossings import TITLES, Crossings, Status

_KEY = {
    "Observed": "In how many different training trees a dependency crosses such a phrase.",
    "Expected": "In how many one would, if gaps were placed by their own labels and their depth, "
    "and by the blockers that were found before this one.",
}


def crossings_lines(others: Sequence[Crossings], most: int | None = None) -> Iterator[str]:
    """A section for each status. With `most`, each has only its first labels."""
    for status, group in _by_status(others):
        shown = dict(islice(group.items(), most))
        yield from ("", f"{TITLES[status]}:")
        if status == "untested":
            yield from (f"  {line}" for line in wrap(", ".join(shown), break_on_hyphens=False))
        else:
            width = max(map(len, shown))
            yield from (f"  {name:<{width}}  {each.text()}" for name, each in shown.items())
        if len(shown) < len(group):
            yield f"  and {len(group) - len(shown):,} more, which `subreg show` lists"


def _crossings_tables(others: Sequence[Crossings]) -> Iterator[Table]:
    for status, group in _by_status(others):
        if status == "untested":
            yield Table(TITLES[status], ["Labels"], [[", ".join(group)]])
            continue
        header = ["Label", "Observed", "Expected"]
        header += ["Trees needed"] if status == "undecided" else []
        rows = (
            [name, each.observed, each.expected, each.rounded_need or ""]
            for name, each in group.items()
        )
        yield Table(TITLES[status], header, [row[: len(header)] for row in rows])


def _by_status(others: Sequence[Crossings]) -> Iterator[tuple[Status, dict[str, Crossings]]]:
    """Each under its name, which has the licensee if there are several."""
    with_licensees = len({each.licensee for each in others}) > 1
    for status in TITLES:
        if group := {each.name(with_licensees): each for each in others if each.status == status}:
            yield status, group


class IslandDisplay(GrammarDisplay):
    others: Sequence[Crossings] = ()
    census: Mapping[str, int] = {}

    def with_evidence(
        self, others: Sequence[Crossings], census: Mapping[str, int]
    ) -> "IslandDisplay":
        self.others, self.census, self.key = others, census, self.key | _KEY
        self.subtitle, self.appendix = "A grammar of islands", tuple(_crossings_tables(others))
        return self

    def title_of(self, constraint: Constraint, local: bool) -> str:
        return "Blockers"

    def tables(self) -> list[Table]:
        return [*(table._replace(title="Blockers") for table in super().tables()), *self.appendix]

    def _text_lines(self) -> Iterator[str]:
        # Without an alphabet, the file judges a tree with new labels as the model does.
        return (line for line in super()._text_lines() if not line.startswith("alphabet: "))

    def _constraint_lines(self) -> Iterator[str]:
        yield from super()._constraint_lines()
        yield from (line and f"# {line}" for line in crossings_lines(self.others))

    def _about(self) -> Record:
        others = [each._asdict() for each in self.others]
        return super()._about() | {"census": dict(self.census), "other_labels": others}
