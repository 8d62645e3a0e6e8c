"""Why a formula rejects a word."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from subreg.core.items import Item
from subreg.core.symbols import printable
from subreg.core.text.item_text import marked_text
from subreg.core.verdicts import Fault
from subreg.formulas.atoms import Atom
from subreg.formulas.logic import Expression, atoms
from subreg.formulas.printer import atom_text, formula_text, times_text

Places = tuple[int | None, ...]


@dataclass(frozen=True)
class FailedCondition(Fault):
    """One of the conditions that a formula joins with `and`, which is false of a word."""

    item: Item
    condition: Expression
    alphabet_size: int
    # The stretch of the word that was judged, if not all of it.
    span: range | None = None

    def __str__(self) -> str:
        return formula_text(self.condition, self.alphabet_size)

    @cached_property
    def occurrences(self) -> dict[Atom, list[Places]]:
        """Those of each of its tests."""
        span = self.span or range(len(self.item.symbols) if self.span is None else 0)
        word = self.item.symbols[span.start : span.stop]

        def shifted(places: Places) -> Places:
            return tuple(None if place is None else span.start + place for place in places)

        return {atom: list(map(shifted, atom.occurrences(word))) for atom in atoms(self.condition)}

    @property
    def places(self) -> Places:
        """The first occurrence of the first test that has one."""
        return next((found[0] for found in self.occurrences.values() if found), ())

    @property
    def tier(self) -> frozenset[str] | None:
        return next((atom.tier for atom, found in self.occurrences.items() if found), None)

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        return replace(self, item=word, span=span)

    def brief(self) -> str:
        return f"fails: {printable(str(self))}"

    def lines(self) -> Iterator[str]:
        yield self.brief()
        for atom, found in self.occurrences.items():
            text = printable(atom_text(atom, self.alphabet_size))
            if found:
                marked = marked_text(self.item, *(place for place in found[0] if place is not None))
                first = ", first here" if len(found) > 1 else ""
                yield f"  {text} occurs {times_text(len(found))}{first}: {marked}"
            else:
                yield f"  {text} does not occur"

    def as_json(self) -> dict[str, Any]:
        tests = [
            {"test": atom_text(atom, self.alphabet_size), "at": found}
            for atom, found in self.occurrences.items()
        ]
        return {"condition": str(self), "tests": tests}
