"""Sheets that have good and bad items together."""

from pathlib import Path

import pytest

import subreg

SHEETS = {
    "truth.txt": "abab\tTRUE\nabba\tFALSE\n",
    "digits.tsv": "abab\t1\nabba\t0\n",
    "signs.tsv": "abab\t+\nabba\t−\n",
    "stars.tsv": "abab\tok\nabba\t*\n",
    "headed.csv": "word,judgement\nabab,Legal\nabba,illegal-geminate\n",
    "spaced.tsv": "a b a b\tgrammatical\na b b a\tungrammatical\n",
    "german.csv": "abab;WAHR\nabba;FALSCH\n",
    "french.tsv": "abab\tVRAI\nabba\tFAUX\n",
    "turkish.tsv": "abab\tDOĞRU\nabba\tYANLIŞ\n",
    "answers.tsv": "abab\toui\nabba\tNon\n",
    "starred.tsv": "abab\tgrammatical\nabba\t*\n",
}


def verdicts(model):
    return model.accepts("abab"), model.accepts("abba")


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("options", [(), ("--column", 1), ("--column", 1, "--learner", "rpni")])
def test_a_labelled_sheet_needs_its_option(run, write, name, options):
    result = run("learn", write(name, SHEETS[name]), *options)
    if "rpni" in options:
        assert (result.status, "--label-column" in result.err) == (2, True)
    else:
        assert (result.status, "add --label-column 2" in result.err) == (2, True)


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("learner", ["sl", "rpni"])
def test_no_bad_word_is_learned_as_good(run, write, name, learner):
    write(name, SHEETS[name])
    result = run("learn", name, "--label-column", 2, "--learner", learner, "-o", "m.json")
    assert verdicts(subreg.load("m.json")) == (True, False)
    assert ("left out 1 bad item" in result.err) == (learner == "sl")


def test_labels_on_standard_input_and_in_several_files(run, write):
    options = "--label-column", 2, "--learner", "edsm", "-o", "m.json"
    assert run("learn", "-", *options, stdin=SHEETS["truth.txt"]).status == 0
    assert verdicts(subreg.load("m.json")) == (True, False)
    files = [
        Path(write("a.tsv", "abab\tyes\naa\tno\n")),
        Path(write("b.tsv", "b\tyes\nabba\tno\n")),
    ]
    model = subreg.learn(files, "rpni", label_column=2)
    assert [model.accepts(word) for word in ("abab", "b", "aa", "abba")] == [1, 1, 0, 0]


def test_bad_rows_at_the_end_of_a_long_sheet(write):
    rows = "".join(f"{n:b}x\tlegal\n" for n in range(7_000))
    assert subreg.learn(write("good.tsv", rows), "sl").training.item_count == 7_000
    with pytest.raises(subreg.InputError, match=r"illegal \(1\)\. If it does, add label_column=2"):
        subreg.learn(write("both.tsv", rows + "xx\tillegal\n"), "sl")


def test_labels_after_a_space(run, write):
    write("s.txt", "abab TRUE\nabba FALSE\n")
    assert "add --separator space and --label-column 2" in run("learn", "s.txt").err
    assert verdicts(subreg.learn("s.txt", "sl", separator="space", label_column=2)) == (True, False)
    assert subreg.learn(write("kana.txt", "ko no\nso no\n"), "sl").alphabet == ("ko", "no", "so")


def test_other_labels_need_the_good_one_named(run, write):
    write("s.tsv", "attested\tabab\nmarginal\tbb\nunattested\tabba\n")
    assert "add --label-column 1" in run("learn", "s.tsv", "--column", 2).err
    unclear = run("learn", "s.tsv", "--label-column", 1)
    assert (unclear.status, "`marginal`" in unclear.err, "--good-label" in unclear.err) == (2, 1, 1)
    model = subreg.learn("s.tsv", "sl", label_column=1, good_label="attested", header=False)
    assert verdicts(model) == (True, False)


@pytest.mark.parametrize(("good", "bad"), [("gut", "schlecht"), ("x", ""), ("1", "?")])
def test_any_other_two_values_get_a_note(run, write, good, bad):
    write("s.tsv", f"abab\t{good}\nabba\t{bad}\nab\t{good.upper()}\n")
    learning = "learn", "s.tsv", "--column", 1, "--learner", "sl"
    assert "add --label-column 2 and --good-label" in run(*learning).err
    assert "--label-column" not in run(*learning, "--label-column", "none").err


@pytest.mark.parametrize("cells", ["NVA", "NNN", "373"])
def test_other_columns_get_no_note_about_labels(run, write, cells):
    write("s.tsv", "".join(f"{'ab' * n}\t{cell}\n" for n, cell in enumerate(cells, 1)))
    result = run("learn", "s.tsv", "--column", 1, "--learner", "sl")
    assert (result.status, "--label-column" in result.err) == (0, False)


def test_a_column_that_is_no_labels(write):
    write("loans.tsv", "abab\tTRUE\nabba\tFALSE\n")
    assert verdicts(subreg.learn("loans.tsv", "sl", label_column="none")) == (True, True)
    assert subreg.evaluate("regex:a", bad="loans.tsv", label_column="none").bad == 2
    write("n.tsv", "abab\t1\nabba\t0\n")
    assert verdicts(subreg.learn("n.tsv", "sl", count_column=2)) == (True, False)
    glosses = ["good", "bad", "dog", "cat", "sun"]
    for cells in (glosses, "NNNVN", "10151"):
        write("g.tsv", "".join(f"{'ab' * n}\t{cell}\n" for n, cell in enumerate(cells, 1)))
        assert subreg.learn("g.tsv", "sl", column=1).training.item_count == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", "s.tsv", "--good-label", "TRUE"], "Add --label-column"),
        (["learn", "s.tsv", "--label-column", 2, "--bad", "s.tsv"], "Leave out --bad"),
        (["learn", "e.tsv", "--label-column", 2], "there are no words"),
        (["learn", "t.conllu", "--label-column", 2], "is no sheet"),
        (["learn", "g.txt", "--bad", "s.tsv", "--learner", "rpni"], "in place of --bad"),
        (["evaluate", "regex:a", "--bad", "s.tsv"], "in place of --bad"),
        (["evaluate", "regex:a", "--good", "s.tsv"], "add --label-column 2"),
        (["evaluate", "--learner", "sl", "--good", "s.tsv"], "add --label-column 2"),
    ],
)
def test_mistakes_with_labels(run, write, arguments, message):
    write("s.tsv", SHEETS["truth.txt"])
    write("g.txt", "ab\n")
    write("e.tsv", "")
    result = run(*arguments)
    assert (result.status, message in result.err) == (2, True)


def test_evaluate_knows_the_usual_labels(write):
    found = subreg.evaluate("regex:(ab)*", write("s.tab", SHEETS["truth.txt"]), label_column=2)
    assert (found.good, found.good_accepted, found.bad, found.bad_rejected) == (1, 1, 1, 1)


def test_trees_in_a_column(run, write):
    write("s.csv", "id,tree,label\n1,(a (b) (c)),good\n2,(a (c) (b)),bad\n")
    options = "--column", "tree", "--input-format", "brackets", "-o", "m.json"
    assert "add --label-column 3" in run("learn", "s.csv", *options).err
    assert "no effect" not in run("learn", "s.csv", *options, "--label-column", "label").err
    checked = run("check", "m.json", "s.csv", "--column", "tree", "--json").json_lines
    assert [verdict["accepted"] for verdict in checked] == [True, False]
