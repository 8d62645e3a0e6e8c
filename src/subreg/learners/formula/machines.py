"""The search for a small automaton, under the measure that formulas are chosen by.

State merging finds one if the words share their beginnings and every label is right. Otherwise
simulated annealing may, if the machine has a few states.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product

import numpy as np

from subreg.automata.membership import exits
from subreg.automata.transitions import Transitions
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.learners.formula.descriptions import LEAF, CodedAtom, as_members, number_length
from subreg.learners.formula.kernels.annealing import anneal, run_words
from subreg.learners.formula.words import LabelledWords
from subreg.learners.red_blue.coding import EDSM
from subreg.learners.red_blue.merging import Merger
from subreg.learners.search.vocabulary import CHOICE, symbol_length
from subreg.matching.steps import Array

# A formula of up to so many nats, which is about two short tests, is kept without a search.
_SHORT = 30
# These bound the time: the states of each run of annealing, its moves, the groups of symbols, the
# words of each label that it sees; and the words and the states of merging.
RUNS, _MOVES, _GROUPS, _ANNEALED = (4, 6, 8) * 8, 3_000, 8, 128
_MERGED, _MERGED_STATES = 2_000, 50
# In nats, at the first move and the last; and the share of the moves that make an arc a loop.
_TEMPERATURES, _LOOPS = (3.0, 0.6), 0.3
SEED = 0


def machine_verdicts(machine: Transitions, words: Coded) -> Array:
    return exits(machine.acceptor(words.alphabet), words) < 0


def machine_length(machine: Transitions) -> float:
    """Of its states, the symbols outside its largest group, and the arcs of each group."""
    states, groups = len(machine.final) - 1, machine.targets.shape[1]
    named = len(machine.columns) - np.bincount(machine.columns).max()
    arcs = np.count_nonzero(machine.targets < states)
    length = LEAF + number_length(states + 1) + number_length(groups)
    length += states * (groups + 1) * CHOICE + named * symbol_length(len(machine.columns) + 1)
    return float(length + arcs * (CHOICE + math.log(states + 1)))


class MachineSearch:
    def __init__(self, words: LabelledWords, atoms: Sequence[CodedAtom]) -> None:
        """The `atoms` show which symbols matter."""
        self._words, self._alphabet, self._atoms = words, words.words.alphabet, atoms

    def shorter_than(self, limit: float) -> Transitions | None:
        if limit <= _SHORT:
            return None
        annealed = sorted(map(_reduced, self._annealed()), key=self.length)[:3]
        found = [*map(self._pruned, annealed), *self._merged(limit)]
        best = min(found, key=self.length, default=None)
        return best if best and self.length(best) < limit else None

    def length(self, machine: Transitions) -> float:
        """With that of its errors."""
        errors = int((machine_verdicts(machine, self._words.words) != self._words.labels).sum())
        return round(machine_length(machine) + float(self._words.errors_length(errors)), 6)

    def _merged(self, limit: float) -> Iterator[Transitions]:
        words = self._words.words.take(np.arange(min(self._words.count, _MERGED)))
        labels = np.where(self._words.labels[: len(words)], 1, -1)
        # A state takes at least three choices and an arc.
        most = min(int(limit / (5 * CHOICE)), _MERGED_STATES)
        with suppress(LimitExceeded):
            if len(words.codes) and (merged := Merger(words, labels, EDSM).steered([], most, 0)):
                yield _reduced(Transitions.of(merged.acceptor(self._alphabet).trimmed()))

    def _annealed(self) -> Iterator[Transitions]:
        """It sees the shortest words, which say most about a machine."""
        labels, columns = self._words.labels, self._columns()
        chosen = np.concatenate([np.flatnonzero(labels == side)[:_ANNEALED] for side in (0, 1)])
        words, labels = self._words.words.take(chosen), labels[chosen].astype(np.uint8)
        groups = int(columns.max()) + 1
        # A short word is padded with a further group, which changes no state.
        codes = np.full((words.longest, len(words)), groups, np.uint8)
        codes.T[np.arange(words.longest) < np.diff(words.bounds)[:, None]] = columns[words.codes]
        bad, good = (np.arange(count + 1) for count in np.bincount(labels, minlength=2))
        lengths = self._words.code_length(bad[:, None], good) / self._words.weight
        generator, ends = np.random.default_rng(SEED), np.empty(len(words), np.uint8)
        for states in RUNS:
            table = np.arange(states, dtype=np.uint8)[:, None].repeat(groups + 1, axis=1)
            moves = generator.integers([states, groups, states], size=(_MOVES, 3))
            loops = generator.random(_MOVES) < _LOOPS
            moves[loops, 2] = moves[loops, 0]
            slack = generator.exponential(np.linspace(*_TEMPERATURES, _MOVES))
            anneal(table.copy(), codes, labels, lengths, moves, slack, table)
            run_words(table, codes, ends)
            final = np.bincount(ends, 2.0 * labels - 1, states) > 0
            yield Transitions(table[:, :groups].astype(np.intp), final, columns)

    def _columns(self) -> Array:
        """In a large alphabet, symbols are one group unless an atom tells them apart."""
        size = len(self._alphabet)
        if size <= _GROUPS:
            return np.arange(size)
        columns = np.zeros(size, np.intp)
        sets = dict.fromkeys(bits for atom in self._atoms for bits in (*atom.classes, atom.tier))
        for bits in sorted(sets, key=int.bit_count):
            members = as_members(bits, size + 1)[1:]
            finer = np.unique(2 * columns + members, return_inverse=True)[1]
            columns = finer if finer.max() < _GROUPS else columns
        return columns

    def _pruned(self, machine: Transitions) -> Transitions:
        while (best := min([machine, *_simpler(machine)], key=self.length)) is not machine:
            machine = best
        return machine


def _reduced(machine: Transitions) -> Transitions:
    return machine.grouped().minimal().grouped()


def _simpler(machine: Transitions) -> Iterator[Transitions]:
    """With one state in place of another, or one group of symbols treated as another."""
    targets, final, columns = machine
    for old, new in product(range(1, len(final) - 1), range(len(final))):
        if old != new:
            yield _reduced(Transitions(np.where(targets == old, new, targets), final, columns))
    for old, new in permutations(range(targets.shape[1]), 2):
        yield _reduced(Transitions(targets, final, np.where(columns == old, new, columns)))
