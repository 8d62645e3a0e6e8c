"""The experimenter's tools: a matrix of violations, nonce words, and shared constraints."""

import math
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from subreg import Constraint, Factor, InputError, ListedGrammar

LEXICON, FEATURES = EXAMPLES / "lexicon.txt", EXAMPLES / "lexicon-features.csv"
REAL = set(LEXICON.read_text(encoding="utf-8").split())


@pytest.fixture(scope="module")
def model():
    return subreg.learn(LEXICON, "weighted", features=FEATURES)


def disharmonies(word):
    return sum(a != b for a, b in pairwise(s in "aou" for s in word if s in "aouäöy"))


def test_violations_are_counted_for_each_constraint(model):
    words = ["taka", "takä", "takäka", "kalöri"]
    found = subreg.violation_matrix(model, words)
    assert found.constraints == [own.name for own in model.weighted]
    assert [row[0] for row in found.counts] == list(map(disharmonies, words)) == [0, 1, 2, 1]
    totals = map(sum, zip(*subreg.violation_matrix(model, LEXICON).counts, strict=True))
    assert list(totals) == [own.observed for own in model.weighted]


def test_the_matrix_as_a_sheet_and_for_otsoft(run, write):
    write("g.grammar", "items: words\nalphabet: a b =\n*a a on {a}\n*b ⋉ on []\nend")
    write("w.tsv", "word\tn\naaab\t3\n=a\t1\n")
    given = ["violations", "g.grammar", "w.tsv", "--column", "word", "--count-column", "n"]
    assert run(*given, "--format", "csv").out.splitlines() == [
        "item,count,*a a on {a},*b ⋉ on []",
        "a a a b,3,2,1",
        "'= a,1,0,0",
    ]
    assert run(*given, "--format", "otsoft").out.splitlines() == [
        "\t\t\t*a a on {a}\t*b ⋉ on []",
        "\t\t\tC1\tC2",
        "input\ta a a b\t3\t2\t1",
        "\t'= a\t1\t0\t0",
    ]
    unknown = run("violations", "g.grammar", "-", stdin="ab\nac")
    assert (unknown.status, unknown.out, "does not know c" in unknown.err) == (2, "", True)
    assert "has no constraints" in run("violations", "regex:a", "-", stdin="a").err


def test_the_matrix_of_an_exact_grammar_agrees_with_its_list():
    learned = subreg.learn(["abc", "ebd", "abbc"])
    listed, words = ListedGrammar(learned.alphabet, learned.constraints()), ["abd", "aabdc", "abc"]
    assert subreg.violation_matrix(learned, words) == subreg.violation_matrix(listed, words)


def test_nonce_words_fit_the_template_and_are_new(model):
    words = ["".join(word) for word in subreg.nonce_words(model, 200, template="CVCV")]
    assert len(set(words) - REAL) == 200
    assert all(re.fullmatch("([klmnprst][aeiouyäö]){2}", word) for word in words)
    assert sum(map(disharmonies, words)) < 10
    again = subreg.nonce_words(model, 200, template="[-syllabic][+syllabic] C V", exclude=words)
    assert not set(map("".join, again)) & set(words)


@pytest.mark.parametrize("violates", [1, "2", "*k k on {k p t}", "none"])
def test_nonce_words_violate_only_what_is_asked(model, violates):
    words = subreg.nonce_words(model, 15, violates=violates)
    wanted = [int(str(violates) == str(rank + 1)) for rank in range(len(model.weighted))]
    assert subreg.violation_matrix(model, list(words)).counts == [wanted] * 15
    if "k" in str(violates):
        assert all("kk" in "".join(s for s in word if s in "kpt") for word in words)


def test_nonce_words_are_drawn_by_their_probability(model):
    template = "k {a ä} k {a e} {n s} a"
    drawn = Counter(
        subreg.nonce_words(model, 1, template=template, seed=seed)[0] for seed in range(60)
    )
    everything = subreg.nonce_words(model, 8, template=template)
    odds = {word: math.exp(model.score(word)) for word in everything}
    for word, own in odds.items():
        assert drawn[word] / 60 == pytest.approx(own / sum(odds.values()), abs=0.15)


