"""The commands, on automata."""

import pytest

from helpers import EXAMPLES
from learners.test_merging import LEARNERS

TARGET = EXAMPLES / "stress/alternating.att"


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_works_with_each_command(run, write, learner):
    words = write("w.txt", run("sample", TARGET, "--max-length", 8).out)
    extra = ["--complete-to", 8] * (learner == "complete")
    summary = run("learn", words, "--learner", learner, *extra, "-o", "m.json", "--json").json
    assert (summary["items"], summary["symbols"], summary["expected_acceptance"]) == (8, 3, None)
    assert run("check", "m.json", words).status == 0
    assert run("sample", "m.json", "-n", 9, "--json").json_lines[-1][-2:] == ["w0.s0", "w0.s0"]
    assert run("compare", "m.json", TARGET)[:2] == (0, "Equivalent.\n")
    assert "w0.s2 → " in run("show", "m.json").out
    for name in ("att", "jeff"):
        shown = run("show", "m.json", "--format", name).out
        assert run("compare", "-", TARGET, stdin=shown).status == 0
    assert run("show", "m.json", "--minimise", "--json").json["parts"][0]["states"] == 5


def test_check_says_where_a_word_leaves(run):
    result = run("check", "regex:ab+c?", "-", stdin="abba\na\nax\n")
    assert result.status == 1
    assert "at symbol 4: a b b [a]\n    expected: b, c, the end of the word\n" in result.out
    assert "  ends too soon\n    expected: b\n" in result.out
    assert "unknown symbol: x" in result.out
    (violation,) = run("check", "regex:ab", "-", "--json", stdin="aa").json["violations"]
    assert violation == {"at": 1, "symbol": "a", "expected": ["b"], "may_end": False}


def test_compare(run):
    result = run("compare", "regex:a*", "regex:a+b?", "--json")
    assert result.status == 1
    assert result.json == {"equivalent": False, "only_first": [], "only_second": ["a", "b"]}
    assert "Only the first accepts: the empty word" in run("compare", "regex:a*", "regex:a+").out


def test_symbols_are_not_joined_after_export_to_att(run):
    run("learn", "-", "--learner", "kl", "-o", "m.att", stdin="ts a")
    assert [run("check", "m.att", "-", stdin=word).status for word in ("ts a", "t s a")] == [0, 1]


def test_words_are_printed_as_plainly_as_they_read_back(run):
    assert run("sample", "regex:a*").out.startswith("[]\na\naa\n")
    assert run("sample", "regex:ts | dz").out == '["dz"]\n["ts"]\n'
    assert run("sample", "regex:a+", "-n", 2)[1:] == ("a\naa\n", "")


def test_a_cut_listing_says_so(run):
    assert "incomplete" in run("show", TARGET, "--limit", 2).out
    assert "incomplete" not in run("show", TARGET).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", "w.txt", "--learner", "complete"], "--complete-to"),
        (
            ["learn", "w.txt", "--learner", "complete", "--complete-to", 1],
            "rejects 1 of the longer",
        ),
        (["learn", "w.txt", "--learner", "forward", "-k", 2], "takes no -k"),
        (["learn", "w.txt", "-l", 1], "mtsl takes no -l"),
        (["learn", "w.txt", "--learner", "kl", "-k", -1], "whole number"),
        (["learn", "w.txt", "--learner", "kl", "-o", "m.grammar"], "is saved as .json, .att"),
        (["learn", "w.txt", "-o", "m.toml"], "this model is saved as .json, .grammar"),
        (["learn", "w.txt", "--update", TARGET], "cannot be updated"),
        (["learn", EXAMPLES / "movement.trees", "--learner", "kl"], "this is a tree"),
        (["show", TARGET, "--max-tier", 2], "no tiers"),
        (["sample", TARGET, "--method", "x"], "shortest, covering, random"),
        (["sample", TARGET, "--method", "covering", "-n", 2], "Leave out -n"),
    ],
)
def test_mistakes(run, write, arguments, message):
    write("w.txt", "a\nabc\n")
    result = run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
