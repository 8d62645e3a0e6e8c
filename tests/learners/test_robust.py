"""The robust learner finds planted patterns through noise, and nothing where there is none."""

import random
import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import poisson

import oracle
import subreg
from helpers import EXAMPLES, accepted, all_words, gorn, random_tree, trees, words
from subreg import Constraint, Factor, LimitExceeded, Tree
from subreg.core.coded import Coded
from subreg.learners.robust.bans import AdoptedBans, CandidateBan
from subreg.learners.robust.events import Shape, events_of
from subreg.learners.robust.implication import WordBan
from subreg.learners.search.significance import log_p_value
from subreg.matching.stepwise import Term

LEXICON, FEATURES = EXAMPLES / "lexicon.txt", EXAMPLES / "lexicon-features.csv"
BACK, FRONT = frozenset("aou"), frozenset("äöy")
HARMONY = {Constraint(Factor(*pair), BACK | FRONT) for pair in ((BACK, FRONT), (FRONT, BACK))}
CODES = "#abcde"


def corpus(items):
    flat = [item.item() if isinstance(item, Tree) else subreg.Item(item) for item in items]
    return Coded(
        (),
        np.array([CODES.index(symbol) for item in flat for symbol in item.symbols], np.int32),
        np.cumsum([0, *(len(item.symbols) for item in flat)]),
        np.array([depth for item in flat for depth in item.depths or ()], np.int32),
    )


def bans_of(items):
    events = events_of(corpus(items), len(CODES))
    return AdoptedBans(events, events)


def mask(symbols):
    return np.array([code in symbols for code in CODES])


def ban(positions, blockers="", sibling=False):
    """`#` is an edge."""
    tier = mask("#" + "".join(positions) + blockers)
    return CandidateBan(Term(tier, np.array([list(map(mask, positions))])), sibling)


def random_bans(rng, on_trees):
    def some(least):
        return "".join(rng.sample(CODES[1:], rng.randint(least, 3)))

    for _ in range(20):
        sibling = on_trees and rng.random() < 0.4
        ends = ["#" if not sibling and rng.random() < 0.3 else some(1) for _ in range(2)]
        middle = [some(1)] * (not on_trees and rng.random() < 0.5)
        yield [ends[0], *middle, ends[1]], some(0), sibling


def breaks(item, positions, blockers, sibling):
    tier = set("".join(positions) + blockers) - {"#"}
    if not isinstance(item, Tree):
        projection = "#" + "".join(symbol for symbol in item if symbol in tier) + "#"
        return bool(re.search("".join(f"[{symbols}]" for symbols in positions), projection))
    return any(
        (left or "#") in positions[0]
        and (right or "#") in positions[1]
        and (relation == "sibling") == sibling
        for left, right, relation in oracle.tier_factors(gorn(item), tier)
    )


@settings(max_examples=40)
@given(st.lists(words(), min_size=1) | st.lists(trees(), min_size=1, max_size=6), st.integers())
def test_exceptions_are_those_of_the_definitions(items, seed):
    bans = bans_of(items)
    for own in random_bans(random.Random(seed), isinstance(items[0], Tree)):
        wanted = [number for number, item in enumerate(items) if breaks(item, *own)]
        assert bans.weighed(ban(*own)).exceptions.tolist() == wanted


@settings(max_examples=60)
@given(words() | trees(), st.sets(st.sampled_from(CODES[1:])))
def test_the_observed_counts_on_a_tier_are_its_factors(item, tier):
    chance, found = bans_of([item]).null_model, set()
    for relation in ["dominance", "sibling"][: 1 + isinstance(item, Tree)]:
        codes, observed, _ = chance.counts(mask({"#", *tier}), Shape(2, relation == "sibling"))
        symbols = [CODES[code] if code else None for code in codes]
        found |= {(symbols[a], symbols[b], relation) for a, b in np.argwhere(observed)}
    assert found == oracle.tier_factors(gorn(item), tier)
    if not isinstance(item, Tree):
        codes, observed, _ = chance.counts(mask({"#", *tier}), Shape(3))
        text = "#" + "".join(symbol for symbol in item if symbol in tier) + "#"
        triples = {"".join(CODES[codes[n]] for n in cell) for cell in np.argwhere(observed)}
        assert triples == {text[start : start + 3] for start in range(len(text) - 2)}


