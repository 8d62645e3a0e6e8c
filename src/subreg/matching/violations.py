"""Where an item breaks a constraint."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self

from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.constraint import Constraint
from subreg.constraints.projection import project, project_item
from subreg.core.items import Item
from subreg.core.symbols import END, START, quoted, shortened
from subreg.core.text.item_text import abridged, structure
from subreg.core.trees import Tree
from subreg.core.verdicts import Fault
from subreg.matching.labels import Labels


@dataclass(frozen=True, repr=False)
class Violation(Fault):
    """Where an item shows a banned factor, or a node has the wrong daughters."""

    constraint: Constraint
    # For each position of the factor, its place in `item.symbols`. None is an edge.
    at: tuple[int | None, ...]
    item: Item
    # What stands between the features of its labels, if they are bundles.
    mark: str | None = None
    # The mark between the word's stretches. One beside the stretch stands in `at` for its edge.
    within: str | None = field(default=None, kw_only=True)

    def __str__(self) -> str:
        return f"{self.constraint} at {self.at}"

    def __repr__(self) -> str:
        return f"<Violation {self}>"

    @property
    def places(self) -> tuple[int | None, ...]:
        return self.at

    @property
    def tier(self) -> frozenset[str]:
        """The item's symbols on the constraint's tier, which may have thousands of others."""
        if self.constraint.domain != "bundles":
            tier = self.constraint.tier
            return frozenset(s for s in set(self.item.symbols) if s in tier or s == self.within)
        labels = Labels(list(set(self.item.symbols)), self.mark)
        return frozenset(compress(labels.names, labels.mask(self.constraint.tier)[1:]))

    @property
    def projection(self) -> tuple[str, ...] | tuple[Tree, ...]:
        """The item on the constraint's tier."""
        return project(self.item, self.tier)

    @property
    def features(self) -> set[str]:
        """The features and the attributes that are at fault."""
        return self.constraint.features() | set(self.constraint.attributes)

    @property
    def _has_projection(self) -> bool:
        """On the tier of all bundles, it would be the whole tree."""
        return self.constraint.tier != ANY_LABEL

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        before = span.start - 1 if span.start else None
        after = span.stop if span.stop < len(word.symbols) else None
        at = tuple(
            (after if position else before) if place is None else span.start + place
            for position, place in enumerate(self.at)
        )
        return replace(self, at=at, item=word, within=mark)

    def brief(self) -> str:
        return str(self.constraint)

    def lines(self) -> Iterator[str]:
        yield self.brief()
        if self._has_projection:
            yield f"  projection: {self._projection_text()}"
        yield f"  at: {self.places_text()}"

    def as_json(self) -> dict[str, Any]:
        projected = structure(project_item(self.item, self.tier)[0])
        return {**self.constraint.as_json(), **self.places_json(), "projection": projected}

    def places_text(self) -> str:
        edges = ("the start", "the end")
        if self.item.kind == "trees":
            edges = (
                f"{START} (nothing above it on the tier)",
                f"{END} (nothing below it on the tier)",
            )
        if self.at == (None, None):
            return "no symbol of the tier occurs"
        *others, last = (
            edges[place > 0] if node is None else _place_text(self.item, node)
            for place, node in enumerate(self.at)
        )
        return f"{', '.join(others)} and {last}" if others else last

    def places_json(self) -> dict[str, Any]:
        places = [None if node is None else _place_json(self.item, node) for node in self.at]
        return {"at": self.at, "places": places}

    def _projection_text(self) -> str:
        """With the places at fault in square brackets."""
        projected, nodes = project_item(self.item, self.tier)
        marked = [nodes.index(node) for node in self.at if node is not None]
        text = abridged(projected, marked, marked)
        if projected.kind == "trees" and nodes:
            return text
        start = f"[{START}]" if self.at[0] is None else START
        return " ".join(filter(None, [start, text, f"[{END}]" if self.at[-1] is None else END]))


def _place_json(item: Item, node: int) -> dict[str, Any]:
    number = item.numbers[node] if item.numbers else node + 1
    return {"symbol": item.symbols[node], "number": number, "form": item.words_under(node) or None}


def _place_text(item: Item, node: int) -> str:
    if item.numbers:
        number = f"word {item.numbers[node]}"
    else:
        number = f"{'symbol' if item.kind == 'words' else 'node'} {node + 1}"
    form = f" “{shortened(words, 40)}”" if (words := item.words_under(node)) else ""
    return f"{quoted(item.symbols[node])}{form} ({number})"
