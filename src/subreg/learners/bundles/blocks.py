"""In a table of counts, the two descriptions whose block gains most beyond their length."""

from typing import Any, NamedTuple

import numpy as np

from subreg.learners.bundles.label_classes import Literals
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.steps import Array

# By each of two measures, so many rows and so many partial descriptions are followed up.
BEAM = 4


class Side(NamedTuple):
    """A description, and the cells of its axis that fit it."""

    meanings: list[Any]
    cells: Array
    length: float


def best_descriptions(
    gains: Array, rows: Literals, columns: Literals, nat_price: float
) -> tuple[Side, Side, float]:
    """From the most promising rows, each side in turn the best for the other. Also the gain."""
    starts = np.vstack([np.ones(len(gains), np.float32), rows.matrix])
    costs = nat_price * np.append(0, rows.lengths)
    sums = starts @ gains
    with_one = (sums @ columns.matrix.T - nat_price * columns.lengths).max(axis=1, initial=0)
    measures = np.maximum(with_one, sums.sum(axis=1)), sums.clip(min=0).sum(axis=1)
    found, tried = [], set()
    chosen = dict.fromkeys(n for measure in measures for n in _highest(measure - costs))
    # A first position of several features may gain nothing until it has them all, so single rows
    # are tried too. One gains too little to pay for a class, so theirs is nearly free.
    singles = [(gains[n], nat_price / BEAM) for n in _highest(gains.clip(min=0).sum(axis=1))]
    for by_column, price in [(sums[n], nat_price) for n in chosen] + singles:
        second = best_side(by_column, columns, price)
        if (key := second.cells.tobytes()) not in tried:
            tried.add(key)
            first = best_side(gains @ second.cells, rows, nat_price)
            second = best_side(by_column := first.cells @ gains, columns, nat_price)
            found.append((first, second, float(by_column @ second.cells)))
    return max(
        found,
        key=lambda block: round(block[2] - nat_price * (block[0].length + block[1].length), 2),
    )


def best_side(gains: Array, literals: Literals, nat_price: float) -> Side:
    """Literals are added one by one: those that gain most, and those that shed most losses."""
    parts = np.array([gains.clip(min=0), -gains.clip(max=0)], np.float32)
    best = Side([], np.ones(len(gains), np.float32), CHOICE)
    beam, highest = [best], float(gains.sum()) - nat_price * CHOICE
    lacks = np.flatnonzero(list(map(_is_lack, literals.meanings)))
    for _ in range(literals.max_literals if literals.meanings else 0):
        kept = parts[:, None] * [side.cells for side in beam]
        (won, lost), (all_won, all_lost) = kept @ literals.matrix.T, kept.sum(axis=2)[..., None]
        lengths = np.add.outer([side.length for side in beam], literals.lengths)
        # Several lacks would be a union in disguise, cut to fit the data.
        lacking = np.flatnonzero([any(map(_is_lack, side.meanings)) for side in beam])
        lengths[lacking[:, None], lacks] = np.inf
        scores = (won - lost - nat_price * lengths).round(2).ravel()
        # This is the information gain of Quinlan's FOIL.
        purer = won * np.log(
            (won + 1) / (won + lost + 2) * (all_won + all_lost + 2) / (all_won + 1)
        )
        hopeful = (won - nat_price * lengths).ravel() > highest
        chosen = _highest(scores) + _highest(np.where(hopeful, purer.ravel().round(2), -1))
        beam = [
            Side(
                [*beam[row].meanings, literals.meanings[number]],
                beam[row].cells * literals.matrix[number],
                float(lengths[row, number]),
            )
            for row, number in (divmod(n, len(literals.lengths)) for n in dict.fromkeys(chosen))
        ]
        if scores[chosen[0]] > highest:
            best, highest = beam[0], scores[chosen[0]]
        if not hopeful.any():
            break
    return best


def _is_lack(meaning: Any) -> bool:
    return meaning[-1] is False


def _highest(values: Array) -> list[int]:
    """Of equals, the first."""
    least = np.partition(values, -BEAM)[-BEAM] if len(values) > BEAM else values.min()
    places = np.flatnonzero(values >= least)
    return list(places[np.argsort(-values[places], kind="stable")][:BEAM].tolist())
