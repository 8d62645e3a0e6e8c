"""What a sample lacks, and the trees of a grammar, against all small trees."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import subreg
from helpers import EXAMPLES, accepted, all_trees, trees, typed_grammars, words
from subreg import Constraint, Factor, ListedGrammar, Tree
from subreg.index.hitting_sets import Budget
from subreg.languages.tree_search import TreeSearch

SMALL_TREES = [tree.item() for size in range(1, 6) for tree in all_trees("abc", size)]
fewer = settings(max_examples=40)


@st.composite
def tree_constraints(draw):
    tier = sorted(draw(st.sets(st.sampled_from("abc"), min_size=1)))
    relation = draw(st.sampled_from(["dominance", "dominance", "sibling"]))
    position = st.sampled_from(tier + [None] * (relation == "dominance") + [frozenset(tier)])
    return Constraint(Factor(draw(position), draw(position), relation), tier)


tree_grammars = st.lists(tree_constraints(), min_size=1, max_size=4).map(
    lambda constraints: ListedGrammar("abc", constraints, "trees")
)


def violates(item, constraint):
    return not ListedGrammar("abcd", [constraint], item.kind).accepts(item)


def require_true_diagnosis(target, sample, known, k):
    """`known` are items of the target."""
    found = subreg.diagnose(target, sample, k=k, limit=None)
    assert found.all_spurious
    assert found.outside_count == len(found.outside) == len(sample) - len(accepted(target, sample))
    examples = [entry.example for entry in (*found.missing, *found.spurious)]
    assert accepted(target, examples) == examples
    assert all(violates(example, constraint) for constraint, example in found.spurious)
    # The examples make up for all that is missing, and each missing path comes from them.
    before, after = (subreg.learn([*sample, *more], k=k) for more in ([], examples))
    assert accepted(after, known) == known
    new = {
        (factor, entry.interveners)
        for factor in after.index.factors()
        for entry in after.index.sets(factor)
        if entry.interveners not in [old.interveners for old in before.index.sets(factor)]
    }
    assert {entry.path for entry in found.missing} == new
    assert found.missing_count == len(new)
    kept = set(before.constraints()) - {constraint for constraint, _ in found.spurious}
    assert accepted(ListedGrammar("abcd", kept, target.kind), known) == known
    assert found.representative == (not new and not found.outside)


@fewer
@given(typed_grammars("abc"), st.lists(words("abc", 5), min_size=1, max_size=9), st.integers(2, 3))
def test_words(target, sample, k):
    known = list(subreg.sample(target, max_length=6))
    assume(known)
    require_true_diagnosis(target, sample, known, k)


@fewer
@given(tree_grammars, st.lists(trees("abc", 5), min_size=1, max_size=9))
def test_trees(target, sample):
    known = accepted(target, SMALL_TREES)
    assume(known)
    require_true_diagnosis(target, sample, known, 2)


@fewer
@given(tree_grammars, tree_constraints())
def test_the_search_finds_a_smallest_tree_against_a_constraint(grammar, probe):
    against = ListedGrammar("abc", [probe], "trees")
    inside = accepted(grammar, SMALL_TREES)
    expected = [v.item for v in against.check(inside, 0) if not v.accepted]
    found = next(TreeSearch("abc", grammar.constraints()).trees(Budget(10**7), probe), None)
    if expected:
        assert len(found.symbols) == len(expected[0].symbols)
    if found:
        assert grammar.accepts(found)
        assert violates(found, probe)


@fewer
@given(tree_grammars, tree_grammars)
def test_comparing_grammars_of_trees(first, second):
    one, other = (set(accepted(grammar, SMALL_TREES)) for grammar in (first, second))
    found = subreg.compare(first, second)
    for tree, own, foreign, known in (
        (found.only_first, first, second, one - other),
        (found.only_second, second, first, other - one),
    ):
        assert (own.accepts(tree) and not foreign.accepts(tree)) if tree else not known


@pytest.fixture
def movement(run):
    run("learn", EXAMPLES / "movement.trees", "-o", "movement.json")
    run("learn", EXAMPLES / "movement.trees", "-o", "movement.grammar")


@pytest.mark.parametrize("model", ["movement.json", "movement.grammar"])
@pytest.mark.parametrize("by_edits", [False, True])
def test_random_trees_give_back_their_grammar(run, write, movement, request, model, by_edits):
    if by_edits:
        request.getfixturevalue("no_tree_automaton")
    arguments = ["sample", model, "--word-lengths", "uniform:1..8", "--seed", 5]
    lines = run(*arguments, "-n", 300 if by_edits else 2_000).out.splitlines()
    assert run(*arguments, "-n", 30, "--json").json_lines == lines[:30]
    assert run(*arguments[:-1], 6, "-n", 30).out.splitlines() != lines[:30]
    assert {len(Tree.parse(line).item().symbols) for line in lines} == set(range(1, 9))
    write("random.trees", "\n".join(lines))
    assert run("diagnose", model, "random.trees").status == 0
    run("learn", "random.trees", "-o", "again.json")
    assert run("compare", "again.json", model).out == "Equivalent.\n"


def test_a_grammar_with_no_tree_or_only_large_ones(run, request):
    no_leaves = ListedGrammar("a", [Constraint(Factor("a", None), "a")], "trees")
    subreg.save(no_leaves, "none.grammar")
    result = run("sample", "none.grammar")
    assert (result.status, result.out) == (0, "")
    assert "no trees" in result.err
    everything = ListedGrammar("ab", [Constraint(Factor(None, None), s) for s in "ab"], "trees")
    subreg.save(everything, "two.grammar")
    assert "no trees of those" in run("sample", "two.grammar", "--max-length", 1).err
    request.getfixturevalue("no_tree_automaton")
    result = run("sample", "two.grammar", "--max-length", 1, "-n", 1)
    assert (result.status, result.out) == (2, "")
    assert "gave up on a random tree" in result.err


def test_the_command(run, write, movement):
    write("few.trees", "(x)\n(l (m))\n(m)\n")
    result = run("diagnose", "movement.grammar", "few.trees", "--limit", 2)
    assert result.status == 1
    for text in ("rejects 1 of them", "few.trees:3", "lacks: c", "more; --all", "may be more"):
        assert text in result.out
    found = run("diagnose", "movement.grammar", "few.trees", "--all", "--json").json
    assert (found["representative"], found["all_spurious"]) == (False, True)
    assert len(found["missing"]) == found["missing_count"]
    repeat = {"relation": "dominance", "factor": ["x", "x"], "tier": ["x"]}
    assert repeat in [{name: entry[name] for name in repeat} for entry in found["spurious"]]


def test_a_search_that_gives_up_says_so(run, write, no_tree_automaton):
    # No `a` has a `b` below it, which the grammar says only in other words.
    constraints = [Constraint(Factor("a", symbol), "abc") for symbol in "bc"]
    target = ListedGrammar("abc", constraints, "trees")
    subreg.save(target, "g.grammar")
    write("all.trees", "\n".join(str(Tree.from_item(t)) for t in accepted(target, SMALL_TREES)))
    assert run("diagnose", "g.grammar", "all.trees").status == 0
    result = run("diagnose", "g.grammar", "all.trees", "--budget", 1_000)
    assert result.status == 2
    assert "Incomplete: the search gave up" in result.out
