"""How CUTIA (Algorithm 1) picks one tier for a factor."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import TypeVar

Interveners = TypeVar("Interveners", bound=Collection[object])


def added_sets(sets: Iterable[Interveners]) -> list[Interveners]:
    """Of a factor's minimal sets, small ones first, those that CUTIA puts on the tier whole.

    The other sets need not be seen: a superset is already met when its turn comes.
    """
    tier: set[object] = set()
    added: list[Interveners] = []
    for _, same_size in groupby(sets, len):
        unmet = [interveners for interveners in same_size if tier.isdisjoint(interveners)]
        tier.update(*unmet)
        added += unmet
    return added
