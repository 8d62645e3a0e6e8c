"""The path index of a whole regular language, without its witnesses.

After a factor, what matters is the states that the machine can be in, each with the minimal sets
of symbols passed on the way. Few such *fronts* are different, so each is extended only once.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice
from typing import Literal, NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.state_sets import StateSets, bits
from subreg.core.limits import MAX_LANGUAGE_PATHS, TooManyFactors
from subreg.core.log import progress
from subreg.index.coding import CODES, EDGE, Sets
from subreg.index.trie import ROOT, FactorTrie

# Sets of passed symbols, small ones first, each with the states that no subset of it reaches.
_Front = tuple[tuple[int, int], ...]

# What a path may pass over: any set off a tier; nothing, for substrings; or anything, for
# subsequences, whose sets are then left empty.
Passing = Literal["tiers", "nothing", "anything"]

_MOST_STEPS = 60_000_000


class LanguagePaths(NamedTuple):
    """Each minimal path is a row of `sets`, whose factor is a node of `trie`."""

    trie: FactorTrie
    sets: Sets


class _Move(NamedTuple):
    code: int
    # The symbol's bit; 0 for an edge.
    bit: int
    front: _Front
    minimal_sets: list[int]


def language_paths(minimal: Acceptor, k: int, passing: Passing = "tiers") -> LanguagePaths:
    refusal = TooManyFactors(
        f"gave up on finding the language's paths after {_MOST_STEPS:,} steps. "
        "Their number can be exponential in that of the symbols, so use a model with fewer."
    )
    fronts = _Fronts(StateSets(minimal, _MOST_STEPS, refusal), passing)
    # Factors that pass nothing are quick to count, so most refusals come before the work.
    for count in accumulate(islice(fronts.attested_counts(), k)):
        _require_few_paths(count, k)
    keys = [-1]
    factors: list[int] = []
    choices: list[int] = []
    numbers: dict[int, int] = {}
    level: list[tuple[int, int, list[_Move]]] = [(ROOT, 0, fronts.first_moves())]
    for width in range(1, k + 1):
        shorter, level = level, []
        for node, in_factor, moves in shorter:
            for code, bit, front, minimal_sets in moves:
                taken = in_factor | bit
                sets = [passed for passed in minimal_sets if not passed & taken]
                if not sets:
                    continue
                if width < k and (bit or width == 1):
                    usable = tuple([entry for entry in front if not entry[0] & taken])
                    level.append((len(keys), taken, fronts.moves(usable)))
                factors += [len(keys)] * len(sets)
                choices += [numbers.setdefault(passed, len(numbers)) for passed in sets]
                keys.append(node * CODES + code)
            _require_few_paths(len(factors), k)
        progress.info("%s paths of the language found", f"{len(factors):,}")
    members = [[symbol + 1 for symbol in bits(passed)] for passed in numbers]
    return LanguagePaths(FactorTrie(np.array(keys)), Sets.of(factors, choices, members))


class _Fronts:
    def __init__(self, states: StateSets, passing: Passing) -> None:
        self._states, self._passing = states, passing
        self.moves = cache(self._moves)

    def first_moves(self) -> list[_Move]:
        edge = (
            [_Move(EDGE, 0, ((0, self._states.start),), [0])] if self._passing != "anything" else []
        )
        return edge + [move for move in self.moves(((0, self._states.every),)) if move.bit]

    def attested_counts(self) -> Iterator[int]:
        """For each width, how many factors without edges the language shows."""
        level = Counter({self._states.every: 1})
        while level:
            shorter, level = level, Counter()
            for reached, count in shorter.items():
                self._states.spend(len(self._states.alphabet))
                if self._passing == "anything":
                    reached = self._after_passing(((0, reached),))[0][1]
                for following in filter(None, self._states.moves(reached)):
                    level[following] += count
            yield level.total()

    def _moves(self, front: _Front) -> list[_Move]:
        states, moves = self._states, []
        entries = self._after_passing(front)
        ending = [passed for passed, reached in entries if reached & states.finals]
        if ending and self._passing != "anything":
            moves.append(_Move(EDGE, 0, (), self._least(ending)))
        steps = [(passed, states.moves(reached)) for passed, reached in entries]
        self._states.spend(len(steps) * len(states.alphabet))
        for symbol in range(len(states.alphabet)):
            bit = 1 << symbol
            following: list[tuple[int, int]] = []
            for passed, reached in steps:
                if reached[symbol] and not passed & bit:
                    self._add(following, passed, reached[symbol])
            if following:
                least = self._least([passed for passed, _ in following])
                moves.append(_Move(symbol + 1, bit, tuple(following), least))
        return moves

    def _after_passing(self, front: _Front) -> _Front:
        states, symbols = self._states, len(self._states.alphabet)
        if self._passing == "nothing":
            return front
        if self._passing == "anything":
            return ((0, states.closure(front[0][1], (1 << symbols) - 1)),)
        by_size: list[dict[int, int]] = [{} for _ in range(symbols + 2)]
        for passed, reached in front:
            by_size[passed.bit_count()][passed] = reached
        entries: list[tuple[int, int]] = []
        for size in range(symbols + 1):
            larger = by_size[size + 1]
            for passed, reached in sorted(by_size[size].items()):
                if new := self._add(entries, passed, states.closure(reached, passed)):
                    self._states.spend(symbols)
                    for symbol, further in enumerate(states.moves(new)):
                        more = passed | 1 << symbol
                        if more != passed and further & ~new:
                            larger[more] = larger.get(more, 0) | further
        return tuple(entries)

    def _add(self, entries: list[tuple[int, int]], passed: int, reached: int) -> int:
        """Add the states that no subset of `passed` reaches, and return them."""
        for steps, (other, known) in enumerate(entries):
            if not other & ~passed and not (reached := reached & ~known):
                self._states.spend(steps + 1)
                return 0
        self._states.spend(len(entries))
        entries.append((passed, reached))
        return reached

    def _least(self, sets: list[int]) -> list[int]:
        entries: list[tuple[int, int]] = []
        return [passed for passed in sets if self._add(entries, passed, 1)]


def _require_few_paths(count: int, k: int) -> None:
    if count > MAX_LANGUAGE_PATHS:
        raise TooManyFactors(
            f"with k={k} a sample of this language must show over {MAX_LANGUAGE_PATHS:,} paths, "
            "which is the limit. Fewer different symbols make fewer paths."
        )
