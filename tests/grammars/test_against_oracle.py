"""The fast code gives the same answers as the literal definitions."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import subreg
from helpers import (
    constraint_set,
    gorn,
    index_contents,
    random_tree,
    random_word,
    samples,
    trees,
    words,
)
from subreg import Constraint, Factor, ListedGrammar, Tree
from subreg.core.coercion import as_item
from subreg.index.hitting_sets import Budget, Family

ORACLES = {"mtsl": oracle.mtsl_bufia, "cutia": oracle.cutia}
items = words() | trees()
tiers = st.frozensets(st.sampled_from("abcde"))
WIDE = [f"s{number}" for number in range(200)]


def assert_same_index(model, sample):
    expected = {}
    for key, numbers in oracle.minimal_sets([gorn(item) for item in sample]).items():
        smallest = min((as_item(sample[n]) for n in numbers), key=lambda item: len(item.symbols))
        expected[key] = (len(numbers), smallest[:2])
    assert index_contents(model)[0] == expected


def assert_true_violations(verdict, tree, grammar):
    if not verdict.violations:
        return
    addresses = sorted(tree)
    between = {(f, u, v): interveners for f, interveners, u, v in oracle.located_paths(tree)}
    for violation in verdict.violations:
        factor, tier = tuple(violation.constraint.factor), violation.constraint.tier
        u, v = (None if node is None else addresses[node] for node in violation.at)
        assert (factor, tier) in grammar
        assert not between[factor, u, v] & tier


@given(items)
def test_paths(item):
    assert subreg.paths(item) == oracle.paths(gorn(item))


@given(items, tiers)
def test_factors_on_a_tier(item, tier):
    assert subreg.factors(item, tier) == oracle.tier_factors(gorn(item), tier)
    assert subreg.factors(item) == oracle.tier_factors(gorn(item), set("abcde"))


@given(trees(), tiers)
def test_a_projected_tree_has_the_tier_factors(tree, tier):
    under_edge = subreg.factors(Tree("edge", subreg.project(tree, tier)))
    found = {(None if f.left == "edge" else f.left, *f[1:]) for f in under_edge if f.left}
    assert found == oracle.tier_factors(gorn(tree), tier)


@given(samples())
def test_index_has_the_minimal_sets_with_counts_and_witnesses(drawn):
    assert_same_index(subreg.learn(drawn[0]), drawn[0])


@pytest.mark.parametrize("learner", ORACLES)
@given(samples(2))
def test_same_grammar_and_verdicts(learner, drawn):
    sample, tests = drawn
    model = subreg.learn(sample, learner)
    grammar = ORACLES[learner]([gorn(item) for item in sample], model.kind == "trees")
    assert constraint_set(model) == grammar
    assert model.size() == sum(2 + len(tier) for _, tier in grammar)
    sizes = [len(constraint.tier) for constraint in model.constraints()]
    assert sizes == sorted(sizes)
    listed = ListedGrammar(model.alphabet, model.constraints(), model.kind)
    both = sample + tests
    literal = [oracle.accepts(grammar, model.alphabet, gorn(item)) for item in both]
    for judge in (model, listed):
        for item, verdict, expected in zip(both, judge.check(both), literal, strict=True):
            assert verdict.accepted == judge.accepts(item) == expected
            assert_true_violations(verdict, gorn(item), grammar)


@given(samples())
def test_guiding_the_oracle_changes_nothing(drawn):
    sample = [gorn(item) for item in drawn[0]]
    assert oracle.mtsl_bufia(sample, True, guided=True) == oracle.mtsl_bufia(sample, True)


@pytest.mark.parametrize("generate", [random_word, random_tree])
@pytest.mark.parametrize("learner", ORACLES)
def test_same_grammar_and_verdicts_above_64_symbols(generate, learner):
    rng = random.Random(0)
    alphabet = sorted(WIDE[:140])
    # Codes 64 apart share a signature bit, so these are the symbols that could be confused.
    busy = [alphabet[n] for n in (0, 1, 63, 64, 65, 127, 128, 129)]
    sample = [generate(rng, [symbol], 1) for symbol in alphabet]
    sample += [generate(rng, busy, rng.randint(2, 7)) for _ in range(25)]
    model = subreg.learn(sample, learner)
    literal, siblings = [gorn(item) for item in sample], model.kind == "trees"
    if learner == "mtsl":
        grammar = oracle.mtsl_bufia(literal, siblings, guided=True)
    else:
        grammar = oracle.cutia(literal, siblings)
    assert constraint_set(model) == grammar
    assert_same_index(model, sample)

    tests = [generate(rng, busy, rng.randint(1, 5)) for _ in range(150)]
    # No other constraint's factor can occur in these items.
    relevant = {(f, tier) for f, tier in grammar if oracle.own_symbols(f) <= set(busy)}
    expected = [oracle.accepts(relevant, alphabet, gorn(item)) for item in tests]
    assert 0 < sum(expected) < len(tests)
    for judge in (model, ListedGrammar(alphabet, model.constraints(), model.kind)):
        verdicts = list(judge.check(tests))
        assert [verdict.accepted for verdict in verdicts] == expected
        for item, verdict in zip(tests, verdicts, strict=True):
            assert_true_violations(verdict, gorn(item), grammar)


@pytest.mark.parametrize("generate", [random_word, random_tree])
@pytest.mark.parametrize("symbols", [12, 70, 200])
def test_index_survives_branching_and_regrowth(generate, symbols, monkeypatch):
    monkeypatch.setattr("subreg.index.set_table._SPARE_ROWS", 300)
    monkeypatch.setattr("subreg.core.batches._BATCH_SIZE", 200)
    monkeypatch.setattr("subreg.index.indexing._SPARE_WITNESSES", -(10**9))
    rng = random.Random(symbols)
    # Large items first, so that most early sets are displaced, over an alphabet that grows.
    sample = [generate(rng, WIDE[: min(symbols, 5 + n)], 9 - n // 100) for n in range(600)]
    model = subreg.learn(sample)
    assert_same_index(model, sample)
    assert all(verdict.accepted for verdict in model.check(sample))


@given(samples())
def test_estimate_is_leave_one_out(drawn):
    sample = drawn[0] + drawn[0][:1]
    others = [sample[:n] + sample[n + 1 :] for n in range(len(sample))]
    accepted = [subreg.learn(rest).accepts(item) for rest, item in zip(others, sample, strict=True)]
    assert subreg.learn(sample).expected_acceptance == pytest.approx(sum(accepted) / len(sample))


@pytest.mark.parametrize("seed", range(20))
def test_typed_grammars_with_many_tiers_for_one_factor(seed):
    rng = random.Random(seed)
    alphabet = "abcdefghijkl"
    factor = Factor("a", "b", rng.choice(["dominance", "sibling"]))
    grammar = {(factor, frozenset(["a", "b", *rng.sample(alphabet[2:], 5)])) for _ in range(40)}
    model = ListedGrammar(alphabet, [Constraint(*pair) for pair in grammar], "trees")
    for _ in range(15):
        between = rng.sample(alphabet[2:], rng.randint(0, 5))
        tree = Tree("c", ["a", *between, "b"])
        if factor.relation == "dominance":
            tree = Tree.parse(
                "".join(f"({s} " for s in ["a", *between]) + "b)" + ")" * len(between)
            )
        assert model.accepts(tree) == oracle.accepts(grammar, alphabet, gorn(tree))


@given(st.lists(st.frozensets(st.integers(1, 8), min_size=1, max_size=5), max_size=10))
def test_hitting_sets_against_the_power_set(sets):
    subsets = [frozenset(c) for size in range(9) for c in combinations(range(1, 9), size)]
    hitting = {chosen for chosen in subsets if all(chosen & s for s in sets)}
    minimal = {chosen for chosen in hitting if not any(chosen - {s} in hitting for s in chosen)}
    family = Family(sorted(map(sorted, sets), key=len))
    for size in range(9):
        found = list(family.hitting_sets(size, Budget(10**6)))
        expected = [sorted(chosen) for chosen in minimal if len(chosen) == size]
        assert sorted(sorted(chosen) for chosen in found if chosen is not None) == sorted(expected)
        assert None in found or all(len(chosen) <= size for chosen in minimal)
    assert frozenset(family.hitting_set_avoiding([])) in minimal
