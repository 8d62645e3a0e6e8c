"""Probabilistic automata: scores, samples, files, and divergence."""

import json
import math
import shutil
import subprocess
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented import random_source

import subreg
from helpers import ROOT, all_words
from subreg import ProbabilisticAutomaton

PAUTOMAC = """I: (state)
\t(0) 0.25
\t(1) 0.75
F: (state)
\t(0) 0.5
\t(1) 0.2
S: (state,symbol) 
\t(0,0) 1.0
\t(1,0) 0.5
\t(1,1) 0.5
T: (state,symbol,state) 
\t(0,0,1) 1.0
\t(1,0,0) 0.1
\t(1,0,1) 0.9
\t(1,1,0) 1.0
"""  # noqa: W291


def coin(stop, symbol="a"):
    return ProbabilisticAutomaton.from_probabilities([(0, symbol, 0, 1 - stop)], {0: 1}, {0: stop})


@st.composite
def tables(draw):
    """Arcs, starts and endings. It may be nondeterministic, and an empty arc leads onwards."""
    weight, arcs, finals = st.integers(1, 4), [], {}
    for state in range(3):
        moves = st.tuples(st.sampled_from("01"), st.integers(0, 2))
        moves |= st.tuples(st.none(), st.just(state + 1)) if state < 2 else st.nothing()
        outgoing, stop = draw(st.dictionaries(moves, weight, max_size=3)), draw(weight)
        total = stop + sum(outgoing.values())
        arcs += [(state, symbol, target, w / total) for (symbol, target), w in outgoing.items()]
        finals[state] = stop / total
    starts = draw(st.dictionaries(st.integers(0, 2), weight, min_size=1))
    return arcs, {state: w / sum(starts.values()) for state, w in starts.items()}, finals


def literal_probability(table, word):
    arcs, starts, finals = table

    def onwards(state, rest):
        paths = [
            c * onwards(q, rest[bool(s) :])
            for p, s, q, c in arcs
            if p == state and s in (None, rest[:1])
        ]
        return sum(paths) + (0 if rest else finals[state])

    return sum(chance * onwards(state, word) for state, chance in starts.items())


def probabilities(model, words):
    return [
        math.exp(v.score) if v.score is not None else 0 for v in model.check(map(tuple, words), 0)
    ]


@settings(max_examples=40)
@given(table=tables())
def test_scores_are_sums_over_paths_also_after_saving(table, tmp_path):
    model, words = ProbabilisticAutomaton.from_probabilities(*table), all_words("01", 4)
    expected = [literal_probability(table, word) for word in words]
    assert probabilities(model, words) == pytest.approx(expected)
    assert [model.accepts(tuple(word)) for word in words] == list(map(bool, expected))
    # One sure word has no weights to tell it from a plain machine.
    for name in ["m.json", "m.pautomac_model", *["m.att"] * (max(expected) < 1)]:
        subreg.save(model, tmp_path / name)
        assert probabilities(subreg.load(tmp_path / name), words) == pytest.approx(expected)


def test_a_learned_machine_keeps_some_chance_for_every_word():
    model = subreg.learn(["ab"] * 50 + ["b"] * 30 + ["aab"], "alergia")
    assert not model.accepts("ba")
    assert -20 < model.score("ba") < model.score("b")
    assert sum(probabilities(model, all_words("ab", 12))) == pytest.approx(1, abs=1e-3)
    assert all(map(model.accepts, subreg.sample(model, 200, "random")))


def test_an_impossible_word_scores_below_a_long_possible_one():
    model = ProbabilisticAutomaton.from_probabilities(
        [(0, "a", 1, 1), (1, "a", 0, 0.5)], {0: 1}, {1: 0.5}
    )
    assert model.score("a" * 4_001) == pytest.approx(2_001 * math.log(0.5))
    assert -math.inf < model.score("a" * 4_000) < model.score("a" * 4_001)


def test_random_words_follow_the_probabilities(write):
    model = subreg.load(write("1.pautomac_model.txt", PAUTOMAC.replace("\n", "\r\n")))
    assert probabilities(model, ["", "1"]) == pytest.approx([0.275, 0.75 * 0.8 * 0.5 * 0.5])
    words = subreg.sample(model, 20_000, "random", seed=3)
    counts, short = Counter(map("".join, words)), all_words("01", 2)
    assert [counts[w] / 20_000 for w in short] == pytest.approx(
        probabilities(model, short), abs=0.01
    )
    assert list(subreg.sample(model, 50, "random", seed=3)) == words[:50]
    assert subreg.sample(model, 500, "random", max_length=1).longest == 1
    assert subreg.sample(model, 5, "random", word_lengths="7").longest == 7


