"""Findings: what is reported as a pattern of the language, and with what interval."""

import json
import math
import random
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

import subreg
from helpers import EXAMPLES, ROOT
from subreg.constraints.features import FeatureTable
from subreg.core.coded import Coded
from subreg.experiments.replication import _violations, say_the_same
from subreg.learners.findings.intervals import Families
from subreg.learners.findings.null_model import ShapeModel, skeleton
from subreg.learners.search.vocabulary import CodedTier

FEATURES = """,syl,back,hi,cont,lab,cg,sg
a,+,+,-,0,0,0,0
u,+,+,+,0,0,0,0
e,+,-,-,0,0,0,0
i,+,-,+,0,0,0,0
p,-,0,0,-,+,-,-
t,-,0,0,-,-,-,-
k,-,0,0,-,-,-,-
T,-,0,0,-,-,+,-
K,-,0,0,-,-,+,-
P,-,0,0,-,+,-,+
C,-,0,0,-,-,-,+
f,-,0,0,+,+,-,-
s,-,0,0,+,-,-,-
l,-,0,0,+,-,-,-
"""
VOWELS, STOPS, CONSONANTS = "auei", "ptkTKPC", "ptkTKPCfsl"
HARMONY = "*[αback][-αback] on [+syl]"
DISHARMONIC = {*product("au", "ei"), *product("ei", "au")}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("features") / "features.csv"
    path.write_text(FEATURES)
    return path


def root(rng, shape, tier="", banned=(), odds=0.0):
    word = ""
    for place in shape:
        symbols = VOWELS if place == "V" else CONSONANTS
        last = next((symbol for symbol in word[::-1] if symbol in tier), None)
        word += rng.choices(symbols, [odds if (last, s) in banned else 1 for s in symbols])[0]
    return word


def lexicon(seed, count, *pattern):
    rng = random.Random(seed)
    return [root(rng, "CV" * rng.randint(2, 4), *pattern) for _ in range(count)]


def findings(words, **options):
    return [own for own in subreg.learn(words, "weighted", **options).weighted if own.finding]


@pytest.mark.parametrize(
    ("tier", "banned", "odds", "name"),
    [
        (VOWELS, DISHARMONIC, 0.05, HARMONY),
        (VOWELS, set(product("au", "ei")), 0.1, "*[+back][-back] on [+syl]"),
        (VOWELS, set(product("ei", "au")), 0.1, "*[-back][+back] on [+syl]"),
        (STOPS, set(product(STOPS, "TKPC")), 0, "*[] {[+cg] [+sg]} on [-cont]"),
        (CONSONANTS, set(product("pPf", repeat=2)), 0.05, "*[+lab][+lab] on [-syl]"),
    ],
)
def test_a_planted_pattern_is_one_finding(table, tier, banned, odds, name):
    (found,) = findings(lexicon(0, 1_500, tier, banned, odds), features=table)
    assert found.name == name
    assert found.interval[0] <= found.observed / found.expected < found.interval[1] < 0.5


def test_a_mild_tendency_is_no_finding(table):
    assert not findings(lexicon(0, 6_000, VOWELS, DISHARMONIC, 0.65), features=table)


def test_harmony_is_one_finding_without_features():
    (found,) = findings(lexicon(0, 1_500, VOWELS, DISHARMONIC, 0.05))
    pairs = {p for own in found.constraint.instances for p in product(*own.positions)}
    assert (found.constraint.tier, pairs) == (set(VOWELS), DISHARMONIC)


def test_harmony_in_privative_features_is_one_finding_and_is_saved_whole(write):
    rows = [
        f"{s},{'+' if s in VOWELS else '-'},{'+' if s in 'au' else 0},{'+' if s in 'ei' else 0}"
        for s in VOWELS + CONSONANTS
    ]
    table = write("f.csv", "\n".join([",syl,dorsal,coronal", *rows]))
    model = subreg.learn(lexicon(0, 600, VOWELS, DISHARMONIC, 0), "weighted", features=table)
    (found,) = (own for own in model.weighted if own.finding)
    assert found.name.endswith("] on [+syl] in either order")
    subreg.save(model, "m.json")
    assert subreg.load("m.json").weighted == model.weighted


def without_pattern(name):
    rng = random.Random(0)
    if name == "all roots":
        return list(map("".join, product(CONSONANTS, VOWELS, CONSONANTS)))
    if name == "repeats":
        return [root(rng, "CVCVCV") for _ in range(88)] * 10
    if name == "suffixes":
        suffixes = [root(rng, "VCVC") for _ in range(5)]
        return [root(rng, "CVCVC") + rng.choice(suffixes) for _ in range(2_000)]
    return [root(rng, name) for _ in range(1_000)]


@pytest.mark.parametrize("name", ["all roots", "repeats", "suffixes", "CVCC"])
def test_shapes_repeats_and_suffixes_are_no_findings(table, name):
    assert not findings(without_pattern(name), features=table)


def test_repeats_and_order_change_no_finding_and_do_not_narrow_its_interval(table):
    words = sorted(set(lexicon(0, 600, VOWELS, DISHARMONIC, 0.1)))
    (once,), (often,) = (findings(some, features=table) for some in (words, words[::-1] * 10))
    assert (once.name, 10 * once.observed) == (often.name, often.observed)
    assert often.interval == pytest.approx(once.interval, rel=0.1)


