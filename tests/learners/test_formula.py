"""The learner of formulas."""

import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import subreg
from formula_oracle import ALPHABET, WORDS, is_true
from subreg import Formula, InputError, LimitExceeded
from subreg.constraints.features import FeatureTable
from subreg.core.coded import Coded
from subreg.formulas.logic import Leaf
from subreg.learners.formula.descriptions import Descriptions
from subreg.learners.formula.edits import Candidates, Edits, is_well_formed
from subreg.learners.formula.words import LabelledWords

FEATURES = Path(__file__).parents[2] / "examples/lexicon-features.csv"


def drawn(target, n=200, lengths="4..14", **options):
    return subreg.sample(target, n, "random", word_lengths=lengths, labelled=True, **options)


def learned(good, bad, **options):
    return subreg.learn(good, "formula", bad=bad, **options)


def test_the_kernel_follows_the_definition_along_random_edits():
    rng, descriptions = random.Random(0), Descriptions(ALPHABET, FeatureTable({}))
    sample = rng.sample(WORDS, 150)
    words = LabelledWords(Coded.spelled(ALPHABET, sample), np.ones(len(sample), np.bool_))
    edits = Edits(words, descriptions)
    for _ in range(15):
        candidates: Candidates = rng.choice(list(edits.seeds()))
        for _ in range(6):
            rows = range(len(candidates.truths))
            row = rng.choice([row for row in rows if is_well_formed(candidates.atom(row))])
            atom = candidates.atom(row)
            truth = int.from_bytes(candidates.truths[row].tobytes(), "little")
            found = words.members(truth & words.everything)
            leaf = descriptions.spelled(Leaf(atom))
            assert found.tolist() == [is_true(leaf, word) for word in words.words], leaf
            candidates = edits.of(atom)


@pytest.mark.parametrize(
    "text",
    [
        "not <a b a>",
        "<a ... b ... c>",
        "not <a a on {a b}> and not <b b on {a b}>",
        "<^ a> iff <a $>",
        "at least 3 <a b>",
        "1 mod 3 <c> or <d d>",
        "<a b ... c c on {a b c}>",
    ],
)
def test_a_planted_formula_comes_back(text):
    target = Formula.parse(text, "abcd")
    model = learned(*drawn(target))
    assert isinstance(model, Formula)
    assert subreg.compare(model, target).equivalent
    assert not model.fit.mislabelled


def test_a_rare_condition_is_found_though_the_first_words_tried_lack_it(monkeypatch):
    monkeypatch.setattr("subreg.learners.formula.search._PILOT", 20)
    target = Formula.parse("not <a> and not <^ b b b>", "abc")
    good = [word for word in product("bc", repeat=7) if target.accepts(word)]
    bad = [word for word in product("abc", repeat=7) if not target.accepts(word)][::7]
    bad += [word for word in product("bc", repeat=7) if not target.accepts(word)]
    assert not learned(good, bad).fit.mislabelled


def test_wrong_labels_are_listed():
    target = Formula.parse("not <a a on {a b}>", "abcd")
    good, bad = drawn(target, errors=0.05, lengths="8..14")
    model = learned(good, bad)
    wrong = {(w, True) for w in good if not target.accepts(w)}
    wrong |= {(w, False) for w in bad if target.accepts(w)}
    assert str(model) == str(target)
    assert set(model.fit.mislabelled) == wrong != set()


def test_classes_are_natural_ones(tmp_path):
    rng, vowels = random.Random(0), "aouäöyei"
    words = [
        "".join(rng.choice("ptksmnlr") + rng.choice(vowels) for _ in "abc") for _ in range(400)
    ]

    def is_bad(word):
        return any(a in "ouöy" and b in "uyi" for a, b in zip(word[1::2], word[3::2], strict=False))

    good, bad = ([word for word in words if is_bad(word) == side] for side in (False, True))
    model = learned(good, bad, features=FEATURES)
    assert str(model) in ("not ⟨[+round][+high] on [+syllabic]⟩", "not ⟨[+round][][+high]⟩")
    subreg.save(model, tmp_path / "m.formula")
    assert subreg.compare(model, tmp_path / "m.formula").equivalent