def test_divergence_is_exact_for_deterministic_machines():
    # A word has 1 / 0.25 steps, each a toss of one coin or the other.
    step = 0.25 * math.log2(0.25 / 0.5) + 0.75 * math.log2(0.75 / 0.5)
    entropy = -4 * (0.25 * math.log2(0.25) + 0.75 * math.log2(0.75))
    assert subreg.divergence(coin(0.25), coin(0.5)) == pytest.approx((4 * step, entropy, None))
    assert subreg.divergence(coin(1e-6), coin(1e-6)).bits == 0
    assert subreg.divergence(coin(0.5), coin(0.5, "b")).bits == math.inf
    with pytest.raises(subreg.MissingAbility):
        subreg.divergence("regex:a", coin(0.5))


def test_an_estimate_of_the_divergence_agrees_with_the_exact_one():
    source = random_source(6, 3, seed=1)
    model = subreg.learn(subreg.sample(source, 60, "random"), "alergia")
    exact, estimate = (subreg.divergence(source, model, max_states=n) for n in (10**6, 1))
    assert exact.standard_error is None
    assert abs(exact.bits - estimate.bits) < 4 * estimate.standard_error < exact.bits
    assert subreg.divergence(coin(0.5), coin(0.5, "b"), max_states=1).bits == math.inf


def test_the_commands(run, write):
    write("source.pautomac_model", PAUTOMAC)
    words = list(subreg.sample("source.pautomac_model", 2_000, "random"))
    write("train.pautomac", "\n".join(["2000 2", *(f"{len(w)} {' '.join(w)}" for w in words)]))
    assert run("learn", "train.pautomac", "--learner", "alergia", "-o", "m.json").status == 0
    compared = run("compare", "source.pautomac_model", "m.json", "--json").json
    assert 0 < compared["divergence"]["bits"] < 0.05
    assert compared["divergence"]["standard_error"] > 0
    assert "bits a word" in run("compare", "source.pautomac_model", "m.json").out
    assert run("evaluate", "m.json", "--good", "train.pautomac", "--json").json["bits_per_symbol"]
    for form in ("text", "tsv", "dot", "latex", "json", "pautomac"):
        assert "0.75" in run("show", "source.pautomac_model", "--format", form).out
    assert run("draw", "source.pautomac_model", "-o", "m.svg").status == 0
    assert all(
        text in subreg.draw("source.pautomac_model")._repr_svg_() for text in ("0.75", "(0.36)")
    )
    assert "holds probabilities" in run("show", "regex:1", "--format", "pautomac").err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t(1,1,0) 1.0\n", "", "state 1 add up to 0.6"),
        ("(0) 0.25", "(0) 0.5", "start states add up to 1.25"),
        ("(0,0) 1.0", "(0) 1.0", ":8: cannot read"),
        ("(0) 0.5\n\t(1) 0.2", "", "no word can end"),
        ("F: (state)\n\t(0) 0.5\n\t(1) 0.2\n", "", "`F` is missing"),
    ],
)
def test_damaged_pautomac_models(write, old, new, message):
    with pytest.raises(subreg.InputError, match=message):
        subreg.load(write("m.pautomac_model", PAUTOMAC.replace(old, new)))


def test_weights_that_are_no_distribution_give_a_plain_machine(write):
    assert not subreg.load(write("m.att", "0\t0\ta\ta\t0.1\n0\t0.1\n")).probabilistic


def test_the_saved_format(write):
    path = ROOT / "tests/fixtures/format-3/probabilistic.json"
    assert probabilities(subreg.load(path), ["ab", "ba"]) == pytest.approx(
        [0.570232, 2.67642e-05], rel=1e-5
    )
    for field, key, value in [
        ("chances", "arcs", 0.9),
        ("smoothing", "landings", 9),
        ("smoothing", "spare", 2),
    ]:
        saved = json.loads(path.read_text())
        saved[field][key][0] = value
        with pytest.raises(subreg.InputError, match="damaged"):
            subreg.load(write("m.json", json.dumps(saved)))


@pytest.mark.skipif(not shutil.which("fstcompile"), reason="needs OpenFst")
def test_openfst_takes_the_weights_as_a_distribution(write):
    subreg.save(model := subreg.load(write("m.pautomac_model", PAUTOMAC)), "m.att")
    tables = ["--isymbols=m.syms", "--osymbols=m.syms"]
    subprocess.run(["fstcompile", "--arc_type=log", *tables, "m.att", "m.fst"], check=True)
    total = subprocess.check_output(["fstshortestdistance", "--reverse", "m.fst"], text=True)
    assert float(total.split()[1]) == pytest.approx(0, abs=1e-3)
    back = subreg.load(write("back.att", subprocess.check_output(["fstprint", *tables, "m.fst"])))
    words = all_words("01", 3)
    assert probabilities(back, words) == pytest.approx(probabilities(model, words), rel=1e-4)
