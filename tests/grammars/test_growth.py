"""Grammars of sparse samples become automata, and random trees come as they are drawn."""

import random
from itertools import product
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import subreg
from helpers import EXAMPLES, all_words, typed_grammars, words
from subreg import Automaton, Constraint, Factor, LimitExceeded, ListedGrammar, Tree
from subreg.automata.minimisation import minimised
from subreg.cli import console
from subreg.grammars.automata.ban_automaton import BanAutomaton
from subreg.languages.sampling import random_trees

PLENTY = 10**8
PROBES = all_words("abcd", 5)
LETTERS = "abcdefghijklmnopqrstuvwxyz"
SETTINGS = [("mtsl", 1), ("mtsl", 2), ("mtsl", 3), ("mtsl", 4), ("cutia", 2), ("sp", 2), ("sp", 3)]

learned = st.builds(
    lambda sample, setting: subreg.learn(sample, setting[0], k=setting[1]),
    st.lists(words("abcd", 6), min_size=1, max_size=12).filter(any),
    st.sampled_from(SETTINGS),
)


def construction(grammar, max_states=PLENTY):
    return BanAutomaton(grammar.alphabet, grammar.coded_bans(PLENTY), max_states, PLENTY)


def accepted(model, items):
    return [verdict.accepted for verdict in model.check(items, max_violations=0)]


def circle(size, width=2):
    return [tuple(f"s{(n + place) % size:04}" for place in range(width)) for n in range(size)]


def lexicon(size, shortest, longest):
    rng = random.Random(1)
    return [rng.choices(LETTERS, k=rng.randint(shortest, longest)) for _ in range(size)]


@given(learned | typed_grammars(widest=4))
def test_the_ban_automaton_accepts_what_the_grammar_does(grammar):
    built = Automaton([construction(grammar).within(PLENTY)], grammar.reading)
    assert accepted(built, PROBES) == accepted(grammar, PROBES)


@given(learned | typed_grammars(widest=4))
def test_both_constructions_give_one_machine(grammar):
    built = minimised([construction(grammar).within(PLENTY)], 10**6)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BanAutomaton, "within", lambda self, steps: None)
        (by_tiers,) = subreg.minimise(grammar).parts
    assert (list(built.arcs()), built.finals()) == (list(by_tiers.arcs()), by_tiers.finals())


def test_a_construction_pauses_and_gives_up():
    grammar = subreg.learn(circle(48))
    paused = construction(grammar)
    assert paused.within(100) is None
    assert paused.within(PLENTY).state_count == 50
    assert construction(grammar, max_states=49).within(PLENTY) is None
    with pytest.raises(LimitExceeded, match="limit of 49 states"):
        subreg.minimise(grammar, max_states=49)


def test_every_command_takes_the_grammar_of_a_circle(run, write):
    write("circle.txt", "\n".join(map(" ".join, circle(48))))
    run("learn", "circle.txt", "-o", "circle.json")
    write("circle.att", run("show", "circle.json", "--format", "att").out)
    assert subreg.load("circle.att").state_count == 50
    assert run("compare", "circle.json", "circle.att").out == "Equivalent.\n"
    covering = run("sample", "circle.json", "--method", "covering", "--json").json_lines
    assert sorted(map(tuple, covering)) == circle(48)
    assert run("classify", "circle.json", "--json").json["mtsl"] == 2


@pytest.mark.parametrize(
    ("size", "width", "learner", "k"),
    [(500, 2, "mtsl", 2), (500, 2, "cutia", 2), (200, 3, "mtsl", 2), (100, 3, "mtsl", 3)],
)
def test_a_circle_gives_just_its_words(size, width, learner, k):
    machine = subreg.minimise(subreg.learn(circle(size, width), learner, k=k))
    assert machine.state_count == (width - 1) * size + 2
    # CUTIA's one tier for the empty word is the whole alphabet, so any symbol may stand alone.
    expected = circle(size, width) + circle(size, 1) * (learner == "cutia")
    assert sorted(subreg.sample(machine, max_length=10)) == sorted(expected)


@pytest.mark.parametrize(("size", "learner"), [(26, "mtsl"), (80, "cutia")])
def test_a_circle_in_a_grammar_file(write, size, learner):
    subreg.save(subreg.learn(circle(size), learner), "circle.grammar")
    assert subreg.minimise(subreg.load("circle.grammar")).state_count == size + 2


