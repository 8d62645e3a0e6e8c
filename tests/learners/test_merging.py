"""The state-merging learners: beside their literal definitions, and on known targets."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import merging_oracle as oracle
import subreg
from helpers import EXAMPLES, accepted, automaton, machines
from subreg import InputError, compare, learn, sample
from subreg.automata.prefix_tree import PrefixTree

word_lists = st.lists(st.text("abc", max_size=6).map(tuple), min_size=1, max_size=10)

LEARNERS = {
    "kl": {"k": 2},
    "forward": {},
    "backward": {},
    "forward-backward": {},
    "complete": {"complete_to": 8},
}


def assert_same_machine(model, machine):
    literal = automaton(machine)
    assert (model.state_count, model.arc_count) == (literal.state_count, literal.arc_count)
    assert compare(model, literal).equivalent


@given(word_lists, st.integers(0, 4), st.integers(0, 3))
def test_kl_is_algorithm_2(words, k, l):
    assert_same_machine(learn(words, "kl", k=k, l=l), oracle.kl(words, k, l))


@given(word_lists, st.integers(0, 3), st.integers(0, 3))
def test_kl_may_keep_only_the_last_arc(words, k, l):
    machine = learn(words, "kl", k=k, l=l, arcs="last")
    assert compare(machine, automaton(oracle.kl(words, k, l, last_arcs=True))).equivalent
    assert machine.parts[0].deterministic


def test_the_last_arc_may_lose_a_word_of_the_sample():
    words = ["xab", "yxac"]
    kept, last = (learn(words, "kl", k=1, l=1, arcs=arcs) for arcs in ("all", "last"))
    assert (kept.accepts("xab"), last.accepts("xab"), last.accepts("xac")) == (True, False, True)
    assert (kept.training.described(), last.training.described()) == (
        "kl k=1 l=1",
        "kl k=1 l=1 arcs=last",
    )
    with pytest.raises(InputError, match="Choose from: all, last"):
        learn(words, "kl", arcs="some")


def assert_neighbourhood_learners(words):
    forward = oracle.merge_neighbourhoods(oracle.prefix_tree(words))
    backward = oracle.merge_neighbourhoods(oracle.suffix_tree(words))
    assert_same_machine(learn(words, "forward"), forward)
    assert_same_machine(learn(words, "backward"), backward)
    both = subreg.intersect(automaton(forward), automaton(backward))
    assert compare(learn(words, "forward-backward"), both).equivalent


@given(word_lists)
def test_neighbourhood_learners(words):
    assert_neighbourhood_learners(words)


def test_neighbourhoods_over_a_wide_alphabet():
    rng = random.Random(0)
    alphabet = [f"s{number:03}" for number in range(100)]
    busy = [alphabet[n] for n in (0, 31, 32, 63, 64, 96)]
    words = [(s,) for s in alphabet] + [tuple(rng.choices(busy, k=4)) for _ in range(60)]
    assert_neighbourhood_learners(words)


@given(word_lists, st.integers(0, 7))
def test_complete_is_its_definition(words, longest):
    literal = oracle.complete(words, longest)
    if not all(oracle.accepts(literal, word) for word in words):
        with pytest.raises(InputError, match="complete_to="):
            learn(words, "complete", complete_to=longest)
        return
    model = learn(words, "complete", complete_to=longest)
    assert_same_machine(model, literal)
    short = {word for word in words if len(word) <= longest}
    assert set(sample(model, max_length=longest)) == short


@given(machines(states=3))
def test_complete_recovers_any_target_from_twice_its_states(machine):
    target = subreg.minimise(automaton(machine))
    longest = 2 * target.state_count
    if longest:
        model = learn(sample(target, max_length=longest), "complete", complete_to=longest)
        assert compare(model, target).equivalent
        assert model.state_count == target.state_count


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_recovers_alternating_stress(learner):
    target = EXAMPLES / "stress/alternating.att"
    model = learn(sample(target, max_length=8), learner, **LEARNERS[learner])
    assert compare(model, target).equivalent


@pytest.mark.parametrize("learner", LEARNERS)
@given(words=word_lists, rng=st.randoms())
def test_every_learner_accepts_its_sample_in_any_order(learner, words, rng):
    model = learn(words, learner, **LEARNERS[learner])
    assert accepted(model, words) == words
    shuffled = learn(rng.sample(words * 2, 2 * len(words)), learner, **LEARNERS[learner])
    assert subreg.show(shuffled) == subreg.show(model)


def test_a_large_intersection_stays_in_two_parts(monkeypatch, tmp_path):
    rng = random.Random(1)
    words = [tuple(rng.choices("abcd", k=rng.randint(1, 7))) for _ in range(60)]
    whole = learn(words, "forward-backward")
    monkeypatch.setattr("subreg.learners.state_merging._SMALL_PRODUCT", 2)
    subreg.save(learn(words, "forward-backward"), tmp_path / "m.json")
    parted = subreg.load(tmp_path / "m.json")
    assert (len(whole.parts), len(parted.parts)) == (1, 2)
    tests = oracle.words_up_to("abcd", 5)
    assert accepted(parted, tests) == accepted(whole, tests) == list(sample(parted, max_length=5))
    subreg.save(parted, tmp_path / "m.att")
    for same in (whole, tmp_path / "m.att"):
        assert compare(parted, same).equivalent
    assert compare(parted, learn(words, "forward")).only_first is None


def test_the_papers_lithuanian_example():
    target = "regex:w0.s0* w1.s2 (w0.s0 | w1.s0)*"
    words = sample(target, method="covering")
    assert PrefixTree(words).size == learn(words, "kl", k=2).state_count == 6
    model = learn(words, "kl", k=1)
    assert model.state_count == 4
    assert model.accepts("w1.s2 w0.s0 w1.s2")


def test_a_long_word_and_a_huge_context():
    assert learn(["a" * 100_000], "kl", k=3, l=2).accepts("a" * 7)
    assert learn(["abc"], "kl", k=10**9, l=10**9).state_count == 4
    assert learn(["abc"], "complete", complete_to=10**9).state_count == 4
    with pytest.raises(subreg.LimitExceeded, match="Lower complete_to="):
        learn(["a" * 100_000], "complete", complete_to=100_000)
