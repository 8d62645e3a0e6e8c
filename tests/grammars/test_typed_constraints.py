"""Constraints and tiers as a linguist types them: `*d #`, and `--tier 'a, ä'`."""

import pytest

import subreg
from helpers import EXAMPLES
from subreg import InputError

WORDS = "items: words\nalphabet: a d t 1 C#\nclass [+voice] {a d}\ntier {a d t C#}\n"
TREES = "items: trees\nalphabet: l m\ntier {l m}\n"


def constraints(write, text):
    return list(subreg.load(write("g.grammar", text + "\nend\n")).constraints())


@pytest.mark.parametrize(
    "line",
    [
        "*d #", "*# d", "*#d", "*d#", "*d  #", "*d ##", "*# d #", "*{d t}#", "*{d #} a",
        "*[+voice] #", "*[+voice]#", "*d # on {d t}", "*d  # on {d x}", "*d# on {d t}",
        "*d #  # final devoicing", "*# d  # no initial d", "*a d # t", "*a  #  t",
        "*a # [+voice]", "*a … #",
    ],
)  # fmt: skip
def test_a_hash_within_a_constraint_points_to_the_edge_marks(write, line):
    with pytest.raises(InputError, match=r"grammar:5: .*the end as \$"):
        constraints(write, WORDS + line)


@pytest.mark.parametrize("line", ["*# over m", "*l over #", "*l ◁ #  # a leaf", "*l over# "])
def test_a_hash_within_a_constraint_on_trees(write, line):
    with pytest.raises(InputError, match=r"the end as \$|`\*a over b`"):
        constraints(write, TREES + line)


@pytest.mark.parametrize(
    ("head", "line", "comment"),
    [
        (WORDS, "*d $", " # final devoicing"),
        (WORDS, "*d $", " #"),
        (WORDS, "*a d", ' # a rare "pair'),
        (WORDS, "*a d", " #rare"),
        (WORDS, "*a d", " ## see # 2"),
        (WORDS, "*a d", " # on the whole"),
        (WORDS, "*a d", "  # 1"),
        (WORDS, "*a C#", "\t# t"),
        (WORDS, "*a d on {a d}", " # 1"),
        (WORDS, "tier {a d}", " # t"),
        (TREES, "*l over m", " # l"),
    ],
)
def test_a_comment_is_still_a_comment(write, head, line, comment):
    assert constraints(write, head + line + comment) == constraints(write, head + line)


@pytest.mark.parametrize(
    "text",
    [
        WORDS + "tier {d #}",
        WORDS + "class [+edge] {# t}",
        WORDS + "*d $ on {d #}",
        "items: words\nalphabet: a d # t k",
        "items: words\nalphabet: a d #",
        "items: words\nalphabet: # a d",
        "items: words\nedge: #\nalphabet: a d",
    ],
)
def test_a_hash_among_symbols(write, text):
    with pytest.raises(InputError, match='"#"'):
        constraints(write, text)


def test_a_quoted_hash_is_a_symbol(write):
    text = 'items: words\nalphabet: d "#" # two symbols\n*d "#" on {d "#"} # d\nend'
    model = subreg.load(write("g.grammar", text))
    assert (model.accepts("d#"), model.accepts("#d")) == (False, True)


def test_explain_does_not_cut_its_constraint_short():
    with pytest.raises(InputError, match=r"the end as \$"):
        subreg.explain(subreg.learn(["da", "ta"]), "*d # on {a d}")


@pytest.mark.parametrize(
    "typed",
    [
        "a, ä", "a,ä", "{a ä}", "{a, ä}", "{aä}", "[a ä]", "/a ä/", "a; ä", " a ä, ", "a,a\u0308",
        "{'a', 'ä'}", '["a","ä"]', "{ a ä }",
    ],
)  # fmt: skip
def test_a_tier_as_people_type_it(run, typed):
    learn = ["learn", EXAMPLES / "harmony.txt", "--learner", "tsl", "--tier"]
    assert run(*learn, typed).out == run(*learn, "a ä").out != ""
    assert repr(subreg.draw("katä", tier=typed)) == "<picture: k a t ä on {a ä}>"


def test_evaluate_and_trees_take_such_a_tier(run):
    evaluate = ["evaluate", "--good", EXAMPLES / "harmony.txt", "--learner", "tsl", "--tier"]
    assert run(*evaluate, "a, ä").out == run(*evaluate, "a ä").out != ""
    assert repr(subreg.draw("(S (NP) (V))", tier="{NP,S}")).endswith("on {NP S}>")
    assert repr(subreg.draw("(S (N) (P))", tier="NP")).endswith("on {NP}>")


@pytest.mark.parametrize(
    ("typed", "tier"), [("a , b", ",ab"), ("a, b", "ab"), ("{ a }", "{a}"), ('"," a', ",a")]
)
def test_punctuation_that_the_data_has_is_a_symbol(typed, tier):
    assert subreg.learn(["a,b", "{a}"], "tsl", tier=typed, segment="characters").tier == set(tier)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("[+syllabic]", "names features"),
        ("as i", "Write it as a s"),
        ("a,i", "also a symbol"),
        ("x, z", "no symbol of the tier {x z}"),
    ],
)
def test_a_tier_that_cannot_be_meant_so(typed, message):
    with pytest.raises(InputError, match=message):
        subreg.learn(["sa,li"], "tsl", tier=typed)


def test_symbols_of_a_tier_that_are_absent_are_named(caplog):
    subreg.learn(["sali"], "tsl", tier="a, e, i")
    subreg.draw("sali", tier="o, u")
    assert "tier's e never occurs" in caplog.text
    assert "No symbol of the tier {o u}" in caplog.text
