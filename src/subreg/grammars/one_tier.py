"""The grammar of CUTIA (Algorithm 1), which picks one tier for each factor."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import TypeVar

from subreg.constraints.constraint import Constraint
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.grammars.indexed import LearnedGrammar
from subreg.index.path_index import IndexedSet, PathIndex

Interveners = TypeVar("Interveners", bound=Collection[object])


class OneTierGrammar(LearnedGrammar):
    """As if each symbol that CUTIA adds to a factor's tier were a set by itself."""

    saved_as, learner = "path-index", "cutia"
    # The one tier is larger than need be, so it lets some possible violations pass.
    _always_rejects = False

    def __init__(self, index: PathIndex, reading: Reading | None = None) -> None:
        require(index.k == 2, "k")
        super().__init__(index, reading)
        self.paths = None

    @property
    def expected_acceptance(self) -> None:
        """The index's estimate is only a lower bound here."""

    def _to_meet(self, sets: list[list[int]]) -> list[list[int]]:
        return [[code] for codes in _added_sets(sets) for code in codes]

    def _needing(self, sets: list[IndexedSet], constraint: Constraint) -> list[IndexedSet]:
        added = set(_added_sets(entry.interveners for entry in sets))
        if constraint.factor.symbols.union(*added) != constraint.tier:
            return super()._needing(sets, constraint)
        return [entry for entry in sets if entry.interveners in added]


def _added_sets(sets: Iterable[Interveners]) -> list[Interveners]:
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
