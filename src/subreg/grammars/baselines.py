"""The grammars of `sl`, `tsl` and `sp`: the factors of a sample are allowed, and no others."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.minimisation import minimised
from subreg.constraints.constraint import Constraint
from subreg.core.coded import Coded, Codes
from subreg.core.limits import MAX_WIDTH
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import numbers, require, training_from_fields
from subreg.core.symbols import as_alphabet, counted, spaced
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.coding import EDGE, SEVERAL, Alphabet, recoding
from subreg.index.hitting_sets import STEPS_PER_CONSTRAINT, Budget
from subreg.index.saving import trie_fields, trie_from_fields
from subreg.index.trie import ROOT, FactorTrie, GrowingTrie, Occurrence
from subreg.matching.on_paths import PossibleViolation


class BaselineGrammar(TierGrammar):
    """Its constraints are the least substrings, with the edges, that the sample lacks."""

    saved_as = "factors"
    learner = "sl"
    training: Training
    of_subsequences = False
    _listed_first = "short ones"

    def __init__(
        self,
        alphabet: Iterable[str],
        training: Training,
        attested: FactorTrie,
        shown_by: NDArray[np.int64],
        tier: frozenset[str],
        tier_given: bool = False,
    ) -> None:
        """`shown_by` has the number of the one item that shows each factor, or a negative one."""
        super().__init__(alphabet, training=training)
        self.attested, self.shown_by = attested, shown_by
        # A tier that was given may have symbols that only a later sample will show.
        self.given_tier = tier if tier_given else None
        self.tier = tier.intersection(self.alphabet)

    @property
    def k(self) -> int:
        return int(self.training.settings["k"])

    @property
    def expected_acceptance(self) -> float | None:
        """The leave-one-out estimate."""
        return 1 - len(np.unique(self.shown_by[self.shown_by >= 0])) / self.training.item_count

    def __repr__(self) -> str:
        words, symbols = self.training.item_count, len(self.alphabet)
        return (
            f"<{self.learner} grammar, k={self.k}, from {counted(words, 'word')} "
            f"over {counted(symbols, 'symbol')}>"
        )

    def summary_fields(self) -> Fields:
        return {"tier": sorted(self.tier)}

    def saved(self) -> tuple[Fields, None]:
        return {
            "tier": sorted(self.given_tier or self.tier),
            "tier_given": self.given_tier is not None,
            "factors": trie_fields(self.attested) | {"shown_by": self.shown_by[1:]},
        }, None

    @classmethod
    def restored(cls, saved: Saved) -> "BaselineGrammar":
        fields, size = saved.fields, len(saved.alphabet)
        training = training_from_fields(fields["training"], size)
        require(1 <= training.settings["k"] <= MAX_WIDTH and training.item_count > 0, "training")
        trie = trie_from_fields(fields["factors"], size, training.settings["k"])
        shown_by = numbers(
            fields["factors"], "shown_by", SEVERAL, training.item_count, len(trie) - 1
        )
        tier, first = frozenset(as_alphabet(fields["tier"])), set(trie.children(ROOT))
        require((EDGE in first) != cls.of_subsequences, "factors")
        require(Alphabet(saved.alphabet).decode(first - {EDGE}) == tier & {*saved.alphabet}, "tier")
        shown_by = np.concatenate([[SEVERAL], shown_by])
        return cls(saved.alphabet, training, trie, shown_by, tier, bool(fields["tier_given"]))

    def small_tiers(self) -> int:
        """One for each least absent factor, as far as the alphabet has tiers for them."""
        return min(int(self._lacking().sum()), 1 << len(self.alphabet) >> 2)

    def acceptor(self, max_states: int) -> Acceptor:
        """A state for each attested factor that is narrower than k."""
        trie, alphabet = self.attested, self.alphabet
        state = np.where(trie.depths < self.k, np.arange(len(trie)), trie.links)
        count = int(np.count_nonzero(trie.depths < self.k))
        edges = trie.symbols == EDGE
        final = np.bincount(trie.parents[1:][edges[1:]], minlength=count) > 0
        arcs = trie.parents[~edges], trie.symbols[~edges] - 1, state[~edges]
        start = int(state[trie.children(ROOT)[EDGE]])
        machine = minimised([Acceptor.of(alphabet, [start], final, *arcs)], max_states)
        if machine.state_count > max_states:
            raise too_many_states(max_states)
        return machine.passing_over(
            n for n, symbol in enumerate(alphabet) if symbol not in self.tier
        )

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        trie, budget.tier_size = self.attested, len(self.tier)
        if not wanted <= self.tier:
            return
        # A factor is least if it is absent while its beginning and its end are not.
        for node in np.flatnonzero(self._lacking() > 0).tolist():
            prefix = trie.codes(node)
            for symbol in sorted(trie.children(trie.links[node]).keys() - trie.children(node)):
                budget.spend(STEPS_PER_CONSTRAINT)
                yield from self._if_least((*prefix, symbol))

    def _lacking(self) -> NDArray[np.int64]:
        """For each factor, how many symbols can follow its end but not the whole of it."""
        trie, choices = self.attested, np.diff(self.attested.first_child)
        return np.where((trie.depths < self.k) & ~trie.closed, choices[trie.links] - choices, 0)

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        words = coded.on_tier(self._tier_codes)
        for item, factor, places in self._absent(words):
            yield PossibleViolation(item, words.in_whole_word(item, places), self._if_least(factor))

    def _absent(self, words: Coded) -> Iterator[Occurrence]:
        return self._table.absent_substrings(words, self.k)

    def _if_least(self, codes: tuple[int, ...]) -> Iterator[Constraint]:
        yield Constraint(self._alphabet.factor(codes), self.tier)

    @cached_property
    def _tier_codes(self) -> Codes:
        return recoding(self.tier, self._codes)

    @cached_property
    def _table(self) -> GrowingTrie:
        table = GrowingTrie(self.attested)
        table.nodes["link"][: len(table)] = self.attested.links
        return table


class TierBaseline(BaselineGrammar):
    """The same for the words' projections on one tier."""

    saved_as, learner = "factors", "tsl"

    @property
    def expected_acceptance(self) -> None:
        """One item may change the tier, so there is no cheap estimate."""

    def summary(self) -> Iterator[str]:
        off = sorted(set(self.alphabet) - self.tier)
        yield f"Off the tier: {spaced(off)}" if off else "Every symbol is on the tier."
        yield from super().summary()


class SubsequenceBaseline(BaselineGrammar):
    """The same for subsequences, which have no edges."""

    saved_as, learner = "factors", "sp"
    of_subsequences = True

    @property
    def path_width(self) -> None:
        return None

    def acceptor(self, max_states: int) -> Acceptor:
        return TierGrammar.acceptor(self, max_states)

    def _absent(self, words: Coded) -> Iterator[Occurrence]:
        absent = np.arange(len(self.attested)) == ROOT
        return self._table.banned_subsequences(words, self.k, absent)

    def _if_least(self, codes: tuple[int, ...]) -> Iterator[Constraint]:
        if all(self.attested.find(codes[:n] + codes[n + 1 :]) for n in range(len(codes) - 1)):
            yield Constraint(self._alphabet.factor(codes, "precedence"), self.tier)