@pytest.mark.parametrize("on_trees", [False, True])
def test_where_there_is_only_chance_the_expected_counts_are_the_observed_ones(on_trees):
    rng = random.Random(0)
    if on_trees:
        items = [random_tree(rng, "aaabbcde", 6) for _ in range(5_000)]
    else:
        items = ["".join(rng.choices("aaabbcde", k=rng.randint(2, 6))) for _ in range(10_000)]
    chance = bans_of(items).null_model
    for shape in Shape(), Shape(2, True) if on_trees else Shape(3):
        _, observed, expected = chance.counts(mask("#abd"), shape)
        assert (abs(observed - expected) <= 4 * expected**0.5 + 0.05 * expected).all()


def test_chance_obeys_the_bans_and_keeps_the_frequencies():
    rng = random.Random(0)
    bans = bans_of(["".join("c" + rng.choice("aab") for _ in range(3)) for _ in range(1000)])
    for own in (["ab", "ab"], "c"), (["c", "c"], "ab"):
        bans.add(bans.weighed(ban(*own)))
        assert bans.weighed(ban(*own)).expected == 0
    _, observed, expected = bans.null_model.counts(mask(CODES), Shape())
    assert expected[3, 1] / expected[3, 2] == pytest.approx(observed[3, 1] / observed[3, 2], 0.01)


def test_one_ban_implies_another_just_if_no_word_violates_the_other_alone():
    rng, probes = random.Random(0), all_words("abc", 7)

    def some(least):
        return "".join(rng.sample("abc", rng.randint(least, 2)))

    bans = []
    for _ in range(80):
        first, last = ("#" if rng.random() < 0.25 else some(1) for _ in range(2))
        parts = [first, *(some(1) for _ in range(rng.randint(0, 1))), last], some(0), False
        bans.append((WordBan.of(ban(*parts).term), {w for w in probes if breaks(w, *parts)}))
    answers = []
    for (one, rejected), (other, also_rejected) in permutations(bans, 2):
        answers.append(one.implies(other))
        assert answers[-1] == (also_rejected <= rejected)
    assert 100 < sum(answers) < len(answers) / 2


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ((["ab", "c"], ""), (["a", "c"], "d")),
        ((["ab", "c"], ""), (["a", "c"], "")),
        ((["a", "c"], "bde"), (["a", "c", "b"], "de")),
        ((["#", "#"], "a"), (["#", "c", "#"], "ab")),
    ],
)
def test_an_implied_ban_is_dropped_whichever_came_first(wide, narrow):
    sample = [word for word in all_words("abcde", 5) if not breaks(word, *wide, False)]
    wide, narrow = ban(*wide), ban(*narrow)
    for order in permutations([wide, narrow]):
        bans = bans_of(sample)
        for each in order:
            bans.add(bans.weighed(each))
        (kept,) = bans.without_implied(0)
        assert kept.constraint is wide


@pytest.mark.parametrize(
    "planted", ["[ad][de]*$|ce*[be]", "a.*[bd]|[cd]e*[ac]", "[ae][de]*b|[ce][bd]"]
)
def test_no_listed_constraint_is_implied_by_another(planted):
    """In each of these, the search finds a part of a ban before it finds the whole."""
    rng = random.Random(0)
    drawn = ("".join(rng.choices("abcde", k=rng.randint(2, 7))) for _ in range(4_000))
    found = subreg.learn([word for word in drawn if not re.search(planted, word)], "robust")
    probes = all_words(found.alphabet, 5)
    obeying = [
        set(accepted(subreg.ListedGrammar(found.alphabet, [constraint], "words"), probes))
        for constraint in found.support
    ]
    assert len(obeying) > 1
    assert not any(one <= other for one, other in permutations(obeying, 2))


@pytest.mark.parametrize(("observed", "expected"), [(0, 7), (3, 25), (5, 6), (431, 2007)])
def test_the_p_value_is_a_close_upper_bound(observed, expected):
    exact = logsumexp(poisson.logpmf(range(observed + 1), expected))
    assert exact - 1e-9 <= log_p_value(observed, expected, 0) < exact + 5


@pytest.fixture(scope="module")
def model():
    return subreg.learn(LEXICON, "robust", features=FEATURES)


@pytest.mark.parametrize("features", [None, FEATURES])
def test_harmony_is_found_across_neutral_vowels_with_its_loanwords(features):
    found = subreg.learn(LEXICON, "robust", features=features)
    assert set(found.support) >= HARMONY
    loans = {"".join(item.symbols) for item in found.exceptions}
    assert loans == {"kalöri", "polymeri", "tyrani"}
    assert {item.source for item in found.exceptions} == {"lexicon.txt"}
    assert accepted(found, ["takisenu", "takisenä", "kalöri"]) == ["takisenu"]


