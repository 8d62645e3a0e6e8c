"""`mtsl -k`, the baselines and typed grammars of any width, against brute force."""

import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import subreg
import wide_oracle
from helpers import accepted, all_words, index_contents, typed_grammars, words
from subreg import Constraint, Factor

PROBES = all_words("abcd", 4) + ["".join(random.Random(n).choices("abcd", k=7)) for n in range(60)]

word_lists = st.lists(words("abcd", 7), min_size=1, max_size=12)
fewer = settings(max_examples=30)


def listed(model):
    constraints = [(c.factor.positions, c.tier) for c in model.constraints()]
    assert len(set(constraints)) == len(constraints)
    return set(constraints)


def require_true_reasons(model, probes):
    """Each rejection names a listed constraint, at places where the word shows it."""
    constraints = set(model.constraints())
    for word, verdict in zip(probes, model.check(probes), strict=True):
        assert verdict.accepted == model.accepts(word)
        for violation in verdict.violations:
            factor, tier = violation.constraint.factor, violation.constraint.tier
            assert violation.constraint in constraints
            at_fault = wide_oracle.places_at_fault(word, factor.positions, factor.relation, tier)
            assert violation.at in at_fault


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@fewer
@given(word_lists)
def test_mtsl_is_the_grammar_of_all_tiers(k, sample):
    model = subreg.learn(sample, k=k)
    assert listed(model) == wide_oracle.mtsl(sample, k)
    sizes = [len(constraint.tier) for constraint in model.constraints()]
    assert sizes == sorted(sizes)
    test = wide_oracle.accepts_on_tiers(sample, k, wide_oracle.tiers(model.alphabet))
    expected = list(filter(test, PROBES))
    assert accepted(model, PROBES) == expected
    assert accepted(subreg.ListedGrammar(model.alphabet, model.constraints()), PROBES) == expected
    require_true_reasons(model, PROBES[::7])


def test_mtsl_past_64_symbols():
    rng = random.Random(0)
    alphabet = [f"s{n:02}" for n in range(90)]
    few = alphabet[60:67] + alphabet[:3]
    sample = [[symbol] for symbol in alphabet] + [rng.choices(few, k=6) for _ in range(700)]
    probes = [rng.choices(few, k=5) for _ in range(200)]
    tiers = [t | (set(alphabet) - set(few)) for t in wide_oracle.tiers(few) if len(t) > 7]
    model = subreg.learn(sample, k=3)
    assert len(accepted(model, sample)) == len(sample)
    # The codes of these symbols are all below 64 once the others are left out.
    small = subreg.learn([word for word in sample if word[0] in few], k=3)
    assert accepted(model, probes) == accepted(small, probes)
    assert 0 < len(accepted(model, probes)) < len(probes)
    assert all(map(wide_oracle.accepts_on_tiers(sample, 3, tiers), accepted(model, probes)))


@pytest.mark.parametrize("learner", ["sl", "tsl", "sp"])
@fewer
@given(word_lists, st.integers(1, 4))
def test_baselines_allow_the_samples_factors(learner, sample, k):
    model = subreg.learn(sample, learner, k=k)
    tier = wide_oracle.found_tier(sample, k) if learner == "tsl" else frozenset(model.alphabet)
    assert model.tier == tier
    test = wide_oracle.accepts_on_tiers(sample, k, [tier])
    if learner == "sp":
        test = wide_oracle.accepts_subsequences(sample, k)
    expected = list(filter(test, PROBES))
    assert accepted(model, PROBES) == expected
    constraints = list(model.constraints())
    assert accepted(subreg.ListedGrammar(model.alphabet, constraints), PROBES) == expected
    require_true_reasons(model, PROBES[::7])
    # No constraint has another inside it.
    for constraint in constraints[:20]:
        inner = [symbol for symbol in constraint.factor.positions if symbol]
        if len(inner) == len(constraint.factor.positions):
            inside = [v.constraint for v in model.violations(inner) if None not in v.at]
            assert inside == [constraint]


@fewer
@given(st.sets(st.sampled_from(all_words("abc", 4)), max_size=25), st.integers(1, 3))
def test_tsl_finds_the_tier_of_dense_samples(missing, k):
    sample = sorted(set(all_words("abc", 4)) - missing)
    assert subreg.learn(sample, "tsl", k=k).tier == wide_oracle.found_tier(sample, k)


