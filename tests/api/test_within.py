"""Constraints that hold inside the stretches between marks."""

import json
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES, accepted, all_words
from subreg import InputError

WORDS = ["ab+ba", "b+ab+a", "+ba++b", "bab", "a+bab+"]
STRETCHES = ["ab", "ba", "b", "ab", "a", "ba", "b", "bab", "a", "bab"]
GRAMMAR = "items: words\nwithin: ¦\nalphabet: a k t ¦\n*k k on {k t}\n*⋊ a on []\n*t ⋉ on []\nend"
LEARNERS = ["mtsl", "cutia", "robust", "weighted", "sl", "tsl", "sp", "forward", "alergia"]


def pieces(word):
    return [piece for piece in word.split("+") if piece] or [""]


@pytest.mark.parametrize(
    ("learner", "options"), [*((name, {}) for name in LEARNERS), ("mtsl", {"context": 2})]
)
def test_a_model_of_words_is_that_of_their_stretches(learner, options, tmp_path):
    plain = subreg.learn(STRETCHES, learner, **options)
    subreg.save(subreg.learn(WORDS, learner, within="+", **options), tmp_path / "m.json")
    model, words = subreg.load(tmp_path / "m.json"), all_words("ab+", 5)
    assert (model.alphabet, model.training) == (plain.alphabet, plain.training)
    by_piece = {"".join(v.item.symbols): v for v in plain.check(all_words("ab", 5))}
    for word, verdict in zip(words, model.check(words), strict=True):
        parts = [by_piece[piece] for piece in pieces(word)]
        assert verdict.accepted == all(part.accepted for part in parts)
        assert len(verdict.violations) == sum(len(part.violations) for part in parts)
        scores = [part.score for part in parts]
        assert verdict.score == (None if None in scores else pytest.approx(sum(scores)))
        assert all(fault.item == verdict.item and [*fault.lines()] for fault in verdict.violations)
    machine = subreg.minimise(model)
    assert accepted(machine, words) == accepted(model, words)
    assert subreg.compare(model, machine).equivalent
    assert "+" in subreg.compare(model, plain).only_first
    assert subreg.compare(model, model).equivalent


def test_violations_are_at_their_places_in_the_whole_word(run, write):
    model = subreg.load(write("g.grammar", GRAMMAR))
    assert model.accepts("ka¦ka")
    assert [fault.at for fault in model.violations("ta¦kak")] == [(3, 5)]
    assert {fault.at for fault in model.violations("at¦at")} == {
        (None, 0),
        (1, 2),
        (2, 3),
        (4, None),
    }
    assert "projection: ⋊ k ¦ [k] [k] ⋉" in run("check", "g.grammar", "-", stdin="ka¦kak").out
    (verdict,) = model.check(["kak¦kak¦x"], max_violations=1)
    assert (len(verdict.violations), verdict.more_violations, verdict.unknown) == (1, True, ("x",))
    assert subreg.violation_matrix(model, ["kak¦kak", "ka¦ka", "ta¦at"]).counts == [
        [2, 0, 0],
        [0, 0, 0],
        [0, 1, 1],
    ]
    subreg.save(model, "again.grammar")
    assert "within: ¦" in Path("again.grammar").read_text(encoding="utf-8")
    assert subreg.compare("again.grammar", model).equivalent


def test_an_automaton_says_where_in_the_word_it_is_left():
    model = subreg.learn(["ab+ab"], "forward", within="+")
    assert [fault.at for fault in model.violations("ab+b+a+ab")] == [3, 6]


@pytest.mark.parametrize(
    ("word", "options"),
    [
        ("ts a + k a", {"within": "+"}),
        ("ts a+k a", {"within": "+"}),
        ("ts.a+k.a", {"within": "+", "segment": "."}),
        ("ts a -- k a", {"within": "--"}),
        ("ts a#k a", {"within": "#"}),
    ],
)
def test_the_mark_is_found_however_the_words_are_cut(word, options, write):
    for data in ([word], write("w.txt", word)):
        model = subreg.learn(data, "sl", **options)
        assert (model.alphabet, model.training.item_count) == (("a", "k", "ts"), 2)
        assert model.accepts(f"ka{options['within']}tsa")


@pytest.mark.parametrize(("name", "mark"), [("w.tsv", "|"), ("w.csv", ";"), ("w.txt", ",")])
def test_the_mark_is_not_taken_to_separate_columns(name, mark, write):
    path = write(name, f"ab{mark}b\nba{mark}a\n")
    model = subreg.learn(path, "sl", within=mark, column=1)
    assert model.training.item_count == 4
    assert [len(verdict.item.symbols) for verdict in model.check(subreg.read(path))] == [4, 4]


def test_a_mark_of_several_characters_in_words_without_spaces():
    assert subreg.learn(["ab--b", "a-b"], "sl", within="--").training.item_count == 3


