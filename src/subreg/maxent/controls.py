"""Controls for nonce words: words that differ in one symbol, and are as likely locally."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from subreg.core.coded import Coded
from subreg.matching.steps import Array, Steps, first_steps
from subreg.maxent.local_part import LocalPart

Word = tuple[str, ...]


def local_scores(words: Coded, local: LocalPart) -> Array:
    """The log probability of each word by the local part alone. Codes count from 1."""
    states = local.states(Steps.of(words, len(words.alphabet)))
    odds = states.odds(local.by_context(states.contexts), np.zeros(0))
    return np.add.reduceat(states.log_probabilities(odds), first_steps(words))


def substitutions(words: Coded, replaceable: Array, template: Array | None) -> tuple[Coded, Array]:
    """Each word with each one symbol replaced, and the number of the word that each comes from.

    `replaceable` says, by two codes, whether the second may replace the first.
    """
    owners = np.arange(len(words)).repeat(np.diff(words.bounds))
    places = np.arange(len(words.codes)) - words.bounds[owners]
    allowed = replaceable[words.codes]
    if template is not None:
        allowed &= template[places]
    replaced, symbols = np.nonzero(allowed)
    variants = words.take(owners[replaced])
    variants.codes[variants.bounds[:-1] + places[replaced]] = symbols
    return variants, owners[replaced]


def neighbourhood_counts(words: Sequence[Word], lexicon: Iterable[Word]) -> dict[Word, int]:
    """For words that are not in the lexicon: how many of its words are one edit away.

    >>> neighbourhood_counts([tuple("ab")], map(tuple, ["a", "aab", "cb", "ba"]))
    {('a', 'b'): 3}
    """
    # Two words are neighbours if they are the same around a gap of one symbol or none.
    around: dict[tuple[Word, Word], list[Word]] = defaultdict(list)
    for word in set(words):
        for sides in _around_gaps(word):
            around[sides].append(word)
    lengths = {len(word) + change for word in words for change in (-1, 0, 1)}
    counts = dict.fromkeys(words, 0)
    for real in (real for real in lexicon if len(real) in lengths):
        for word in {word for sides in _around_gaps(real) for word in around.get(sides, ())}:
            counts[word] += 1
    return counts


def _around_gaps(word: Word) -> Iterator[tuple[Word, Word]]:
    yield word, ()
    for place in range(len(word)):
        yield word[:place], word[place:]
        yield word[:place], word[place + 1 :]
