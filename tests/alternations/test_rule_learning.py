"""Learning rules from pairs."""

import random

import planted_rules as planted
import pytest

import subreg
from subreg.alternations.learning.pairs import learn_from_pairs
from subreg.alternations.rules import Pair


def learned(pairs):
    return learn_from_pairs([Pair(*pair) for pair in pairs], planted.rule_set([]))


def accuracy(rules, pairs):
    derived = rules.derive(underlying for underlying, _ in pairs)
    return sum(d.output == tuple(s) for d, (_, s) in zip(derived, pairs, strict=True)) / len(pairs)


def shared_pairs(data, language):
    lines = (data / f"alternations/{language}/pairs.tsv").read_text(encoding="utf-8").splitlines()
    return [tuple(map(subreg.characters, line.split("\t")[:2])) for line in lines[1:]]


@pytest.mark.parametrize(
    ("texts", "interaction"),
    [
        (["[+syl] → ∅ / [-syl] _ #", "[-son] → [-voi] / _ #"], "feeding"),
        (["[-son] → [-voi] / _ #", "[+syl] → ∅ / [-syl] _ #"], "counterfeeding"),
        (["∅ → i / [-son] _ [-son]", "[-son] → [-voi] / _ [-syl]"], "bleeding"),
        (["[+syl] → [+high] / _ [+voi] #", "[-son] → [-voi] / _ #"], "counterbleeding"),
    ],
)
def test_an_order_is_recovered_and_named(texts, interaction):
    found = learned(planted.random_pairs(texts, 400, seed=1))
    assert len(found.rules.rules) == 2
    assert accuracy(found.rules, planted.random_pairs(texts, 500, seed=2)) >= 0.99
    (order,) = found.evidence.orderings
    assert (order.earlier, order.later, order.interaction) == (1, 2, interaction)
    assert found.rules.apply(order.example.underlying) == order.example.surface != order.otherwise


@pytest.mark.parametrize("tier", ["[+back]", "{[+syl] [+nas]}"])
def test_harmony_with_neutral_vowels_or_blockers_and_wrong_pairs(tier):
    texts = [f"[+syl] → [αround] / [αround] _ on {tier}, left to right"]
    pairs = planted.random_pairs(texts, 600, seed=3, wrong=0.02)
    found = learned(pairs)
    assert subreg.compare_rules(found.rules, planted.rule_set(texts)).equivalent
    assert len(found.evidence.exceptions) == 12


@pytest.mark.parametrize("kept", ["", "."])
def test_a_rule_may_name_syllable_boundaries(kept):
    chance, rules = random.Random(0), planted.rule_set(["[-son] → [-voi] / _ {. #}"], kept=kept)
    words = [(*planted.random_word(chance), ".", *planted.random_word(chance)) for _ in range(300)]
    found = learned([(word, rules.apply(word)) for word in words])
    assert subreg.compare_rules(found.rules, rules).equivalent


def test_random_errors_give_no_rule():
    slips = {"pata": "pala", "kuni": "kun", "sofe": "søfe", "lim": "glim", "dazu": "dazi"}
    pairs = planted.random_pairs([], 300, seed=0)
    found = learned(pairs + [(tuple(word), tuple(slip)) for word, slip in slips.items()])
    assert not found.rules.rules
    assert [miss.rules for miss in found.evidence.exceptions] == [()] * 5


def test_the_order_of_pairs_and_their_repeats_change_nothing():
    pairs = planted.random_pairs(["[-son] → [+cont] / [+syl] _ [+syl]"], 60, seed=0)
    one, other = learned(pairs), learned(pairs[::-1] + pairs[:20])
    assert (one.rules.rules, one.held_out) == (other.rules.rules, other.held_out)
    assert one.held_out.pairs == other.evidence.pairs == 60


def test_exceptions_are_counted_against_their_rule():
    pairs = planted.random_pairs(["[-son] → [-voi] / _ #", "∅ → a / # _ r"], 400, seed=0)
    word = next((*word, "a") for word, _ in pairs if word[0] == "r")
    found = learned([*pairs, (tuple("polob"), tuple("polob")), (word, word)])
    blamed = {
        "".join(m.pair.surface): found.rules.texts[m.rules[0] - 1]
        for m in found.evidence.exceptions
    }
    assert blamed == {"polob": "[-son] → [-voi] / _ #", "".join(word): "∅ → a / # _ r"}
    assert not found.evidence.orderings


def test_turkish_from_a_hundred_pairs(data):
    pairs = shared_pairs(data, "turkish")
    random.Random(0).shuffle(pairs)
    found = subreg.learn_rules(pairs[:100], features=data / "alternations/turkish/features.tsv")
    assert len(found.rules.rules) == 3
    assert accuracy(found.rules, pairs[100:]) > 0.995


def test_polish_raises_before_it_devoices(data):
    folder = data / "alternations/polish"
    found = subreg.learn_rules(folder / "pairs.tsv", features=folder / "features.tsv")
    assert found.rules.texts == ["ɔ → u / _ [-nas +voi] #", "[-son] → [-voi] / _ #"]
    assert [order[:3] for order in found.evidence.orderings] == [(1, 2, "counterbleeding")]