def test_given_tiers_are_the_only_long_distance_ones():
    def distant(tier):
        found = subreg.learn(LEXICON, "robust", tier=tier)
        return {c for c in found.support if len(c.tier) < len(found.alphabet)}

    assert distant("a o u ä ö y") == HARMONY
    assert distant(["k p t", "l r"]) == set()


def test_typed_constraints_are_kept_where_the_data_bear_them_out(run, write):
    lines = ["*[αback][-αback] on {a o u ä ö y}", "*k k on {k p t}", "*a … ä"]
    typed = ["--constraints", write("c.txt", "\n".join(lines)), "--features", FEATURES]
    result = run("learn", LEXICON, "--learner", "robust", *typed, "-o", "m.json")
    assert set(subreg.load("m.json").support) == HARMONY
    assert "*k k on {k p t} is left out: observed 30, expected" in result.err
    strict = run("learn", LEXICON, "--learner", "robust", *typed, "--max-exceptions", 0)
    assert "too many for --max-exceptions" in strict.err


def test_a_boundary_is_skipped_like_no_symbol_at_all(write):
    rng = random.Random(6)
    features = write("f.csv", ",syl,edge\n" + "a,+,0\ni,+,0\nt,-,0\nk,-,0\n=,0,+\n")
    drawn = ("".join(rng.choices("aitk=", k=7)) for _ in range(3000))
    found = subreg.learn(
        [w for w in drawn if not re.search("[ai]=*[ai]", w)], "robust", features=features
    )
    assert list(found.support) == [Constraint(Factor(frozenset("ai"), frozenset("ai")), "aitk")]


def test_the_summary_counts_stretches_as_stretches(run, write):
    roots = LEXICON.read_text(encoding="utf-8").split()
    many = write("many.txt", "\n".join(f"{root}+{roots[0]}" for root in roots))
    options = ["--learner", "robust", "--within", "+"]
    assert "of 503 different stretches" in run("learn", many, *options).out
    assert "of 1,006 stretches" in run("learn", many, *options, "--repeats", "count").out
    assert "in 1 different stretch." in run("learn", write("one.txt", "ta+ta"), *options).out


def test_classes_get_their_shortest_names_within_the_tier(model):
    names = {constraint.written("words") for constraint in model.constraints()}
    assert {"*[+back][-back] on {a o u y ä ö}", "*[+syllabic][+syllabic] on []"} <= names


def test_one_exception_does_not_erase_a_constraint(run, write):
    write("w.txt", "\n".join([*all_words("ax", 6), *all_words("ox", 6), "axo"]))
    assert "except axo" in run("learn", "w.txt", "--learner", "robust", "-o", "m.json").out
    assert run("check", "m.json", "-", stdin="axxo").status == 1
    listed = run("show", "m.json", "--json").json["constraints"]
    (entry,) = (entry for entry in listed if entry["factor"] == ["a", "o"])
    assert (entry["tier"], entry["observed"]) == (["a", "o"], 1)
    exceptions = run("explain", "m.json", entry["rank"], "--json").json["exceptions"]
    assert [exception["item"] for exception in exceptions] == [["a", "x", "o"]]
    assert entry["expected"] > 50
    assert entry["p"] < 1e-10
    assert run("compare", "m.json", "regex:(a|x)*|(o|x)*").status == 0


@pytest.mark.parametrize(
    ("pattern", "k", "target"),
    [
        ("a[bc]", 2, Constraint(Factor("a", frozenset("bc")), "abcdef")),
        ("a[def]*b", 2, Constraint(Factor("a", "b"), "abc")),
        ("^[^ab]*$", 2, Constraint(Factor(None, None), "ab")),
        ("[ab][cd][ab]", 3, Constraint(Factor.of(map(frozenset, ["ab", "cd", "ab"])), "abcdef")),
    ],
)
def test_a_planted_constraint_is_recovered_through_noise(pattern, k, target):
    rng = random.Random(1)
    drawn = ["".join(rng.choices("abcdef", k=rng.randint(4, 8))) for _ in range(3000)]
    sample = [word for word in drawn if not re.search(pattern, word)]
    noise = [word for word in drawn if re.search(pattern, word)][:8]
    found = subreg.learn(sample + noise, "robust", k=k)
    assert list(found.constraints()) == [target]
    assert {"".join(item.symbols) for item in found.support[target].exceptions} == set(noise)


