"""Words and trees as steps, and the factor that each choice at a step would complete."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from subreg.core.coded import CODE, Coded
from subreg.core.items import tour
from subreg.matching.kernels.counts import running_products
from subreg.matching.steps import EDGE, Array, Steps, first_steps, numbered
from subreg.matching.stepwise import Term


class Shape(NamedTuple):
    """The kind of a factor."""

    width: int = 2
    sibling: bool = False


class Violations(NamedTuple):
    """Where a ban applies."""

    # Rows of the choices that would violate it, and the number of each step's row.
    rows: Array
    numbers: Array
    # The steps that do violate it.
    broken: Array


@dataclass(frozen=True)
class Events(ABC):
    steps: Steps
    items: int
    # For each step, the one that was taken just before it, or -1.
    previous: Array
    # The step with which each reading of an item ends. The first ones are in the items' order.
    ends: Array
    # For each step, all that the chance of ending may depend on.
    stages: Array

    def violations(self, term: Term, sibling: bool) -> Violations:
        rows, numbers = self._violating(term, sibling)
        broken = rows.take(numbers * self.steps.size + self.steps.symbols)
        return Violations(rows, numbers, np.flatnonzero(broken))

    def items_with(self, steps: Array) -> Array:
        """The numbers of the items that take any of these steps."""
        if not len(steps):
            return steps
        factors = np.ones(len(self.previous))
        factors[steps] = 0
        return np.flatnonzero(self.products(factors)[: self.items] == 0)

    def products(self, factors: Array) -> Array:
        """For each reading of an item, the product of its steps' factors, which are overwritten."""
        running_products(self.previous, factors)
        return np.asarray(factors[self.ends])

    @abstractmethod
    def rows(self, places: Array, base: int, shape: Shape) -> Array:
        """For each step, its context on a tier, as a number below twice the number of contexts."""

    @abstractmethod
    def table(self, by_row: Array, shape: Shape) -> Array:
        """Counts by row and by choice, as a table with an axis for each position."""

    @abstractmethod
    def _violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        """Rows of the choices that would violate it, and the number of each step's row."""


@dataclass(frozen=True)
class WordEvents(Events):
    """A step adds a symbol, or else ends the word. Its stage is its place in the word.

    Each word is read forwards, and then backwards. A rare context hides a gap in one direction,
    so each direction counts for half. Words that begin alike share their first steps.
    """

    forwards: Steps
    backwards: Steps

    def rows(self, places: Array, base: int, shape: Shape) -> Array:
        rows = self.steps.rows(places, base, shape.width - 1)
        rows[len(self.forwards.symbols) :] += base ** (shape.width - 1)
        return rows

    def table(self, by_row: Array, shape: Shape) -> Array:
        forwards, backwards = by_row.reshape(2, *[by_row.shape[1]] * shape.width)
        table: Array = forwards + backwards.T
        if shape.width == 3:
            table[:, EDGE] = 0
        return table

    def _violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        rows, numbers = term.violating(self.forwards)
        more, others = term.mirrored().violating(self.backwards)
        return np.vstack([rows, more]), np.append(numbers, len(rows) + others)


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

    def _violating(self, term: Term, sibling: bool) -> tuple[Array, Array]:
        ((first, last),), size = term.instances, self.steps.size
        rows = self.rows(np.where(term.tier, np.arange(size), -1), size, Shape(2, sibling))
        applies = first[rows % size] & ((rows < size) | ~last[EDGE])
        return np.array([last & False, last]), applies.astype(np.int64)


def events_of(items: Coded, size: int) -> Events:
    return _tree_events(items, size) if items.trees else _word_events(items, size)


def _word_events(words: Coded, size: int) -> WordEvents:
    forwards, ends, places = _shared_steps(words, size)
    backwards, other_ends, other_places = _shared_steps(words.reversed(), size)
    offset = len(forwards.symbols)
    before = np.append(forwards.before, backwards.before + offset * (backwards.before >= 0))
    symbols = np.append(forwards.symbols, backwards.symbols)
    counts = np.append(forwards.counts, backwards.counts)
    steps = Steps(before.astype(CODE), symbols, counts, size)
    ends, places = np.append(ends, offset + other_ends), np.append(places, other_places)
    return WordEvents(steps, len(words), steps.before, ends, places, forwards, backwards)


def _shared_steps(words: Coded, size: int) -> tuple[Steps, Array, Array]:
    """The steps of one direction, the last step of each word, and each step's place in its word."""
    apart = Steps.of(words, size, np.full(len(words), 0.5))
    numbers, kept = apart.beginnings()
    steps = apart.shared_by(numbers, kept)
    starts, lengths = first_steps(words), np.diff(words.bounds)
    places = np.empty(len(steps.symbols), np.int64)
    places[numbers] = np.arange(len(numbers)) - starts.repeat(lengths + 1)
    return steps, numbers[starts + lengths], places


def _tree_events(items: Coded, size: int) -> TreeEvents:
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
    ends = 2 * items.ends + np.arange(len(items))
    previous = np.arange(-1, len(found) - 1, dtype=CODE)
    previous[ends[:-1] + 1] = -1
    steps = Steps(before, symbols, np.ones(len(found)), size)
    return TreeEvents(steps, len(items), previous, ends, stages, labels)
