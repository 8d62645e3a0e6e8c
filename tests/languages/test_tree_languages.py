"""Tree automata, and the exact answers that they give, against listing all small trees."""

import random
from collections import Counter
from itertools import chain

import pytest

import subreg
from helpers import accepted
from subreg import Constraint, Factor, ListedGrammar
from subreg.core.reading import Reading
from tree_oracle import LABELS, all_trees, random_constraint

SMALL = [tree for size in range(1, 5) for tree in all_trees(size)]
ONE_MOVER = """items: trees
alphabet: l m c x
tier {l m}
  *^ over m
  *m over m
  under l exactly 1 m
tier {l m c}
  *^ over c
  *m over c
  *c over $
end
"""


def random_grammar(rng, count=3):
    constraints = [random_constraint(rng) for _ in range(rng.randint(1, count))]
    return ListedGrammar(LABELS, constraints, "trees", Reading(split_labels=":"))


def random_pairs(rng, alphabet, count):
    def position(edge):
        return (
            None
            if edge and rng.random() < 0.2
            else frozenset(rng.sample(alphabet, rng.randint(1, 2)))
        )

    constraints = []
    for _ in range(count):
        relation = rng.choice(["dominance", "sibling"])
        factor = Factor(
            position(relation == "dominance"), position(relation == "dominance"), relation
        )
        constraints.append(
            Constraint(factor, factor.symbols | set(rng.sample(alphabet, rng.randint(1, 2))))
        )
    return ListedGrammar(alphabet, constraints, "trees")


def size(tree):
    return len(tree.item().symbols)


@pytest.mark.parametrize("seed", range(25))
def test_the_automaton_and_the_comparison_agree_with_the_checker(seed):
    rng = random.Random(seed)
    grammars = random_grammar(rng), random_grammar(rng)
    languages = [set(accepted(grammar, SMALL)) for grammar in grammars]
    machine = subreg.tree_automaton(grammars[0])
    assert {tree for tree in SMALL if machine.accepts(tree.item())} == languages[0]
    for side, tree in enumerate(subreg.compare(*grammars)):
        only = languages[side] - languages[1 - side]
        assert min(map(size, only), default=5) == min(size(tree) if tree else 5, 5)
        assert not tree or (grammars[side].accepts(tree) and not grammars[1 - side].accepts(tree))


def test_random_trees_are_uniform_among_those_of_their_size(write):
    model = subreg.load(write("m.grammar", ONE_MOVER))
    language = accepted(model, all_trees(4, ("l", "m", "c", "x")))
    drawn = Counter(subreg.sample(model, 200 * len(language), word_lengths="uniform:4"))
    assert set(drawn) == set(language)
    assert 140 < min(drawn.values()) <= max(drawn.values()) < 260
    (large,) = subreg.sample(model, 1, word_lengths="uniform:400")
    assert (size(large), model.accepts(large)) == (400, True)


@pytest.mark.parametrize("seed", range(25))
def test_a_typed_grammar_comes_back_from_its_representative_sample(seed):
    rng = random.Random(seed)
    target = random_pairs(rng, "abcde", rng.randint(1, 4))
    if sample := subreg.sample(target, method="representative"):
        learned = subreg.learn(sample)
        assert accepted(target, sample) == sample
        assert subreg.compare(learned, target).equivalent
        small = list(chain(*(all_trees(n, tuple("abcde")) for n in range(1, 5))))
        assert accepted(learned, small) == accepted(target, small)
    else:
        assert subreg.tree_automaton(target).smallest() is None


