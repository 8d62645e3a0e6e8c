"""`preview` and `describe`."""

import json

import pytest

import subreg


def test_a_preview_counts_all_and_shows_the_first(write):
    table = subreg.preview(write("w.csv", "word,n\nab,1\nba,2\nbb,3\n"), limit=2, column="word")
    assert (table.title, table.rows) == ("3 words", [[2, "a b"], [3, "b a"]])
    assert table.cut
    assert table.notes == ["Symbols (2), commonest first: b a"]


def test_a_preview_of_the_beginning_does_not_look_whole(write):
    table = subreg.preview(write("w.txt", "ab\nba\n"), whole=False)
    assert table.cut
    assert not table.notes


@pytest.mark.parametrize(
    ("task", "text", "options", "row"),
    [
        ("labelled", "ab\tFALSE\nba\tTRUE\n", {"label_column": 2}, [2, "b a", "good"]),
        ("pairs", "bap\tbab\n", {"columns": "2,1"}, [1, "b a b", "b a p"]),
        ("paradigms", "bap\tbaba\ntap\t\n", {}, [1, "b a p", "b a b a"]),
        ("stress", "tata\tˈta.ta\n", {}, [1, "ˈta.ta"]),
    ],
)
def test_each_task_has_its_own_reader(write, task, text, options, row):
    assert subreg.preview(write("data.tsv", text), task, **options).rows[0] == row


def test_a_task_is_one_of_the_known(write):
    with pytest.raises(subreg.InputError, match="pairs"):
        subreg.preview(write("w.txt", "ab\n"), "pair")


def test_describe_gives_what_the_command_prints(run, write):
    name = write("p.tsv", "".join(f"{c}ad\t{c}at\n{c}ada\t{c}ada\n" for c in "ptkmnlsr"))
    learned = subreg.learn_rules(name)
    for format in ("text", "json", "tsv", "latex"):
        printed = run("alternations", "learn", name, "--format", format).out
        assert subreg.describe(learned, format) + "\n" == printed
    (derivation,) = learned.rules.derive(["pad"])
    assert json.loads(subreg.describe(derivation, "json", rules=learned.rules))["output"][-1] == "t"
    with pytest.raises(subreg.InputError, match="with its rules"):
        subreg.describe(derivation)
