"""Many trees as arrays, and their projections on tiers."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from subreg.constraints.bundles import in_fixed_order
from subreg.core.batches import Batch
from subreg.core.coded import CODE, Coded
from subreg.matching.labels import Labels
from subreg.matching.steps import EDGE, Array


class Projection(NamedTuple):
    """The nodes on a tier, in preorder. The edge above each tree is one, and has no mother."""

    nodes: Array
    codes: Array
    # As places in these arrays, or -1.
    mothers: Array

    def left_sisters(self) -> Array:
        order = np.argsort(self.mothers, kind="stable")
        mothers, sisters = self.mothers[order], np.full(len(order), -1)
        same = (mothers[1:] == mothers[:-1]) & (mothers[1:] >= 0)
        sisters[order[1:][same]] = order[:-1][same]
        return sisters

    def daughter_counts(self, among: Array | None = None) -> Array:
        """Of those whose code is `among`, or of all."""
        counted = self.mothers if among is None else self.mothers[among[self.codes]]
        return np.bincount(counted + 1, minlength=len(self.nodes) + 1)[1:]


class Forest:
    """Trees in preorder, each below a node that stands for the edge ⋊."""

    def __init__(self, trees: Coded, labels: Labels) -> None:
        self.labels, self.trees = labels, trees
        self.starts = trees.bounds[:-1] + np.arange(len(trees))
        self.codes = np.insert(trees.codes, trees.bounds[:-1], EDGE).astype(CODE)
        self.depths = np.insert(trees.depths + 1, trees.bounds[:-1], 0)
        self.items = np.arange(len(trees)).repeat(np.diff(trees.bounds) + 1)
        # A node's mother is the last node before it that is one level up.
        keys = self.depths.astype(np.int64) * len(self.codes) + np.arange(len(self.codes))
        ordered = np.sort(keys)
        above = ordered[ordered.searchsorted(keys - len(self.codes)) - 1] % len(self.codes)
        self.mothers = np.where(self.depths > 0, above, -1).astype(np.int32)

    @classmethod
    def of(cls, batch: Batch, mark: str | None) -> "Forest":
        """All spellings of a bundle become one label."""
        bundles = {label: in_fixed_order(label, mark) for label in batch.symbols}
        labels = Labels(sorted(set(bundles.values())), mark)
        codes = {label: labels.codes[bundle] for label, bundle in bundles.items()}
        return cls(batch.coded(codes), labels)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def whole(self) -> Projection:
        return Projection(np.arange(len(self.codes)), self.codes, self.mothers)

    def nearest_above(self, among: Array) -> Array:
        """For each node, its lowest ancestor whose code is `among`, or else its tree's edge."""
        from subreg.matching.kernels.counts import tier_contexts

        size, found = len(self.codes), np.zeros(len(self.codes), np.int64)
        places = np.where(among[self.codes] | (self.codes == EDGE), self.whole.nodes, -1)
        tier_contexts(self.mothers, self.whole.nodes.astype(CODE), places, size, size, found)
        found[self.starts] = -1
        return found

    def on(self, tier: Any) -> Projection:
        mask = self.labels.mask(tier) | self.labels.mask(None)
        if mask.all():
            return self.whole
        on_tier = mask[self.codes]
        nodes, places = np.flatnonzero(on_tier), np.append(on_tier.cumsum() - 1, -1)
        return Projection(nodes, self.codes[nodes], places[self.nearest_above(mask)[nodes]])

    def place(self, node: int) -> int | None:
        """Its place in its own tree; None for an edge."""
        return (
            None
            if node < 0 or not self.depths[node]
            else node - int(self.starts[self.items[node]]) - 1
        )
