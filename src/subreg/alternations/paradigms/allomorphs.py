"""The shapes that a stem shows in the cells of its row, and the stems that could underlie them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations

from subreg.alternations.learning.search import Language
from subreg.alternations.rules import Affixes, Form

# A cell for each column. None is a gap.
Row = tuple[Form | None, ...]
# From where to where in a form, and what stands there instead.
_Edit = tuple[int, int, Form]

# These bound the time: the ways to cut off an affix, and the allomorphs that are crossed.
_CUTS, _CROSSED = 2, 6


class Allomorphs:
    def __init__(self, language: Language) -> None:
        self._codes, self._gap = language.inventory.codes, language.edits.inserting
        self._replacing = language.edits.replacing.tolist()
        self.alignment, self._cuts = cache(self._alignment), cache(self._cuts_of)
        self._crossings, self._stripped = cache(self._crossings_of), cache(self._without)

    def of(self, row: Row, affixes: Sequence[Affixes]) -> list[Form]:
        """The likeliest first: before a suffix, where a stem's last sound keeps its contrasts."""
        found: list[tuple[int, bool, Form]] = []
        for cell, each in zip(row, affixes, strict=True):
            found += self._stripped(cell, each) if cell else ()
        return [form for *_, form in sorted(found, key=lambda each: each[:2])]

    def _without(self, cell: Form, affixes: Affixes) -> list[tuple[int, bool, Form]]:
        """Each way to cut the affixes off, after its rank and whether it ends the word."""
        return [
            (one + other, not affixes.suffix, cell[start : len(cell) - end])
            for one, end in enumerate(self._cuts(cell[::-1], affixes.suffix[::-1]))
            for other, start in enumerate(self._cuts(cell[: len(cell) - end], affixes.prefix))
        ]

    def stems(self, row: Row, affixes: Sequence[Affixes]) -> list[Form]:
        """The allomorphs, and each of them with one of the things in which another differs."""
        found = Counter(self.of(row, affixes))
        crossed = tuple(form for form, _ in found.most_common(_CROSSED))
        return list(dict.fromkeys([*found, *self._crossings(crossed)]))

    def _crossings_of(self, forms: tuple[Form, ...]) -> list[Form]:
        crossed = (
            one[:start] + new + one[end:]
            for one, other in permutations(forms, 2)
            for start, end, new in self.alignment(one, other)[1]
        )
        return list(dict.fromkeys(filter(None, crossed)))

    def _cuts_of(self, form: Form, affix: Form) -> list[int]:
        """How many of the first symbols may be the affix. Some of the form is left."""
        sizes = range(min(len(affix) + 2, len(form))) if affix else [0]
        return sorted(sizes, key=lambda size: self.alignment(affix, form[:size])[0])[:_CUTS]

    def _alignment(self, one: Form, other: Form) -> tuple[float, tuple[_Edit, ...]]:
        """The cheapest edits that make the one the other, and their cost."""
        row: list[tuple[float, tuple[_Edit, ...]]] = [(0.0, ())]
        for symbol in other:
            row.append((row[-1][0] + self._gap, (*row[-1][1], (0, 0, (symbol,)))))
        for place, symbol in enumerate(one):
            costs, above = self._replacing[self._codes[symbol]], row
            row = [(above[0][0] + self._gap, (*above[0][1], (place, place + 1, ())))]
            for column, new in enumerate(other):
                (diagonal, kept), up, left = above[column], above[column + 1], row[-1]
                cost, edits, edit = min(
                    (diagonal + costs[self._codes[new]], kept, (place, place + 1, (new,))),
                    (up[0] + self._gap, up[1], (place, place + 1, ())),
                    (left[0] + self._gap, left[1], (place + 1, place + 1, (new,))),
                )
                is_match = edit == (place, place + 1, (symbol,))
                row.append((cost, edits if is_match else (*edits, edit)))
        return row[-1]