@pytest.mark.parametrize(
    ("learner", "options"), [("mtsl", {}), ("sl", {}), ("sp", {}), ("tsl", {"tier": "ab"})]
)
@fewer
@given(word_lists, word_lists, st.sampled_from([1, 3, 4]))
def test_merging_updating_and_saving(tmp_path_factory, learner, options, first, second, k):
    first, second = [*first, ["b"]], [*second, ["a"]]
    one, other, both = (
        subreg.learn(sample, learner, k=k, **options) for sample in (first, second, first + second)
    )
    path = tmp_path_factory.getbasetemp() / "wide.json"
    subreg.save(one, path)
    expected = listed(both), accepted(both, PROBES)
    for model in (
        subreg.merge(one, other),
        subreg.learn(second, update=subreg.load(path)),
        pickle.loads(pickle.dumps(both)),
    ):
        assert (listed(model), accepted(model, PROBES)) == expected
        assert model.expected_acceptance == both.expected_acceptance
        assert model.training == both.training
        if learner == "mtsl":
            assert index_contents(model) == index_contents(both)


@pytest.mark.parametrize("learner", ["mtsl", "sl", "sp"])
@fewer
@given(st.lists(words("abc", 4), min_size=2, max_size=25), st.sampled_from([1, 3]))
def test_the_estimate_is_leave_one_out(learner, sample, k):
    kept = [
        subreg.learn(sample[:n] + sample[n + 1 :], learner, k=k).accepts(word)
        for n, word in enumerate(sample)
    ]
    estimate = subreg.learn(sample, learner, k=k).expected_acceptance
    assert estimate == pytest.approx(sum(kept) / len(kept))


@given(typed_grammars())
def test_typed_grammars_find_every_violation(tmp_path_factory, grammar):
    probes = [*PROBES[::5], "axbxcxa"]
    for word, verdict in zip(probes, grammar.check(probes), strict=True):
        for constraint in grammar.constraints():
            factor = constraint.factor
            at = wide_oracle.places_at_fault(
                word, factor.positions, factor.relation, constraint.tier
            )
            found = {v.at for v in verdict.violations if v.constraint == constraint}
            assert found == at or (factor.relation == "precedence" and set() < found < at)
    for name in ("typed.grammar", "typed.json"):
        subreg.save(grammar, path := tmp_path_factory.getbasetemp() / name)
        assert set(subreg.load(path).constraints()) == set(grammar.constraints())


def test_symbols_that_look_like_notation(write):
    odd = ["on", "…", "...", "a"]
    factors = [
        Factor.of(["a", "on", frozenset(odd)]),
        Factor.of(["a", "…", "a"]),
        Factor.of(["on", "...", "…"], "precedence"),
        Factor.of(["on"]),
    ]
    grammar = subreg.ListedGrammar(odd, [Constraint(factor, odd) for factor in factors])
    subreg.save(grammar, "g.grammar")
    assert [constraint.factor for constraint in subreg.load("g.grammar").constraints()] == factors


@pytest.mark.parametrize(("learner", "k"), [("mtsl", 3), ("sl", 5), ("sp", 4)])
def test_work_carries_over_when_buffers_and_tables_fill(learner, k):
    rng = random.Random(1)
    alphabet = "abcdefghijklmnopqrst"
    sample = ["".join(rng.choices(alphabet, k=12)) for _ in range(800)]
    model = subreg.learn(sample, learner, k=k)
    parts = [subreg.learn(sample[n : n + 2], learner, k=k) for n in range(0, len(sample), 2)]
    merged = subreg.merge(*parts)
    assert model.expected_acceptance == merged.expected_acceptance
    assert len(accepted(model, sample)) == len(accepted(merged, sample)) == len(sample)
    probes = [
        "".join(rng.choices(alphabet, k=12)) for _ in range(100 if learner == "mtsl" else 800)
    ]
    together = [len(verdict.violations) for verdict in model.check(probes)]
    assert together[::20] == [len(merged.violations(word)) for word in probes[::20]]
    assert sum(together) > 0
