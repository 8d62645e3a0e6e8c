"""For a symbol that only the feature table knows, the training symbol that it behaves as."""

from collections.abc import Iterable

import numpy as np

from subreg.constraints.features import FeatureTable
from subreg.core.model import Training
from subreg.grammars.weights import WeightedConstraint
from subreg.maxent.fitting import value_table


def stand_ins(
    others: FeatureTable,
    features: FeatureTable,
    constraints: Iterable[WeightedConstraint],
    training: Training,
    alphabet: tuple[str, ...],
) -> dict[str, str]:
    """For each of the other symbols, the one that differs least from it; of equals, the commonest.

    A feature counts once more for each long-distance constraint that names it.
    """
    symbols = sorted(frozenset[str]().union(*others.values.values()))
    if not (symbols and alphabet):
        return {}
    named = [{value.lstrip("+-") for value in each.constraint.features()} for each in constraints]
    weights = np.array(
        [1.0 + sum(value[1:] in names for names in named) for value in features.values]
    )
    new = value_table(FeatureTable({v: others.values.get(v, ()) for v in features.values}), symbols)
    old = value_table(features, alphabet) * weights[:, None]
    distances = (old.sum(axis=0) - 2 * new.T @ old)[1:, 1:]
    nearest = (distances + 1 / (1 + np.array(training.frequencies))).argmin(axis=1)
    return {symbol: alphabet[place] for symbol, place in zip(symbols, nearest, strict=True)}