@pytest.mark.parametrize(("count", "k"), [(1_000, 2), (1_000, 3), (100_000, 2)])
def test_independent_symbols_give_no_constraint(count, k):
    rng = random.Random(count)
    weights = [1 / rank for rank in range(1, 21)]
    drawn = [
        rng.choices("abcdefghijklmnopqrst", weights, k=rng.randint(2, 9)) for _ in range(count)
    ]
    assert not subreg.learn(drawn, "robust", k=k).support


def test_order_and_repeats_change_nothing(model):
    lexicon = LEXICON.read_text(encoding="utf-8").split()
    again = subreg.learn([*reversed(lexicon), *["tyrani"] * 50], "robust", features=FEATURES)
    assert [(c, s.observed, s.expected) for c, s in again.support.items()] == [
        (c, s.observed, s.expected) for c, s in model.support.items()
    ]


def test_the_option_bounds_the_exceptions():
    rng = random.Random(2)
    drawn = {"".join(rng.choices("aoxyz", k=7)) for _ in range(4000)}
    mixed = sorted(word for word in drawn if re.search("a.*o", word))
    sample = sorted(drawn.difference(mixed))[::2][:950] + rng.sample(mixed, 50)
    ban = Constraint(Factor("a", "o"), "ao")
    for share, most in (0, 0), (None, 20), ("6%", 60):
        found = subreg.learn(sample, "robust", max_exceptions=share)
        assert len(sample) - len(accepted(found, sample)) == len(found.exceptions) <= most
        assert (ban in found.support) == (most >= 50)


def test_a_treebanks_errors_are_listed_with_sentence_and_words(run, write):
    rng = random.Random(3)

    def sentence(name, heads, tags):
        rows = [
            f"{n}\t{tag.lower()}{n}\t_\t{tag}\t_\t_\t{head}\tdep\t_\t_\n"
            for n, (head, tag) in enumerate(zip(heads, tags, strict=True), 1)
        ]
        return f"# sent_id = {name}\n{''.join(rows)}\n"

    sentences = [sentence("slip", [0, 1, 2], ["VERB", "DET", "NOUN"])]
    for number in range(300):
        heads = [rng.randint(min(n, 1), n) for n in range(7)]
        tags = [rng.choice(["NOUN", "VERB", *["DET"] * 2 * (n not in heads)]) for n in range(1, 8)]
        sentences.append(sentence(f"s{number}", heads, tags))
    summary = run(
        "learn", write("t.conllu", "".join(sentences)), "--learner", "robust", "-o", "m.json"
    )
    assert "except slip: verb1 det2 noun3" in summary.out
    why = run("explain", "m.json", 1, "--json")
    assert (why.status, why.json["factor"][0], why.json["observed"]) == (1, "DET", 1)
    (exception,) = why.json["exceptions"]
    assert (exception["id"], exception["words"]) == ("slip", "verb1 det2 noun3")
    assert "at: DET “det2” (word 2) and NOUN “noun3” (word 3)" in run("explain", "m.json", 1).out


def test_a_constraint_on_tier_siblings_is_recovered():
    rng = random.Random(4)
    target = Constraint(Factor("a", "b", "sibling"), "abc")
    drawn = [random_tree(rng, "abcx", 8) for _ in range(1500)]
    sample = accepted(subreg.ListedGrammar("abcx", [target], "trees"), drawn)
    assert list(subreg.learn(sample, "robust").constraints()) == [target]


def test_scores_add_up_the_weights_of_all_violated_constraints(model, run):
    assert (model.score("taka"), model.score("tax")) == (0, None)
    violated = {violation.constraint for violation in model.violations("ttakäkä")}
    assert len(violated) == 2
    wanted = -sum(model.support[constraint].weight for constraint in violated)
    assert model.score("ttakäkä") == pytest.approx(wanted)
    assert wanted < model.score("takä") < 0
    subreg.save(model, "m.json")
    checked = run("check", "m.json", "-", "--json", "--max-violations", 1, stdin="ttakäkä\ntaka")
    assert [line["score"] for line in checked.json_lines] == pytest.approx([wanted, 0])


def test_saving_keeps_the_evidence_and_a_grammar_file_the_language(model, run):
    subreg.save(model, "m.json")
    assert subreg.load("m.json").support == model.support
    assert subreg.show(subreg.load("m.json")) == subreg.show(model)
    subreg.save(model, "m.grammar")
    subreg.save(subreg.load("m.grammar"), "again.grammar")
    for name in ("m.grammar", "again.grammar"):
        assert set(subreg.load(name).constraints()) == set(model.support)
        assert "*[+back][-back] on" in run("check", name, "-", stdin="takä").out
    drawn = subreg.sample(model, 30, method="random")
    assert all(verdict.accepted for verdict in model.check(drawn))


