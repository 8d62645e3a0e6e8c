"""A summary points to the option that would see what its learner cannot."""

import re
import shlex
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

import subreg
from formats.test_treebanks import conllu
from helpers import EXAMPLES

TABLE = ["--features", EXAMPLES / "lexicon-features.csv"]


def suggested(result):
    steps = result.out.partition("What to try next:")[2]
    return set(re.findall(r"--learner \w+|--label all|--split-labels '.'|--features|-k 3", steps))


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ([], {"--learner robust"}),
        (["--learner", "robust"], {"--learner weighted", "--features", "-k 3"}),
        (["--learner", "robust", "-k", 3, *TABLE], {"--learner weighted"}),
        (["--learner", "weighted", *TABLE], {"-k 3"}),
        (["--learner", "kl"], set()),
    ],
)
def test_a_lexicon(run, options, steps):
    assert suggested(run("learn", EXAMPLES / "lexicon.txt", *options)) == steps


def test_wider_factors_wait_until_there_is_enough_data(run, write):
    write("words.txt", "ab\nabab\n" * 5)
    assert suggested(run("learn", "words.txt")) == {"-k 3"}
    assert suggested(run("learn", "words.txt", "-k", 3)) == set()


def test_labels_that_hold_features(run, write):
    write("bundles.trees", "(see:V (Ann:N))\n" * 2)
    write("plain.trees", "(S (NP) (.))\n" * 2)
    write("bank.conllu", "\n".join([conllu("1 2", "2 0")] * 2))
    assert suggested(run("learn", "bundles.trees")) == {"--split-labels ':'"}
    assert suggested(run("learn", "bundles.trees", "--split-labels", ":")) == set()
    assert suggested(run("learn", "plain.trees")) == set()
    assert suggested(run("learn", "bank.conllu")) == {"--label all"}


def suited(result):
    """The arguments of the command with which the summary opens."""
    warning, _, command, *_ = result.out.splitlines()
    assert warning.startswith("This grammar is expected to reject about"), result.out + result.err
    return shlex.split(command)[1:]


@pytest.mark.parametrize("options", [[], ["-k", 3], ["--context", 2], ["--learner", "sl", "-k", 4]])
def test_a_grammar_of_accidental_gaps_says_so_first_and_lists_none(run, options):
    result = run("learn", EXAMPLES / "lexicon.txt", *options, "-o", "m.json")
    assert f"about {1 - subreg.load('m.json').expected_acceptance:.0%} of new words" in result.out
    assert "*" not in result.out
    words = str(EXAMPLES / "lexicon.txt")
    assert suited(result) == ["learn", words, "--learner", "weighted", "-o", "m-weighted.json"]


def test_a_grammar_of_enough_data_is_listed_without_a_warning(run):
    out = run("learn", EXAMPLES / "harmony.txt").out
    assert (out.startswith("Learned with mtsl"), "*a ä" in out) == (True, True)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_the_pasted_command_reads_the_same_words(run, write):
    words = (EXAMPLES / "lexicon.txt").read_text(encoding="utf-8").split()[:80]
    rows = [f"{n};{'.'.join(word)};{'it`s ok' if n % 9 else 'no'}" for n, word in enumerate(words)]
    name = "-Ann's $(touch x) words.csv"
    Path(name).write_text("\n".join(["n;the word;fine", *rows]), encoding="utf-16")
    options = ["--encoding", "utf-16", "--separator", ";", "--column", "the word", "--header"]
    options += ["--segment", ".", "--label-column", "fine", "--good-label", "it`s ok"]
    first = run("learn", *options, "--", name).out.splitlines()
    script = 'subreg() { printf "%s\\n" "$@"; }\n' + first[2]
    pasted = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8", check=True)
    second = run(*pasted.stdout.splitlines()).out.splitlines()
    assert second[0] == first[4].replace("mtsl", "weighted k=2")
    assert second[1].replace("./", "") == first[5]
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "text", "given", "added"),
    [
        ("w.txt", "K AE1 T\nD AO1 G Z", [], "--learner weighted --features arpabet"),
        ("w.txt", "ʃ ɪ p\nk ɔ t", [], "--learner weighted --features ipa"),
        ("w.txt", "əl\nkənd", [], "--learner weighted"),
        ("t.trees", "(see:V (Ann:N))\n(go:V)", [], "--learner robust --split-labels :"),
        ("t.trees", "(S (N dog))\n(S (V go))", ["--drop-words"], "--learner robust"),
        ("t.conllu", conllu("1 2", "2 0"), [], "--learner robust --label all"),
        ("t.conllu", conllu("1 2", "2 0"), ["--label", "deprel"], "--learner robust"),
    ],
)
def test_the_command_suits_the_kind_of_data(run, write, name, text, given, added):
    if "ipa" in added and not find_spec("panphon"):
        pytest.skip("needs the extra ipa")
    write(name, text)
    arguments = suited(run("learn", name, *given))
    assert arguments == ["learn", name, *given, *added.split()]
    assert run(*arguments).status == 0


def test_the_command_says_what_data_it_lacks(run):
    assert "Pipe the same words" in run("learn", "-", "-o", "m.json", stdin="ab\nbcd").out
    result = run("learn", "--update", "m.json")
    assert suited(result)[:2] == ["learn", "DATA"]
    assert "give it all of the data" in result.out
