"""In a large sample most words are only skimmed. The index must be that of the definition."""

import random
from collections import Counter, defaultdict
from itertools import combinations

import pytest

import subreg


def paths(word):
    edged = [None, *word, None]
    for start, end in combinations(range(len(edged)), 2):
        factor, between = (edged[start], edged[end]), frozenset(edged[start + 1 : end])
        if between.isdisjoint(factor):
            yield factor, between


def random_words(rng, symbols, count):
    weights = [1 / rank**2 for rank in range(1, len(symbols) + 1)]
    sizes = rng.choices([1, 2, 3, 5, 8, 64, 65], [10, 30, 50, 50, 50, 1, 1], k=count)
    return ["".join(rng.choices(symbols, weights, k=size)) for size in sizes]


@pytest.mark.parametrize("order", [list, sorted])
@pytest.mark.parametrize("size", [6, 70])
def test_skimming_changes_no_set_count_or_verdict(size, order):
    rng, symbols = random.Random(size), [chr(0x4E00 + n) for n in range(size)]
    words = order(symbols + random_words(rng, symbols, 6_000))
    shown = defaultdict(Counter)
    for word, count in Counter(words).items():
        for factor, between in set(paths(word)):
            shown[factor][between] += count
    minimal = {
        factor: {own: count for own, count in sets.items() if not any(map(own.__gt__, sets))}
        for factor, sets in shown.items()
    }
    model = subreg.learn(words)
    found = {
        factor.positions: {entry.interveners: entry.items for entry in model.index.sets(factor)}
        for factor in model.index.factors()
    }
    assert found == minimal

    tests = random_words(rng, symbols[::-1], 300) + random_words(rng, symbols, 300)
    expected = [
        all(any(map(between.__ge__, minimal.get(factor, ()))) for factor, between in paths(word))
        for word in tests
    ]
    assert [verdict.accepted for verdict in model.check(tests, 0)] == expected
