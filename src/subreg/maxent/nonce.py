"""Drawing words from a weighted grammar, under conditions that few of its words meet.

Words grow symbol by symbol, with the choices that would break a condition ruled out. Each then
counts by how much was ruled out on its way, which makes the draw follow the grammar's own odds.
"""

from collections.abc import Container, Iterator, Sequence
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
from subreg.maxent.fitting import LocalPart

# So many words are grown side by side, until there are so many times as many as are wanted or
# so many more pools have not made up the number.
_POOL, _SURPLUS, _MOST_POOLS = 2_000, 5, 5
# A word cannot end before it has its violation. If none has ended in so many steps, it is too late.
_PATIENCE = 25
_SYLLABIC = {Written(("C",)): "-", Written(("V",)): "+"}


class Conditions(NamedTuple):
    # By place and code, what may stand there. Its last row has just the edge.
    template: Array | None
    banned: Sequence[Term]
    # To be violated just once.
    violated: Term | None
    # Whether to wait for the last words of a pool, once some have ended.
    thorough: bool = True


class _Memory:
    """For each word, its last symbols on a term's tier."""

    def __init__(self, term: Term) -> None:
        self._term, self._last = term, np.zeros((_POOL, term.instances.shape[1] - 1), np.int64)
        # Nearly all terms have two positions, and a table by the first is much quicker.
        each_symbol = np.arange(len(term.tier))[:, None]
        self._table = term.completing(each_symbol) if self._last.shape[1] == 1 else None

    def violating(self, words: Array) -> Array:
        if self._table is not None:
            return np.asarray(self._table.take(self._last[words, 0], axis=0))
        return self._term.completing(self._last[words])

    def take(self, words: Array, symbols: Array) -> None:
        on_tier = self._term.tier[symbols]
        grown = np.column_stack([self._last[words[on_tier]], symbols[on_tier]])
        self._last[words[on_tier]] = grown[:, 1:]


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
    """Up to `count` different ones. With Gumbel's noise, the highest are a weighted draw."""
    random, keys = np.random.RandomState(seed), dict[tuple[str, ...], float]()
    for pools in range(_MOST_POOLS + _SURPLUS * count // _POOL):
        if len(keys) >= _SURPLUS * count or (pools == _MOST_POOLS and not keys):
            break
        for codes, log in _pool(local, weighted, conditions, random):
            if (word := tuple(alphabet[code - 1] for code in codes)) not in real:
                keys[word] = max(keys.get(word, -np.inf), log + random.gumbel())
    return sorted(keys, key=keys.__getitem__, reverse=True)[:count]


def _pool(
    local: LocalPart,
    weighted: Sequence[tuple[Term, float]],
    conditions: Conditions,
    random: np.random.RandomState,
) -> Iterator[tuple[tuple[int, ...], float]]:
    """Words in codes, each with the log of its probability over its chance to be grown."""
    template, banned, violated, thorough = conditions
    soft = [(_Memory(term), weight) for term, weight in weighted]
    hard, wanted = list(map(_Memory, banned)), [_Memory(violated)] if violated else []
    words, logs, lacking = np.arange(_POOL), np.zeros(_POOL), np.full(_POOL, bool(violated))
    grown = np.zeros((_POOL, len(local.tables)), np.int64)
    deadline = _PATIENCE if violated and template is None else np.inf
    for place in range(MAX_WEIGHTED_WORD_SIZE):
        if place > deadline:
            return
        contexts, which = np.unique(grown[words, -len(local.tables) :], axis=0, return_inverse=True)
        odds = local.by_context(contexts)[which.ravel()]
        for memory, weight in soft:
            odds -= weight * memory.violating(words)
        odds = _shares(np.exp(odds))
        open_odds = odds.copy() if template is None else odds * template[place]
        open_odds[:, EDGE] *= place > 0
        ruled_out = np.zeros(open_odds.shape, np.bool_)
        for memory in hard:
            ruled_out |= memory.violating(words)
        open_odds[ruled_out] = 0
        if wanted:
            breaking, waiting = wanted[0].violating(words), lacking[words]
            plain = _shares(open_odds * ~breaking)
            plain[waiting, EDGE] = 0
            # Where a step can give the violation that the word still lacks, half of them do.
            open_odds = plain + _shares(open_odds * breaking) * waiting[:, None]
        open_odds = _shares(open_odds)
        alive, rows = open_odds.any(axis=1), np.arange(len(words))
        bounds = open_odds.cumsum(axis=1)
        symbols = (bounds > random.random_sample((len(words), 1)) * bounds[:, -1:]).argmax(axis=1)
        rows, words, symbols = rows[alive], words[alive], symbols[alive]
        logs[words] += np.log(odds[rows, symbols] / open_odds[rows, symbols])
        if wanted:
            lacking[words] &= ~breaking[rows, symbols]
        for word in words[symbols == EDGE]:
            deadline = np.inf if thorough else max(deadline, place + _PATIENCE)
            yield tuple(grown[word, len(local.tables) :].tolist()), logs[word]
        words, symbols = words[symbols != EDGE], symbols[symbols != EDGE]
        if not len(words):
            return
        grown = np.column_stack([grown, np.zeros(_POOL, np.int64)])
        grown[words, -1] = symbols
        for memory in (*(each for each, _ in soft), *hard, *wanted):
            memory.take(words, symbols)


def _shares(odds: Array) -> Array:
    totals = odds.sum(axis=1, keepdims=True)
    return np.asarray(np.divide(odds, totals, out=np.zeros_like(odds), where=totals > 0))


def read_template(text: str, scope: Scope) -> Array:
    """A symbol, a set or a class for each position. C and V are classes if they can be."""
    if not set(text) & set(" [{") and text not in scope.alphabet:
        text = " ".join(characters(text))
    values, positions = scope.table.values, []
    for written in scope.parser(text).classes():
        sign = _SYLLABIC.get(written)
        value = sign and next((v for v in values if v.lower().startswith(sign + "syl")), "")
        if value:
            positions.append(values[value])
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