def test_twelve_constraints_over_sixty_labels_come_back():
    groups = {name: frozenset(f"{name}{n}" for n in range(6)) for name in "lmcnstvdpx"}

    def ban(left, right, tier, relation="dominance"):
        factor = Factor(groups.get(left), groups.get(right), relation)
        return Constraint(factor, frozenset().union(*map(groups.get, tier)))

    everything = "".join(groups)
    constraints = [
        *(ban(*own, "lm") for own in ("^m", "mm", "l$")),
        ban("m", "m", "lm", "sibling"),
        *(ban(*own, "lmc") for own in ("^c", "c$")),
        *(ban(*own, "ns") for own in ("^s", "n$")),
        ban("t", "m", "tlm"),
        *(ban(*own, everything) for own in ("dv", "p$")),
        ban("v", "d", everything, "sibling"),
    ]
    target = ListedGrammar(frozenset().union(*groups.values()), constraints, "trees")
    assert (len(constraints), len(target.alphabet)) == (12, 60)
    assert len(subreg.tree_automaton(target).members) == 10
    learned = subreg.learn(subreg.sample(target, method="representative"))
    assert subreg.compare(learned, target).equivalent


def test_exactly_one_mover_is_learned_and_no_list_of_pairs_has_it(run, write):
    write("m.grammar", ONE_MOVER)
    write("t.trees", run("sample", "m.grammar", "-n", 4000, "--word-lengths", "uniform:1..16").out)
    run("learn", "t.trees", "--learner", "bufia", "--daughters", "-o", "b.json")
    assert run("compare", "b.json", "m.grammar").out == "Equivalent.\n"
    run("learn", "t.trees", "-o", "pairs.json")
    assert "Only the first accepts: (l (l (m)))" in run("compare", "pairs.json", "m.grammar").out
    found = run("classify", "m.grammar", "--json").json
    assert (found["mtsl"], found["witnesses"]["mtsl"]) == (None, {"tree": "(l (l (m)))"})
    assert "also accepts `(l (l (m)))`" in run("show", "m.grammar", "--canonical").err


def test_the_cuti_test_is_whether_cutia_learns_the_language():
    answers = set()
    for rng in map(random.Random, range(30)):
        target = random_pairs(rng, "abcd", 3)
        if sample := subreg.sample(target, method="representative"):
            found = subreg.classify(target)
            learned = subreg.compare(subreg.learn(sample, "cutia"), target).equivalent
            assert (found.mtsl, found.cuti) == (2, learned)
            answers.add(learned)
    assert answers == {True, False}


def test_a_sweep_takes_targets_of_trees(run, write):
    pairs = write("pairs.grammar", ONE_MOVER.replace("under l exactly 1 m", "*l over $"))
    targets, sizes = [write("one.grammar", ONE_MOVER), pairs], {"word_lengths": "uniform:1..10"}
    runs = subreg.sweep(
        targets,
        "r.csv",
        learners="mtsl",
        sampling="random",
        sizes=[5, 2000],
        seeds=1,
        jobs=1,
        **sizes,
    )
    outcomes = {(own.target, own.size): (own.outcome, own.error) for own in runs}
    assert outcomes == {
        ("one", 5): ("wrong", "under"),
        ("one", 2000): ("wrong", "over"),
        ("pairs", 5): ("wrong", "under"),
        ("pairs", 2000): ("learned", None),
    }
    assert run("analyze", "r.csv").status == 0
    (exact,) = subreg.sweep(pairs, learners="mtsl", sampling="representative", jobs=1)
    assert exact.outcome == "learned"
    assert "--sampling random" in run("sweep", pairs, "--learner", "mtsl", "-o", "s.csv").err


def test_too_many_paths_leave_the_classes_open(run, write, monkeypatch):
    monkeypatch.setattr("subreg.automata.trees.paths._MAX_STEPS", 5)
    write("m.grammar", ONE_MOVER)
    found = run("classify", "m.grammar", "--json")
    assert (found.status, found.json["gave_up"], found.json["cuti"]) == (0, ["mtsl", "cuti"], None)
    assert run("classify", "m.grammar").out == "MTSL with k=2: gave up\nCUTIA learns it: gave up\n"
    assert run("sample", "m.grammar", "--method", "representative").status == 2
