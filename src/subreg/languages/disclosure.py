"""Whether a learned model gives its sample away. `docs/reference/model-files.md` has the rule.

It is measured on the model alone, so it is the same after an update, a merge or a reload. Of the
sample, a model knows the number of items and their mean length. Repeats swell that number and the
expected acceptance, though they hide nothing, so they are discounted where the model allows.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sized
from itertools import compress
from typing import Any

from subreg.automata.automaton import Automaton
from subreg.automata.determinisation import Word, determinisations, too_many_states
from subreg.automata.probabilistic.distributions import drawn_words
from subreg.constraints.bundles import features_of
from subreg.core.abilities import KnowsItsSample
from subreg.core.errors import LimitExceeded, MissingAbility
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.model import Fields, Model, Training
from subreg.grammars.contexts.grammar import ContextGrammar
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.tier_grammar import tier_grammar
from subreg.languages.conversion import distribution_of, minimal_acceptor
from subreg.languages.sampling.beginnings import Beginnings
from subreg.languages.sampling.counting import PathCounts

# The share of a sample that counts as giving it back.
_SHARE = 0.1
_LEAST_ACCEPTANCE = 0.02
# Lengths are taken to spread a little more than in real lexicons, which errs on the safe side.
_LENGTH_SHAPE = 12
_LONGEST_COUNTED = 60
_TRIED_PER_LENGTH = 1_500
_DRAWS = 300
_MANY_LABELS = 20
# A word is singled out if it is this many times as likely as a random string of its length.
_ABOVE_CHANCE = 100
_COMPACT_STATES, _COMPACT_ENTRIES = 50, 2_000

_ONLY_ITS_SAMPLE = "it accepts few real items but those that it was trained on"


def disclosure(model: Model[Any], fields: Fields) -> str | None:
    """Why the model, which is saved as `fields`, gives its sample away; None if it does not."""
    if not (training := model.training):
        return None
    if _has_rare_symbols(model, training):
        return f"it has more different symbols than it had training {model.kind}"
    if model.kind == "trees":
        return _ONLY_ITS_SAMPLE if _acceptance(model, training) < _LEAST_ACCEPTANCE else None
    entries = _entry_count(fields)
    reason = _disclosure_of_words(model, training, entries)
    if reason and entries <= _COMPACT_ENTRIES and _is_compact(model, training):
        return None
    return reason


def _disclosure_of_words(model: Model[Any], training: Training, entries: int) -> str | None:
    if model.expected_acceptance is not None and _acceptance(model, training) < _LEAST_ACCEPTANCE:
        return _ONLY_ITS_SAMPLE
    # Repeats swell the number of items, but a model cannot hold more words than it has entries.
    guesses = max(min(training.item_count, entries), 1)
    mean_length = sum(training.frequencies) / max(training.item_count, 1)
    try:
        share = max(_shortest_share(model, guesses, mean_length), _likeliest_share(model, guesses))
    except LimitExceeded:
        return "it is too large, or its words are too long, to measure what it gives back"
    return "sampling it would give back many of its training words" if share >= _SHARE else None


def _has_rare_symbols(model: Model[Any], training: Training) -> bool:
    """Nearly every bundle of features is rare, so there the features are counted."""
    mark = model.reading.bundle_mark
    symbols = {feature for symbol in model.alphabet for feature in features_of(symbol, mark)}
    if model.kind == "trees" and isinstance(model, KnowsItsSample) and model.fingerprints:
        return len(symbols) > len(model.fingerprints)
    # If many labels are all as rare as the rarest, that is how often the trees were repeated.
    repeats = min(filter(None, training.frequencies), default=1)
    if model.kind == "words" or training.frequencies.count(repeats) < _MANY_LABELS:
        repeats = 1
    return len(symbols) > training.item_count / repeats


def _acceptance(model: Model[Any], training: Training) -> float:
    """Expected acceptance, or else the share of the items that it does not keep as examples.

    For the grammar of a path index, it is at most the estimate that leaves out repeats.
    """
    grammar = model.over_pairs if isinstance(model, ContextGrammar) else tier_grammar(model)
    if (acceptance := model.expected_acceptance) is None:
        acceptance = 1 - len(grammar.examples) / training.item_count if grammar else 1.0
    if isinstance(grammar, LearnedGrammar):
        return min(acceptance, grammar.index.acceptance_without_repeats)
    return acceptance


def _entry_count(value: Any) -> int:
    """The length of the longest array: of arcs, factors, sets or constraints."""
    if isinstance(value, Mapping):
        return max(map(_entry_count, value.values()), default=0)
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return max(len(value), _entry_count(value[0]))
    return len(value) if isinstance(value, Sized) and not isinstance(value, str) else 0


def _shortest_share(model: Model[Any], guesses: int, mean_length: float) -> float:
    """The estimated share of the training words that are among the language's shortest."""
    expected, seen = 0.0, 0.0
    for length, words in enumerate(_word_counts(model)):
        # A length at which most strings are words says nothing of the sample.
        if 0 < words <= len(model.alphabet) ** length / 2:
            reached = min(max(guesses - seen, 0) / words, 1)
            expected += reached * min(words / guesses, _length_share(length, mean_length))
        seen += words
        if length >= mean_length or expected >= _SHARE or seen * _SHARE > guesses:
            break
        if length == _LONGEST_COUNTED:
            raise LimitExceeded("the words are too long to be counted.")
    # However the lengths are spread, about half of the words are no longer than the mean.
    return max(expected, 0.5 * guesses / max(seen, guesses))


