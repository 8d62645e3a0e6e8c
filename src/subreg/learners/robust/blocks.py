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
        # By code and class.
        self._members = np.array([each.members for each in self._classes], np.float32).T.copy()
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
        # For each axis, a matrix whose rows are those of the first of the other axes.
        matrices = [
            gains.transpose(*(n for n in range(width) if n != axis), axis).reshape(len(codes), -1)
            for axis in range(width)
        ]
        members = self._members[codes]
        for price, axis in product(prices, reversed(range(width))):
            first, *others = (m.astype(np.float32) for n, m in enumerate(masks) if n != axis)
            sums = (first @ matrices[axis]).reshape(-1, *gains.shape[1:])
            for other in others:
                sums = (other[:, None] @ sums)[:, 0]
            masks[axis], lengths[axis], numbers[axis] = self._choices(sums, members, price)
        totals = (sums * masks[0]).sum(axis=1)
        row = int((totals - self._price * sum(lengths)).round(2).argmax())
        positions = []
        for mask, length, number in zip(masks, lengths, numbers, strict=True):
            chosen = np.zeros(self._vocabulary.size, np.bool_)
            chosen[codes] = mask[row]
            if number[row] >= 0:
                # The symbols that are too rare for the table are in their class all the same.
                chosen |= self._classes[number[row]].members
            positions.append(CodedClass(chosen, float(length[row])))
        return tuple(positions), float(totals[row])

    def _choices(self, sums: Array, members: Array, price: float) -> tuple[Array, Array, Array]:
        """For each row of gains by place: the best class, its length, and its number or -1.

        The edge may stand alone or join a class, as in "before a consonant or the end".
        """
        choose = self._natural if self._vocabulary.values else self._spelled
        masks, lengths, numbers = choose(sums, members, price)
        of_class = (sums * masks).sum(axis=1) - price * lengths
        of_edge = sums[:, EDGE] - price * self._vocabulary.edge.length
        with_class = (of_class > 0) | (of_class >= of_edge)
        masks &= with_class[:, None]
        masks[:, EDGE] = (of_edge > 0) | ~with_class
        lengths = lengths * with_class + self._vocabulary.edge.length * masks[:, EDGE]
        return masks, lengths, np.where(with_class, numbers, -1)

    def _natural(self, sums: Array, members: Array, price: float) -> tuple[Array, Array, Array]:
        scores = sums @ members
        scores -= price * self._lengths
        numbers = scores.argmax(axis=1)
        return members.T[numbers] > 0, self._lengths[numbers], numbers

    def _spelled(self, sums: Array, members: Array, price: float) -> tuple[Array, Array, Array]:
        """The best set of each size has the highest gains. The largest is the first class, `[]`."""
        lengths = spelled_lengths(len(members) - 1)[1:]
        order = np.argsort(-sums[:, 1:], axis=1, kind="stable")
        totals = np.take_along_axis(sums[:, 1:], order, 1).cumsum(axis=1)
        best = (totals - price * lengths).argmax(axis=1)
        masks = np.column_stack([best < 0, order.argsort(axis=1) <= best[:, None]])
        return masks, lengths[best], np.where(best == len(lengths) - 1, 0, -1)
