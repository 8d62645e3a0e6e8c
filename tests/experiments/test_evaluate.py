"""`evaluate`: scores of one model, labelled sheets, and cross-validation."""

import pytest

import subreg
from helpers import EXAMPLES, all_words
from subreg import Item
from subreg.experiments.evaluation import cross_validate

MODEL = "regex:(ab)+"
SHEET = "word,label\nab,legal\nabab,legal\naba,legal\nba,illegal\nababab,illegal-long\n"
SCORES = {"good_accepted": 2 / 3, "bad_rejected": 1 / 2, "f1": 2 / 3, "unknown": 0}
BY_NAME = ("--label-column", "label", "--good-label", "legal")
BY_NUMBER = ("--label-column", "2", "--good-label", "legal")


def scores(result):
    assert result.status == 0, result.err
    return {name: result.json[name] for name in SCORES}


def test_two_files(run, write):
    files = "--good", write("g.txt", "ab\nabab\naba\n"), "--bad", write("b.txt", "ba\nababab\n")
    assert scores(run("evaluate", MODEL, *files, "--json")) == pytest.approx(SCORES)
    assert run("evaluate", MODEL, *files, "--train", write("t.txt", "ab\nba\nb\n")).out == (
        "Good accepted: 2 of 3 (66.67%); 33.33% wrongly rejected\n"
        "Bad rejected: 1 of 2 (50.00%); 50.00% wrongly accepted\n"
        "F1: 0.6667\n"
        "In the training data: 2 of 5 test items\n"
    )
    alone = run("evaluate", MODEL, *files[:2], "--json").json
    assert (alone["bad_rejected"], alone["f1"], alone["in_training"]) == (None, None, None)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("s.csv", SHEET, BY_NAME),
        ("s.csv", SHEET, BY_NUMBER),
        ("s.csv", SHEET, (*BY_NUMBER, "--header")),
        ("s.csv", SHEET, (*BY_NUMBER, "--column", "word")),
        ("s.txt", SHEET.replace(",", "\t").partition("\n")[2], BY_NUMBER),
        ("s.txt", SHEET.partition("\n")[2], BY_NUMBER),
        (
            "s.csv",
            "\ufeffTest items;\r\n;\r\n" + SHEET.replace(",l", ",L").replace(",", ";"),
            BY_NAME,
        ),
        (
            "s.tsv",
            "legal\tab\nlegal\tabab\nlegal\taba\nno\tba\nno\tababab",
            ("--label-column", 1, "--good-label", "legal"),
        ),
        ("s.csv", SHEET.replace("\n", ",x\n"), (*BY_NAME, "--column", "word")),
        ("-", SHEET, BY_NAME),
    ],
)
def test_a_labelled_sheet_however_it_was_saved(run, write, name, text, options):
    result = run("evaluate", MODEL, write(name, text), *options, "--json", stdin=text)
    assert scores(result) == pytest.approx(SCORES)


def test_a_sheet_of_trees(run, write):
    subreg.save(subreg.learn([subreg.Tree.parse("(a (b))")]), "m.json")
    write("s.tsv", "(a (b))\tlegal\n(b (a))\tlegal\n(b)\tno\n")
    found = scores(run("evaluate", "m.json", "s.tsv", *BY_NUMBER, "--json"))
    assert (found["good_accepted"], found["bad_rejected"]) == (0.5, 1)


def test_unknown_symbols_are_counted_and_draw_a_warning(run, write):
    arguments = ["evaluate", MODEL, "--bad", write("b.txt", "#ab#\n#ba#\n"), "--json"]
    marked, stripped = run(*arguments), run(*arguments, "--edge", "#")
    assert (marked.json["unknown"], marked.json["bad_rejected"]) == (2, 1)
    assert "unknown symbols are in 2 test items" in marked.err
    assert (stripped.json["unknown"], stripped.json["bad_rejected"], stripped.err) == (0, 0.5, "")


