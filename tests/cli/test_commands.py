"""The commands, as a user or a script meets them."""

import csv
import io
import os
from pathlib import Path

import pytest

import subreg
from formats.test_treebanks import conllu
from helpers import EXAMPLES, constraint_set, index_contents

LONG_ID = "a-long-name-of-a-document-" * 3 + "0007"


@pytest.fixture
def abc(run):
    run("learn", EXAMPLES / "abc.txt", "-o", "abc.json")
    return "abc.json"


def test_learn_json(run):
    summary = run("learn", "-", "--json", stdin="ab\nab\nba\nab\n").json
    assert (summary["items"], summary["symbols"], summary["expected_acceptance"]) == (4, 2, 0.75)
    cutia = run("learn", "-", "--json", "--learner", "cutia", stdin="ab").json
    assert cutia["expected_acceptance"] is None


def test_check_explains_a_word(run, abc):
    result = run("check", abc, "-", stdin="abc\nabbd\n")
    assert result.status == 1
    assert "accepted  standard input:1  a b c\n" in result.out
    assert (
        "  *a d on {a c d}\n    projection: ⋊ [a] [d] ⋉\n    at: a (symbol 1) and d (symbol 4)\n"
    ) in result.out
    assert "Accepted 1 of 2 words (50.0%)" in result.err
    assert run("check", abc, "-", stdin="abc").status == 0
    assert "accepted" not in run("check", abc, "-", "--rejected", stdin="abc\nabd").out


def test_check_json(run, abc):
    good, bad = run("check", abc, "-", "--json", stdin="abc\nabbd\n").json_lines
    assert (good["accepted"], good["violations"], good["unknown"]) == (True, [], [])
    expected = {
        "relation": "dominance",
        "factor": ["a", "d"],
        "tier": ["a", "c", "d"],
        "at": [0, 3],
    }
    assert any(expected.items() <= violation.items() for violation in bad["violations"])


def test_check_says_when_it_leaves_violations_out(run, abc):
    assert "more violations" in run("check", abc, "-", stdin="aaaaaa").out
    line = run("check", abc, "-", "--json", "--max-violations", 0, stdin="aa").json
    assert (line["accepted"], line["violations"], line["more_violations"]) == (False, [], True)


def test_check_names_the_sentence_and_its_words(run, write):
    run("learn", write("a.conllu", conllu("1 2 DET", "2 0 NOUN", "3 2 ADJ")), "-o", "m.json")
    test = write("b.conllu", f"# sent_id = {LONG_ID}\n" + conllu("1 2 ADJ", "2 0 NOUN", "3 2 DET"))
    out = run("check", "m.json", test, "--max-violations", 9).out
    assert out.startswith(f"rejected  b.conllu:1  {LONG_ID}  w1 w2 w3\n")
    assert (
        "  *ADJ Y DET on {ADJ DET}\n"
        "    projection: ([ADJ]) ([DET])\n"
        "    at: ADJ “w1” (word 1) and DET “w3” (word 3)\n"
    ) in out


def test_show_formats_agree(run, abc):
    expected = constraint_set(subreg.load(abc))
    document = run("show", abc, "--format", "json").json
    listed = {
        ((*c["factor"], c["relation"]), frozenset(c["tier"])) for c in document["constraints"]
    }
    assert listed == expected
    assert (document["complete"], document["size"]) == (True, subreg.load(abc).size())
    rows = list(
        csv.DictReader(io.StringIO(run("show", abc, "--format", "tsv").out), delimiter="\t")
    )
    assert len(rows) == len(expected)
    assert {"relation": "dominance", "factor": "*a d", "tier": "{a c d}", "tier_size": "3"} in rows


def test_every_format_says_when_it_is_cut_short(run, abc):
    for format_name in ("text", "tsv"):
        result = run("show", abc, "--format", format_name, "--limit", 3)
        assert result.out.splitlines()[-1].startswith("incomplete")
        assert result.status == 0
    document = run("show", abc, "--format", "json", "--limit", 3).json
    assert (len(document["constraints"]), document["complete"], document["size"]) == (
        3,
        False,
        None,
    )
    spent = run("show", abc, "--all", "--budget", 200)
    assert spent.status == 2
    assert "--budget" in spent.err


