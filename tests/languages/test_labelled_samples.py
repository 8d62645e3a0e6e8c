"""Good and bad words in `sample` and `sweep`."""

import random

import pytest

import subreg
from formula_oracle import ALPHABET, WORDS, random_text
from subreg import Formula, InputError


def neighbours(word):
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    longer = {(*left, s, *right) for left, right in cuts for s in ALPHABET}
    changed = {(*left, s, *right[1:]) for left, right in cuts[:-1] for s in ALPHABET}
    return longer | changed | {left + right[1:] for left, right in cuts[:-1]}


@pytest.mark.parametrize("seed", range(12))
def test_bad_words_and_near_misses_are_those_of_the_definition(seed):
    model = Formula.parse(random_text(random.Random(seed), 1), ALPHABET)
    accepted = {word for word, v in zip(WORDS, model.check(WORDS), strict=True) if v.accepted}
    short = [word for word in WORDS if len(word) <= 4]
    good, bad = subreg.sample(model, max_length=4, labelled=True)
    assert (set(good), set(bad)) == (accepted.intersection(short), set(short) - accepted)
    good, bad = subreg.sample(model, max_length=4, near_misses=True)
    assert set(good) == {w for w in short if w in accepted and neighbours(w) - accepted}
    assert all(b in neighbours(g) - accepted for g, b in zip(good, bad, strict=True))


def test_random_bad_words_have_the_same_lengths_and_are_not_copies_of_the_good():
    model = Formula.parse("0 mod 2 <a>", ALPHABET)
    good, bad = subreg.sample(model, 100, "random", word_lengths="20", labelled=True)
    assert {len(word) for word in [*good, *bad]} == {20}
    assert sum(g[:5] == b[:5] for g, b in zip(good, bad, strict=True)) < 5


def test_a_language_without_bad_words_says_so(caplog):
    assert not subreg.sample("regex:a*", 3, labelled=True).bad
    assert "only 0 bad words" in caplog.text


def test_options_that_do_not_go_with_bad_words():
    with pytest.raises(InputError, match="shortest words"):
        subreg.sample("regex:ab", method="covering", labelled=True)
    with pytest.raises(InputError, match="cannot go with"):
        subreg.sample("regex:ab", errors=0.1, near_misses=True)


@pytest.mark.parametrize("flag", ["--labelled", "--near-misses"])
def test_the_printed_sample_is_a_sheet_to_learn_from(flag, run, tmp_path):
    sheet, model = tmp_path / "sheet.tsv", tmp_path / "m.formula"
    sheet.write_text(run("sample", "regex:(b|ab)*a?", "-n", "60", flag).out, encoding="utf-8")
    assert sheet.read_text(encoding="utf-8").count("\tFALSE\n") == 60
    run("learn", sheet, "--label-column", "2", "--learner", "formula", "-o", model)
    assert str(subreg.load(model)) == "not ⟨a a⟩"


@pytest.mark.parametrize("option", ["labelled", "near_misses"])
def test_a_sweep_gives_them_to_the_learners_that_need_them(option):
    target = Formula.parse("not <a a on {a b}>", ALPHABET)
    options = {"sampling": "random", "word_lengths": "15..20", "seeds": 0, option: True}
    runs = subreg.sweep({"t": target}, learners=["formula", "sl"], sizes=60, jobs=1, **options)
    assert [(run.learner, run.outcome) for run in runs] == [
        ("formula", "learned"),
        ("sl", "wrong"),
    ]
