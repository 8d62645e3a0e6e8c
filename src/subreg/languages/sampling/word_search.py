"""Words of a grammar that has no automaton of a usable size, found by trying symbols."""

import random
from collections.abc import Iterator
from itertools import compress, count, islice

from subreg.automata.determinisation import Word
from subreg.core.errors import LimitExceeded
from subreg.core.limits import EASY_STATES
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence
from subreg.grammars.tier_grammar import TierGrammar
from subreg.languages.sampling.beginnings import Beginnings
from subreg.languages.sampling.random_search import Trial, run_searches
from subreg.languages.sampling.random_words import Lengths
from subreg.languages.sampling.shortest_words import shuffled_ranks

_AT_ONCE = 2_000
_TRIES_PER_STATE = 8
# A walk may try every symbol at every step.
_MOST_WALKED_SYMBOLS = 5_000


def words_in_order(
    grammar: TierGrammar, max_length: int | None, seed: int | None, max_states: int
) -> Iterator[Word]:
    """The same words as `shortest_words` gives. Only beginnings that break nothing are extended.

    Such a beginning may still lead nowhere, so `max_states` also bounds the symbols tried.
    """
    most_tries = _TRIES_PER_STATE * max(max_states, EASY_STATES)
    growing = Beginnings.of(grammar)
    candidates: Iterator[Word] = iter([()])
    for length in count() if max_length is None else range(max_length + 1):
        beginnings, found = list[Word](), list[Word]()
        while batch := list(islice(candidates, _AT_ONCE)):
            # A round costs about as much as a few dozen symbols, however few it has.
            if (most_tries := most_tries - len(batch) * (length + 1) - 50) < 0:
                raise LimitExceeded(
                    f"the grammar has no small automaton, and the search for its words gave up "
                    f"among those of {length:,} symbols.",
                    Sentence(
                        "Ask for fewer or for random words, or raise %s.", Option("max_states")
                    ),
                )
            may_go_on, accepted = zip(*growing.screened(batch), strict=True)
            beginnings += compress(batch, may_go_on)
            found += compress(batch, accepted)
            progress.info("%s beginnings of %d symbols", f"{len(beginnings):,}", length)
            if seed is None:
                yield from found
                found.clear()
        yield from (found[n] for n in shuffled_ranks(len(found), len(found), seed or 0, length))
        if not beginnings:
            return
        candidates = ((*word, symbol) for word in beginnings for symbol in growing.following(word))


def random_walks(grammar: TierGrammar, number: int, lengths: Lengths, seed: int) -> list[Word]:
    """Each word gets a length, and then symbol by symbol any that breaks nothing.

    At a dead end it starts again. A smaller sample begins a larger one.
    """
    if len(grammar.alphabet) > _MOST_WALKED_SYMBOLS:
        raise LimitExceeded(
            f"the grammar has no small automaton, and its {len(grammar.alphabet):,} symbols are "
            f"over the limit of {_MOST_WALKED_SYMBOLS:,} for random words.",
            Sentence("Use %s.", Option("method", "shortest")),
        )
    probabilities, growing = lengths.unrestricted(), Beginnings.of(grammar)

    def trial(generator: random.Random) -> Trial[Word, tuple[bool, bool]]:
        while True:
            (length,) = generator.choices(range(len(probabilities)), probabilities)
            word: Word = ()
            if not length and (yield word)[1]:
                return word
            untried, possible = list(grammar.alphabet), set(growing.following(word))
            while untried and len(word) < length:
                symbol = untried.pop(generator.randrange(len(untried)))
                if symbol not in possible:
                    continue
                longer = (*word, symbol)
                may_go_on, accepted = yield longer
                if len(longer) < length and may_go_on:
                    word, untried = longer, list(grammar.alphabet)
                    possible = set(growing.following(word))
                elif len(longer) == length and accepted:
                    return longer

    tries = 3_000 + 30 * len(grammar.alphabet) + 5 * len(probabilities)
    wanted = number if probabilities else 0
    groups = run_searches(trial, wanted, seed, growing.screened, tries, "word", _AT_ONCE)
    return [word for group in groups for word in group]