def test_the_null_model_agrees_with_a_literal_count():
    words, alphabet = sorted(set(lexicon(1, 200))), sorted(VOWELS + CONSONANTS)
    words += [word[1:] + "st" for word in words[:50]]
    coded = Coded.spelled(("", *alphabet), words)
    sides = skeleton(coded, FeatureTable({}))
    assert len({(s in VOWELS, side) for s, side in zip(alphabet, sides[1:], strict=True)}) == 2

    def context(word, place):
        kinds = [symbol in VOWELS for symbol in word]
        rank = min(kinds[:place].count(kinds[place]), 3)
        return word[place - 1 : place], tuple(kinds[place : place + 2]), rank

    steps = [(word, place) for word in words for place in range(len(word))]
    seen, totals = Counter((context(w, p), w[p]) for w, p in steps), Counter()
    totals.update(context(*step) for step in steps)
    observed, expected = Counter(), Counter()
    for word, place in steps:
        earlier = [symbol for symbol in word[:place] if symbol in STOPS]
        if earlier and word[place - 1] not in STOPS:
            observed[earlier[-1], word[place]] += 1
            own = context(word, place)
            expected.update({(earlier[-1], s): seen[own, s] / totals[own] for s in STOPS})
    tier = CodedTier(np.array([True, *(symbol in STOPS for symbol in alphabet)]), None)
    counts = ShapeModel(coded, sides, discounted=False).counts(tier)
    for table, literal in zip(counts, (observed, expected), strict=True):
        cells = [literal[pair] for pair in product(sorted(STOPS), repeat=2)]
        assert table[1:, 1:].ravel() == pytest.approx(cells, abs=1e-6)


@pytest.mark.parametrize("forms", [1, 6])
def test_intervals_cover_the_true_ratio_also_if_roots_recur(forms):
    rng, covered = random.Random(0), 0
    words = [
        stem + root(rng, "CV") for stem in lexicon(0, 300) for _ in range(forms) if len(stem) > 5
    ]
    families = Families(Coded.spelled(("", *VOWELS, *CONSONANTS), words), np.ones(len(words)))
    for _ in range(200):
        observed = np.repeat([rng.random() < 0.1 for _ in words[::forms]], forms)
        lower, upper = families.interval(observed, np.full(len(words), 0.25))
        covered += lower <= 0.4 <= upper
    assert 180 <= covered < 200


@pytest.fixture(scope="module")
def example():
    return subreg.learn(
        EXAMPLES / "lexicon.txt", "weighted", features=EXAMPLES / "lexicon-features.csv"
    )


def test_listings_for_reading_have_the_findings_and_count_the_rest(run, example):
    subreg.save(example, "m.json")
    assert subreg.load("m.json").weighted == example.weighted
    left_out = f"{len(example.weighted) - 1} other terms"
    for format in ("text", "latex"):
        brief, whole = (run("show", "m.json", "--format", format, *o).out for o in ([], ["--all"]))
        assert ("back" in brief, "syllabic" in brief, left_out in brief) == (True, False, True)
        assert ("syllabic" in whole, left_out in whole) == (True, False)
    listed = run("show", "m.json", "--format", "json").json["constraints"]
    assert [own["finding"] for own in listed] == [True] + [False] * (len(example.weighted) - 1)
    assert all(o["interval"][0] <= o["observed"] / o["expected"] < o["interval"][1] for o in listed)


def test_an_older_model_lists_all_its_constraints_and_calls_none_a_finding():
    model = subreg.load(ROOT / "tests/fixtures/format-3/weighted.json")
    assert all(own.name in subreg.show(model) for own in model.weighted)
    listed = json.loads(subreg.show(model, "json"))["constraints"]
    assert {(own["finding"], own["interval"]) for own in listed} == {(None, None)}


def test_overlap_agrees_with_a_count_in_drawn_words(example):
    one = example.weighted[0].constraint
    other = example.constraint("*[+back] {ä ö e} on [+syllabic]")
    rng, odds = random.Random(0), np.exp(example.scorer.local.by_last_symbol()).tolist()
    counts, draws = np.zeros(2), 10_000
    for _ in range(draws):
        codes = [0]
        while len(codes) == 1 or codes[-1]:
            codes += rng.choices(range(len(odds)), odds[codes[-1]])
        word = [example.alphabet[code - 1] for code in codes[1:-1]]
        first, second = (
            {
                place
                for (_, a), (place, b) in pairwise(p for p in enumerate(word) if p[1] in c.tier)
                if any(a in own.positions[0] and b in own.positions[1] for own in c.instances)
            }
            for c in (one, other)
        )
        counts += len(first & second), len(first) + len(second)
    assert _violations(one, other, example) == pytest.approx(counts / draws, rel=0.06)
    nearly = example.constraint("*{a o u} {ä ö} on {a o u ä ö y} in either order")
    assert say_the_same(one, nearly, [example])
    assert not say_the_same(one, example.constraint("*k k on {k t}"), [example])


def test_samples_of_one_language_agree_and_dialects_differ(run, table):
    odds = {"one": (0, 0.05), "same": (1, 0.05), "weaker": (2, 0.3), "none": (3, 1)}
    for name, (seed, own) in odds.items():
        words = lexicon(seed, 1_500, VOWELS, DISHARMONIC, own)
        # Without features, the same finding has another name.
        features = None if name == "same" else table
        subreg.save(subreg.learn(words, "weighted", features=features), f"{name}.json")
    results = {name: run("compare", "one.json", f"{name}.json", "--constraints") for name in odds}
    assert [result.status for result in results.values()] == [0, 0, 1, 1]
    assert "In both: 1" in results["same"].out
    assert "In both, but stronger in one: 1" in results["weaker"].out
    (match,) = subreg.compare_constraints("one.json", "none.json")
    assert match[:4] == (HARMONY, 1, None, True)
    assert math.isclose(sum(match.second_interval) / 2, 1, abs_tol=0.1)
