"""The work of `sl`, `tsl` and `sp`."""

from collections.abc import Iterable, Sequence

import numpy as np

from subreg.core.batches import Inventory
from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes, progress
from subreg.core.messages import Option, Sentence
from subreg.core.model import Training
from subreg.core.symbols import braced, counted, spaced
from subreg.grammars.baselines import BaselineGrammar
from subreg.index.coding import NOBODY, SEVERAL, Alphabet, recoding
from subreg.index.trie import GrowingTrie


class FactorCollector:
    """Collects the factors of up to `k` positions that some words show."""

    def __init__(
        self, gives: type[BaselineGrammar], k: int, earlier: Sequence[BaselineGrammar]
    ) -> None:
        self._gives, self._k, self.earlier = gives, k, earlier
        self.inventory, self._table = Inventory(), GrowingTrie()
        self._item_count = 0
        for grammar in earlier:
            self._add_grammar(grammar)

    def _add(self, coded: Iterable[Coded], tier: frozenset[str] | None) -> None:
        for words in coded:
            if tier is not None:
                codes = self.inventory.codes
                on_tier = recoding(filter(codes.__contains__, tier), codes)
                words = words.on_tier(on_tier)
            self._table.add_factors(words, self._k, self._item_count, self._gives.of_subsequences)
            if len(words.weights):
                shown_by = self._table.nodes["shown_by"][: len(self._table)]
                repeated = self._item_count + np.flatnonzero(words.weights > 1)
                shown_by[np.isin(shown_by, repeated)] = SEVERAL
            self._item_count += words.total
            progress.info("%s read", counted(self._item_count, "word"))

    def grammar(
        self, coded: Iterable[Coded], tier: frozenset[str] | None = None, given: bool = False
    ) -> BaselineGrammar:
        """Of the earlier grammars' words and these, which the `inventory` has coded."""
        self._add(coded, tier)
        if not self._item_count:
            raise InputError("there are no items to learn from.")
        alphabet = Alphabet(sorted(self.inventory.codes))
        tier = frozenset(alphabet.symbols) if tier is None else tier
        if unseen := tier.difference(alphabet.symbols):
            if unseen == tier:
                raise InputError(
                    f"no symbol of the tier {braced(tier)} is in the data.",
                    Sentence("Put spaces between the symbols of %s.", Option("tier")),
                )
            notes.warning("The tier's %s never occurs in the data.", spaced(sorted(unseen)))
        trie, numbers = self._table.frozen(recoding(self.inventory.codes, alphabet.codes))
        shown_by = np.empty(len(trie), np.int64)
        shown_by[numbers] = self._table.nodes["shown_by"][: len(numbers)]
        frequencies = self.inventory.frequencies(alphabet.symbols)
        training = Training(self._gives.learner, {"k": self._k}, self._item_count, frequencies)
        return self._gives(alphabet.symbols, training, trie, shown_by, tier, given)

    def _add_grammar(self, grammar: BaselineGrammar) -> None:
        training, trie = grammar.training, grammar.attested
        self.inventory.add_counts(dict(zip(grammar.alphabet, training.frequencies, strict=True)))
        new_codes = recoding(grammar.alphabet, self.inventory.codes)
        numbers = self._table.add(trie.parents, new_codes[trie.symbols])
        self._table.nodes["link"][numbers] = numbers[trie.links]
        shown_by = self._table.nodes["shown_by"]
        old, new = shown_by[numbers], grammar.shown_by + self._item_count * (grammar.shown_by >= 0)
        shown_by[numbers] = np.where(old == NOBODY, new, np.where(new == NOBODY, old, SEVERAL))
        self._item_count += training.item_count
