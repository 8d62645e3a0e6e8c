"""Every construct of the tree notation, through every route to a verdict."""

import random
import re

import pytest

import subreg
import tree_oracle
from subreg import Tree
from tree_oracle import LABELS, all_trees

HEAD = f"items: trees\nsplit-labels: :\nalphabet: {' '.join(LABELS)}\n"
# C is any class, D one without braces, and M a class or the edge.
CONSTRUCTS = [
    "*C over C", "*C before C", "*^ over C", "*C over $", "*^ over $",
    "*M over C over C", "*M over C over $", "*M over C before C", "*C before C before C",
    "*[D @n] over [D -@n]", "*[D @n] before [D -@n]", "*[-αn] Y [D αn]", "*[D -αn] ◁ [αn]",
    "under M exactly 1 C", "under M at least 2 C", "under M at most 1 C", "under M 1 to 2 C",
    "under M match C* C?", "under M match (C | C C)+", "under M match ()",
]  # fmt: skip


def written(construct, tier, rng):
    def features():
        has = rng.sample(tree_oracle.FEATURES, rng.choice([0, 1, 1]))
        return " ".join([*has, *(f"¬{f}" for f in rng.sample("abc", rng.choice([0, 0, 1])))])

    def filled(letter):
        if letter[0] == "D":
            return features()
        if letter[0] == "M" and rng.random() < 0.25:
            return "^"
        return f"[{features()}]" if rng.random() < 0.7 else f"{{[{features()}], b}}"

    return re.sub("[CDM]", filled, construct) + f" on {tier}"


@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_all_routes_give_the_verdict_of_the_definition(construct, write):
    rng = random.Random(construct)
    trees = [tree for size in (1, 2, 3) for tree in all_trees(size)]
    trees += rng.sample(all_trees(4), 150) + rng.sample(all_trees(5), 150)
    rejecting = 0
    for tier in ("[]", "{a, c}", "{b, n=2}", "[¬b]"):
        grammar = subreg.load(write("g.grammar", f"{HEAD}{written(construct, tier, rng)}\nend\n"))
        (constraint,) = grammar.constraints()
        wanted = [not tree_oracle.violations(tree, constraint) for tree in trees]
        assert [verdict.accepted for verdict in grammar.check(trees)] == wanted, constraint
        assert list(map(subreg.tree_automaton(grammar).accepts, trees)) == wanted, constraint
        if any(wanted):
            drawn = list(subreg.sample(grammar, 15, seed=1))
            assert drawn
            assert not any(tree_oracle.violations(tree, constraint) for tree in drawn), constraint
        rejecting += not all(wanted)
    assert rejecting


def grammar(write, name, *lines, alphabet="A:n=1 A:n=2"):
    text = "\n".join(["items: trees", "split-labels: :", f"alphabet: {alphabet}", *lines, "end"])
    return subreg.load(write(f"{name}.grammar", text))


@pytest.mark.parametrize(("relation", "other"), [("before", "over"), ("over", "before")])
def test_a_variable_equals_its_instances_and_not_the_other_relation(relation, other, write):
    variable = grammar(write, "a", f"*[@n] {relation} [-@n] on []")
    lines = [f"*[n={one}] {relation} [n={two}] on []" for one, two in ("12", "21")]
    assert subreg.compare(variable, grammar(write, "b", *lines)).equivalent
    assert not subreg.compare(
        variable, grammar(write, "c", f"*[@n] {other} [-@n] on []")
    ).equivalent


def test_sisters_agree_across_what_is_off_the_tier(write):
    model = grammar(write, "a", "*[@n] before [-@n] on [A]", alphabet="A:n=1 A:n=2 B")
    tree = Tree.parse("(B (A:n=1) (B (A:n=2)))")
    assert not model.accepts(tree)
    assert not subreg.tree_automaton(model).accepts(tree)
