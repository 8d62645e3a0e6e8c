import json
import math
import random
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

import subreg
from helpers import EXAMPLES, ROOT
from subreg import InputError
from subreg.core.coded import Coded
from subreg.matching.steps import Steps
from subreg.matching.stepwise import Term
from subreg.maxent.fitting import Fit, likeness

FEATURES = """,syl,back,hi,lab
a,+,+,-,-
u,+,+,+,-
e,+,-,-,-
i,+,-,+,-
p,-,0,0,+
m,-,0,0,+
t,-,0,0,-
k,-,0,0,-
y,+,-,+,+
"""
HARMONY = "*[αback][-αback] on [+syl]"


def planted(count, weight, seed=0):
    """Any symbol may follow any, but a vowel that disagrees with the last one is less likely."""
    rng, words, backness = random.Random(seed), [], {"a": 1, "u": 1, "e": -1, "i": -1}
    for _ in range(count):
        word, last = "", 0
        while True:
            odds = [math.exp(-weight * (last * backness.get(s, 0) < 0)) for s in "aueipmtk$"]
            if (symbol := rng.choices("aueipmtk$", odds)[0]) == "$":
                break
            word, last = word + symbol, backness.get(symbol, last)
        words.append(word)
    return words


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("features") / "features.csv"
    path.write_text(FEATURES)
    return path


@pytest.fixture(scope="module")
def model(table):
    return subreg.learn(planted(4000, 1.5), "weighted", features=table)


def distant(model):
    return [own for own in model.weighted if not own.local]


def test_a_planted_tendency_and_its_weight_are_recovered(model):
    (found,) = distant(model)
    assert (found.name, found.is_ban) == (HARMONY, False)
    assert found.weight == pytest.approx(1.5, abs=0.1)
    vowels = ["".join(s for s in word if s in "auei") for word in planted(4000, 1.5)]
    pairs = [pair for word in vowels for pair in pairwise(word)]
    assert found.observed == sum((a in "au") != (b in "au") for a, b in pairs)
    assert model.accepts("patki")
    assert model.score("patki") < model.score("patku") - 1


def test_without_features_and_in_any_order():
    words = planted(1500, 30)
    one, other = (subreg.learn(some, "weighted") for some in (words, words[::-1]))
    assert (one.weighted, one.score("atu")) == (other.weighted, other.score("atu"))
    harmony = one.constraint("*{a u} {e i} on {a e i u} in either order")
    assert subreg.compare(one, subreg.ListedGrammar(one.alphabet, harmony.instances)).equivalent
    assert {fault.at for fault in one.violations("patki")} == {(1, 4)}
    assert math.isfinite(one.score("patki"))


def test_a_large_lexicon_is_searched_in_part_and_counted_whole(monkeypatch, table, model):
    monkeypatch.setattr("subreg.learners.weighted.training.SEARCHED_WORDS", 1000)
    thinned = subreg.learn(planted(4000, 1.5), "weighted", features=table)
    assert distant(thinned) == distant(model)


def test_a_pattern_of_three_positions():
    rng = random.Random(0)
    words = ["".join(rng.choices("abxyz", k=rng.randint(4, 14))) for _ in range(3000)]
    words = [w for w in words if "aba" not in "".join(s for s in w if s in "ab")]
    model = subreg.learn(words, "weighted", k=3, tier="a b")
    assert distant(model)[0].name == "*a b a on {a b}"


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_invented(table, seed):
    assert not distant(subreg.learn(planted(1000, 0, seed), "weighted", features=table))


@pytest.mark.parametrize("k", [2, 3])
def test_probabilities_sum_to_one(write, k):
    write("f.csv", ",syl,back\na,+,+\ne,+,-\nt,-,0\no,+,+\n")
    write("c.txt", "*[αback][-αback] on [+syl]\n*a … t\n*t ⋉ on {a t}\n*t t t t on []\n")
    words = ["", "a", "t", "e", "ta", "et"] * 30 + ["ate", "tata"]
    model = subreg.learn(words, "weighted", k=k, features="f.csv", constraints="c.txt")
    everything = (word for n in range(9) for word in product("aeto", repeat=n))
    total = math.fsum(math.exp(verdict.score) for verdict in model.check(everything, 0))
    assert total == pytest.approx(1, abs=2e-4)
    assert total <= 1 + 1e-9


