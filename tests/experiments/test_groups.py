"""Evaluation by group, and pooled within groups."""

import json
from statistics import correlation, fmean, pstdev

import pytest

import subreg


class Shortness(subreg.Model):
    """The shorter a word, the higher its score. Only `b` is rejected."""

    def faults(self, item):
        return ["b"] if "b" in item.symbols else []

    def grade(self, item):
        return -len(item.symbols)


# In each study longer words are worse, but the study with the long words has the higher scale.
RATINGS = {"one": {1: 3, 2: 2, 3: 1}, "two": {4: 90, 5: 70, 6: 80, 7: 10}}


def standardised(values):
    return [(value - fmean(values)) / pstdev(values) for value in values]


def test_pooling_within_groups_undoes_their_different_scales(write):
    rows = [f"{'a' * n},{r},{group}" for group, rated in RATINGS.items() for n, r in rated.items()]
    sheet = write("r.csv", "\n".join(["word,rating,study", *rows]))
    given = {"column": "word", "rating_column": "rating"}
    assert subreg.evaluate(Shortness("ab"), sheet, **given).pearson < 0
    found = subreg.evaluate(Shortness("ab"), sheet, **given, group_column="study")
    assert [group.spearman for group in found.groups.values()] == pytest.approx([1, 0.8])
    assert (found.items, found.spearman) == (7, pytest.approx((3 + 4 * 0.8) / 7))
    scores = [z for rated in RATINGS.values() for z in standardised([-n for n in rated])]
    ratings = [z for rated in RATINGS.values() for z in standardised(list(rated.values()))]
    assert found.pearson == pytest.approx(correlation(scores, ratings))


def test_the_pooled_auc_compares_only_items_of_one_group(write):
    sheet = write(
        "t.csv",
        "word,ok,set\na,yes,x\nab,no,x\naaa,yes,y\naaaaa,yes,y\naaaa,no,y\nb,no,z\n",
    )
    found = subreg.evaluate(Shortness("ab"), sheet, label_column="ok", group_column=3)
    assert {name: group.auc for name, group in found.groups.items()} == {
        "x": 1,
        "y": 0.5,
        "z": None,
    }
    assert (found.auc, found.good, found.rejected_bad) == (pytest.approx(2 / 3), 3, 2)


def test_the_command_prints_each_group_and_the_pooled_figures(run, write):
    write("r.tsv", "word\tr\tg\na\t7\tx\nb\t1\tx\na\t1\ty\nb\t5\ty\naa\t1\ty\na\t3\tz\n")
    asked = "evaluate", "regex:a+|bb", "r.tsv", "--rating-column", "r", "--group-column", "g"
    found = json.loads(run(*asked, "--json").out)
    assert [(group["group"], group["kendall"]) for group in found["groups"]] == [
        ("x", pytest.approx(1)),
        ("y", pytest.approx(-1)),
        ("z", None),
    ]
    assert found["pearson"] == pytest.approx(-0.2)
    lines = run(*asked).out.splitlines()
    assert lines[2].split() == ["x", "2", "2", "0", "1.0000", "1.0000", "1.0000"]
    assert {"Pooled within the groups:", "Pearson: -0.2000"} <= set(lines)
    assert "leave out 1 group" in lines[-1]


def test_groups_need_a_sheet_with_a_group_in_each_row(run, write):
    write("t.csv", "word,ok,g\na,yes,x\nb,no,\n")
    asked = "evaluate", "regex:a", "--group-column", "g"
    assert "t.csv:3: there is no group" in run(*asked, "t.csv", "--label-column", "ok").err
    assert "add --label-column or --rating-column" in run(*asked, "--good", "t.csv").err
    assert "not both" in run("evaluate", "--learner", "sl", "--group-column", 3).err
