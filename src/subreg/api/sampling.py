"""Words or trees that a model accepts."""

from collections.abc import Iterator
from itertools import islice

from subreg.api.classes import fitted, note_if_outside, note_if_trees_outside
from subreg.api.data import Data
from subreg.api.models import AnyModel, ModelLike, as_model
from subreg.api.natural import RandomWordOptions, Shares, accepted_distribution, note_unusable
from subreg.automata.probabilistic.distributions import drawn_words
from subreg.core.abilities import usual_sizes
from subreg.core.coded import Coded, require_sample_size
from subreg.core.errors import InputError, checks_keywords
from subreg.core.limits import DEFAULT_MAX_STATES, DEFAULT_SAMPLE_SIZE, suggesting_smaller_k
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import counted
from subreg.core.trees import Tree
from subreg.languages.conversion import easy_automaton, grammar_of, minimal_acceptor, of_one_stretch
from subreg.languages.language_index import exact_index
from subreg.languages.sampling.covering import covering_words
from subreg.languages.sampling.labelled import (
    BadWords,
    Labelled,
    kind_of_bad_words,
    labelled_words,
    require_labelling,
)
from subreg.languages.sampling.natural import Natural
from subreg.languages.sampling.random_trees import tree_source
from subreg.languages.sampling.random_words import DEFAULT_LENGTHS, Lengths, random_words
from subreg.languages.sampling.shortest_words import shortest_words
from subreg.languages.sampling.word_search import random_walks, words_in_order
from subreg.learners.learner import Learner
from subreg.learners.registry import DEFAULT_LEARNER, LearnerLike, as_learner

_METHODS = ("shortest", "covering", "random", "representative")


@checks_keywords
def sample(
    model: ModelLike,
    n: int | None = None,
    method: str | None = None,
    *,
    k: int | None = None,
    context: int | None = None,
    learner: LearnerLike | None = None,
    max_length: int | None = None,
    seed: int | None = None,
    word_lengths: str | None = None,
    weight_shares: Shares = None,
    zipf: int | None = None,
    errors: float | None = None,
    lexicon: Data | None = None,
    labelled: bool = False,
    near_misses: bool = False,
    max_states: int = DEFAULT_MAX_STATES,
) -> Coded | list[Tree] | Labelled:
    """Words of the language, as a sequence of tuples of symbols; or a list of trees.

    - `shortest`: the first `n` by length (20, or with `max_length` all). A seed shuffles ties.
    - `covering`: words that between them use every arc and final state of the minimal automaton.
    - `random`: `n` independent words, each with a length from `word_lengths` (`poisson:4`,
      `geometric:4` or `uniform:2..8`) and uniform among the words of that length. A probabilistic
      automaton follows its own probabilities instead, unless lengths or weights are given.
    - `representative`: few words from which `learner` (`mtsl`), with this `k` and `context`,
      gets all that it could from the whole language.

    Random words can be made more natural. `weight_shares` are those of the syllables, lightest
    first. `lexicon` gives the words' shapes and their counts instead. `zipf` is the size of a
    vocabulary whose words recur by Zipf's law, and `errors` the share of words that are wrong.

    With `labelled`, it gives these good words and as many bad ones, drawn in the same way. With
    `near_misses`, each bad word is instead one edit from the good word in its place.

    >>> good, bad = sample("regex:a+b?", 2, labelled=True)
    >>> list(bad)
    [(), ('b',)]
    >>> list(sample("regex:a+b?", 3))
    [('a',), ('a', 'a'), ('a', 'b')]
    """
    randomness = RandomWordOptions(word_lengths, weight_shares, zipf, errors, lexicon)
    bad_words = kind_of_bad_words(labelled, near_misses)
    items = draw_sample(
        model, n, method, k, context, learner, max_length, seed, randomness, max_states, bad_words
    )
    return (
        items
        if isinstance(items, Coded | Labelled)
        else [tree for group in items for tree in group]
    )


