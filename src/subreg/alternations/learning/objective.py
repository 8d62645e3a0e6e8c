"""The one objective: the length of the rules, and of the edits that mend their wrong outputs.

An edit says where it applies among all segments of the surface forms, and what it does there.
"""

import math
from collections.abc import Collection
from functools import cached_property

import numpy as np

from subreg.alternations.inventory import (
    EDGE_CODE,
    FIRST_SEGMENT,
    NOWHERE,
    Array,
    Corpus,
    Inventory,
)
from subreg.alternations.kernels.rewriting import edit_costs, edit_gains
from subreg.alternations.rules import BOUNDARIES
from subreg.alternations.tables import Cascade
from subreg.learners.search.vocabulary import CHOICE

_NEVER = 1e6
# The share of an edit that each value costs which an archiphoneme still lacks. At less than a
# wrong value, filling in a guess gains nothing.
UNFILLED = 0.5


class Edits:
    """What each edit costs. A replacement is the cheaper the fewer features it changes."""

    def __init__(
        self,
        inventory: Inventory,
        kept: Collection[str],
        abstract: Array,
        segments: int,
        weight: float,
    ) -> None:
        self.place = math.log(segments + 1) + CHOICE
        symbol = math.log(len(inventory.symbols) + 1)
        differing = (inventory.signs[:, None] != inventory.signs).sum(axis=2)
        replacing = self.place + np.minimum(CHOICE * np.maximum(differing, 1), 2 * symbol)
        lacking = ((inventory.signs[:, None] == 0) & (inventory.signs > 0)).sum(axis=2)
        lacking[~abstract] = 0
        is_unfilled = (lacking == differing) & (lacking > 0)
        replacing = np.where(is_unfilled, CHOICE * lacking, replacing)
        replacing += UNFILLED * self.place * lacking
        replacing[:FIRST_SEGMENT] = replacing[:, :FIRST_SEGMENT] = _NEVER
        replacing[NOWHERE, FIRST_SEGMENT:] = self.place + 2 * symbol
        np.fill_diagonal(replacing, 0)
        deleting = np.full(inventory.size, self.place + symbol)
        deleting[[inventory.codes[mark] for mark in BOUNDARIES if mark not in kept]] = 0
        self.place *= weight
        self.replacing, self.deleting = weight * replacing, weight * deleting
        self.inserting = self.place + weight * symbol

    def arrays(self, surface: Corpus) -> tuple[Array, Array, Array, Array, float, Array]:
        """What the kernels need to compare words with these."""
        row = np.empty(np.diff(surface.starts).max(initial=0) + 1)
        return surface.codes, surface.starts, self.replacing, self.deleting, self.inserting, row

    def costs(self, outputs: Corpus, surface: Corpus) -> Array:
        """By word."""
        costs = np.empty(outputs.size)
        edit_costs(outputs.codes, outputs.starts, *self.arrays(surface), costs)
        return costs


class Stage:
    """The words at one point of their derivations, where a new rule might stand."""

    def __init__(self, forms: Corpus, later: Cascade, surface: Corpus, edits: Edits) -> None:
        self.forms, self.surface, self.edits = forms, surface, edits
        self._later, self._compared = later, edits.arrays(surface)
        self.costs = edits.costs(later.rewritten(forms), surface)
        lengths = np.diff(forms.starts)
        # By place, its word.
        self.words = np.repeat(np.arange(forms.size), lengths)
        self._room = np.empty((2, 4 * lengths.max() + 8), np.int32)
        self._gains: dict[bool, Array] = {}

    @cached_property
    def gaps(self) -> Array:
        """The places that something may be inserted after."""
        return np.delete(np.arange(len(self.words)), self.forms.starts[1:] - 1)

    @cached_property
    def targets(self) -> Array:
        """The places that a rule may change. A boundary that will be erased is none."""
        codes = self.forms.codes
        return np.flatnonzero(
            (codes != EDGE_CODE) & (codes != NOWHERE) & (self.edits.deleting[codes] > 0)
        )

    @cached_property
    def present_mask(self) -> Array:
        """By code, whether some word has it, now or on the surface."""
        codes = np.concatenate([self.forms.codes, self.surface.codes])
        return np.bincount(codes, minlength=self._later.tiers.shape[1]) > 0

    @cached_property
    def present(self) -> set[int]:
        return set(np.flatnonzero(self.present_mask).tolist())

    def gains(self, places: Array, results: Array, inserts: bool) -> Array:
        """For each edit, how much it alone would save once the later rules have applied."""
        if inserts not in self._gains:
            shape = len(self.words), self._later.tiers.shape[1] + 1
            self._gains[inserts] = known = np.full(shape, np.nan, np.float32)
            if not inserts:
                known[np.arange(len(self.words)), self.forms.codes] = 0
        known, later = self._gains[inserts], self._later
        edit_gains(
            later.shapes, later.tiers, later.targets, later.masks, later.outcomes,
            self.forms.codes, self.forms.starts, *self._compared, self.costs,
            self._room[0], self._room[1], self.words,
            places, results.astype(np.int32), inserts, known,
        )  # fmt: skip
        return known[places, results]