@pytest.mark.parametrize(
    ("sample", "learner", "k"),
    [
        (random.Random(0).sample(list(product(LETTERS, repeat=2)), 500), "mtsl", 2),
        (lexicon(200, 3, 3), "mtsl", 2),
        (lexicon(500, 3, 3), "mtsl", 3),
        (lexicon(50, 3, 7), "mtsl", 2),
        (lexicon(50, 3, 7), "cutia", 2),
        (lexicon(50, 3, 7), "mtsl", 3),
    ],
)
def test_a_sparse_lexicon_takes_few_more_states_than_it_needs(sample, learner, k):
    grammar = subreg.learn(sample, learner, k=k)
    machine = subreg.minimise(grammar)
    assert construction(grammar).within(PLENTY).state_count <= 1.5 * machine.state_count
    own = [*subreg.sample(machine, 300, "random"), *map(tuple, sample)]
    rng = random.Random(0)
    probes = all_words(LETTERS, 2) + own
    for word in own:
        place = rng.randrange(len(word))
        probes.append((*word[:place], rng.choice(LETTERS), *word[place + rng.randrange(2) :]))
    assert accepted(machine, probes) == accepted(grammar, probes)


@settings(max_examples=40)
@given(learned | typed_grammars(), st.integers(1, 4))
def test_a_grammar_is_classified_as_its_automaton_is(grammar, max_k):
    one, other = (subreg.classify(model, max_k) for model in (grammar, subreg.minimise(grammar)))
    assert one == other


def test_a_large_alphabet_is_no_obstacle():
    assert subreg.minimise(subreg.learn(circle(2_500))).state_count == 2_502


def without_examples(model):
    """Also of one that is so small that it would be withheld."""
    with patch("subreg.languages.disclosure.disclosure", return_value=None):
        subreg.save(model, "bare.json")
    Path("bare.json.examples").unlink()
    return subreg.load("bare.json")


def test_words_need_no_examples(write):
    sample = lexicon(400, 3, 7)
    whole, part = (without_examples(subreg.learn(some)) for some in ([*sample, "é"], sample))
    assert subreg.compare(whole, whole, max_states=100).equivalent
    assert subreg.compare(whole, part, max_states=100) == (("é",), None)
    harmony = subreg.learn(EXAMPLES / "harmony.txt", k=3)
    assert subreg.compare(subreg.minimise(without_examples(harmony)), harmony).equivalent


def test_trees_need_no_examples(write):
    whole, part = subreg.learn(EXAMPLES / "movement.trees"), subreg.learn([Tree("l", ["m"])])
    bare = without_examples(whole)
    assert all(accepted(whole, subreg.sample(bare, 5)))
    assert subreg.compare(bare, whole).equivalent
    only_whole, only_part = subreg.compare(bare, without_examples(part))
    assert (whole.accepts(only_whole), part.accepts(only_whole), only_part) == (True, False, None)


@pytest.fixture
def movement(write):
    subreg.save(subreg.learn(EXAMPLES / "movement.trees"), "movement.json")
    return "movement.json"


@pytest.mark.parametrize("options", [[], ["--json"], ["--word-lengths", "uniform:1..3"]])
def test_trees_are_printed_before_the_rest_are_drawn(run, movement, monkeypatch, options):
    first = run("sample", movement, "-n", random_trees._AT_ONCE, *options).out.splitlines()
    printed = []

    def print_and_stop(lines):
        printed.extend(lines)
        raise SystemExit(0)

    monkeypatch.setattr(console, "write_lines", print_and_stop)
    run("sample", movement, "-n", 1_000_000, *options)
    assert printed == first


def test_the_trees_do_not_depend_on_their_groups(run, movement, monkeypatch):
    trees = subreg.sample(movement, 50, seed=3)
    assert isinstance(trees, list)
    monkeypatch.setattr(random_trees, "_AT_ONCE", 7)
    assert run("sample", movement, "-n", 50, "--seed", 3).out.splitlines() == list(map(str, trees))


def test_trees_that_stop_short_say_so(run, movement, monkeypatch, no_tree_automaton):
    write_lines = console.write_lines

    def write_and_reject_the_rest(lines):
        write_lines(lines)
        monkeypatch.setattr(random_trees, "_item", lambda nodes: subreg.Item(("?",), (0,)))

    monkeypatch.setattr(console, "write_lines", write_and_reject_the_rest)
    result = run("sample", movement, "-n", 21)
    assert (result.status, len(result.out.splitlines())) == (2, 20)
    assert "only 20 of the 21 drawn" in result.err


def test_a_grammar_without_trees_says_so(caplog):
    grammar = ListedGrammar("a", [Constraint(Factor(None, "a"), "a")], "trees")
    assert subreg.sample(grammar, 5) == []
    assert "no trees" in caplog.text