def test_the_nonce_command_says_when_it_falls_short(model, run):
    subreg.save(model, "m.json")
    few = run("nonce", "m.json", "--template", "t {a ä} k a", "--violates", 1)
    assert (few.status, few.out, "only 1 word of the 20" in few.err) == (1, "täka\n", True)
    Path("m.json.examples").unlink()
    assert "which words are real" in run("nonce", "m.json").err
    assert len(run("nonce", "m.json", "-n", 3, "--exclude", LEXICON).out.split()) == 3
    assert "subreg sample" in run("nonce", "regex:a").err
    with pytest.raises(InputError, match="has no q"):
        subreg.nonce_words(model, template="qa")


def test_constraints_match_among_the_shared_symbols(run):
    def ban(left, right, tier):
        return Constraint(Factor(frozenset(left), frozenset(right)), tier)

    first = ListedGrammar(
        "abcx", [ban("ax", "b", "abx"), ban("c", "c", "abcx"), ban("x", "x", "x")]
    )
    second = ListedGrammar("abcy", [ban("a", "b", "ab"), ban("c", "c", "c"), ban("y", "y", "y")])
    ranks = [(own.first, own.second) for own in subreg.compare_constraints(first, second)]
    assert ranks == [(1, None), (2, 3), (3, None), (None, 1), (None, 2)]
    subreg.save(first, "a.json")
    subreg.save(second, "b.json")
    result = run("compare", "a.json", "b.json", "--constraints")
    assert (result.status, result.out.splitlines()[0]) == (1, "In both: 1")
    assert run("compare", "a.json", "a.json", "--constraints", "--json").status == 0


def test_cross_validation_cuts_words_as_the_feature_table_does(write):
    features, words = write("f.csv", ",syl\nts,-\na,+\n"), write("w.txt", "ts\na\n" * 5)
    (row,) = subreg.cross_validate("weighted", words, features=features, folds=2)
    assert (row.scores.good, row.scores.unknown) == (10, 0)


def test_a_variable_matches_its_instances_if_all_are_there():
    data, features = EXAMPLES / "lexicon.txt", EXAMPLES / "lexicon-features.csv"
    weighted, robust = (
        subreg.learn(data, own, features=features) for own in ("weighted", "robust")
    )
    harmony = [n for n, own in enumerate(robust.support, 1) if len(own.tier) == 6]
    assert [
        m.second for m in subreg.compare_constraints(weighted, robust) if m.first == 1
    ] == harmony
    assert [
        m.first for m in subreg.compare_constraints(robust, weighted) if m.second == 1
    ] == harmony
    half = ListedGrammar(robust.alphabet, [list(robust.support)[harmony[0] - 1]])
    assert subreg.compare_constraints(weighted, half)[0].second is None


def test_v_in_a_template_is_a_vowel_though_it_is_a_symbol_too():
    words = [[c, v, d] for c in "VTKM" for v in ("AA", "IY") for d in "VTKM" if c != d]
    model = subreg.learn(words, "weighted", features="arpabet")
    assert {word[1] for word in subreg.nonce_words(model, 6, template="CVC")} == {"AA", "IY"}
    assert {word[0] for word in subreg.nonce_words(model, 2, template="{V} V C")} == {"V"}


def test_a_term_that_only_improves_scores_is_not_in_the_way_of_a_template(run, write):
    loans = ["strata", "planetas", "kransa"]
    model = subreg.learn([*sorted(REAL), *loans], "weighted", features=FEATURES)
    subreg.save(model, "m.json")
    (rank,) = (n for n, own in enumerate(model.weighted, 1) if "αsyllabic" in own.name)
    asked = "nonce", "m.json", "-n", 3, "--template", "CCVCV", "--violates", "none"
    result = run(*asked)
    assert (result.status, f"violated in 3 words: {rank}." in result.err) == (0, True)
    for counts in subreg.violation_matrix(model, result.out.split()).counts:
        assert [n for n, count in enumerate(counts, 1) if count] == [rank]


def test_a_sound_that_training_lacked_is_named(caplog):
    model = subreg.learn([["T", "OW"], ["K", "OW", "T"]], "weighted", features="arpabet")
    assert model.score(["T", "OW1"]) < model.score(["T", "OW"])
    assert "OW1 (like OW)" in caplog.text


def test_rows_without_a_rating_are_left_out_with_a_note(model, write, caplog):
    sheet = write("r.csv", "word,rating\nkana,7\nkanä,2\nsulo,\npimö,NA\nräty,6\n")
    assert subreg.evaluate(model, sheet, column="word", rating_column="rating").items == 3
    assert "Left out 2 rows with no rating, first r.csv:4" in caplog.text
