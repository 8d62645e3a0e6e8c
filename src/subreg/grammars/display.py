"""A listing of constraints as text, as JSON, as a sheet and as tables."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, groupby
from typing import Any

from subreg.constraints.classes import Domain
from subreg.constraints.constraint import Constraint, feature_values
from subreg.constraints.pairs import named_pair
from subreg.constraints.printer import class_text, members_gloss, tier_text
from subreg.core.displays import Display, Record, Table
from subreg.core.model import Model
from subreg.core.reading import SWITCHES
from subreg.core.symbols import braced, counted, json_line, quoted, spaced
from subreg.grammars.evidence import SUPPORT_KEY
from subreg.grammars.listing import Listing

_CONTEXT_KEY = "b/a_ is b after a, b/⋊_ a first b, b/_⋉ a last b, and [] any symbol."
_SUBTITLE_ENDS = {"symbols": "", "pairs": ", with contexts", "bundles": ", in features"}
DISTANT, LOCAL = "Long-distance constraints", "Local constraints"
_FIGURES = ("observed", "expected", "log10_p")


class GrammarDisplay(Display):
    """Its text is a `.grammar` file, which quotes no training item."""

    listing: Listing
    # What a page shows below the constraints.
    appendix: tuple[Table, ...] = ()

    def __init__(
        self,
        model: Model[Any],
        listing: Listing,
        domain: Domain,
        ranks: Mapping[Constraint, int],
        support: Mapping[Constraint, Any] | None,
    ) -> None:
        """`ranks` is empty if the constraints have no numbers."""
        self.model, self.listing, self.domain, self.ranks = model, listing, domain, ranks
        self.cut, self.gave_up = listing.cut, listing.gave_up
        self.support, self.ranked = support or {}, support is not None
        self.subtitle = f"A grammar of {model.kind}{_SUBTITLE_ENDS[domain]}"
        # What its figures mean, by term.
        self.key = SUPPORT_KEY if self.ranked else {}
        self.by_tier = domain == "symbols" and not self.ranked

    @property
    def constraints(self) -> Iterable[Constraint]:
        """In the order in which they are shown."""
        if self.by_tier:
            return chain.from_iterable(group for _, group in self.listing.by_tier())
        return self.listing.constraints

    def by_section(self, entries: Iterable[Any]) -> Iterable[Any]:
        """A page's entries in the order of their sections."""
        return sorted(entries, key=lambda entry: entry.local)

    def title_of(self, constraint: Constraint, local: bool) -> str:
        """That of its section on a page."""
        return LOCAL if local else DISTANT

    def lines(self, format_name: str) -> Iterable[str] | None:
        if format_name == "tsv":
            return self._tsv_lines() if self.domain != "bundles" else None
        return self._json_lines() if format_name == "json" else self._text_lines()

    def tables(self) -> list[Table]:
        header, figures = ["Tier", "Constraint"], ["Observed", "Expected", "log10 p"]
        title, notes = "Constraints by tier", self._key_notes()
        rows: list[list[Any]] = []
        if self.domain == "bundles":
            title, header = "Constraints", ["Rank", "Constraint"]
            header += figures if self.support else []
            rows = [[self.ranks[c], str(c), *self._figure_cells(c)] for c in self.constraints]
        elif self.ranked:
            title, header = "Constraints, strongest first", ["Constraint", "Tier", *figures]
            rows = [[c.ban(), class_text(c.tier), *self._figure_cells(c)] for c in self.constraints]
        elif self.domain == "pairs":
            rows, notes = [[_needed_tier(c), c.ban()] for c in self.constraints], [_CONTEXT_KEY]
        else:
            for tier, (first, *others) in self.listing.by_tier():
                rows += [[braced(tier), first.ban()], *(["", other.ban()] for other in others)]
        return [Table(title, header, rows, notes, self.cut)]

    def records(self) -> Iterator[Record]:
        for constraint in self.listing.constraints:
            if self.domain == "bundles":
                yield self._ranked_fields(constraint)
                continue
            support = self.support.get(constraint)
            yield {
                "constraint": constraint.ban(),
                "relation": constraint.factor.relation,
                "factor": constraint.positions,
                "tier": tuple(sorted(constraint.tier)),
                "tier_size": len(constraint.tier),
            } | {name: getattr(support, name) for name in _FIGURES if support}

    def facts(self) -> dict[str, int]:
        facts = {"constraint": len(self.listing.constraints)}
        if self.domain == "symbols":
            facts["tier"] = len({constraint.tier for constraint in self.listing.constraints})
        return facts

    def _key_notes(self) -> list[str]:
        return [f"{term}: {meaning}" for term, meaning in self.key.items()]

    def _ranked_fields(self, constraint: Constraint) -> Record:
        rank = {"rank": self.ranks[constraint]} if self.ranks else {}
        figures = self.support[constraint].as_json() if self.ranked else {}
        return rank | {"name": str(constraint)} | figures

    def _figure_cells(self, constraint: Constraint) -> list[str]:
        if not (support := self.support.get(constraint)):
            return []
        return [str(support.observed), f"{support.expected:.1f}", f"{support.log10_p:.1f}"]

    def _heading(self) -> str:
        facts = self.facts()
        heading = counted(facts["constraint"], "constraint")
        if self.by_tier:
            return f"{heading} on {counted(facts['tier'], 'tier')}"
        return f"{heading}, strongest first" if self.ranked else heading

    def _text_lines(self) -> Iterator[str]:
        model, heading, alphabet = self.model, self._heading(), spaced(self.model.alphabet)
        if self.cut and self.domain != "bundles":
            heading += f"; cut short: {self.cut}"
        elif self.domain == "symbols":
            heading += f"; size {self.listing.size:,}"
        yield f"# {heading}"
        if self.domain == "pairs":
            yield f"# {_CONTEXT_KEY}"
        yield from setting_lines(model, with_alphabet=self.domain != "bundles")
        yield from class_lines(feature_values(self.listing.constraints), model.alphabet)
        if self.domain == "pairs":
            yield "context: 2"
        yield from self._constraint_lines()
        yield ""
        # A treebank has thousands of labels, so there they come last.
        if self.domain == "bundles" and alphabet:
            yield f"alphabet: {alphabet}"
        yield f"incomplete: cut short, {self.cut}" if self.cut else "end"

    def _constraint_lines(self) -> Iterator[str]:
        if self.by_tier:
            for tier, group in self.listing.by_tier():
                yield from ("", f"tier {braced(tier)}", *(f"  {c.ban()}" for c in group))
        elif self.domain == "symbols":
            for constraint in self.constraints:
                yield from ("", f"{constraint}  # {self.ranks[constraint]}")
                about = filter(
                    None, [members_gloss(constraint.positions), self.support[constraint].text()]
                )
                yield from (f"  # {line}" for line in about)
        elif self.domain == "pairs":
            yield ""
            for shared, run in groupby(self.constraints, _needed_tier):
                if len(group := list(run)) > 1 and shared:
                    yield from (f"tier {shared}", *(f"  {c.ban()}" for c in group))
                else:
                    yield from map(str, group)
        else:
            yield ""
            yield from map(str, self.constraints)

    def _about(self) -> Record:
        about: Record = {"items": self.model.kind, "alphabet": self.model.alphabet}
        if self.domain == "pairs":
            names = sorted(frozenset().union(*(c.tier for c in self.constraints)))
            about |= {"context": 2, "pairs": {name: named_pair(name) for name in names}}
        about |= {"complete": not self.cut, "cut": self.cut}
        has_size = self.domain == "symbols" and not self.model.probabilistic
        return about | {"size": self.listing.size} if has_size else about

    def _json_lines(self) -> Iterator[str]:
        yield json_line(self._about())[:-1] + ', "constraints": ['
        constraints = self.constraints if self.by_tier else self.listing.constraints
        for number, constraint in enumerate(constraints, 1):
            fields = {} if self.by_tier else self._ranked_fields(constraint)
            comma = "," if number < len(self.listing.constraints) else ""
            yield json_line(fields | constraint.as_json()) + comma
        yield "]}"

    def _tsv_lines(self) -> Iterator[str]:
        # No cell starts with a user's symbol, so a spreadsheet takes none for a formula.
        header = ["relation", "factor", "tier", "tier_size", *(_FIGURES if self.ranked else ())]
        written = tier_text if self.domain == "pairs" else cache(braced)
        rows = (
            [c.factor.relation, c.ban(), written(c.tier), str(len(c.tier)), *self._figure_cells(c)]
            for c in self.constraints
        )
        return self._sheet(header, rows)

    def _sheet(self, header: list[str], rows: Iterable[Iterable[str]]) -> Iterator[str]:
        yield from map("\t".join, chain([header], rows))
        if self.cut:
            yield f"incomplete\tcut short, {self.cut}" + "\t" * (len(header) - 2)


def setting_lines(model: Model[Any], with_alphabet: bool = True) -> Iterator[str]:
    yield f"items: {model.kind}"
    for name, value in model.reading.options().items():
        text = ("yes" if value else "no") if name in SWITCHES else quoted(value)
        yield f"{name.replace('_', '-')}: {text}"
    if with_alphabet:
        yield f"alphabet: {spaced(model.alphabet)}"


def class_lines(values: Mapping[str, frozenset[str]], alphabet: Iterable[str]) -> Iterator[str]:
    for value in sorted(values, key=lambda value: (value[1:], value)):
        yield f"class [{value}] {braced(values[value].intersection(alphabet))}"


def _needed_tier(constraint: Constraint) -> str:
    return tier_text(constraint.tier) if constraint.needs_tier else ""
