"""Samples from which a learner gets all that it can know of a language."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.equivalence import only_in
from subreg.automata.walks import labels_to
from subreg.core.batches import batches
from subreg.core.coded import CODE, Coded, require_sample_size
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_MAX_STATES, MAX_MTSL_WIDTH, MAX_TABLE_CELLS, TooManyFactors
from subreg.core.log import progress
from subreg.grammars.contexts.pairs import paired_acceptor, unpaired
from subreg.index.coding import ALL_PATHS
from subreg.index.indexing import build_index
from subreg.index.path_index import PathIndex
from subreg.index.path_stream import wide_path_stream
from subreg.index.set_table import SetTable
from subreg.index.trie import ROOT, GrowingTrie
from subreg.languages.sampling.language_paths import LanguagePaths, Passing, language_paths

# A word that goes on through unseen factors saves others, but has more paths to look up.
_LONGEST_CHAIN, _SHORT_CHAIN = 24, 14
_FEW_PATHS_A_PLACE = 10_000
# The words of one round are chosen without regard to each other.
_ROUNDS = 300
_BUFFER = 1 << 16
# Each path takes a search through the machine.
_MOST_PATHS_TIMES_STATES = 2_000_000_000


def representative_words(
    minimal: Acceptor,
    k: int,
    passing: Passing = "tiers",
    blockers: bool = False,
    in_pairs: bool = False,
) -> Coded:
    """Words of the language, short ones first, that show every minimal path (Definitions 9 and 12).

    A least such sample is a set cover, so the choice is greedy; but no word can be left out. With
    `blockers`, there is also a word for each symbol that some word cannot do without. With
    `in_pairs`, the paths are those of the words' overlapping pairs of symbols.
    """
    if in_pairs:
        recoded = representative_words(paired_acceptor(minimal), k)
        return Coded.spelled(minimal.alphabet, map(unpaired, recoded))
    if not minimal.state_count:
        return Coded.of(minimal.alphabet, [])
    paths = language_paths(minimal, k, passing)
    witnesses = _PathWords(minimal, paths, k, passing == "anything")
    if passing != "anything" and k <= MAX_MTSL_WIDTH:
        words = _without_spare_words(list(_covering(paths, witnesses, k)), len(paths.sets.rows))
    else:
        # A factor is shown wherever a longer one is.
        childless = np.diff(paths.trie.first_child)[paths.sets.rows["factor"]] == 0
        words = _coded(witnesses.words(np.flatnonzero(childless)))
    if blockers:
        words += _blocking_words(minimal)
    # Only the language of the empty word has no subsequence.
    ordered = sorted(set(words) or [()], key=lambda word: (len(word), word))
    return Coded.of(minimal.alphabet, ordered)


def language_index(minimal: Acceptor, k: int) -> PathIndex:
    """The path index of a whole language. Its items are a representative sample."""
    if not minimal.state_count:
        raise InputError("the language has no words, and so no paths.")
    words = representative_words(minimal, k)
    return build_index(batches(Item(word, line=line) for line, word in enumerate(words, 1)), k=k)


class _PathWords:
    """For the `paths` of `minimal`, up to width `k`. With `gaps`, they are subsequences."""

    def __init__(self, minimal: Acceptor, paths: LanguagePaths, k: int, gaps: bool = False) -> None:
        states, count = minimal.state_count, len(paths.sets.rows)
        cells = states * max(len(minimal.alphabet), 5 * k)
        if cells > MAX_TABLE_CELLS or states * count > _MOST_PATHS_TIMES_STATES:
            raise TooManyFactors(
                f"finding words for {count:,} paths in {states:,} states is past the limit. "
                "Fewer different symbols make fewer paths."
            )
        self._alphabet, self._paths, self._k, self._gaps = minimal.alphabet, paths, k, gaps
        self._table = np.pad(minimal.table(), ((0, 0), (1, 0)), constant_values=-1)
        # The shortest ways into and out of each state, as the kernel takes them.
        (length_in, source, symbol_in), (length_out, _, symbol_out) = (
            np.array([ways[state] for state in range(states)], np.int32).T
            for ways in (minimal.ways_in(), minimal.reversed().ways_in())
        )
        self._ways = np.array([length_in, source, symbol_in + 1, length_out, symbol_out + 1])

    def words(
        self, rows: NDArray[Any], wanted: NDArray[np.bool_] | None = None, longest: int = 0
    ) -> Coded:
        """A word for each row of the paths.

        Up to `longest` symbols, it goes on through the attested factors whose nodes are `wanted`,
        and these are then no longer so.
        """
        from subreg.index.kernels.witnesses import SEARCH_ROWS, spell_witnesses

        trie, sets = self._paths
        search = np.zeros((SEARCH_ROWS, (self._k + 1) * len(self._table)), np.int32)
        buffer = np.empty(_BUFFER + 3 * search.shape[1] + longest, CODE)
        bounds, pieces = np.zeros(len(rows) + 1, np.int64), [buffer[:0]]
        done, paths = 0, sets.rows[rows]
        while done < len(rows):
            before = done
            done, used = spell_witnesses(
                self._table, self._ways, trie.parents, trie.symbols, trie.first_child,
                paths, sets.members, done, self._gaps,
                self._k, np.zeros(0, np.bool_) if wanted is None else wanted, longest,
                np.empty(self._k, CODE), search, buffer, bounds[1:],
            )  # fmt: skip
            bounds[before + 1 : done + 1] += bounds[before]
            pieces.append(buffer[:used] - 1)
            require_sample_size(bounds[done] + done)
            progress.info("words for %s of %s paths found", f"{done:,}", f"{len(rows):,}")
        return Coded(self._alphabet, np.concatenate(pieces), bounds)


_Covering = tuple[tuple[int, ...], NDArray[np.int32]]


def _covering(paths: LanguagePaths, witnesses: _PathWords, k: int) -> Iterator[_Covering]:
    """Words that between them show all paths, each with the rows that it shows."""
    trie, sets = paths
    table, factors = SetTable(len(trie), sets), GrowingTrie(trie)
    nodes, attested = sets.rows["factor"], sets.rows["size"] == 0
    # Of an attested factor's paths, only the one that passes nothing matters.
    shortcuts = np.zeros(len(trie), np.int64)
    shortcuts[nodes[attested]] = ~ALL_PATHS
    few = (len(trie.children(ROOT)) - 1) ** (k - 1) < _FEW_PATHS_A_PLACE
    # Long words show many paths by the way, and attested factors can be chained on to any word.
    # But a word has only one beginning, so each should have a new one.
    lengths, opened = np.diff(witnesses.words(np.arange(len(nodes))).bounds), trie.opened[nodes]
    waiting = np.lexsort((-trie.depths[nodes], ~opened, -lengths - opened, attested))
    shown, wanted = np.zeros(len(nodes), np.bool_), np.zeros(len(trie), np.bool_)
    wanted[nodes[attested]] = True
    at_once = 1 + len(nodes) // (_ROUNDS * _LONGEST_CHAIN)
    while len(waiting):
        # Neighbours in the trie are alike, so one round takes them from far apart.
        turn = waiting[: at_once * _LONGEST_CHAIN : _LONGEST_CHAIN if at_once > 1 else len(waiting)]
        words = witnesses.words(turn, wanted, _LONGEST_CHAIN if few else _SHORT_CHAIN)
        coded = replace(words, codes=words.codes + 1)
        pairs = []
        for found, _ in wide_path_stream(coded, k, factors, shortcuts):
            rows = table.equal_rows(found)
            pairs.append((found.rows["witness"] * len(nodes) + rows)[rows >= 0])
        numbers, rows = np.divmod(np.unique(np.concatenate(pairs)), len(nodes))
        by_word = np.split(rows.astype(np.int32), numbers.searchsorted(np.arange(1, len(words))))
        yield from zip(_coded(words), by_word, strict=True)
        shown[rows] = True
        wanted[nodes[rows]] = False
        waiting = waiting[~shown[waiting]]
        progress.info("%s paths are still to be shown", f"{len(waiting):,}")


def _without_spare_words(covering: list[_Covering], path_count: int) -> list[tuple[int, ...]]:
    times_shown = np.bincount(np.concatenate([rows for _, rows in covering]), minlength=path_count)
    needed = []
    for word, rows in sorted(covering, key=lambda entry: -len(entry[0])):
        if times_shown[rows].min() > 1:
            times_shown[rows] -= 1
        else:
            needed.append(word)
    return needed


def _blocking_words(minimal: Acceptor) -> Iterator[tuple[int, ...]]:
    """For each symbol that some word cannot do without, a short such word."""
    ways, table = minimal.ways_in(), minimal.table()
    for symbol, targets in enumerate(table.T):
        for state in np.flatnonzero((targets >= 0) & (targets != np.arange(len(table)))).tolist():
            after, before = (
                [replace(minimal, starts=np.array([start], np.int32))]
                for start in (targets[state], state)
            )
            if (ending := only_in(after, before, DEFAULT_MAX_STATES)) is not None:
                yield (*labels_to(state, ways), symbol, *map(minimal.alphabet.index, ending))
                break


def _coded(words: Coded) -> list[tuple[int, ...]]:
    codes, bounds = words.codes.tolist(), words.bounds.tolist()
    return [tuple(codes[start:end]) for start, end in pairwise(bounds)]