def draw_sample(
    model: ModelLike,
    n: int | None,
    method: str | None,
    k: int | None,
    context: int | None,
    learner: LearnerLike | None,
    max_length: int | None,
    seed: int | None,
    randomness: RandomWordOptions,
    max_states: int,
    bad_words: BadWords | None = None,
) -> Coded | Iterator[list[Tree]] | Labelled:
    """The same as `sample`, but trees come in groups, each drawn when it is asked for."""
    model = of_one_stretch(as_model(model))
    natural, word_lengths = randomness.natural(Reading()), randomness.word_lengths
    if bad_words:
        require_labelling(bad_words, model.kind, method or "random", natural)
    method = method or ("random" if model.kind == "trees" or natural else "shortest")
    if method not in _METHODS:
        raise InputError(f"there is no method {method!r}. Choose from: {', '.join(_METHODS)}.")
    if model.kind == "trees" and method in ("shortest", "covering"):
        raise InputError(
            f"a {method} sample is for words.",
            Sentence("For trees, use %s or representative.", Option("method", "random")),
        )
    if any(number is not None and number < 0 for number in (n, max_length, seed)):
        options = Option("n"), Option("max_length"), Option("seed")
        raise InputError(Sentence("%s, %s and %s cannot be negative.", *options))
    randomness.require_random(method == "random", "method")
    if natural and model.kind == "trees":
        message = "%s, %s, %s and %s are for words. Leave them out for trees."
        names = "weight_shares", "zipf", "errors", "lexicon"
        raise InputError(Sentence(message, *map(Option, names)))
    if (k is not None or context is not None or learner) and method != "representative":
        options = Option("k"), Option("context"), Option("learner")
        raise InputError(
            Sentence("%s, %s and %s need %s.", *options, Option("method", "representative"))
        )
    if n is None and (method == "random" or (method == "shortest" and max_length is None)):
        n = DEFAULT_SAMPLE_SIZE
    bound = "" if max_length is None else f" of up to {counted(max_length, 'symbol')}"
    if bad_words:
        drawn = method == "random"
        text = word_lengths or DEFAULT_LENGTHS
        lengths_or_limit = Lengths.parse(text, max_length) if drawn else max_length
        return _labelled(model, n, bad_words, lengths_or_limit, natural, seed, max_states)
    if method == "shortest":
        items = _shortest(model, n, max_length, seed, max_states)
    elif method == "random":
        lengths = Lengths.parse(word_lengths or usual_sizes(model) or DEFAULT_LENGTHS, max_length)
        bound = " of those lengths" if word_lengths or bound else ""
        require_sample_size((n or 0) * (1 + max(lengths.mean, lengths.low)))
        if model.kind == "trees":
            return _trees(model, n or 0, lengths, seed or 0, bound)
        source = accepted_distribution(model) if randomness.keeps_probabilities else None
        if natural:
            minimal = minimal_acceptor(model, max_states)
            note_unusable(natural, {"The model": minimal})
            items = natural.words(minimal, source, n or 0, lengths, seed or 0)
        elif source:
            items = drawn_words(source, n or 0, seed or 0, lengths.high)
        else:
            items = _random(model, n or 0, lengths, seed or 0, max_states)
    elif n is not None or max_length is not None:
        advice = Sentence("Leave out %s and %s.", Option("n"), Option("max_length"))
        raise InputError(f"a {method} sample has the size it needs.", advice)
    elif model.kind == "trees":
        return iter([_representative_trees(model, as_learner(learner or DEFAULT_LEARNER), k)])
    elif method == "covering":
        items = covering_words(minimal_acceptor(model, max_states), seed)
    else:
        items = _representative(
            model, as_learner(learner or DEFAULT_LEARNER), k, context, max_states
        )
    if len(items) < (1 if n is None else n):
        notes.warning("The language has only %s%s.", counted(len(items), "word"), bound)
    return items


def _labelled(
    model: AnyModel,
    n: int | None,
    bad_words: BadWords,
    lengths: Lengths | int | None,
    natural: Natural,
    seed: int | None,
    max_states: int,
) -> Labelled:
    target = minimal_acceptor(model, max_states)
    words = labelled_words(target, n, bad_words, lengths, natural, seed, max_states)
    for name, side in words._asdict().items():
        if len(side) < (1 if n is None else n):
            kind = "pair" if bad_words == "near_misses" else f"{name} word"
            notes.warning("Found only %s.", counted(len(side), kind))
            break
    return words


def _shortest(
    model: AnyModel, n: int | None, max_length: int | None, seed: int | None, max_states: int
) -> Coded:
    if machine := easy_automaton(model, max_states):
        return shortest_words(machine.parts, n, max_length, seed, max_states)
    words = words_in_order(grammar_of(model, "be searched"), max_length, seed, max_states)
    return Coded.spelled(model.alphabet, islice(words, n))


def _trees(
    model: AnyModel, n: int, lengths: Lengths, seed: int, bound: str
) -> Iterator[list[Tree]]:
    group = []
    for group in tree_source(model, lengths)(n, seed):
        yield list(map(Tree.from_item, group))
    if n and not group:
        notes.warning("The language has no trees%s.", bound)


def _representative_trees(model: AnyModel, learner: Learner, k: int | None) -> list[Tree]:
    if not hasattr(learner, "from_index") or k not in (None, 2):
        message = "a representative sample of trees is for mtsl or cutia, with %s."
        raise InputError(Sentence(message, Option("k", 2)))
    index = exact_index(model)
    if index is None:
        notes.warning("The language has no trees.")
        return []
    note_if_trees_outside(model, learner.from_index(index))
    return [Tree.from_item(item) for item in sorted(index.witnesses, key=lambda i: len(i.symbols))]


def _random(model: AnyModel, n: int, lengths: Lengths, seed: int, max_states: int) -> Coded:
    if machine := easy_automaton(model, max_states):
        return random_words(machine.parts, n, lengths, seed, max_states)
    notes.warning(
        "The grammar's automaton is too large, so words are drawn symbol by symbol, and those of "
        "one length are not equally likely."
    )
    return Coded.spelled(
        model.alphabet, random_walks(grammar_of(model, "be searched"), n, lengths, seed)
    )


def _representative(
    model: AnyModel, learner: Learner, k: int | None, context: int | None, max_states: int
) -> Coded:
    learner.require_sampling("representative")
    learner, minimal = fitted(learner, model, k, context), minimal_acceptor(model, max_states)
    with suggesting_smaller_k(width := learner.settings["k"]):
        words = learner.representative(minimal)
    if k is None and width != 2:
        notes.warning(
            "This sample is for %s, the width of the grammar's factors.", Option("k", width)
        )
    if words:
        note_if_outside(minimal, learner, max_states)
    return words