@pytest.mark.parametrize("repeats", [1, 20])
def test_random_labels_give_no_formula(repeats):
    rng = random.Random(1)
    words = list({"".join(rng.choices("abcd", k=10)): None for _ in range(200)})
    model = learned(words[:120] * repeats, words[120:] * repeats)
    assert (str(model), model.summary_fields()["formula"]) == ("true", None)
    assert any(line.startswith("No formula") for line in model.summary())


def test_a_few_words_get_a_suggestion_and_with_exact_a_formula():
    good, bad = ["ab", "ba", "abab"], ["aa", "baa", "aab"]
    model = learned(good, bad)
    assert (str(model), model.rivals[0].formula) == ("true", "not ⟨a a⟩")
    assert str(learned(good, bad, exact=True)) == "not ⟨a a⟩"


def test_a_confound_is_named_with_a_word_that_would_decide():
    middles = ["".join(middle) for middle in product("cd", repeat=5)]
    good, bad = [f"a{middle}b" for middle in middles], [f"b{middle}a" for middle in middles]
    model = learned(good, bad)
    assert len(model.rivals) == 3
    for rival in model.rivals:
        other = Formula.parse(rival.formula, model.alphabet)
        assert all(map(other.accepts, good))
        assert not any(map(other.accepts, bad))
        assert other.accepts(rival.word) == rival.accepts != model.accepts(rival.word)


def test_a_rare_factor_is_found_whole_though_a_part_would_separate_the_words():
    target = Formula.parse("not <a b c d>", [chr(code) for code in range(97, 123)])
    model = learned(*drawn(target, 100, "10..15"))
    assert str(model) == "not ⟨a b c d⟩"
    assert model.rivals[0].extra_bits < 0


def test_what_all_the_words_share_is_not_added_to_the_formula():
    words = ["".join(word) for word in product("ptk", "aiu", "ptk", "aiu", "ptk", "aiu")]
    good, bad = ([w for w in words if w.startswith("p") == side] for side in (True, False))
    assert str(learned(good, bad)) == "⟨⋊ p⟩"


@pytest.mark.parametrize(("lengths", "errors"), [("2..10", None), ("20..29", 0.05)])
def test_a_small_automaton_is_given_where_no_formula_is_short(lengths, errors, tmp_path):
    target = subreg.load("regex:(c|a(c|ac*b)*b)*")
    model = learned(*drawn(target, 300, lengths, errors=errors))
    assert isinstance(model, subreg.Automaton)
    for name in ("m.formula", "m.json"):
        subreg.save(model, tmp_path / name)
        assert subreg.compare(tmp_path / name, target).equivalent


def test_a_word_with_both_labels_takes_the_commoner(caplog):
    model = learned(["ab", "ab", "b", "ba"], ["ab", "aa", "b"], exact=True)
    assert (model.fit.words, model.accepts("ab"), model.accepts("aa")) == (3, True, False)
    assert "2 words are labelled both good and bad" in caplog.text


@pytest.mark.parametrize("seed", range(12))
def test_any_tiny_sample_is_fitted_with_exact(seed):
    rng = random.Random(seed)
    words = rng.sample(WORDS[: rng.choice([4, 13, 40])], 4)
    cut = rng.randint(1, 3)
    assert not learned(words[:cut], words[cut:], exact=True).fit.mislabelled
    assert learned(words[:cut], words[cut:]).fit.words == 4


def test_refusals():
    with pytest.raises(InputError, match="good and bad words"):
        subreg.learn(["ab"], "formula")
    with pytest.raises(InputError, match="no word"):
        learned(["ab"], ["ab"])
    with pytest.raises(LimitExceeded, match="symbols in a word"):
        learned(["a" * 1_001], ["b"])
