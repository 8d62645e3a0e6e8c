"""A listing of constraints as a `.grammar` file, as JSON and as tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

from subreg.constraints.constraint import Constraint, feature_values
from subreg.core.displays import Display, Record, Table
from subreg.core.model import Model
from subreg.core.reading import SWITCHES
from subreg.core.symbols import braced, counted, json_line, quoted, spaced
from subreg.grammars.entries import Entry, entry_of
from subreg.grammars.listing import Listing
from subreg.matching.violations import Located


class Card(NamedTuple):
    """The evidence for a constraint, as a page shows it."""

    header: list[str]
    # Each has an example, which is None where the model lacks it, and the cells around that.
    rows: Sequence[tuple[list[str], Located | None, list[str]]]
    texts: dict[str, str]


class ConstraintDisplay(Display):
    """A model that consists of constraints, which a page lists by tier and searches."""

    # Whether the strongest come first.
    ranked = False
    # Whether its classes are of feature bundles; and whether its symbols carry contexts.
    in_features = in_contexts = False
    # What its own signs and figures mean, by term.
    key: Mapping[str, str] = MappingProxyType({})

    def entries(self) -> Iterable[Entry]:
        raise NotImplementedError

    def has_evidence(self, constraint: Any) -> bool:
        """Whether any training item bears on it."""
        return False

    def card(self, constraint: Any, with_examples: bool) -> Card | None:
        """None if there is nothing to show without examples."""
        return None


class GrammarDisplay(ConstraintDisplay):
    """By tier, small tiers first."""

    listing: Listing
    # The names of each constraint's figures.
    _figures: Sequence[str] = ()

    def __init__(self, grammar: Model[Any], listing: Listing) -> None:
        self.grammar, self.listing = grammar, listing
        self.cut, self.gave_up = listing.cut, listing.gave_up
        self.subtitle = f"A grammar of {grammar.kind}"

    def tables(self) -> list[Table]:
        rows = [
            [braced(tier) * (number == 0), constraint.ban()]
            for tier, constraints in self.listing.by_tier()
            for number, constraint in enumerate(constraints)
        ]
        return [Table("Constraints by tier", ["Tier", "Constraint"], rows, cut=self.cut)]

    def lines(self, format_name: str) -> Iterable[str]:
        forms = {"text": self._text_lines, "json": self._json_lines, "tsv": self._tsv_lines}
        return forms[format_name]()

    def records(self) -> Iterator[Record]:
        for constraint in self.listing.constraints:
            yield {
                "constraint": constraint.ban(),
                "relation": constraint.factor.relation,
                "factor": constraint.factor.positions,
                "tier": tuple(sorted(constraint.tier)),
                "tier_size": len(constraint.tier),
            }

    def facts(self) -> dict[str, int]:
        listed, constraints = " listed" * bool(self.cut), self.listing.constraints
        tiers = {constraint.tier for constraint in constraints}
        return {f"constraint{listed}": len(constraints), f"tier{listed}": len(tiers)}

    def entries(self) -> Iterator[Entry]:
        return (entry_of([own], len(self.grammar.alphabet)) for own in self._in_order())

    def _in_order(self) -> Iterable[Constraint]:
        return chain.from_iterable(constraints for _, constraints in self.listing.by_tier())

    def _entry(self, constraint: Constraint) -> Record:
        return constraint.as_json()

    def _cells(self, constraint: Constraint) -> list[str]:
        return []

    def _body_lines(self) -> Iterator[str]:
        for tier, constraints in self.listing.by_tier():
            yield ""
            yield f"tier {braced(tier)}"
            yield from ("  " + constraint.ban() for constraint in constraints)

    def _text_lines(self) -> Iterator[str]:
        grammar, listing = self.grammar, self.listing
        size = f"cut short: {self.cut}" if self.cut else f"size {listing.size:,}"
        tiers = counted(len({constraint.tier for constraint in listing.constraints}), "tier")
        how = ", strongest first" if self.ranked else f" on {tiers}"
        yield f"# {counted(len(listing.constraints), 'constraint')}{how}; {size}"
        yield from setting_lines(grammar)
        yield f"alphabet: {spaced(grammar.alphabet)}"
        values = feature_values(listing.constraints)
        for value in sorted(values, key=lambda value: (value[1:], value)):
            yield f"class [{value}] {braced(values[value].intersection(grammar.alphabet))}"
        yield from self._body_lines()
        yield ""
        yield f"incomplete: cut short, {self.cut}" if self.cut else "end"

    def _json_lines(self) -> Iterator[str]:
        about = {
            "items": self.grammar.kind,
            "alphabet": self.grammar.alphabet,
            "complete": self.listing.complete,
            "cut": self.cut,
            "size": self.listing.size,
        }
        yield json_line(about)[:-1] + ', "constraints": ['
        for number, entry in enumerate(map(self._entry, self._in_order()), 1):
            yield json_line(entry) + "," * (number < len(self.listing.constraints))
        yield "]}"

    def _tsv_lines(self) -> Iterator[str]:
        # No cell starts with a user's symbol, so a spreadsheet takes none for a formula.
        yield "\t".join(("relation", "factor", "tier", "tier_size", *self._figures))
        tier_cells = cache(lambda tier: f"{braced(tier)}\t{len(tier)}")
        for c in self._in_order():
            yield "\t".join([c.factor.relation, c.ban(), tier_cells(c.tier), *self._cells(c)])
        if self.cut:
            yield f"incomplete\tcut short, {self.cut}" + "\t" * (2 + len(self._figures))


def setting_lines(grammar: Model[Any]) -> Iterator[str]:
    yield f"items: {grammar.kind}"
    for name, value in grammar.reading.options().items():
        text = ("yes" if value else "no") if name in SWITCHES else quoted(value)
        yield f"{name.replace('_', '-')}: {text}"