def test_expected_counts_are_those_of_the_definition(model):
    words, alphabet = planted(60, 1), model.alphabet
    codes = {symbol: code for code, symbol in enumerate(alphabet, 1)}
    typed = [HARMONY, "*⋊ p on {p t}", "*[][] on [-syl] if identical", "*a t ⋉ on {a t e}"]
    schemas = list(map(model.constraint, typed))
    steps = Steps.of(Coded.spelled(("", *alphabet), words), len(codes) + 1).shared()
    fit = Fit(steps, 2, likeness(np.zeros((0, steps.size), bool)))
    for schema in schemas:
        fit.add(Term.of(schema, codes))
    fit.improve(5)

    def violates(schema, past, symbol):
        shown = [None, *(s for s in past if s in schema.tier), symbol]
        return any(
            len(shown) >= len(c.factor.positions)
            and all(
                s == at or (isinstance(at, frozenset) and s in at)
                for s, at in zip(shown[::-1], c.factor.positions[::-1], strict=False)
            )
            for c in schema.instances
        )

    observed, expected = np.zeros((2, len(schemas)))
    for word in words:
        for n, own in enumerate([*word, None]):
            broken = np.array([[violates(s, word[:n], y) for y in (None, *codes)] for s in schemas])
            odds = np.exp(
                fit.local.tables[0, codes[word[n - 1]] if n else 0] - fit.weights @ broken
            )
            observed += broken[:, codes.get(own, 0)]
            expected += broken @ odds / odds.sum()
    assert fit.states.observed == pytest.approx(observed)
    assert fit.states.expected(fit.odds()) == pytest.approx(expected)


def test_the_local_part_knows_the_shape_so_far(table):
    rng = random.Random(0)
    words = ["".join(map(rng.choice, ["ptk", "aeiu", "ptk"] * 2)) for _ in range(300)]
    shaped, plain = (subreg.learn(words, "weighted", features=f) for f in (table, None))
    assert shaped.score("tat") < shaped.score("tattat") - 2
    assert plain.score("tat") > plain.score("tattat")


@pytest.mark.parametrize("k", [2, 3])
def test_the_odds_after_a_beginning_are_those_of_its_step(table, k):
    words = planted(40, 1)
    model = subreg.learn(words, "weighted", k=k, features=table)
    local, coded = model.scorer.local, Coded.spelled(("", *model.alphabet), words)
    states = local.states(Steps.of(coded, len(coded.alphabet)))
    beginnings = [
        np.array([[0, 0, *coded.item(number)[:length]]])
        for number, word in enumerate(words)
        for length in range(len(word) + 1)
    ]
    by_step = local.by_context(states.contexts)[states.step_contexts]
    assert np.vstack(list(map(local.after, beginnings))) == pytest.approx(by_step)


def test_a_symbol_that_only_the_table_knows(model):
    assert model.stand_ins == {"y": "i"}
    assert model.score("patky") < model.score("petky") < model.score("petki")
    assert (model.score("px"), model.accepts("px"), model.accepts("py")) == (None, False, True)


def test_names_read_back_as_the_same_constraints():
    model = subreg.learn(
        EXAMPLES / "lexicon.txt", "weighted", features=EXAMPLES / "lexicon-features.csv"
    )
    assert len(model.weighted) > 3
    assert all(model.constraint(own.name) == own.constraint for own in model.weighted)


def test_the_commands(run, write, table):
    write("w.txt", "\n".join(filter(None, planted(1500, 1.5))))
    learn = "learn", "w.txt", "--learner", "weighted", "--features", table
    assert HARMONY in run(*learn, "--tier", "[+syl]", "--tier", "p m", "-o", "m.json").out
    first = run("show", "m.json", "--json").json["constraints"][0]
    assert (first["rank"], first["name"], first["local"]) == (1, HARMONY, False)
    assert sorted(first["instances"]) == [[["a", "u"], ["e", "i"]], [["e", "i"], ["a", "u"]]]
    assert "incomplete" in run("show", "m.json", "--limit", 0).out
    assert run("explain", "m.json", 1, "--json").json["observed"] == first["observed"]
    typed = run("explain", "m.json", "*p m on [-syl]", "--json").json
    assert typed["observed"] == pytest.approx(typed["expected"], rel=0.2)
    assert run("report", "m.json", "w.txt", "-o", "m.html").status == 0
    assert "saved as .json" in run(*learn, "-o", "m.grammar").err
    Path("m.json.examples").unlink()
    assert "lacks its examples" in run("explain", "m.json", 1).out
    assert run("explain", "m.json", "*p m on [-syl]").status == 2


