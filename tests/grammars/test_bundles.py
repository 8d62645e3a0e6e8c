"""Constraints in features: the checker, the notation and the files, against the definitions."""

import random

import pytest

import subreg
import tree_oracle
from helpers import EXAMPLES, ROOT, accepted, random_tree
from subreg import InputError, ListedGrammar, Tree
from subreg.constraints.scope import Scope
from subreg.core.reading import Reading
from subreg.languages.trees import automaton_of_trees
from tree_oracle import LABELS, LAYERED, random_constraint

SPLIT = Reading(split_labels=":")
MOVEMENT = """items: trees
split-labels: :
tier {wh+, wh-}
  *^ over [wh-]
  under [wh+] exactly 1 [wh-]   # one mover
*[that] ◁ [nom- wh-] on {C-, wh-}
alphabet: ::C-:wh+ that::C- ::C- who::nom-:wh- whom::wh- saw::V-
end
"""


@pytest.mark.parametrize("seed", range(4))
def test_violations_are_those_of_the_definitions(seed):
    rng = random.Random(seed)
    grammar = ListedGrammar(LABELS, [random_constraint(rng) for _ in range(60)], "trees", SPLIT)
    trees = [random_tree(rng, LABELS, rng.randint(1, 9)) for _ in range(40)]
    wanted = [
        [tree_oracle.violations(tree, own) for own in grammar.all_constraints()] for tree in trees
    ]
    assert subreg.violation_matrix(grammar, trees).counts == wanted
    assert [len(verdict.violations) for verdict in grammar.check(trees)] == list(map(sum, wanted))


@pytest.mark.parametrize("seed", range(3))
def test_sisters_two_attributes_and_conditions_mean_the_same_by_every_route(seed):
    rng = random.Random(seed)
    trees = [random_tree(rng, LAYERED, rng.randint(2, 9)) for _ in range(60)]
    for ban in (tree_oracle.random_ban_of_two(rng) for _ in range(30)):
        assert Scope(LAYERED, "trees", mark=":").constraint(str(ban)) == ban
        grammar = ListedGrammar(LAYERED, [ban], "trees", SPLIT)
        wanted = [tree_oracle.violations(tree, ban) for tree in trees]
        assert [len(verdict.violations) for verdict in grammar.check(trees)] == wanted, ban
        machine = automaton_of_trees(grammar)
        assert [machine.accepts(tree.item()) for tree in trees] == [not n for n in wanted], ban
        assert not any(tree_oracle.violations(tree, ban) for tree in subreg.sample(grammar, 10))


def test_a_node_with_very_many_daughters_has_one_violation_for_each():
    ban = Scope(LABELS, "trees", mark=":").constraint("*[αn] ↔ [-αn] on []")
    flat = Tree("b", ["a:n=1", "a:b:n=2"] * 20_000)
    counts = subreg.violation_matrix(ListedGrammar(LABELS, [ban], "trees", SPLIT), [flat]).counts
    assert counts == [[40_000]]


def test_what_is_written_reads_back():
    rng = random.Random(0)
    for constraint in (random_constraint(rng) for _ in range(300)):
        again = Scope(LABELS, "trees", mark=":").constraint(str(constraint))
        assert str(again) == str(constraint)
        assert again == constraint


@pytest.mark.parametrize(
    "odd", ["a b", "N[psor]=1", "x,y", "¬p", "αq", "on", "Y", "#", "^", '"', "*", "+"]
)
def test_any_feature_can_be_written(odd, write):
    label, probe = f"w|{odd}", Tree(f"w|{odd}", [f"w|{odd}"])
    learned = subreg.learn([Tree(label, ["v|z"]), Tree("u|z", [f"t|{odd}"])], split_labels="|")
    for name in ("m.json", "m.grammar"):
        subreg.save(learned, name)
        assert subreg.load(name).all_constraints() == learned.all_constraints()
        assert not subreg.load(name).accepts(probe)


