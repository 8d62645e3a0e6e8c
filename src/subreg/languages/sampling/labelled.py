"""Bad words for a language: those of its complement, and near misses of its good words."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.transitions import Transitions
from subreg.automata.walks import explored
from subreg.core.coded import Coded
from subreg.languages.sampling.random_words import Lengths, random_paths
from subreg.languages.sampling.shortest_words import shortest_words

_State = tuple[int, int | None]


class Labelled(NamedTuple):
    """Words that a language has, and words that it lacks."""

    good: Coded
    bad: Coded


def with_bad_words(target: Acceptor, draw: Callable[[Acceptor], Coded]) -> Labelled:
    """Both kinds are drawn in the same way, so that only the language tells them apart."""
    return Labelled(draw(target), draw(complement(target)))


def minimal_pairs(
    target: Acceptor,
    count: int | None,
    lengths: Lengths | None,
    seed: int | None,
    max_states: int,
    max_length: int | None = None,
) -> Labelled:
    """Each bad word is one edit from its good word. Without `lengths`, those are the shortest."""
    source = borderline(target, max_states)
    if lengths is None:
        good = shortest_words([source], count, max_length, seed, max_states)
    else:
        good = random_paths(source, count or 0, lengths, seed or 0)
    return Labelled(good, one_edit_away(good, target, seed or 0))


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
