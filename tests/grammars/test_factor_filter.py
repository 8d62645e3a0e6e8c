"""`show --factor`, and the counts of a pair's tiers, against the whole listing."""

from collections import Counter
from itertools import product

import pytest

import subreg
from helpers import EXAMPLES
from subreg import Factor


@pytest.mark.parametrize(("learner", "k"), [("mtsl", 2), ("mtsl", 3), ("cutia", 2), ("sl", 3)])
def test_a_factor_keeps_the_constraints_that_contain_it(learner, k):
    model = subreg.learn(EXAMPLES / "harmony.txt", learner, k=k)
    for factors in (["a"], ["k t", "⋊ a"], ["*a ä"]):
        parts = [f" {text.removeprefix('*')} " for text in factors]
        wanted = [c for c in model.constraints() if any(p in f" {c.ban()[1:]} " for p in parts)]
        listing = model.listing(factors=factors)
        assert list(listing.constraints) == wanted
        assert listing.cut.startswith("only factors with")


def test_a_factor_is_found_among_the_members_of_classes(run, write):
    write(
        "g.grammar",
        "items: words\nalphabet: a b c\n*{a b} {b c} on [] if different\n*c a on []\nend\n",
    )
    out = run("show", "g.grammar", "--factor", "a c").out
    assert [line.strip() for line in out.splitlines() if "*" in line] == ["*a {b c}"]
    assert "leaves no constraints" in run("show", "g.grammar", "--factor", "b b").err


@pytest.mark.parametrize(
    ("model", "factor", "message"),
    [
        ("regex:ab", "a b", "Leave out --factor"),
        (EXAMPLES / "english.lexicon", "wh-", "use --symbol"),
        (EXAMPLES / "harmony.grammar", "a q", "q"),
    ],
)
def test_refusals(run, model, factor, message):
    result = run("show", model, "--factor", factor)
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize("learner", ["mtsl", "cutia", "tsl", "sp"])
def test_the_tiers_of_each_pair_are_counted(learner):
    model = subreg.learn(EXAMPLES / "lexicon.txt", learner)
    listed = Counter(constraint.positions for constraint in model.constraints())
    pairs = list(product(model.alphabet, repeat=2))
    factors = [Factor(*pair) for pair in pairs]
    assert model.tier_counts(factors, 10**7) == [(listed[pair], True) for pair in pairs]
    for pair, (tiers, exact) in zip(pairs, model.tier_counts(factors, 10), strict=True):
        assert tiers == listed[pair] if exact else tiers <= listed[pair]