def test_a_new_word_with_known_features_is_judged(run, write):
    write("m.grammar", MOVEMENT)
    trees = "(::C-:wh+ (that::C- (blick::V- (wug::nom-:wh-))))\n(::C-:wh+ (wug::wh-))\n(zork)\n"
    result = run("check", "m.grammar", write("t.trees", trees))
    assert result.out.splitlines()[1:4] == [
        "  *[that] ◁ [nom- wh-] on {C-, wh-}",
        "    projection: (::C-:wh+ ([that::C-] ([wug::nom-:wh-])))",
        "    at: that::C- (node 2) and wug::nom-:wh- (node 4)",
    ]
    assert ("accepted  t.trees:2" in result.out, "unknown symbol: zork" in result.out) == (
        True,
        True,
    )
    assert "never saw 3 features, which played no part: blick wug zork" in result.err


def test_without_an_alphabet_any_label_is_judged(write):
    write("m.grammar", "items: trees\nlabel: all\n*[αCase] ◁ [amod -αCase] on []\nend\n")
    trees = ["(NOUN|Case=Ela (amod|Case=Ela))", "(NOUN|Case=Ela (amod|Case=Nom))", "(x (amod))"]
    assert accepted(subreg.load("m.grammar"), trees) == [trees[0], trees[2]]
    with pytest.raises(InputError, match="lists no labels"):
        subreg.sample("m.grammar")


