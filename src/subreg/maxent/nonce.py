"""Drawing words from a weighted grammar, under conditions that few of its words meet.

Words grow symbol by symbol, steered away from what they should avoid and towards what they should
violate. Each then counts by how much it was steered, which makes the draw follow the model's odds.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from subreg.constraints.parser import Written
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError
from subreg.core.limits import MAX_WEIGHTED_WORD_SIZE
from subreg.core.symbols import shortened
from subreg.core.text.segmentation import characters
from subreg.matching.steps import EDGE, Array
from subreg.matching.stepwise import Term
from subreg.maxent.local_part import LocalPart
from subreg.maxent.shapes import syllabic_class

# So many words are grown side by side, until there are so many times as many as are wanted or
# so many more pools have not made up the number.
_POOL, _SURPLUS, _MAX_POOLS = 2_000, 5, 5
# A word cannot end before it has its violation. If none has ended in so many steps, it is too late.
_PATIENCE = 25
# For each word of a pool, the log odds against violating an avoided term. Some words avoid them
# less or not at all, since those that always do may never be able to end.
_AVOIDANCE = np.resize([15.0, 15.0, 15.0, 3.0, 0.0], (_POOL, 1))
# How much less a word is steered to the wanted violation, where that brings another with it.
_RELUCTANCE = 0.2
_SYLLABIC = {Written(("C",)): "-", Written(("V",)): "+"}


class Conditions(NamedTuple):
    # By place and code, what may stand there. Its last row has just the edge.
    template: Array | None
    avoided: Sequence[Term]
    # To be violated just once.
    violated: Term | None


class _Memory:
    """For each word, its last symbols on a tier, for weighted terms of that tier and one width."""

    def __init__(self, weighted: Sequence[tuple[Term, float]]) -> None:
        first = weighted[0][0]
        self._weighted, self._tier = weighted, first.tier
        self._last = np.zeros((_POOL, first.instances.shape[1] - 1), np.int64)
        # Nearly all terms have two positions, and a table by the first is much quicker.
        each_symbol = np.arange(len(self._tier))[:, None]
        self._table = self._summed(each_symbol) if self._last.shape[1] == 1 else None

    def penalties(self, words: Array) -> Array:
        """By word and next symbol, the summed weights of the terms that it would violate."""
        if self._table is not None:
            return np.asarray(self._table.take(self._last[words, 0], axis=0))
        contexts, which = np.unique(self._last[words], axis=0, return_inverse=True)
        return np.asarray(self._summed(contexts)[which.ravel()])

    def approaching(self, words: Array) -> Array:
        """By word, the next symbols that would go on with its longest start on a violation."""
        term, last = self._weighted[0][0], self._last[words]
        nearest = np.zeros((len(words), len(self._tier)), np.bool_)
        for matched in range(last.shape[1]):
            start = term._replace(instances=term.instances[:, : matched + 1])
            further = start.completing(last[:, last.shape[1] - matched :])
            nearest = np.where(further.any(axis=1, keepdims=True), further, nearest)
        return nearest

    def take(self, words: Array, symbols: Array) -> None:
        on_tier = self._tier[symbols]
        grown = np.column_stack([self._last[words[on_tier]], symbols[on_tier]])
        self._last[words[on_tier]] = grown[:, 1:]

    def _summed(self, contexts: Array) -> Array:
        return np.asarray(
            sum(weight * term.completing(contexts) for term, weight in self._weighted)
        )


def _memories(weighted: Iterable[tuple[Term, float]]) -> list[_Memory]:
    alike: dict[tuple[bytes, int], list[tuple[Term, float]]] = {}
    for term, weight in weighted:
        alike.setdefault((term.tier.tobytes(), term.instances.shape[1]), []).append((term, weight))
    return list(map(_Memory, alike.values()))


def can_be_violated(term: Term, template: Array | None) -> bool:
    """Whether some word that is not empty, and that fits the template, has a violation."""
    if template is None:
        return bool(term.instances[:, :, EDGE + 1 :].any() or not term.tier.all())
    for positions in term.instances:
        # Whether the last symbols on the tier can be the first 0, 1, 2, … of the positions.
        matched = np.append(True, np.logical_and.accumulate(positions[:-1, EDGE]))
        for allowed in template:
            extended = matched & (positions & allowed).any(axis=1)
            if extended[-1]:
                return True
            skipped = matched & (allowed & ~term.tier).any()
            matched = np.append(True, extended[:-1]) | skipped
    return False


def drawn_words(
    alphabet: Sequence[str],
    local: LocalPart,
    weighted: Sequence[tuple[Term, float]],
    conditions: Conditions,
    real: Container[tuple[str, ...]],
    count: int,
    seed: int,
) -> list[tuple[str, ...]]:
    """Different words, to choose `count` from. Some may violate an avoided term.

    They are in the order of a weighted draw without replacement, which Gumbel's noise gives.
    """
    random, keys = np.random.RandomState(seed), dict[tuple[str, ...], float]()
    faultless = set[tuple[str, ...]]()
    for pools in range(_MAX_POOLS + _SURPLUS * count // _POOL):
        if len(faultless) >= _SURPLUS * count or (pools and not keys):
            break
        if pools > 1 and not faultless and len(keys) >= _SURPLUS * count:
            break
        for codes, log, has_fault in _pool(local, weighted, conditions, random):
            if (word := tuple(alphabet[code - 1] for code in codes)) not in real:
                keys[word] = max(keys.get(word, -np.inf), log + random.gumbel())
                if not has_fault:
                    faultless.add(word)
    return sorted(keys, key=keys.__getitem__, reverse=True)


def _pool(
    local: LocalPart,
    weighted: Sequence[tuple[Term, float]],
    conditions: Conditions,
    random: np.random.RandomState,
) -> Iterator[tuple[tuple[int, ...], float, bool]]:
    """Words in codes, each with the log of its probability over its chance to be grown.

    The third value is whether it violates an avoided term.
    """
    template, avoided, violated = conditions
    soft, hard = _memories(weighted), _memories((term, 1.0) for term in avoided)
    wanted = [_Memory([(violated, 1.0)])] if violated else []
    words, logs, lacking = np.arange(_POOL), np.zeros(_POOL), np.full(_POOL, bool(violated))
    grown, has_fault = np.zeros((_POOL, 2), np.int64), np.zeros(_POOL, np.bool_)
    deadline = _PATIENCE if violated and template is None else np.inf
    for place in range(MAX_WEIGHTED_WORD_SIZE):
        if place > deadline:
            return
        odds = local.after(grown[words])
        faults = np.zeros_like(odds)
        for memory in soft:
            odds -= memory.penalties(words)
        for memory in hard:
            faults += memory.penalties(words)
        open_odds = np.exp(odds - _AVOIDANCE[words] * faults)
        odds = _shares(np.exp(odds))
        if template is not None:
            open_odds *= template[place]
        open_odds[:, EDGE] *= place > 0
        if wanted:
            breaking, waiting = wanted[0].penalties(words) > 0, lacking[words]
            leading = np.where(
                breaking.any(axis=1, keepdims=True), breaking, wanted[0].approaching(words)
            )
            open_odds[waiting, EDGE] *= breaking[waiting, EDGE]
            # Where a step can lead to the violation that the word still lacks, half of them do.
            steered = _shares(open_odds * leading) * np.where(faults, _RELUCTANCE, 1)
            open_odds = _shares(open_odds * ~breaking) + steered * waiting[:, None]
        open_odds = _shares(open_odds)
        alive, rows = open_odds.any(axis=1), np.arange(len(words))
        bounds = open_odds.cumsum(axis=1)
        symbols = (bounds > random.random_sample((len(words), 1)) * bounds[:, -1:]).argmax(axis=1)
        rows, words, symbols = rows[alive], words[alive], symbols[alive]
        logs[words] += np.log(odds[rows, symbols] / open_odds[rows, symbols])
        has_fault[words] |= faults[rows, symbols] > 0
        if wanted:
            lacking[words] &= ~breaking[rows, symbols]
        for word in words[symbols == EDGE]:
            deadline = place + _PATIENCE if template is None else np.inf
            yield tuple(grown[word, 2:].tolist()), logs[word], has_fault[word]
        words, symbols = words[symbols != EDGE], symbols[symbols != EDGE]
        if not len(words):
            return
        grown = np.column_stack([grown, np.zeros(_POOL, np.int64)])
        grown[words, -1] = symbols
        for memory in (*soft, *hard, *wanted):
            memory.take(words, symbols)


def _shares(odds: Array) -> Array:
    totals = odds.sum(axis=1, keepdims=True)
    return np.asarray(np.divide(odds, totals, out=np.zeros_like(odds), where=totals > 0))


def read_template(text: str, scope: Scope) -> Array:
    """A symbol, a set or a class for each position. C and V are classes if they can be."""
    if not set(text) & set(" [{") and text not in scope.alphabet:
        text = " ".join(characters(text))
    positions = []
    for written in scope.parser(text).classes():
        sign = _SYLLABIC.get(written)
        if sign and (members := syllabic_class(scope.table, sign)) is not None:
            positions.append(members)
        elif sign and written.terms[0] not in scope.alphabet:
            raise InputError(
                f"{written.terms[0]} in a template needs a feature table with `syl` or `syllabic`. "
                "List the symbols instead, as in '{p t k} {a i u}'."
            )
        else:
            positions.append(scope.symbols(written._replace(in_braces=True), scope.alphabet))
    if not positions or not all(positions):
        raise InputError(f"the template `{shortened(text)}` has a position that no symbol fits.")
    rows = [
        [False, *(symbol in position for symbol in sorted(scope.alphabet))]
        for position in positions
    ]
    return np.array([*rows, [True] + [False] * len(scope.alphabet)])
