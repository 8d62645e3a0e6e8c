"""Subtypes, several values, the order of features, and constraints that can match nothing."""

import json
import logging
import random

import pytest

import subreg
from helpers import ROOT
from subreg import Tree

UD = "items: trees\nlabel: all\n{}\nend\n"


def sentence(*words):
    """The first word is the head of the others. Each is a tag, a relation and features."""
    rows = [
        [number, "w", "w", tag, "_", features, int(number > 1), relation, "_", "_"]
        for number, (tag, relation, features) in enumerate(map(str.split, words), 1)
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


@pytest.mark.parametrize(
    ("noun", "adjective", "agree"),
    [
        ("Fem", "Fem,Masc", True),
        ("Fem,Neut", "Fem,Masc", True),
        ("Masc,Neut", "Neut", True),
        ("Neut", "Fem,Masc", False),
        ("Com,Neut", "Fem,Masc", False),
    ],
)
def test_values_that_overlap_agree(noun, adjective, agree, run, write):
    write("g.grammar", UD.format("*[αGender] ◁ [amod -αGender] on []"))
    write("t.conllu", sentence(f"NOUN root Gender={noun}", f"ADJ amod Gender={adjective}"))
    assert run("check", "g.grammar", "t.conllu").status == (0 if agree else 1)


@pytest.mark.parametrize(
    ("position", "word", "matches"),
    [
        ("Case=Acc", "NOUN obj Case=Acc,Dat", True),
        ("Case=Dat", "NOUN obj Case=Acc,Dat", True),
        ("¬Case=Dat", "NOUN obj Case=Acc,Dat", False),
        ('"Case=Acc,Dat"', "NOUN obj Case=Acc", False),
        ("nsubj", "NOUN nsubj:pass _", True),
        ("¬nsubj", "NOUN nsubj:pass _", False),
        ("nsubj:pass", "NOUN nsubj _", False),
        ("nsubj:_", "NOUN nsubj:pass _", False),
        ("nsubj:_", "NOUN nsubj _", True),
    ],
)
def test_a_word_has_each_of_its_values_and_the_relation_of_its_subtype(
    position, word, matches, run, write
):
    write("g.grammar", UD.format(f"*[VERB] ◁ [{position}] on []"))
    assert (
        run("check", "g.grammar", write("t.conllu", sentence("VERB root _", word))).status
        == matches
    )


def syncretic_treebank():
    rng, sentences = random.Random(0), []
    for _ in range(400):
        gender = rng.choice(["Fem", "Masc", "Neut"])
        shown = "Fem,Masc" if gender != "Neut" and rng.random() < 0.3 else gender
        others = [f"NOUN nmod Gender={rng.choice(['Fem', 'Masc', 'Neut'])}"] * rng.randint(0, 9)
        adjective = f"ADJ {rng.choice(['amod', 'amod:att'])} Gender={shown}"
        sentences.append(sentence(f"NOUN root Gender={gender}", adjective, *others))
    return "".join(sentences)


@pytest.mark.parametrize("learner", ["robust", "weighted"])
def test_learners_find_no_exception_in_values_that_overlap(learner, write):
    model = subreg.learn(write("t.conllu", syncretic_treebank()), learner, label="all")
    listed = json.loads(str(subreg.show(model, "json")))["constraints"]
    agreement = [entry for entry in listed if entry.get("variable") == "Gender"]
    assert agreement[0]["observed"] == 0
    assert not model.accepts("(NOUN|root|Gender=Neut (ADJ|amod:att|Gender=Fem,Masc|Side=Right))")
    assert model.accepts("(NOUN|root|Gender=Fem (ADJ|amod:att|Gender=Fem,Masc|Side=Right))")


@pytest.mark.parametrize("name", ["robust", "weighted", "bufia"])
def test_a_grammar_learned_in_format_3_keeps_its_classes(name):
    folder = ROOT / "tests/fixtures/format-3-subtypes"
    model = subreg.load(folder / f"{name}.json")
    answers = json.loads((folder / "answers.jsonl").read_text())
    verdicts = list(model.check(answers["trees"]))
    assert [verdict.accepted for verdict in verdicts] == answers[name]["accepted"]
    assert [verdict.score for verdict in verdicts] == pytest.approx(answers[name]["scores"])


@pytest.mark.parametrize(
    ("constraint", "said"),
    [
        ("*[VERB αPerson] ◁ [nsbuj -αPerson] on []", "`nsbuj`. Did you mean `nsubj`?"),
        ("*[Verb αPerson] ◁ [nsubj -αPerson] on []", "`Verb`. Did you mean `VERB`?"),
        ("*[VERB αperson] ◁ [nsubj -αperson] on []", "`person=…`. Did you mean `Person`?"),
        ("*[Verb] ◁ [nsbuj] on []", "`VERB`? Nor has any `nsbuj`. Did you mean `nsubj`?"),
        ("*[VERB] ◁ [¬nsbuj] on []", "no label has: `nsbuj`"),
        ("*[VERB] ◁ [nsubj] on {VERB, PRNO}", "`PRNO`. Did you mean `PRON`?"),
        ("*[VERB] ◁ [nsubj] on [VERB]", "no label on its tier is `[nsubj]`"),
        ("under [VERB] at most 1 [VERB nsubj] on []", "no label is `[VERB nsubj]`"),
        ("*[VERB αCase] ◁ [nsubj -αCase] on []", "no `[VERB]` has a value of Case"),
    ],
)
def test_a_typed_constraint_that_can_match_nothing_is_named(constraint, said, run, write):
    write("t.conllu", sentence("VERB root Person=3", "PRON nsubj Case=Nom|Person=1"))
    write("g.grammar", UD.format(constraint))
    subreg.save(subreg.load("g.grammar"), "g.json")
    for model in ("g.grammar", "g.json"):
        assert said in run("check", model, "t.conllu").err
    assert said in run("violations", "g.grammar", "t.conllu").err


def test_a_constraint_that_can_match_gets_no_note(run, write):
    write("t.conllu", sentence("VERB root Person=3", "PRON nsubj:pass Person=3"))
    write("g.grammar", UD.format("*[VERB αPerson] ◁ [nsubj -αPerson] on []"))
    assert run("check", "g.grammar", "t.conllu").err == "Accepted 1 of 1 tree (100.0%).\n"


def test_python_is_told_too(write, caplog):
    model = subreg.load(write("g.grammar", UD.format("*[VERB] ◁ [nsbuj] on []")))
    with caplog.at_level(logging.WARNING, "subreg.notes"):
        list(model.check(["(VERB (nsubj))", "(VERB (obj))"]))
    assert "`nsbuj`" in caplog.text


@pytest.mark.parametrize("learner", ["robust", "weighted"])
def test_learning_names_a_typed_constraint_that_can_match_nothing(learner, run, write):
    write("t.trees", "(V:x (N:y))\n(V:y (N:x) (N:x))\n")
    write("h.txt", "*[V N] ◁ [x] on []")
    learned = run(
        "learn", "t.trees", "--split-labels", ":", "--learner", learner, "--constraints", "h.txt"
    )
    assert "can match nothing: no label is `[V N]`" in learned.err


@pytest.mark.parametrize(
    "lines", ["*sh a on []", "*{sh zh} … a", "context: 2\n*sh/a_ … a", "*a sh a on {a sh}"]
)
def test_a_constraint_on_words_that_can_match_nothing_is_named(lines, run, write):
    write("g.grammar", f"items: words\nalphabet: a h s sh zh\n{lines}\nend\n")
    assert "no item has sh" in run("check", "g.grammar", write("w.txt", "s h a\na s h\n")).err
    assert "no item" not in run("check", "g.grammar", write("w.txt", "sh a\na s h\n")).err


def agreeing_trees():
    rng = random.Random(0)
    numbers = (rng.choice(["sg", "pl"]) for _ in range(400))
    return [f"(V:num={n} (N:num={n}) (A{place}))" for place, n in enumerate(numbers)]


def expected_counts(model):
    listed = json.loads(str(subreg.show(model, "json")))["constraints"]
    return {entry["name"]: entry["expected"] for entry in listed}


def test_each_constraint_expects_the_same_typed_as_learned(write):
    trees = write("t.trees", "\n".join(agreeing_trees()))
    learned = expected_counts(subreg.learn(trees, "robust", split_labels=":"))
    (agreement,) = (name for name in learned if "α" in name)
    for name, same in [("*[V αnum] ◁ [N -αnum] on []", agreement), (agreement, agreement)]:
        typed = subreg.learn(trees, "robust", split_labels=":", constraints=write("h.txt", name))
        assert list(expected_counts(typed).values()) == pytest.approx([learned[same]])


def test_a_learned_grammar_of_islands_is_borne_out_when_it_is_typed(write):
    trees = list(subreg.sample(ROOT / "examples/english.lexicon", 600, seed=0))
    learned = expected_counts(subreg.learn(trees, "robust", split_labels=":"))
    distant = [name for name in learned if not name.endswith("on []")]
    assert len(distant) >= 5
    write("h.txt", "\n".join(distant))
    typed = expected_counts(subreg.learn(trees, "robust", split_labels=":", constraints="h.txt"))
    close = [name for name in distant if typed.get(name) == pytest.approx(learned[name], rel=0.2)]
    assert len(close) >= 0.75 * len(distant)


@pytest.mark.parametrize("learner", ["weighted", "robust", "bufia"])
def test_the_order_of_features_never_matters(learner):
    rng = random.Random(1)

    def spelled(tree, order):
        label = ":".join(order(tree.label.split(":")))
        return Tree(label, [spelled(child, order) for child in tree.children])

    texts = ["(B (A:x) (A:x))", "(A:x)", "(B:y (A:z:n=1))", "(A:x:n=2 (B:n=2:y) (B))"]
    trees = [Tree.parse(text) for text in texts]
    sample = trees + [Tree(rng.choice(trees).label, rng.choices(trees, k=2)) for _ in range(60)]
    probes = [Tree("B"), Tree.parse("(A:x (A:y:z))"), Tree.parse("(B:n=1 (A:n=2))"), *trees]
    answers = []
    for order in (list, reversed, lambda features: rng.sample(features, len(features))):
        model = subreg.learn([spelled(tree, order) for tree in sample], learner, split_labels=":")
        verdicts = model.check([spelled(tree, order) for tree in probes])
        answers.append([(verdict.accepted, verdict.score) for verdict in verdicts])
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("leaf", ["(NP *T*-1)", "(NP *pro*)", "(NP (-NONE- 0))", "(C 0)", "(NP *)"])
def test_dropping_empty_categories_is_announced(leaf, run, write):
    write("t.ptb", f"(S {leaf} (V left))")
    assert "left out the empty categories" in run("learn", "t.ptb", "--drop-words").err


def test_numerals_and_asterisks_are_words(run, write):
    write("t.ptb", "(S (CD 0) (SYM *) (NFP ***) (V left))")
    assert "empty" not in run("learn", "t.ptb", "--drop-words").err


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2003"])
def test_any_space_in_a_constraints_file_is_a_space(space, run, write):
    write("h.txt", "*[][] on [] if identical\n*a b on {a b}\n".replace(" ", space))
    write("w.txt", "abc\nbca\ncab\n")
    run("learn", "w.txt", "--learner", "weighted", "--constraints", "h.txt", "-o", "m.json")
    assert set(expected_counts("m.json")) == {"*[][] on [] if identical", "*a b on {a b}"}
