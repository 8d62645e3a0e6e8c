"""A listing of constraints on symbols with contexts."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, cast

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.core.displays import Record, Table
from subreg.core.model import Model
from subreg.core.symbols import counted, json_line
from subreg.grammars.contexts.notation import Pairs, constraint_text, needs_tier
from subreg.grammars.contexts.pairs import named_pair
from subreg.grammars.display import ConstraintDisplay, GrammarDisplay
from subreg.grammars.entries import Entry
from subreg.grammars.listing import Listing

_KEY = "b/a_ is b after a, b/⋊_ a first b, b/_⋉ a last b, and [] any symbol."


class ContextDisplay(ConstraintDisplay):
    in_contexts = True

    def __init__(self, grammar: Model[Any], listing: Listing) -> None:
        self._grammar, self._listing = grammar, listing
        self.cut, self.gave_up = listing.cut, listing.gave_up
        self.subtitle = "A grammar of words, with contexts"

    def tables(self) -> list[Table]:
        rows = [[_tier_text(c), c.ban()] for c in self._listing.constraints]
        return [Table("Constraints by tier", ["Tier", "Constraint"], rows, [_KEY], self.cut)]

    def entries(self) -> Iterator[Entry]:
        for own in self._listing.constraints:
            pairs = [list(map(named_pair, sorted(members(at)))) for at in own.factor.positions]
            factors: list[Any] = pairs[0]
            if len(pairs) > 1:
                factors = [[frozenset(b or a for a, b in at) or None for at in pairs]]
            if needs_tier(own):
                tier = frozenset(filter(None, symbols_of(own)))
                yield Entry(own, own.ban(), tier, _tier_text(own), factors, local=False)
            else:
                yield Entry(own, own.ban(), None, "On any tier", factors, local=True)

    def lines(self, format_name: str) -> Iterable[str]:
        forms = {"text": self._text_lines, "json": self._json_lines, "tsv": self._tsv_lines}
        return forms[format_name]()

    def records(self) -> Iterator[Record]:
        return GrammarDisplay(self._grammar, self._listing).records()

    def facts(self) -> dict[str, int]:
        return {"constraint" + " listed" * bool(self.cut): len(self._listing.constraints)}

    def _text_lines(self) -> Iterator[str]:
        constraints, cut = self._listing.constraints, self.cut
        yield f"# {counted(len(constraints), 'constraint')}" + f"; cut short: {cut}" * bool(cut)
        yield f"# {_KEY}"
        _, *settings, _, end = GrammarDisplay(self._grammar, Listing((), cut)).lines("text")
        yield from (*settings, "context: 2", "")
        for tier, run in groupby(constraints, _tier_text):
            if len(group := list(run)) > 1 and tier:
                yield f"tier {tier}"
                yield from ("  " + constraint.ban() for constraint in group)
            else:
                yield from map(constraint_text, group)
        yield from ("", end)

    def _json_lines(self) -> Iterator[str]:
        constraints = self._listing.constraints
        names = sorted(frozenset().union(*(constraint.tier for constraint in constraints)))
        about = {
            "items": "words",
            "alphabet": self._grammar.alphabet,
            "context": 2,
            "pairs": dict(zip(names, map(named_pair, names), strict=True)),
            "complete": not self.cut,
            "cut": self.cut,
        }
        yield json_line(about)[:-1] + ', "constraints": ['
        for number, constraint in enumerate(constraints, 1):
            entry = {"name": constraint_text(constraint)} | constraint.as_json()
            yield json_line(entry) + "," * (number < len(constraints))
        yield "]}"

    def _tsv_lines(self) -> Iterator[str]:
        yield "relation\tfactor\ttier\ttier_size"
        for c in self._listing.constraints:
            yield f"{c.factor.relation}\t{c.ban()}\t{cast(Pairs, c.tier).name}\t{len(c.tier)}"
        if self.cut:
            yield f"incomplete\tcut short, {self.cut}\t\t"


def _tier_text(constraint: Constraint) -> str:
    return cast(Pairs, constraint.tier).name if needs_tier(constraint) else ""


def symbols_of(constraint: Constraint) -> set[str | None]:
    """The user's symbols that its tier names, as themselves or as contexts."""
    return {side for name in members(constraint.tier) for side in named_pair(name)}