def test_a_saved_robust_model_knows_its_training_items(write):
    subreg.save(subreg.learn(["ab", "ba", "aa"], "robust"), "m.json")
    assert subreg.evaluate(subreg.load("m.json"), ["ab", "bb"], [["b", "a"]]).in_training == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a MODEL"),
        ([MODEL], "nothing to test on"),
        ([MODEL, "s.csv"], "say what this is"),
        ([MODEL, "s.csv", *BY_NAME[2:]], "Add --label-column"),
        ([MODEL, "s.csv", *BY_NAME[:3], "leg"], "has: legal (3), illegal (1)"),
        ([MODEL, "s.csv", *BY_NAME, "--column", "2"], "cannot hold both"),
        ([MODEL, "s.csv", "--label-column", "3", *BY_NAME[2:]], "no column 3"),
        ([MODEL, "gap.csv", *BY_NAME], "gap.csv:7: there is no label"),
        ([MODEL, "noword.csv", *BY_NAME], "noword.csv:7: there is no item"),
        ([MODEL, "g.txt", *BY_NUMBER], "Put a tab between the columns"),
        ([MODEL, "--good", "g.txt", "--folds", "2"], "is for cross-validation"),
        (["--learner", "sl", "--bad", "g.txt"], "Name them with --good"),
        (["--learner", "x", "--good", "g.txt"], "no learner 'x'"),
        (["--learner", "sl", "--good", "g.txt"], "--folds takes a number from 2"),
        (["--learner", "sl", "--good", "g.txt", "--folds", "3", "--sizes", "3"], "from 1 to 2"),
        (["--learner", "sl", "--good", "g.txt", "--features", "ipa"], "sl takes no --features"),
    ],
)
def test_mistakes_get_a_message(run, write, arguments, message):
    write("s.csv", SHEET), write("g.txt", "a\nb\nab\n")
    write("gap.csv", SHEET + "bb,\n"), write("noword.csv", SHEET + ",legal\n")
    result = run("evaluate", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_each_item_is_tested_once_by_a_model_that_has_not_seen_it():
    good, bad = [Item(word) for word in all_words("ab", 3)[1:]], [Item("aaaa"), Item("c")]
    trained = []

    def memorise(items, bad):
        trained.append(list(items))
        return subreg.load("regex:aaaa|" + "|".join(item.symbols for item in items))

    small, full = cross_validate({"memory": memorise}, good, bad, 4, [3], seed=0)
    assert (small.size, full.size) == (3, 10)
    assert (full.scores.good, full.scores.accepted_good, full.scores.in_training) == (14, 0, 0)
    assert (full.scores.bad_rejected, full.scores.unknown) == (0.5, 1)
    assert all(sum(item in fold for fold in trained[4:]) == 3 for item in good)
    assert trained[:4] == [fold[:3] for fold in trained[4:]]


def test_repeated_items_are_reported_as_seen():
    (result,) = subreg.cross_validate("mtsl", ["ab"] * 6 + ["ba"], folds=7)
    assert (result.scores.in_training, result.scores.accepted_good) == (6, 6)


def test_several_learners_share_one_seeded_table(run, write):
    learners = ["--learner", "mtsl", "--learner", "kl", "--learner", "robust"]
    data = ["--good", EXAMPLES / "lexicon.txt", "--bad", write("b.txt", "takä\n"), "--folds", 2]
    rows = run("evaluate", *learners, *data, "--sizes", 20, "-l", 1, "--json").json_lines
    assert [(row["learner"], row["size"]) for row in rows] == [
        (learner, size) for learner in learners[1::2] for size in (20, 251)
    ]
    assert rows[0]["good_accepted"] < rows[1]["good_accepted"] < 0.5 < rows[5]["good_accepted"]
    by_seed = [run("evaluate", *learners[:2], *data, "--seed", seed, "--json") for seed in (0, 1)]
    assert by_seed[0].json == rows[1] != by_seed[1].json