def _length_share(length: int, mean_length: float) -> float:
    """As if a word had one symbol, and a negative binomial number of others."""
    if not length:
        return 0.0
    others, mean = length - 1, max(mean_length - 1, 1e-9)
    chance = mean / (mean + _LENGTH_SHAPE)
    orders = math.comb(others + _LENGTH_SHAPE - 1, others)
    return orders * chance**others * (1 - chance) ** _LENGTH_SHAPE


def _word_counts(model: Model[Any]) -> Iterator[float]:
    """How many words of each length the model accepts, from 0."""
    return _exact_counts(model) if isinstance(model, Automaton) else _estimated_counts(model)


def _exact_counts(model: Automaton) -> Iterator[float]:
    length = 0
    for acceptor, right_to in determinisations(model.parts, DEFAULT_MAX_STATES):
        counts = PathCounts(acceptor.trimmed())
        while right_to is None or length <= right_to:
            yield counts.total(length)
            length += 1
    raise too_many_states(DEFAULT_MAX_STATES)


def _estimated_counts(model: Model[Any]) -> Iterator[float]:
    """Knuth's (1975) estimate of a search tree, since a grammar's automaton may be huge.

    Beginnings are extended by each symbol. Where they grow too many, some stand for all.
    """
    generator, symbols = random.Random(0), model.alphabet
    words: list[Word] = [()]
    stands_for = 1.0
    while True:
        verdicts = _screened(model, words)
        yield stands_for * sum(accepted for _, accepted in verdicts)
        beginnings = list(compress(words, (may_go_on for may_go_on, _ in verdicts)))
        total = len(beginnings) * len(symbols)
        tried = generator.sample(range(total), min(total, _TRIED_PER_LENGTH))
        words = [(*beginnings[n // len(symbols)], symbols[n % len(symbols)]) for n in tried]
        stands_for *= total / max(len(tried), 1)


def _screened(model: Model[Any], words: list[Word]) -> list[tuple[bool, bool]]:
    """Whether each may be the beginning of a word, and whether it is a word."""
    if words and (grammar := tier_grammar(model)):
        return Beginnings(grammar).screened(words)
    return [(True, verdict.accepted) for verdict in model.check(map(Item, words), max_violations=0)]


def _likeliest_share(model: Model[Any], guesses: int) -> float:
    """The share of the probability that lies on a few words which the model singles out."""
    if (distribution := distribution_of(model)) is None:
        return 0.0
    log_choices, singled_out = math.log(len(model.alphabet) + 1), 0
    for verdict in model.check(map(Item, drawn_words(distribution, _DRAWS, 0)), max_violations=0):
        by_chance = -log_choices * (len(verdict.item.symbols) + 1)
        least = max(-math.log(guesses), by_chance + math.log(_ABOVE_CHANCE))
        singled_out += verdict.score is not None and verdict.score >= least
    return singled_out / _DRAWS


def _is_compact(model: Model[Any], training: Training) -> bool:
    """Whether it states a pattern: a small automaton, with loops, and more words than arcs."""
    try:
        minimal = minimal_acceptor(model, _COMPACT_ENTRIES)
    except (LimitExceeded, MissingAbility):
        return False
    counts = PathCounts(minimal)
    if minimal.state_count > _COMPACT_STATES or counts.none_from(minimal.state_count):
        return False
    longest = min(2 * sum(training.frequencies) // training.item_count, _LONGEST_COUNTED)
    words = sum(map(counts.total, range(longest + 1)))
    return len(minimal.targets) < min(words, training.item_count)
