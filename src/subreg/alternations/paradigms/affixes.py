"""The search for each column's prefix and suffix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from subreg.alternations.learning.search import TOLERANCE, Language, Rules
from subreg.alternations.paradigms.allomorphs import Allomorphs, Row
from subreg.alternations.paradigms.lexicon import Analysis, Candidates
from subreg.alternations.rules import Affixes, Form

# One for each column.
Morphology = tuple[Affixes, ...]
_Side = Literal["prefix", "suffix"]
_SIDES: tuple[_Side, ...] = ("suffix", "prefix")
# These bound the time: the symbols of an affix, and the shapes of one length that are tried.
_LONGEST, _SHAPES = 10, 3


class _Slot(NamedTuple):
    """Where an affix stands."""

    column: int
    side: _Side

    def size(self, affixes: Morphology) -> int:
        return len(getattr(affixes[self.column], self.side))

    def filled(self, affixes: Morphology, shape: Form) -> Morphology:
        old = affixes[self.column]
        new = old._replace(prefix=shape) if self.side == "prefix" else old._replace(suffix=shape)
        return (*affixes[: self.column], new, *affixes[self.column + 1 :])


class AffixSearch:
    def __init__(self, rows: Sequence[Row], columns: Sequence[str], allomorphs: Allomorphs) -> None:
        self._rows, self._allomorphs = rows, allomorphs
        self._bare = tuple(map(Affixes, columns))
        # By length from 0: the shapes that the affix might have, and how many forms have each.
        self._shapes = {
            _Slot(column, side): _common_ends(list(filter(None, cells)), side)
            for side in _SIDES
            for column, cells in enumerate(zip(*rows, strict=True))
        }

    def without_rules(self, language: Language) -> Morphology:
        """From no affixes; and for each side, from the ends that cover the most symbols."""
        starts = [self._bare]
        for side in _SIDES:
            starts.append(self._bare)
            for slot in (slot for slot in self._shapes if slot.side == side):
                counts = dict(chain.from_iterable(each.items() for each in self._shapes[slot]))
                covered = {shape: len(shape) * (n - counts[()] / 4) for shape, n in counts.items()}
                starts[-1] = slot.filled(starts[-1], max(covered, key=covered.__getitem__))
        found = (self._descent(language, start, ()) for start in dict.fromkeys(starts))
        return min(found, key=lambda analysis: analysis.length).affixes

    def improved(self, language: Language, affixes: Morphology, rules: Rules) -> Morphology:
        return self._descent(language, affixes, rules).affixes

    def reshaped(self, affixes: Morphology, column: int) -> Iterator[Morphology]:
        """With another common shape of an affix of this column."""
        for slot in (_Slot(column, side) for side in _SIDES):
            yield from (slot.filled(affixes, s) for s in self._shapes[slot][slot.size(affixes)])

    def recut(self, affixes: Morphology) -> Iterator[Morphology]:
        """With all affixes of one side a symbol longer or shorter; and then with one of them so."""
        slots = [slot for slot in self._shapes if slot.size(affixes)]
        groups = [[slot for slot in slots if slot.side == side] for side in _SIDES]
        for group in [*groups, *([slot] for slot in slots)]:
            for step in (1, -1):
                found = affixes
                for slot in group:
                    for shapes in self._shapes[slot][slot.size(affixes) + step :][:1]:
                        found = slot.filled(found, next(iter(shapes)))
                yield found

    def _descent(self, language: Language, affixes: Morphology, rules: Rules) -> Analysis:
        def judged(affixes: Morphology) -> Analysis:
            stems = [list(dict.fromkeys(self._allomorphs.of(row, affixes))) for row in self._rows]
            return Candidates(language, self._rows, affixes, stems).analysis(rules)

        def neighbours() -> Iterator[Morphology]:
            for slot, by_length in self._shapes.items():
                # Once there are rules, an affix is seldom far from where it was cut.
                size = slot.size(best.affixes)
                near = by_length[max(size - 1, 0) : size + 2] if rules else by_length
                yield from (slot.filled(best.affixes, next(iter(shapes))) for shapes in near)
                yield from self.reshaped(best.affixes, slot.column)
            yield from self.recut(best.affixes)

        best, before, seen = judged(affixes), None, {affixes}
        while before is not best:
            before = best
            for each in neighbours():
                if each not in seen:
                    seen.add(each)
                    if (found := judged(each)).length < best.length - TOLERANCE:
                        best = found
        return best


def _common_ends(forms: Sequence[Form], side: _Side) -> list[dict[Form, int]]:
    """For each length, first the commonest symbols of each place, and then the commonest ends."""
    found: list[dict[Form, int]] = [{(): len(forms)}]
    for size in range(1, _LONGEST + 1):
        ends = [f[:size] if side == "prefix" else f[-size:] for f in forms if len(f) > size]
        if 2 * len(ends) <= len(forms):
            break
        usual = tuple(Counter(place).most_common(1)[0][0] for place in zip(*ends, strict=True))
        found.append({usual: ends.count(usual), **dict(Counter(ends).most_common(_SHAPES))})
    return found
