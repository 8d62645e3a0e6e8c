"""How the beginning of a word may go on, in a grammar that has no small automaton."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from subreg.automata.determinisation import Word
from subreg.constraints.pairs import named_pair
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.items import WordItems
from subreg.grammars.contexts.grammar import ContextGrammar
from subreg.grammars.contexts.pairs import paired
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.coding import EDGE, factor_parts
from subreg.index.path_index import PathIndex
from subreg.index.path_search import banned_path_search

_REMEMBERED_SYMBOLS = 2_000


class Beginnings:
    """For any grammar: every symbol is tried."""

    def __init__(self, grammar: TierGrammar) -> None:
        self._grammar = grammar

    @staticmethod
    def of(grammar: TierGrammar) -> "Beginnings":
        in_context = isinstance(grammar, ContextGrammar)
        index = grammar.over_pairs.paths if isinstance(grammar, ContextGrammar) else grammar.paths
        # An index of single symbols says nothing of their order.
        if index is None or index.k < 2:
            return Beginnings(grammar)
        return _InContext(grammar, index) if in_context else _Indexed(grammar, index)

    def following(self, word: Word) -> Sequence[str]:
        """For a beginning that breaks nothing: at least each symbol that may follow, in order."""
        return self._grammar.alphabet

    def screened(self, words: Sequence[Word]) -> list[tuple[bool, bool]]:
        """For words that were grown by `following`: whether each may go on, and is accepted."""
        batch = Batch(WordItems(words, "", range(len(words))), "words")
        may_go_on, accepted = self._grammar.screen(batch)
        return list(zip(may_go_on.tolist(), accepted.tolist(), strict=True))


class _Indexed(Beginnings):
    """The grammar of a path index bans any two symbols that no word has in that order.

    After a long beginning this leaves few to try.
    """

    def __init__(self, grammar: TierGrammar, index: PathIndex) -> None:
        super().__init__(grammar)
        self._symbols, self._later = index.alphabet.symbols, _later_symbols(index)
        self._banned = banned_path_search(index)

    def following(self, word: Word) -> Sequence[str]:
        return sorted(frozenset.intersection(*map(self._later, word))) if word else self._symbols

    def screened(self, words: Sequence[Word]) -> list[tuple[bool, bool]]:
        return self._screened(words, list(map(len, words)))

    def _screened(self, words: Sequence[Word], lengths: list[int]) -> list[tuple[bool, bool]]:
        """The words are in the symbols of the index. What lies past its length ends a word."""
        may_go_on, accepted = np.ones((2, len(words)), np.bool_)
        coded, ends = Coded.spelled(("", *self._symbols), words), np.array(lengths)
        for numbers, places in self._banned.last_places(coded):
            accepted[numbers] = False
            may_go_on[numbers[(places >= 0) & (places < ends[numbers])]] = False
        return list(zip(may_go_on.tolist(), accepted.tolist(), strict=True))


class _InContext(_Indexed):
    """The index is over pairs of symbols, and a pair that it lacks is banned."""

    def __init__(self, grammar: TierGrammar, index: PathIndex) -> None:
        super().__init__(grammar, index)
        self._pairs = frozenset(self._symbols)
        # By a symbol, the pairs that begin with it, and the second symbol of each.
        self._neighbours: dict[str | None, dict[str, str]] = {}
        for name in self._symbols:
            left, right = named_pair(name)
            if right is not None:
                self._neighbours.setdefault(left, {})[name] = right

    def following(self, word: Word) -> Sequence[str]:
        pairs = self._neighbours.get(word[-1] if word else None, {})
        possible = set(pairs).intersection(*map(self._later, paired(word)[:-1]))
        return sorted(pairs[name] for name in possible)

    def screened(self, words: Sequence[Word]) -> list[tuple[bool, bool]]:
        recoded = list(map(paired, words))
        known = [pairs if pairs[-1] in self._pairs else pairs[:-1] for pairs in recoded]
        verdicts = self._screened(known, list(map(len, words)))
        return [
            (may_go_on, accepted and pairs[-1] in self._pairs)
            for pairs, (may_go_on, accepted) in zip(recoded, verdicts, strict=True)
        ]


def _later_symbols(index: PathIndex) -> Callable[[str], frozenset[str]]:
    """For a symbol, those that come after it in some word, at any distance."""
    from scipy.sparse import csr_array

    if (trie := index.trie) is None:
        firsts, seconds, _ = factor_parts(index.coded.rows["factor"])
    else:
        pairs = np.flatnonzero(trie.depths == 2)
        firsts, seconds = trie.symbols[trie.parents[pairs]], trie.symbols[pairs]
    inner, size = seconds != EDGE, len(index.alphabet.symbols) + 1
    table = csr_array((inner[inner], (firsts[inner], seconds[inner])), shape=(size, size))

    @lru_cache(_REMEMBERED_SYMBOLS)
    def later(symbol: str) -> frozenset[str]:
        code = index.alphabet.codes[symbol]
        start, end = table.indptr[code : code + 2]
        return index.alphabet.decode(table.indices[start:end].tolist())

    return later