def test_listings_are_strongest_first_and_say_when_they_are_cut(model, run):
    strengths = [model.support[constraint].log10_p for constraint in model.constraints()]
    assert strengths == sorted(strengths)
    assert set(model.listing(max_tier=6).constraints) == HARMONY
    assert not model.listing(max_tier=6).complete
    header, first = subreg.show(model, "tsv").splitlines()[:2]
    assert dict(zip(header.split("\t"), first.split("\t"), strict=True))["observed"] == "0"
    assert "Expected" in subreg.show(model, "latex")
    assert "cut short" in run("check", "-", LEXICON, stdin=subreg.show(model, limit=2)).err


def test_explain_takes_a_constraint_as_it_is_listed(model):
    found = subreg.explain(model, "*[+back][-back] on {a o u ä ö y}", limit=1)
    assert (found.support.observed, len(found.shown), found.holds) == (2, 1, False)
    for wrong, message in ("*a a on {a}", "its own constraints only"), (99, "no constraint 99"):
        with pytest.raises(subreg.InputError, match=message):
            subreg.explain(model, wrong)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"expected":', '"expected":-'),
        ('"+back": [', '"+back": ["Q",'),
        ('"observed":', '"observed":99'),
    ],
)
def test_a_damaged_model_is_refused(model, run, write, old, new):
    subreg.save(model, "m.json")
    with open("m.json", encoding="utf-8") as saved:
        write("bad.json", saved.read().replace(old, new))
    assert "damaged" in run("show", "bad.json").err


@pytest.mark.parametrize("sample", [["a"], [[]], [[], ["a"]], ["aaa", "a"], [Tree("a")]])
def test_a_sample_too_small_for_evidence_gives_an_empty_grammar(sample):
    found = subreg.learn(sample, "robust")
    assert (accepted(found, sample), list(found.constraints())) == (sample, [])


def test_items_so_long_that_chance_breaks_every_ban():
    rng = random.Random(5)
    sample = ["".join("t" + rng.choice("ai") for _ in range(60)) for _ in range(100)]
    found = subreg.learn(sample, "robust")
    assert accepted(found, [sample[0], "tatta"]) == [sample[0]]
    with pytest.raises(LimitExceeded, match="item 2: this item is over robust's limit"):
        subreg.learn(["ta", "ta" * 501], "robust")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--features", FEATURES], "add --learner robust"),
        (["--max-exceptions", "1%"], "add --learner robust"),
        (["--learner", "robust", "--max-exceptions", "5"], "written as 2% or 0.02"),
        (["--learner", "robust", "-k", "4"], "from 2 to 3 for -k"),
        (["--learner", "robust", "--features", "none.csv"], "none.csv: cannot be read"),
        (["--learner", "robust", "--update", "m.json"], "cannot update"),
    ],
)
def test_mistakes_get_a_message(run, arguments, message):
    run("learn", LEXICON, "-o", "m.json")
    result = run("learn", LEXICON, *arguments)
    assert (result.status, message in result.err) == (2, True)


def test_mtsl_points_to_robust_only_when_it_expects_to_reject_much(run, write):
    assert "--learner robust" in run("learn", LEXICON).out
    assert "robust" not in run("learn", write("w.txt", "\n".join(all_words("ab", 6)))).out


def test_quechua_bans_an_ejective_or_aspirate_after_a_stop(data):
    folder = data / "words/quechua-roots"
    found = subreg.learn(folder / "LearningData.txt", "robust", features=folder / "Features.txt")
    assert len(found.support) <= 60
    assert "*[][+cg] on [-sonorant -continuant]" in subreg.show(found)
    probes = ["b a k a", "P a k a", "m a g a", "k a b a", "k a s T a", "d a P a"]
    assert accepted(found, probes) == probes[:3]


@pytest.mark.parametrize("seed", [0, 5])
def test_quechua_words_end_in_a_vowel_whichever_are_held_out(data, seed):
    folder = data / "words/quechua-words"
    attested = [*subreg.read(folder / "train0.txt"), *subreg.read(folder / "att_dev0.txt")]
    random.Random(seed).shuffle(attested)
    found = subreg.learn(attested[440:], "robust", features=folder / "features.csv")
    assert "*[-syllabic] ⋉ on {[-syllabic] [+syllabic]}" in subreg.show(found)
    illicit = list(subreg.read(folder / "cur_dev0.txt", edge="#"))
    assert subreg.evaluate(found, attested[:440], illicit).f1 >= 0.95