def test_plain_labels_take_daughters_and_three_nodes(write):
    lines = [
        "items: trees",
        "alphabet: a b c",
        "under a match (b c)* on []",
        "*b ◁ b ◁ b on {b}",
        "end",
    ]
    model = subreg.load(write("m.grammar", "\n".join(lines)))
    trees = ["(a b c b c)", "(b (c (b)))", "(a c b)", "(b (c (b (b))))", "(d)"]
    assert accepted(model, trees) == trees[:2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "[nom- wh-]",
            "[nom wh-]",
            "m.grammar:6: no label has the feature `nom`. Did you mean `nom-`?",
        ),
        ("[nom- wh-]", "[nom- wh-", "bracket is missing"),
        ("exactly 1", "just 1", "write `exactly 1`"),
        ("exactly 1", "2 to 1", "smaller one first"),
        ("exactly 1", "match (", "brackets do not match"),
        ("[that]", "[αCase]", "no label has the feature `Case=…`"),
        ("^ over", "^ before", "nobody's sibling"),
        ("tier {wh+, wh-}", "", "has no tier"),
        ("end\n", "", "no `end` line"),
        ("end\n", "end\n*[that] ◁ [that] on []", "comes after `end`"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(run, write, old, new, message):
    result = run("show", write("m.grammar", MOVEMENT.replace(old, new)))
    assert (result.status, message in result.err) == (2, True), result.err


def test_each_kind_of_fault_is_drawn():
    lines = [
        "*a ◁ b ◁ ⋉",
        "*a ◁ b Y b",
        "*b Y b Y b",
        "under a at most 1 b",
        "under ^ match b",
        "*^ ◁ a ◁ b",
    ]
    grammar = ListedGrammar(
        "ab", [Scope("ab", "trees").constraint(f"{own} on []") for own in lines], "trees"
    )
    faults = {str(own.constraint): own for own in grammar.violations("(a b b b)")}
    assert len(faults) == len(lines)
    for name, fault in faults.items():
        assert name in subreg.draw(fault)._repr_svg_()


def test_a_word_of_a_treebank_is_a_bundle(write):
    rows = [
        "1\tiso\t_\tADJ\t_\tNumber=Sing|Case=Nom\t2\tamod\t_\t_",
        "2\ttalo\t_\tNOUN\t_\t_\t0\troot\t_\t_",
        "3\t.\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_",
    ]
    (tree,) = subreg.read(write("t.conllu", "\n".join(rows)), label="ALL")
    assert tree.symbols == (
        "NOUN|root",
        "ADJ|amod|Case=Nom|Number=Sing|Side=Left",
        "PUNCT|punct|Side=Right",
    )


def test_a_lexicon_has_just_the_trees_whose_features_check(write):
    lexicon = subreg.load(EXAMPLES / "english.lexicon")
    question = "(::T+:wh+:S- (will::V+:nom+:T- (see::D+:D+:V- {} {})))"
    she, her = "(she::D-:nom-:num=sg)", "(her::D-:acc:num=sg)"
    who, whom = "(who::D-:nom-:wh-:num=sg)", "(whom::D-:acc:wh-:num=sg)"
    pairs = [(who, her), (she, whom), (she, her), (who, whom), (who, ""), (whom, her), (whom, she)]
    trees = [question.format(*pair) for pair in pairs]
    assert accepted(lexicon, trees) == trees[:2]
    assert len(lexicon.alphabet) >= 150
    subreg.save(lexicon, "l.json")
    assert subreg.sample("l.json", 20, seed=3) == subreg.sample(lexicon, 20, seed=3)


def test_the_words_of_an_entry_follow_zipfs_law(write):
    drawn = subreg.sample(write("l.lexicon", "a b c :: C-\nd::C- 0.5\n"), 6_000)
    shares = [sum(tree.label[0] == word for tree in drawn) / 6_000 for word in "abcd"]
    assert shares == pytest.approx([4 / 11, 2 / 11, 4 / 33, 1 / 3], abs=0.02)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a :: D-", "no item has the category `C-`"),
        ("a :: X+ C-", "l.lexicon:1: no item has `X-`"),
        ("a :: C- wh-", "nowhere to land"),
        ("a :: C+", "has no category"),
        ("a C-", "An entry is words"),
        ("a :: C-\nb :: D- C-", "l.lexicon:2: `C-` is a category"),
        ("a :: C+ D+ C-\nb :: D+ C+ D-", "another order"),
        ("a :: C-\n*[b] ◁ [a] on []", "l.lexicon:2: no label has the feature `b`"),
    ],
)
def test_a_mistake_in_a_lexicon_is_named(run, write, text, message):
    result = run("sample", write("l.lexicon", text))
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("name", "accepts", "scores"),
    [
        ("bundles", [True, False], [None, None]),
        ("robust-bundles", [True, False], [0.0, -3.77389]),
        ("weighted-trees", [True, True], [-2.07637, -0.46209]),
    ],
)
def test_format_3_opens_whole(name, accepts, scores):
    model = subreg.load(ROOT / f"tests/fixtures/format-3/{name}.json")
    verdicts = list(model.check(["(does::V+:T- (run::D+:V- (it::D-:n=sg)))", "(does::V+:T-)"]))
    assert [own.accepted for own in verdicts] == accepts
    assert [own.score and round(own.score, 5) for own in verdicts] == scores
    assert not model.lacks_examples


def test_verdicts_on_a_treebank_as_a_sheet(run, write):
    rows = [
        "# sent_id = =s1",
        "1\tthese\t_\tDET\t_\tNumber=Plur\t2\tdet\t_\t_",
        "2\tdog\t_\tNOUN\t_\tNumber=Sing\t0\troot\t_\t_",
    ]
    write("bank.conllu", "\n".join(rows))
    write("g.grammar", "items: trees\nlabel: all\n*[αNumber] ◁ [det -αNumber] on []\nend\n")
    result = run("check", "g.grammar", "bank.conllu", "--rejected", "--format", "tsv")
    header, row = (line.split("\t") for line in result.out.splitlines())
    cells = dict(zip(header, row, strict=True))
    assert (cells["id"], cells["item"], cells["accepted"]) == ("'=s1", "these dog", "false")
    assert "“these” (word 1)" in cells["violations"]