def test_symbols_stay_text_in_tables_and_on_terminals(run, write):
    path = write("w.jsonl", '["=1+1", "@x", "-a", "a\\tb", "\\u001b[2J", "\\u009b"]')
    outputs = [run("learn", path, "-o", "m.json").out, run("show", "m.json").out]
    outputs += [run("check", "m.json", path, *extra).out for extra in ([], ["--json"])]
    outputs += [run("show", "m.json", "--format", name).out for name in ("json", "tsv")]
    assert not any(control in out for out in outputs for control in "\x1b\x9b")
    for row in csv.reader(io.StringIO(outputs[-1]), delimiter="\t"):
        assert len(row) == 4
        assert not any(cell[0] in "=+-@" for cell in row)


def test_explain(run, abc):
    result = run("explain", abc, "*b a on {a b c d}")
    assert result.status == 0
    assert "c is on the tier because" in result.out
    assert "abc.txt:4  e b d e b d a b c" in result.out
    assert "e is not needed" in run("explain", abc, "*a d on {a c d e}").out
    false = run("explain", abc, "a c on {a c}", "--json")
    assert (false.status, false.json["counterexamples"][0]["item"]) == (1, list("abbbc"))


def test_update_and_merge(run, write):
    first, second = write("a.txt", "abc\nabbc\n"), write("b.txt", "ebd\nabc\n")
    run("learn", first, "--learner", "cutia", "-o", "a.json")
    run("learn", second, "-o", "b.json")
    run("learn", "--update", "a.json", "--update", "b.json", "-o", "merged.json")
    assert run("learn", second, "--update", "a.json", "-o", "a.json", "--json").json["items"] == 4
    whole = subreg.learn([Path(first), Path(second)])
    for name in ("a.json", "merged.json"):
        assert index_contents(subreg.load(name)) == index_contents(whole)
        assert subreg.load(name).learner == "cutia"


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("d.txt", "# p a #\n", ["--edge", "#"]),
        ("d.txt", "p a\n", ["--segment", "characters"]),
        ("d.txt", "(a b)\n", ["--input-format", "brackets"]),
        ("d.txt", '["ts", "a"]\n', ["--input-format", "jsonl"]),
        ("d.txt", "x;pa\ny;ta\n", ["--separator", ";", "--column", "2"]),
        ("d.txt", "sana\npa\n", ["--header"]),
        ("d.csv", "n,word\n1,pa\n", ["--column", "2", "--no-header"]),
        ("d.csv", "n,Form\n1,pa\n", ["--column", "form"]),
        ("d.ptb", "(S-1 (N dog))\n", ["--drop-words", "--strip-tags"]),
        ("d.conllu", conllu("1 0 N root:x _"), ["--label", "udeprel"]),
    ],
)
def test_a_model_remembers_how_to_read(run, write, name, content, options):
    path = write(name, content)
    learned = run("learn", path, "-o", "m.json", "--json", *options).json
    write("m.grammar", run("show", "m.json").out)
    for model in ("m.json", "m.grammar"):
        verdicts = run("check", model, path, "--json").json_lines
        assert [verdict["accepted"] for verdict in verdicts] == [True] * learned["items"]
        assert all(verdict.accepted for verdict in subreg.load(model).check(subreg.read(path)))
    updated = run("learn", path, "--update", "m.json", "--json").json
    assert (updated["items"], updated["symbols"]) == (2 * learned["items"], learned["symbols"])


@pytest.mark.parametrize("options", [["--column", "form"], ["--column", "2", "--no-header"]])
def test_a_model_from_a_sheet_checks_a_plain_list(run, write, options):
    run("learn", write("d.csv", "n,Form\n1,pa\n"), "-o", "m.json", *options)
    assert run("check", "m.json", "-", "--json", stdin="pa").json["accepted"]


def test_a_remembered_header_does_not_swallow_a_word(run, write):
    run("learn", write("d.txt", "sana\npa\n"), "--header", "-o", "m.json")
    assert "--no-header" in run("check", "m.json", "-", stdin="sa\npa\n").err
    assert len(run("check", "m.json", "-", "--json", stdin="pa\npa").json_lines) == 2


