"""Constraints in features as a `.grammar` file, as JSON and as a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from subreg.constraints.schemas import ranked_within
from subreg.core.displays import Bounds, Record, Table
from subreg.core.model import Model
from subreg.core.symbols import counted, json_line, spaced
from subreg.grammars.display import Card, ConstraintDisplay, setting_lines
from subreg.grammars.entries import Entry
from subreg.grammars.support import SUPPORT_KEY, Support, key_notes, support_card
from subreg.matching.labels import ANY, VALUE, class_text
from subreg.matching.on_forests import TreeConstraint


class BundleDisplay(ConstraintDisplay):
    subtitle, in_features = "A grammar of trees, in features", True

    def __init__(
        self,
        grammar: Model[Any],
        constraints: Sequence[TreeConstraint],
        support: Mapping[TreeConstraint, Support],
        bounds: Bounds,
    ) -> None:
        self._grammar, self._support = grammar, support
        self.ranked, self.key = bool(support), SUPPORT_KEY if support else {}
        ranks, self.cut = ranked_within(constraints, bounds)
        self._ranked = [(rank, constraints[rank - 1]) for rank in ranks]

    def tables(self) -> list[Table]:
        header = ["Rank", "Constraint", *["Observed", "Expected", "log10 p"] * bool(self._support)]
        rows: list[list[Any]] = [[rank, str(constraint)] for rank, constraint in self._ranked]
        for row, (_, constraint) in zip(rows, self._ranked, strict=True):
            if own := self._support.get(constraint):
                row += [own.observed, round(own.expected), round(own.log10_p)]
        return [Table("Constraints", header, rows, key_notes(self.key), self.cut)]

    def entries(self) -> Iterator[Entry]:
        for rank, constraint in self._ranked:
            entry = tree_entry(constraint)
            if own := self._support.get(constraint):
                entry = entry._replace(rank=rank, figures=own.text(), weight=own.weight)
            yield entry

    def has_evidence(self, constraint: TreeConstraint) -> bool:
        return self.ranked and self._support[constraint].observed > 0

    def card(self, constraint: TreeConstraint, with_examples: bool) -> Card | None:
        return support_card(self._grammar, constraint) if with_examples else None

    def lines(self, format_name: str) -> Iterable[str] | None:
        forms = {"text": self._text_lines, "json": self._json_lines}
        return forms[format_name]() if format_name in forms else None

    def records(self) -> Iterator[Record]:
        for rank, constraint in self._ranked:
            own = self._support.get(constraint)
            yield {"rank": rank, "name": str(constraint)} | (own.as_json() if own else {})

    def facts(self) -> dict[str, int]:
        return {"constraint" + " listed" * bool(self.cut): len(self._ranked)}

    def _text_lines(self) -> Iterator[str]:
        yield f"# {counted(len(self._ranked), 'constraint')}" + ", strongest first" * bool(
            self._support
        )
        yield from setting_lines(self._grammar)
        yield ""
        for rank, constraint in self._ranked:
            own = self._support.get(constraint)
            yield f"{constraint}  # {rank}: {own.text()}" if own else str(constraint)
        yield ""
        # It comes last, since a treebank has thousands of labels.
        if self._grammar.alphabet:
            yield f"alphabet: {spaced(self._grammar.alphabet)}"
        yield f"incomplete: cut short, {self.cut}" if self.cut else "end"

    def _json_lines(self) -> Iterator[str]:
        about = {"items": "trees", "alphabet": self._grammar.alphabet, "complete": not self.cut}
        entries = [r | c.as_json() for r, (_, c) in zip(self.records(), self._ranked, strict=True)]
        yield json_line(about | {"cut": self.cut, "constraints": entries})


def tree_entry(constraint: TreeConstraint) -> Entry:
    """A variable's attribute is among the features, as `Case=`, which stands for any value."""
    attribute, tier = getattr(constraint, "attribute", ""), constraint.tier
    variable = (attribute + VALUE,) if attribute else ()
    positions = [
        tuple(own._replace(has=own.has + variable) for own in position) or None
        for position in constraint.classes
    ]
    name = class_text(tier, braces=True)
    return Entry(constraint, constraint.statement(), tier, name, [positions], tier == ANY)
