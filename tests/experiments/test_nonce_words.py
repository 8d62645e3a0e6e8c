"""Nonce words for constraints that are in each other's way, and their matched controls."""

import csv
import io
import json
import random
from itertools import pairwise

import pytest

import subreg

FEATURES = ",syl,back\na,+,+\nu,+,+\ne,+,-\ni,+,-\nt,-,-\nk,-,+\ns,-,-\n=,-,-\n"
# The second entails the first.
HARMONY, A_THEN_E, TWO_S = "*[αback][-αback] on [+syl]", "*a e on [+syl]", "*s s on {s}"


def invented_words():
    generator, words = random.Random(0), set()
    while len(words) < 500:
        vowels = generator.choice(["au", "ei"])
        syllables = generator.choice([2, 3, 3, 4])
        word = "".join(
            generator.choice("tks=") + generator.choice(vowels) for _ in range(syllables)
        )
        if word.count("s") < 2:
            words.add(word)
    return sorted(words)


WORDS = invented_words()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nonce")
    features, constraints = folder / "f.csv", folder / "c.grammar"
    features.write_text(FEATURES, encoding="utf-8")
    constraints.write_text("\n".join([HARMONY, A_THEN_E, TWO_S]), encoding="utf-8")
    return subreg.learn(WORDS, "weighted", features=features, constraints=constraints)


def disharmonies(word):
    return sum(a != b for a, b in pairwise(s in "au" for s in word if s in "auei"))


def distance(one, other):
    if not (one and other):
        return len(one) + len(other)
    if one[0] == other[0]:
        return distance(one[1:], other[1:])
    rests = (one[1:], other), (one, other[1:]), (one[1:], other[1:])
    return 1 if any(a == b for a, b in rests) else 2


def test_an_entailed_ban_is_not_in_the_way_and_is_named(model, caplog):
    words = subreg.nonce_words(model, 20, violates=A_THEN_E)
    assert [(disharmonies(word), word.count("s") < 2) for word in words] == [(1, True)] * 20
    assert "No word was found that violates nothing else" in caplog.text
    assert f"{model.constraint(HARMONY)} (in 20)" in caplog.text


def test_words_that_avoid_the_other_bans_come_first(model, caplog):
    words = subreg.nonce_words(model, 2, template="s a s {a i}", violates=TWO_S)
    assert list(map("".join, words)) == ["sasa", "sasi"]
    assert "Only the first 1 word could avoid all else" in caplog.text


def test_the_ban_that_a_template_violates_is_named_and_can_be_allowed(model, run):
    subreg.save(model, "m.json")
    rank = list(model.support).index(model.constraint(TWO_S)) + 1
    asked = "nonce", "m.json", "-n", 3, "--template", "s V s V", "--violates", "none"
    refused = run(*asked)
    assert (refused.status, refused.out, f"add --allow {rank}." in refused.err) == (1, "", True)
    assert list(map(disharmonies, run(*asked, "--allow", rank).out.split())) == [0, 0, 0]


def test_no_note_is_given_where_the_others_can_be_avoided(model, caplog):
    words = subreg.nonce_words(model, 20, violates=TWO_S)
    assert [(word.count("s"), disharmonies(word)) for word in words] == [(2, 0)] * 20
    assert not caplog.text


def test_a_rare_violation_is_reached_symbol_by_symbol(model):
    words = subreg.nonce_words(model, 20, violates="*k k k k on []")
    assert ["kkkk" in "".join(word) for word in words] == [True] * 20


@pytest.mark.parametrize("template", [None, "CVCVCV"])
def test_a_control_differs_in_one_symbol_and_is_matched(model, template):
    pairs = subreg.nonce_words(model, 15, violates=TWO_S, template=template, pairs=True)
    assert len({word for pair in pairs for word in pair[:2]}) == 30
    for pair in pairs:
        word, control = "".join(pair.word), "".join(pair.control)
        places = [n for n, (a, b) in enumerate(zip(word, control, strict=True), 1) if a != b]
        assert (places, word.count("s")) == ([pair.position], 2)
        assert control[pair.position - 1] in "tk="
        assert model.accepts(control)
        assert {word, control}.isdisjoint(WORDS)
        assert abs(pair.word_local_score - pair.control_local_score) <= 0.1
        assert (pair.word_score, pair.control_score) == (model.score(word), model.score(control))
        assert pair.word_score < pair.control_score - 2
        assert pair.word_neighbours == sum(distance(word, real) == 1 for real in WORDS)
        assert pair.control_neighbours == sum(distance(control, real) == 1 for real in WORDS)
    assert any(pair.control_neighbours for pair in pairs)


def test_the_local_score_is_the_whole_score_if_no_constraint_is_distant(write):
    local = write("local.grammar", "*k k on []")
    model = subreg.learn(WORDS, "weighted", constraints=local)
    for pair in subreg.nonce_words(model, 5, violates=TWO_S, pairs=True):
        assert pair.word_local_score == pytest.approx(model.score(pair.word))


def test_pairs_are_a_sheet_whose_words_stay_text(model, run):
    subreg.save(model, "m.json")
    template = "= V {s t k} V {s t k} V"
    asked = "nonce", "m.json", "-n", 4, "--template", template, "--violates", TWO_S, "--pairs"
    result = run(*asked)
    assert (result.status, "on average" in result.err) == (0, True)
    rows = list(csv.DictReader(io.StringIO(run(*asked, "--format", "csv").out)))
    assert rows == list(csv.DictReader(io.StringIO(result.out), delimiter="\t"))
    records = list(map(json.loads, run(*asked, "--json").out.splitlines()))
    assert [row["control"] for row in rows] == ["'" + "".join(r["control"]) for r in records]
    assert [list(row) for row in rows] == [list(record) for record in records]
    assert "--violates" in run("nonce", "m.json", "--pairs").err
    assert "needs --pairs" in run("nonce", "m.json", "--format", "csv").err


def test_a_poor_match_is_noted(write, caplog):
    model = subreg.learn(WORDS, "weighted", constraints=write("s.grammar", TWO_S))
    (pair,) = subreg.nonce_words(model, 1, template="s a {s a} a", violates=TWO_S, pairs=True)
    assert ("".join(pair.control), pair.mismatch > 1) == ("saaa", True)
    assert "In 1 pair, the local scores differ by more than 0.1" in caplog.text
