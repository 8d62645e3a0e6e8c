"""Grammars of words with factors of any width, by brute force over all tiers.

It imports nothing from subreg. A factor is a tuple, with None for an edge.
"""

from itertools import combinations, product


def tiers(alphabet):
    return [frozenset(t) for n in range(len(alphabet) + 1) for t in combinations(alphabet, n)]


def substrings(word, k, tier):
    padded = (None, *(symbol for symbol in word if symbol in tier), None)
    found = {padded[at : at + width] for width in range(1, k + 1) for at in range(len(padded))}
    return found - {(None,)}


def subsequences(word, k):
    return {chosen for width in range(1, k + 1) for chosen in combinations(word, width)}


def possible_factors(tier, k):
    inner = [w for width in range(k + 1) for w in product(sorted(tier), repeat=width)]
    edged = (f for w in inner for f in (w, (None, *w), (*w, None), (None, *w, None)))
    return {factor for factor in edged if len(factor) <= k} - {(), (None,)}


def inside(part, factor):
    return any(factor[at : at + len(part)] == part for at in range(len(factor)))


def shown(sample, k, tier):
    return set().union(*(substrings(word, k, tier) for word in sample))


def mtsl(sample, k):
    """Every (factor, tier) that the sample obeys, but for those that another implies."""
    alphabet = sorted(set().union(*sample))
    true = [(f, t) for t in tiers(alphabet) for f in possible_factors(t, k) - shown(sample, k, t)]
    listed = []
    for factor, tier in sorted(true, key=lambda pair: (len(pair[0]), len(pair[1]))):
        if not any(
            smaller <= tier and inside(part, tuple(s for s in factor if s is None or s in smaller))
            for part, smaller in listed
        ):
            listed.append((factor, tier))
    return set(listed)


def accepts_on_tiers(sample, k, some_tiers):
    """The test for words that show nothing on those tiers that the sample does not."""
    alphabet = set().union(*sample)
    allowed = {tier: shown(sample, k, tier) for tier in some_tiers}
    return lambda word: (
        set(word) <= alphabet and all(substrings(word, k, t) <= allowed[t] for t in allowed)
    )


def accepts_subsequences(sample, k):
    allowed = set().union(*(subsequences(word, k) for word in sample))
    return lambda word: subsequences(word, k) <= allowed


def found_tier(sample, k):
    """The symbols that cannot be freely put in and left out."""
    alphabet = frozenset().union(*sample)
    seen = shown(sample, k + 1, alphabet)
    # The lone edges take a symbol on one side.
    splits = [((None,), ()), ((), (None,))] * (k > 1)
    splits += [
        (f[:at], f[at:])
        for f in seen
        for at in range(f[0] is None, len(f) + (f[-1] is not None))
        if len(f) < k
    ]

    def free(symbol):
        left_out = {f[:n] + f[n + 1 :] for f in seen for n in range(len(f)) if f[n] == symbol}
        put_in = {(*before, symbol, *after) for before, after in splits}
        return put_in | left_out <= seen | {(), (None,)}

    return frozenset(symbol for symbol in alphabet if not free(symbol))


def places_at_fault(word, positions, relation, tier):
    """Each way in which a word shows a factor whose positions may be classes."""
    places = [None, *(at for at, symbol in enumerate(word) if symbol in tier), None]
    if relation == "precedence":
        choices = combinations(places[1:-1], len(positions))
    else:
        choices = zip(*(places[n:] for n in range(len(positions))), strict=False)
    return {
        chosen
        for chosen in choices
        if all(
            position is None if at is None else position is not None and word[at] in position
            for at, position in zip(chosen, positions, strict=True)
        )
    }
