"""Good and bad words of a language: those of its complement, or near misses of its own."""

import random
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.transitions import Transitions
from subreg.automata.walks import explored
from subreg.core.coded import Coded, require_sample_size
from subreg.core.errors import InputError
from subreg.core.items import Kind
from subreg.core.messages import Option, Sentence
from subreg.languages.sampling.natural import Natural
from subreg.languages.sampling.random_words import Lengths, random_paths
from subreg.languages.sampling.shortest_words import shortest_words

BadWords = Literal["labelled", "near_misses"]
_State = tuple[int, int | None]


class Labelled(NamedTuple):
    """Words that a language has, and words that it lacks."""

    good: Coded
    bad: Coded


def kind_of_bad_words(labelled: bool, near_misses: bool) -> BadWords | None:
    if near_misses:
        return "near_misses"
    return "labelled" if labelled else None


def require_labelling(bad_words: BadWords, kind: Kind, method: str, natural: Natural) -> None:
    if kind != "words" or method not in ("shortest", "random"):
        message = "%s is for the shortest words of a language, or for random ones."
        raise InputError(Sentence(message, Option(bad_words)))
    refused = {
        "weight_shares": natural.weight_shares,
        "zipf": natural.zipf,
        "lexicon": natural.shapes,
    }
    refused["errors"] = bad_words == "near_misses" and natural.errors > 0
    for name in filter(refused.get, refused):
        raise InputError(Sentence("%s cannot go with %s.", Option(name), Option(bad_words)))


def labelled_words(
    target: Acceptor,
    count: int | None,
    bad_words: BadWords,
    lengths: Lengths | int | None,
    natural: Natural,
    seed: int | None,
    max_states: int,
) -> Labelled:
    """`count` words of each kind: random ones with these `lengths`, or the shortest up to it.

    Both kinds are drawn in the same way, so that only the language tells them apart.
    """

    def draw(source: Acceptor, seed: int | None) -> Coded:
        if isinstance(lengths, Lengths):
            require_sample_size(count or 0)
            return random_paths(source, count or 0, lengths, seed or 0)
        return shortest_words([source], count, lengths, seed, max_states)

    if bad_words == "near_misses":
        good = draw(borderline(target, max_states), seed)
        return Labelled(good, one_edit_away(good, target, seed or 0))
    # With the seed of the good words, each bad word would look like one of them.
    other_seed = (seed or 0) + 2**32 if isinstance(lengths, Lengths) else seed
    words = Labelled(draw(target, seed), draw(complement(target), other_seed))
    return _with_wrong_labels(words, natural.errors, seed or 0) if natural.errors else words


def _with_wrong_labels(words: Labelled, share: float, seed: int) -> Labelled:
    """A good word and a bad one change places with this chance."""
    good, bad = map(list, words)
    draws = np.random.default_rng([seed, 1]).random(min(len(good), len(bad)))
    for number in np.flatnonzero(draws < share):
        good[number], bad[number] = bad[number], good[number]
    return Labelled(*(Coded.spelled(words.good.alphabet, side) for side in (good, bad)))


def complement(target: Acceptor) -> Acceptor:
    """The other words over the alphabet of a trimmed deterministic acceptor."""
    return Transitions.of(target).complement().acceptor(target.alphabet).trimmed()


def borderline(target: Acceptor, max_states: int) -> Acceptor:
    """The good words that one edit can make bad. A word has about a path for each such edit.

    A state is that of the good word and, once the edit is made, that of the edited word.
    """
    table, final, _ = Transitions.of(target)
    rows, dead, left = table.tolist(), len(final) - 1, max_states

    def moves(state: _State) -> Iterator[tuple[int, _State]]:
        nonlocal left
        if (left := left - 1) < 0:
            raise too_many_states(max_states)
        good, edited = state
        others = sorted(set(rows[good]))
        for symbol, following in enumerate(rows[good]):
            if following == dead:
                continue
            if edited is None:
                yield symbol, (following, None)
                # The symbol is deleted, is replaced, or has another put before it.
                ways = {good, *others, *(rows[other][symbol] for other in others)}
            else:
                ways = {rows[edited][symbol]}
            yield from ((symbol, (following, way)) for way in sorted(ways - {following}))

    first: _State = (0, None)
    states, arcs = explored([first], moves)
    ends = [
        bool(final[good] and not final[rows[good] if edited is None else edited].all())
        for good, edited in states
    ]
    return Acceptor.of_rows(target.alphabet, ends, arcs).trimmed()


def one_edit_away(words: Coded, target: Acceptor, seed: int) -> Coded:
    """For each word of `borderline`, a bad one that has a symbol more, fewer or changed."""
    table, final, _ = Transitions.of(target)
    draw, missed = random.Random(seed).random, []
    for number in range(len(words)):
        word = words.item(number).tolist()
        before, rejecting = [0], [~final]
        for code, backwards in zip(word, reversed(word), strict=True):
            before.append(table[before[-1], code])
            rejecting.append(rejecting[-1][table[:, backwards]])
        # By place and state: whether the rest of the word is rejected from there.
        rest, places = np.array(rejecting[::-1]), np.arange(len(word) + 1)[:, None]
        replaced = np.argwhere(rest[places[1:], table[before[:-1]]]).tolist()
        inserted = np.argwhere(rest[places, table[before]]).tolist()
        deleted = np.flatnonzero(rest[places[1:, 0], before[:-1]]).tolist()
        edits = [(place, [code], place + 1) for place, code in replaced]
        edits += [(place, [code], place) for place, code in inserted]
        edits += [(place, [], place + 1) for place in deleted]
        place, new, resumed = edits[int(draw() * len(edits))]
        missed.append(word[:place] + new + word[resumed:])
    return Coded.of(words.alphabet, missed)
