"""Where a word breaks a constraint on symbols with contexts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from subreg.constraints.constraint import Constraint
from subreg.core.items import Item
from subreg.core.symbols import END, GAP, START, printable
from subreg.core.text.item_text import LONGEST_WHOLE
from subreg.grammars.contexts.pairs import paired
from subreg.matching.violations import Violation


@dataclass(frozen=True, repr=False)
class ContextViolation(Violation):
    """`at` has places in the word, where `b/_⋉` is that of the last symbol."""

    # The same as places among the word's pairs, of which there is one more.
    among_pairs: tuple[int | None, ...] = ()
    # Where in the word the pairs are from, if from one stretch.
    span: range | None = None

    @classmethod
    def of(
        cls, constraint: Constraint, among_pairs: tuple[int | None, ...], item: Item
    ) -> "ContextViolation":
        last = len(item.symbols) - 1
        at = tuple(None if place is None or last < 0 else min(place, last) for place in among_pairs)
        return cls(constraint, at, item, among_pairs=among_pairs)

    @property
    def places(self) -> tuple[int]:
        """Where the word has gone wrong for good."""
        last = self.among_pairs[-1]
        span = range(len(self.item.symbols)) if self.span is None else self.span
        return (span.stop if last is None else span.start + last,)

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        return replace(super().in_word(word, span, mark), span=span)

    @property
    def _pairs(self) -> Sequence[str]:
        word, span = self.item.symbols, self.span
        return paired(word if span is None else word[span.start : span.stop])

    @property
    def tier(self) -> None:  # type: ignore[override]
        """No set of symbols, since one may be on it in one place and off it in another."""

    @property
    def projection(self) -> tuple[str, ...]:
        return tuple(filter(self.constraint.tier.__contains__, self._pairs))

    @property
    def _has_projection(self) -> bool:
        return self.constraint.needs_tier

    def as_json(self) -> dict[str, Any]:
        return self.constraint.as_json() | self.places_json() | {"projection": self.projection}

    def places_text(self) -> str:
        return super().places_text() if self.item.symbols else "the empty word"

    def _projection_text(self) -> str:
        at, tier = self.among_pairs, self.constraint.tier
        texts = [f"[{START}]" if at[0] is None else START]
        for place, name in enumerate(self._pairs):
            if name in tier:
                texts.append(f"[{name}]" if place in at else name)
        texts.append(f"[{END}]" if at[-1] is None else END)
        if len(texts) > LONGEST_WHOLE:
            # Only a mark can open a text with a bracket: a symbol that has one is quoted.
            first = next(n for n, text in enumerate(texts) if text[0] == "[")
            start, stop = max(first - 5, 0), first + len(at) + 5
            before, after = ([GAP] if cut else [] for cut in (start > 0, stop < len(texts)))
            texts = [*before, *texts[start:stop], *after]
        return printable(" ".join(texts))
