"""The worked examples of *Syntactic Learning over Tree Tiers*."""

import re

import pytest

import oracle
import subreg
from helpers import EXAMPLES, all_trees, all_words, constraint_set, gorn
from subreg import Factor, Tree

# Factor: CUTIA's tier (Table 3), and MTSL-BUFIA's tiers (Table 4).
TABLES_3_AND_4 = {
    "aa": ("abc", "ab ac"),
    "ac": ("abc", "abc"),
    "ad": ("abcde", "abd acd ade"),
    "ae": ("abce", "ace abe"),
    "ba": ("abcd", "abcd"),
    "be": ("bcde", "bcde"),
    "cb": ("abce", "abce"),
    "cc": ("abc", "ac bc"),
    "cd": ("bcde", "bcd cde"),
    "db": ("abde", "abde"),
    "dc": ("abcd", "acd bcd"),
    "dd": ("bde", "bd de"),
    "ea": ("abde", "abe ade"),
    "ec": ("abcde", "ace bce cde"),
    "ed": ("bde", "bde"),
    "ee": ("bde", "be de"),
}


def tree_constraints(rows):
    relations = {">": "dominance", "Y": "sibling"}
    return {
        ((left.strip("^") or None, right.strip("$") or None, relations[sign]), frozenset(tier))
        for (left, sign, right), tier in (row.split(":") for row in rows.split())
    }


# Section 3.1, with the c ◁ l that its list lacks and its tables have.
MOVEMENT = tree_constraints(
    "^>m:lm m>m:lm l>$:lm mYm:lm ^>c:lmc m>c:lmc c>$:lmc c>l:lmc cYc:lmc mYc:lmc cYm:lmc"
)
TABLES_2_AND_5 = tree_constraints(
    "^>m:ml ^>c:cl m>m:ml m>c:mcl c>l:mcl c>$:mc l>$:ml mYm:ml mYc:mcl cYm:mcl cYc:cl"
)


@pytest.mark.parametrize(("learner", "column"), [("cutia", 0), ("mtsl", 1)])
def test_tables_3_and_4(learner, column):
    learned = constraint_set(subreg.learn(EXAMPLES / "abc.txt", learner))
    assert {(factor, tier) for factor, tier in learned if None not in factor} == {
        ((*factor, "dominance"), frozenset(tier))
        for factor, row in TABLES_3_AND_4.items()
        for tier in row[column].split()
    }


def test_intervener_sets_of_table_4():
    words = (EXAMPLES / "abc.txt").read_text().split()
    found = {v for word in words for factor, v in subreg.paths(word) if factor == Factor("a", "d")}
    assert found == set(map(frozenset, ["bce", "bcea", "bced", "abcde"]))


def test_cutia_accepts_abd_and_mtsl_learns_the_language():
    assert subreg.learn(EXAMPLES / "abc.txt", "cutia").accepts("abd")
    model = subreg.learn(EXAMPLES / "abc.txt")
    assert not model.accepts("abd")
    words = all_words("abcde", 7)
    expected = [re.fullmatch("(ab+c|eb+d)+", word) is not None for word in words]
    assert [verdict.accepted for verdict in model.check(words, max_violations=0)] == expected


def ends_in_m_or_x(tree):
    return all(map(ends_in_m_or_x, tree.children)) if tree.children else tree.label in "mx"


@pytest.fixture(scope="module")
def movement_language():
    trees = [tree for size in range(1, 7) for tree in all_trees("lmcx", size)]
    # The root and the leaves alone rule out most of them, which spares the oracle many seconds.
    likely = (tree for tree in trees if tree.label in "lx" and ends_in_m_or_x(tree))
    language = [tree for tree in likely if oracle.accepts(MOVEMENT, "lmcx", gorn(tree))]
    assert len(language) == 2_121
    return trees, [tree.item() for tree in trees], language


@pytest.mark.parametrize("learner", ["cutia", "mtsl"])
def test_tables_2_and_5(learner, movement_language):
    trees, items, language = movement_language
    model = subreg.learn(language, learner)
    empty_projection = tree_constraints("^>$:xl ^>$:xm" if learner == "mtsl" else "^>$:xlm")
    assert constraint_set(model) == TABLES_2_AND_5 | empty_projection
    verdicts = model.check(items, max_violations=0)
    assert [tree for tree, v in zip(trees, verdicts, strict=True) if v.accepted] == language
    assert constraint_set(subreg.learn(EXAMPLES / "movement.trees", learner)) == constraint_set(
        model
    )


def test_that_trace_needs_mtsl():
    tests = list(subreg.read(EXAMPLES / "that-trace-test.trees"))
    training = {Tree.from_item(item) for item in subreg.read(EXAMPLES / "that-trace.trees")}
    assert not training & set(map(Tree.from_item, tests))
    grammatical = [not item.name.startswith("*") for item in tests]
    assert grammatical == [True, True, False, False]

    verdicts = list(subreg.learn(EXAMPLES / "that-trace.trees").check(tests))
    assert [verdict.accepted for verdict in verdicts] == grammatical
    for verdict in verdicts[2:]:
        assert "*that ◁ who.subj on {C that who.subj}" in [
            str(violation.constraint) for violation in verdict.violations
        ]

    # The spine's T and V come onto CUTIA's tier with C, and then they hide every violation.
    cutia = subreg.learn(EXAMPLES / "that-trace.trees", "cutia")
    assert "*that ◁ who.subj on {C T V that who.subj}" in map(str, cutia.constraints())
    assert all(verdict.accepted for verdict in cutia.check(tests))


def test_toy_harmony_is_recovered():
    model = subreg.learn(EXAMPLES / "harmony.txt")
    target = subreg.load(EXAMPLES / "harmony.grammar")
    words = all_words(model.alphabet, 6)
    verdicts = [[v.accepted for v in m.check(words, max_violations=0)] for m in (model, target)]
    assert verdicts[0] == verdicts[1]
    assert model.accepts("tikitakiti")
    assert not model.accepts("takitikä")
