"""Words and trees as steps, and the factor that each choice at a step would complete."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from subreg.core.coded import CODE, Coded
from subreg.core.items import tour
from subreg.matching.steps import EDGE, Array, Steps, first_steps, numbered
from subreg.matching.stepwise import Term


class Shape(NamedTuple):
    """The kind of a factor."""

    width: int = 2
    sibling: bool = False


@dataclass(frozen=True)
class Events(ABC):
    steps: Steps
    items: int
    # The step with which each reading of an item begins. The first ones are in the items' order.
    starts: Array
    # For each step, all that the chance of ending may depend on.
    stages: Array

    @abstractmethod
    def rows(self, places: Array, base: int, shape: Shape) -> Array:
        """For each step, its context on a tier, as a number below twice the number of contexts."""

    @abstractmethod
    def table(self, by_row: Array, shape: Shape) -> Array:
        """Counts by row and by choice, as a table with an axis for each position."""

    @abstractmethod
    def violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        """Rows of the choices that would violate it, and the number of each step's row."""


class WordEvents(Events):
    """A step adds a symbol, or else ends the word. Its stage is its place in the word.

    The second half of the steps reads each word backwards. A rare context hides a gap in one
    direction, so each direction counts for half.
    """

    def rows(self, places: Array, base: int, shape: Shape) -> Array:
        rows = self.steps.rows(places, base, shape.width - 1)
        rows[len(rows) // 2 :] += base ** (shape.width - 1)
        return rows

    def table(self, by_row: Array, shape: Shape) -> Array:
        forwards, backwards = by_row.reshape(2, *[by_row.shape[1]] * shape.width)
        table: Array = forwards + backwards.T
        if shape.width == 3:
            table[:, EDGE] = 0
        return table

    def violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        half = len(self.stages) // 2
        rows, numbers = term.violating(self.steps)
        more, others = term.mirrored().violating(self.steps)
        return np.vstack([rows, more]), np.append(numbers[:half], len(rows) + others[half:])


@dataclass(frozen=True)
class TreeEvents(Events):
    """A step opens a daughter of the open node, or else closes that node. A last one ends the tree.

    What comes `before` a step is the opening of the open node, so that its context on a tier is
    its mother there. Its stage is that node's depth, and its number of daughters so far.
    """

    # The label that each step opens or closes.
    labels: Array

    def rows(self, places: Array, base: int, shape: Shape) -> Array:
        """A row from `base` up is one at which closing the open node completes no factor."""
        steps, numbers = self.steps, np.arange(len(self.labels))
        # The last step before each that is on the tier. The end of the tree before is on all.
        last = np.maximum.accumulate(np.where(places[self.labels] >= 0, numbers, -1))
        last = np.append(-1, last[:-1])
        if shape.sibling:
            return np.where(steps.symbols[last] == EDGE, places[self.labels[last]], EDGE)
        childless = np.where(steps.before < 0, self.labels[last] == EDGE, last == steps.before)
        return np.asarray(steps.rows(places, base, 1) + base * ~childless)

    def table(self, by_row: Array, shape: Shape) -> Array:
        table, rest = np.split(by_row, 2)
        table[:, 1:] += rest[:, 1:]
        if shape.sibling:
            table[EDGE] = table[:, EDGE] = 0
        return table

    def violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        ((first, last),), size = term.instances, self.steps.size
        rows = self.rows(np.where(term.tier, np.arange(size), -1), size, Shape(2, sibling))
        applies = first[rows % size] & ((rows < size) | ~last[EDGE])
        return np.array([last & False, last]), applies.astype(np.int64)


def events_of(items: Coded, size: int) -> Events:
    return _tree_events(items, size) if items.trees else _word_events(items, size)


def _word_events(words: Coded, size: int) -> WordEvents:
    back = words.reversed()
    bounds = np.append(words.bounds, len(words.codes) + back.ends)
    both = Coded((), np.append(words.codes, back.codes), bounds)
    steps, starts = Steps.of(both, size, np.full(len(both), 0.5)), first_steps(both)
    places = np.arange(len(steps.before)) - starts.repeat(np.diff(bounds) + 1)
    return WordEvents(steps, len(words), starts, places)


def _tree_events(items: Coded, size: int) -> TreeEvents:
    starts = 2 * items.bounds[:-1] + np.arange(len(items))
    found: list[tuple[int, int, int, int, int]] = []
    for number in range(len(items)):
        codes, depths = items.item(number).tolist(), items.depths[items.bounds[number] :]
        opened, daughters = [-1], [0]
        for node, entering in tour(depths[: len(codes)].tolist()):
            symbol = codes[node] if entering else EDGE
            found.append((opened[-1], symbol, codes[node], len(opened), daughters[-1]))
            if entering:
                daughters[-1] += 1
                opened.append(len(found) - 1)
                daughters.append(0)
            else:
                del opened[-1], daughters[-1]
        found.append((-1, EDGE, EDGE, 1, daughters[0]))
    before, symbols, labels, levels, counts = np.array(found, CODE).T.copy()
    stages = numbered(levels.astype(np.int64) * (counts.max() + 1) + counts)[0]
    return TreeEvents(
        Steps(before, symbols, np.ones(len(found)), size), len(items), starts, stages, labels
    )