def test_ratings_auc_and_bits(run, write, model):
    subreg.save(model, "m.json")
    write("r.csv", 'word,rating\npatu,5\npatu,"4,0"\npati,3\npatitu,1\npx,2\n')
    found = run("evaluate", "m.json", "r.csv", "--rating-column", "rating", "--json").json
    assert (found["spearman"], found["kendall"]) == pytest.approx((1, 1))
    assert (found["items"], found["ratings"], found["unknown"]) == (3, 5, 1)
    write("r.csv", "word,rating\npatu,5\npati,n/a\n")
    assert "r.csv:3" in run("evaluate", "m.json", "r.csv", "--rating-column", "rating").err
    scores = subreg.evaluate(model, ["patu", "pati"], ["pati", "patitu"])
    assert scores.auc == 3.5 / 4
    nats = -model.score("patu") - model.score("pati")
    assert scores.bits_per_symbol == pytest.approx(nats / 10 / math.log(2))


@pytest.mark.parametrize(
    ("line", "banned"),
    [
        ("*[αback][-αback] on {a e u}", ["ae", "ea", "eu", "ue"]),
        ("*[@back][@back] on {a e u}  # alike", ["aa", "au", "ee", "ua", "uu"]),
        ("*{a u} {a u} on [] if different", ["au", "ua"]),
        ("*[][] if identical on {a e}", ["aa", "ee"]),
        ("*a e on [] in either order", ["ae", "ea"]),
    ],
)
def test_variables_in_a_grammar_file(write, line, banned):
    head = "items: words\nalphabet: a e u\nclass [+back] {a u}\nclass [-back] {e}\n"
    grammar = subreg.load(write("g.grammar", f"{head}{line}\nend\n"))
    assert [a + b for a, b in product("aeu", repeat=2) if not grammar.accepts(a + b)] == banned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[αback] a on []", "two places"),
        ("[αback][] on [αback]", "tier cannot have a variable"),
        ("a e on [] if identical", "ban nothing"),
        ("a ⋉ on [] if different", "two symbols or classes"),
    ],
)
def test_mistakes_with_variables(model, text, message):
    with pytest.raises(InputError, match=message):
        model.constraint(text)


@pytest.mark.parametrize("words", [[""], ["a"], ["a", "aa"] * 200, ["ab"] * 500])
@pytest.mark.parametrize("k", [2, 3])
def test_tiny_samples(write, words, k):
    subreg.save(subreg.learn(words, "weighted", k=k), "m.json")
    assert all(v.accepted and v.score <= 0 for v in subreg.load("m.json").check(words))
    assert json.loads(subreg.show("m.json", "json"))["complete"]


def test_arpabet():
    model = subreg.learn(["K AE1 T", "D AO1 G Z", "S IH1 T IY0"], "weighted", features="arpabet")
    assert model.features.values["+stress"] == {"AE1", "AO1", "IH1"}
    assert (model.stand_ins["ZH"], model.stand_ins["IY2"]) == ("Z", "IY0")


def test_a_model_of_format_3_opens_whole():
    model = subreg.load(ROOT / "tests/fixtures/format-3/weighted.json")
    assert model.weighted[0].name == "*[αback][-αback] on {[+round] [+low]}"
    assert model.score("takisenä") == pytest.approx(-24.3823, abs=1e-3)
    assert len(subreg.explain(model, 1).shown) == 3


def test_a_tier_that_is_no_natural_class_is_found():
    draw, words = random.Random(1), []
    consonants, vowels = "P T K B D G M N S Z L R F V".split(), "AA IY UW EH OW".split()
    while len(words) < 3000:
        word = [draw.choice(own) for _ in range(draw.randint(2, 5)) for own in (consonants, vowels)]
        if all(a != b for a, b in pairwise(own for own in word if own in ("P", "Z"))):
            words.append(word)
    model = subreg.learn(words, "weighted", features="arpabet")
    assert model.weighted[0].name == "*[][] on {P Z} if identical"