def test_samples_with_different_labels_do_not_mix(run, write):
    path = write("t.conllu", conllu("1 0"))
    run("learn", path, "-o", "upos.json")
    run("learn", path, "--label", "deprel", "-o", "deprel.json")
    for arguments in ([path, "--label", "deprel"], ["--update", "deprel.json"]):
        assert "different --label" in run("learn", "--update", "upos.json", *arguments).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn"], "name a word list"),
        (["learn", "missing.txt"], "missing.txt: cannot be read"),
        (["learn", "."], "Name the files"),
        (["learn", "w.docx"], "--input-format"),
        (
            ["learn", "w.txt", "--learner", "x"],
            "mtsl, cutia, robust, weighted",
        ),
        (["learn", "w.txt", "--learner", "cutia", "-k", "3"], "only -k 2"),
        (["learn", "w.txt", "-k", "7"], "from 1 to 6"),
        (["learn", "w.txt", "--learner", "sl", "-k", "0"], "from 1 to 100"),
        (["learn", "t.json", "-k", "3"], "-k 3 is for words only"),
        (["learn", "t.json", "--learner", "sp"], "this is a tree, and sp learns from words"),
        (["learn", "w.txt", "--tier", "a"], "add --learner robust or weighted or tsl"),
        (["learn", "w.txt", "--learner", "tsl", "--tier", "x y"], "no symbol of the tier {x y}"),
        (["learn", "w.txt", "--update", "abc.json", "-k", "3"], "all the data at once"),
        (["learn", "w.txt", "--update", "abc.json", "--learner", "sl"], "all the data at once"),
        (["explain", "abc.json", "*a b c on {a b c}"], "none on *a b c"),
        (["learn", "w.txt", "--segment", "x"], "spaces, characters"),
        (["learn", "w.txt", "-o", "w.txt"], ".json, .grammar"),
        (["learn", "t.json", "-o", "./t.json"], "overwrite the data"),
        (["learn", "w.txt", "-o", "no/m.json"], "no folder"),
        (["learn", "w.txt", "t.json"], "cannot take both"),
        (["learn", "w.txt", "--update", EXAMPLES / "harmony.grammar"], "keeps no training data"),
        (["check", "abc.json", "t.json"], "this is a tree"),
        (["check", "w.txt", "abc.json"], "A model is a .json file"),
        (["show", "t.json"], "not a saved model"),
        (["show", "abc.json", "--symbol", "z"], "has no z"),
        (["show", "abc.json", "--max-tier", "0"], "the filter leaves no constraints"),
        (["show", "abc.json", "--format", "x"], "text, json, tsv"),
        (["show", "abc.json", "--all", "--limit", "2"], "not both"),
        (["explain", "abc.json", "*a d"], "no tier"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(run, write, abc, arguments, message):
    write("w.txt", "pa\n")
    write("t.json", '["(a b)"]')
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    result = run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


def test_an_option_without_effect_is_reported(run):
    assert "--drop-words has no effect" in run("learn", "-", "--drop-words", stdin="ab").err


def test_check_keeps_the_users_columns(run, write):
    write("w.csv", 'id;word;note\n-1;ab;=1+1\n2;ba;"x, y"\n3;ax;\n')
    check = "check", "regex:ab", "w.csv", "--column", "word", "--format"
    done = run(*check, "csv")
    assert (done.status, done.out.splitlines()[:3]) == (1, [
        "id,word,note,accepted,score,violations",
        "-1,ab,'=1+1,true,,",
        '2,ba,"x, y",false,,"at symbol 1, expected: a"',
    ])  # fmt: skip
    assert "Accepted 1 of 3 words" in done.err
    assert [line[0] for line in run(*check, "tsv", "--rejected").out.splitlines()] == list("i23")
    bare = run("check", "regex:ab", "-", "--format", "tsv", stdin="ab\n")
    assert bare.out == "column 1\taccepted\tscore\tviolations\nab\ttrue\t\t\n"
    assert run(*check, "xml").status == run("check", "regex:a", "-", "--format", "tsv").status == 2
