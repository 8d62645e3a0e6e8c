"""How surprising an exception is. An error stands alone, while a construction recurs."""

import math
from collections import Counter
from collections.abc import Sequence

from subreg.constraints.bundles import features_of
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import PUNCTUATION, is_about_punctuation
from subreg.core.items import Item
from subreg.matching.forests import Forest
from subreg.matching.on_forests import violations_in


class Surprises:
    def __init__(self, forest: Forest, items: Sequence[Item]) -> None:
        self._forest, self._items = forest, items
        labels = Counter(label for item in items for label in item.symbols)
        self._counts = Counter(f" {form.lower()}" for item in items for form in item.forms or ())
        for label, count in labels.items():
            self._counts.update(dict.fromkeys(features_of(label, forest.labels.mark), count))

    def of(self, constraint: Constraint) -> dict[int, float]:
        """By tree, in nats: minus the log of how well a trait explains its oddest violation.

        A trait is a feature or the form of one of its words, and counts by the share of the
        words with that trait which violate the constraint. The violation itself counts for half.
        Treebanks attach punctuation in many ways, so nothing about that is a surprise.
        """
        rows = violations_in(self._forest, constraint).tolist()
        traits = [
            [(n, trait) for n, node in enumerate(row) for trait in self._traits(node)]
            for row in rows
        ]
        violating, found = (
            Counter(trait for of_row in traits for trait in of_row),
            dict[int, float](),
        )
        for row, of_row in zip(rows, traits, strict=True):
            share = max(((violating[t] - 0.5) / self._counts[t[1]] for t in of_row), default=1)
            if is_about_punctuation(constraint) or any(t[1] == PUNCTUATION for t in of_row):
                share = 1
            tree = int(self._forest.items[row[0]])
            found[tree] = max(found.get(tree, 0.0), round(-math.log(min(share, 1)), 3))
        return found

    def _traits(self, node: int) -> list[str]:
        """A form has a space before it, as no feature has."""
        if (place := self._forest.place(node)) is None:
            return []
        item = self._items[self._forest.items[node]]
        form = [f" {item.forms[place].lower()}"] if item.forms else []
        return [*features_of(item.symbols[place], self._forest.labels.mark), *form]