@pytest.mark.parametrize("row", ["", "+,-,-\n"])
def test_the_mark_needs_no_features_and_counts_are_kept(row, write, caplog):
    features = write("f.csv", ",syl,voice\nts,-,-\na,+,+\n" + row)
    sheet = write("w.csv", "word,n\ntsa+a,3\natsa,2\n")
    given = {"features": features, "column": "word", "count_column": "n", "within": "+"}
    model = subreg.learn(sheet, "weighted", **given)
    assert (model.alphabet, model.training.item_count) == (("a", "ts"), 8)
    assert model.score("a+tsa") == pytest.approx(model.score("a") + model.score("tsa"))
    assert "No training word has" not in caplog.text


def test_a_model_of_roots_can_judge_within_marks(run, write):
    write("t.csv", "word,ok,rating\nab+ab,yes,7\nab+ba,no,1\n")
    labels = "evaluate", "regex:ab", "t.csv", "--column", "word", "--within", "+", "--json"
    assert json.loads(run(*labels, "--label-column", "ok").out)["f1"] == 1
    assert json.loads(run(*labels, "--rating-column", "rating").out)["pearson"] == 1
    asked = "check", "regex:ab", "t.csv", "--column", "word", "--within", "+"
    assert "Accepted 1 of 2" in run(*asked).err
    assert "Accepted 1 of 2" in run(*asked, "--format", "csv").err


def test_evaluation_counts_stretches_as_seen():
    model = subreg.learn(WORDS, "weighted", within="+")
    scores = subreg.evaluate(model, ["ba+ab", "ba+aa"])
    apart = subreg.evaluate(model, ["ba", "ab", "ba", "aa"])
    assert (scores.in_training, scores.bits_per_symbol) == (1, pytest.approx(apart.bits_per_symbol))
    (row,) = subreg.cross_validate("sl", ["a+b", "b+a"], folds=2, within="+")
    assert (row.scores.good_accepted, row.scores.in_training) == (1, 2)


def test_a_ban_that_suffixes_hide_is_found_within_morphemes():
    roots = (EXAMPLES / "lexicon.txt").read_text(encoding="utf-8").split()
    words = [f"{root}+{suffix}" for root, suffix in zip(roots, ["ta", "tä"] * 300, strict=False)]
    features = EXAMPLES / "lexicon-features.csv"
    model = subreg.learn(words, "robust", within="+", features=features)
    assert (model.accepts("kana+tä"), model.accepts("kanä+tä")) == (True, False)
    unmarked = [word.replace("+", "") for word in words]
    assert subreg.learn(unmarked, "robust", features=features).accepts("kanätä")
    (fault,) = model.violations("kanä")
    shown = subreg.explain(model, fault.constraint).shown
    assert shown
    assert all("".join(each.item.symbols) == roots[each.item.line - 1] for each in shown)
    table = subreg.cooccurrence(["a+ä", "aa+ää"], "a ä", within="+")
    assert table.observed == {("a", "a"): 1, ("a", "ä"): 0, ("ä", "a"): 0, ("ä", "ä"): 1}


def test_bad_words_give_the_stretches_that_no_good_word_has():
    model = subreg.learn(["a+aa", "aaa"], "rpni", bad=["a+b"], within="+")
    assert accepted(model, ["a+aaaa", "a+b", "b"]) == ["a+aaaa"]
    with pytest.raises(InputError, match="each stretch of this bad word"):
        subreg.learn(["a+b"], "rpni", bad=["b+a"], within="+")


def test_an_update_keeps_the_mark_and_refuses_another():
    model = subreg.learn(["b+ab"], update=subreg.learn(["a+ba"], within="+"))
    assert subreg.compare(model, subreg.learn(["a+b+ab+ba"], within="+")).equivalent
    with pytest.raises(InputError, match="different within="):
        subreg.learn(["a+b"], update=subreg.learn(["ab"]), within="+")


def test_samples_and_diagnoses_are_of_single_stretches(caplog):
    model = subreg.learn(["ab+ab"], "sl", within="+")
    assert list(subreg.sample(model, 1)) == [("a", "b")]
    assert "also accepts several, joined by +" in caplog.text
    assert subreg.diagnose(model, ["ab+ab"]).representative


def test_a_mark_that_cannot_work_is_refused_or_noted(run, write):
    write("w.txt", "a.b\n")
    assert "No word has the mark of --within '+'" in run("learn", "w.txt", "--within", "+").err
    assert run("learn", "w.txt", "--within", ".", "--segment", ".").status == 2
    assert run("learn", "w.txt", "--within", "a b").status == 2
    write("t.trees", "(a + b)\n")
    trees = run("learn", "t.trees", "--within", "+", "--json")
    assert ("no effect" in trees.err, json.loads(trees.out)["symbols"]) == (True, 3)
