"""In a table of gains, the classes whose block gains most beyond the cost of naming them."""

from itertools import product

import numpy as np

from subreg.learners.search.vocabulary import CodedClass, Vocabulary, spelled_lengths
from subreg.matching.steps import EDGE, Array

# How far the search looks: so many rows are grown into blocks, changes of a tier are followed up,
# and candidates may fail.
BREADTH = 16


class RobustBlocks:
    def __init__(self, vocabulary: Vocabulary, price: float) -> None:
        """`price` is the gain that one nat of description costs."""
        self._vocabulary, self._price, self.breadth = vocabulary, price, BREADTH
        self._classes = [*vocabulary.natural, *vocabulary.singles]
        self._members = np.array([each.members for each in self._classes], np.float32)
        self._lengths = np.array([each.length for each in self._classes], np.float32)

    def best(
        self, gains: Array, codes: Array, start: tuple[CodedClass, ...] | None = None
    ) -> tuple[tuple[CodedClass, ...], float]:
        """A class for each axis, each in turn the best for the others; and the block's gain.

        Each axis has a place for each of the `codes`.
        """
        gains, width = gains.astype(np.float32), gains.ndim
        if start:
            masks, prices = [position.members[None, codes] for position in start], [self._price]
        else:
            promise = gains.clip(min=0).sum(axis=-1).ravel()
            cells = np.unravel_index(
                np.argsort(-promise, kind="stable")[:BREADTH], gains.shape[:-1]
            )
            masks = [np.arange(len(codes)) == places[:, None] for places in (*cells, cells[0])]
            # One row gains too little to pay for a class, so at first classes are nearly free.
            prices = [self._price / BREADTH, self._price, self._price]
        lengths, numbers = [np.zeros(0)] * width, [np.zeros(0)] * width
        for price, axis in product(prices, reversed(range(width))):
            first, *others = (m.astype(np.float32) for n, m in enumerate(masks) if n != axis)
            sums = np.tensordot(first, np.moveaxis(gains, axis, -1), 1)
            for other in others:
                sums = (other[:, None] @ sums)[:, 0]
            masks[axis], lengths[axis], numbers[axis] = self._choices(sums, codes, price)
        totals = (sums * masks[0]).sum(axis=1)
        row = int((totals - self._price * sum(lengths)).round(2).argmax())
        positions = []
        for mask, length, number in zip(masks, lengths, numbers, strict=True):
            members = np.zeros(self._vocabulary.size, np.bool_)
            members[codes] = mask[row]
            if number[row] >= 0:
                # The symbols that are too rare for the table are in their class all the same.
                members |= self._classes[number[row]].members
            positions.append(CodedClass(members, float(length[row])))
        return tuple(positions), float(totals[row])

    def _choices(self, sums: Array, codes: Array, price: float) -> tuple[Array, Array, Array]:
        """For each row of gains by place: the best class, its length, and its number or -1.

        The edge may stand alone or join a class, as in "before a consonant or the end".
        """
        choose = self._natural if self._vocabulary.values else self._spelled
        masks, lengths, numbers = choose(sums, codes, price)
        of_class = (sums * masks).sum(axis=1) - price * lengths
        of_edge = sums[:, EDGE] - price * self._vocabulary.edge.length
        with_class = (of_class > 0) | (of_class >= of_edge)
        masks &= with_class[:, None]
        masks[:, EDGE] = (of_edge > 0) | ~with_class
        lengths = lengths * with_class + self._vocabulary.edge.length * masks[:, EDGE]
        return masks, lengths, np.where(with_class, numbers, -1)

    def _natural(self, sums: Array, codes: Array, price: float) -> tuple[Array, Array, Array]:
        by_code = np.zeros((len(sums), self._vocabulary.size), np.float32)
        by_code[:, codes] = sums
        numbers = (by_code @ self._members.T - price * self._lengths).argmax(axis=1)
        return self._members[numbers][:, codes] > 0, self._lengths[numbers], numbers

    def _spelled(self, sums: Array, codes: Array, price: float) -> tuple[Array, Array, Array]:
        """The best set of each size has the highest gains. The largest is the first class, `[]`."""
        lengths = spelled_lengths(len(codes) - 1)[1:]
        order = np.argsort(-sums[:, 1:], axis=1, kind="stable")
        totals = np.take_along_axis(sums[:, 1:], order, 1).cumsum(axis=1)
        best = (totals - price * lengths).argmax(axis=1)
        masks = np.column_stack([best < 0, order.argsort(axis=1) <= best[:, None]])
        return masks, lengths[best], np.where(best == len(lengths) - 1, 0, -1)
