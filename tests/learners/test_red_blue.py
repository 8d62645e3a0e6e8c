"""The learners on the red-blue loop: against literal versions, and on known targets."""

import math
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import abbadingo_problem, random_source

import subreg
from helpers import all_words
from subreg.automata.transduction import input_of
from subreg.core.coded import Coded
from subreg.learners.functional.sample_statistics import SampleStatistics, tally
from subreg.learners.red_blue import merging
from subreg.learners.red_blue.coding import RPNI
from subreg.learners.red_blue.kernels.variants import surprisal

labelled = st.dictionaries(st.text("abc", max_size=6), st.booleans(), min_size=2, max_size=25)
labelled = labelled.filter(lambda labels: len(set(labels.values())) == 2)


def split(labels):
    return ([word for word in labels if labels[word] == good] for good in (True, False))


def prefixes(words):
    return sorted({w[:n] for w in words for n in range(len(w) + 1)}, key=lambda p: (len(p), p))


def joined(blocks, one, other):
    """The least deterministic partition that has these together. A block is its first prefix."""
    blocks, pending = dict(blocks), [(one, other)]
    while pending:
        kept, lost = sorted((blocks[p] for p in pending.pop()), key=lambda p: (len(p), p))
        blocks = {p: kept if block == lost else block for p, block in blocks.items()}
        targets = {}
        for p in filter(None, blocks):
            if blocks[twin := targets.setdefault((blocks[p[:-1]], p[-1]), p)] != blocks[p]:
                pending = [(twin, p)]
    return blocks


def quotient(blocks, good):
    arcs = {(blocks[p[:-1]], p[-1], blocks[p]) for p in blocks if p}
    return subreg.Automaton.from_arcs(sorted(arcs), [""], [blocks[word] for word in good])


def literal_rpni(good, bad):
    """Oncina and García: each state in turn joins the first earlier block that it can."""

    def accepts(blocks, word):
        arcs, state = {(blocks[p[:-1]], p[-1]): blocks[p] for p in blocks if p}, ""
        for symbol in word:
            state = arcs.get((state, symbol))
        return state in {blocks[word] for word in good}

    states = prefixes(good)
    blocks = {p: p for p in states}
    for number, state in enumerate(states):
        for earlier in states[:number]:
            if blocks[state] == state and blocks[earlier] == earlier:
                tried = joined(blocks, earlier, state)
                if not any(accepts(tried, word) for word in bad):
                    blocks = tried
    return quotient(blocks, good)


@given(labelled)
def test_rpni_equals_its_literal_transcription(labels):
    good, bad = split(labels)
    ours, literal = subreg.learn(good, "rpni", bad=bad), literal_rpni(good, bad)
    assert list(ours.parts[0].arcs()) == list(literal.parts[0].arcs())
    assert ours.parts[0].finals() == literal.parts[0].finals()


@given(labelled)
def test_edsm_agrees_with_its_sample(labels):
    good, bad = split(labels)
    machine = subreg.learn(good, "edsm", bad=bad)
    assert [v.accepted for v in machine.check(map(tuple, labels), 0)] == list(labels.values())


def test_edsm_needs_fewer_strings_than_rpni():
    training, tests = map(dict, abbadingo_problem(32, 900, seed=1, tests=500))
    good, bad = split(training)

    def right(learner):
        verdicts = subreg.learn(good, learner, bad=bad).check(map(tuple, tests), 0)
        return sum(v.accepted == label for v, label in zip(verdicts, tests.values(), strict=True))

    assert right("edsm") >= 490 > right("rpni")


def test_bad_words_on_the_command_line(run, write):
    words = all_words("ab", 5)[1:]
    write("good.txt", "\n".join(w for w in words if w.count("a") % 3 == 1))
    write("bad.txt", "\n".join(w for w in words if w.count("a") % 3 != 1))
    rows = (f"{int(w.count('a') % 3 == 1)} {len(w)} {' '.join(w)}" for w in words)
    write("both.dat", "\r\n".join([f"{len(words)} 2", *rows]))
    for learner, data in product(("rpni", "edsm"), ("good.txt --bad bad.txt", "both.dat")):
        result = run("learn", *data.split(), "--learner", learner, "-o", "m.json")
        assert (result.status, "left out" in result.err) == (0, False)
        assert run("compare", "m.json", "regex:b*ab*(ab*ab*ab*)*").status == 0
    for arguments, message in [
        ("good.txt --learner rpni", "Give them with --bad"),
        ("good.txt --bad bad.txt", "learn with formula or rpni or edsm"),
        ("good.txt --bad good.txt --learner edsm", "`a` is both a good word and a bad one"),
        ("good.txt --learner alergia --alpha 0", "--alpha takes"),
    ]:
        result = run("learn", *arguments.split())
        assert (result.status, message in result.err) == (2, True), result.err


def test_a_learner_of_ones_own_gets_the_bad_words():
    class Mine(subreg.Learner):
        needs_bad = True

        def learn(self, sample):
            assert [item.symbols for item in sample.bad] == [("a",)]
            return subreg.learn(sample, "rpni")

    assert subreg.learn(["", "aa"], Mine, bad=["a"]).accepts("aaaa")


def test_a_sweep_supplies_bad_words():
    runs = subreg.sweep(
        "stress:pintupi", learners=["rpni", "edsm"], sizes=1_000, sampling="random", seeds=0, jobs=1
    )
    assert [run.outcome for run in runs] == ["learned"] * 2


def test_merging_gives_up_at_its_limits(monkeypatch):
    rng, words = random.Random(0), all_words("ab", 8)
    good, bad = split({word: rng.random() < 0.5 for word in words})
    monkeypatch.setattr(merging, "STEPS_PER_CALL", 100)
    slowly = subreg.learn(good, "edsm", bad=bad)
    monkeypatch.setattr(merging, "MAX_MERGING_STEPS", 1_000)
    with pytest.raises(subreg.LimitExceeded, match="fit no small machine"):
        subreg.learn(good, "edsm", bad=bad)
    monkeypatch.setattr(merging, "MAX_MERGED_PREFIXES", 100)
    with pytest.raises(subreg.LimitExceeded, match="different beginnings"):
        subreg.learn(good, "alergia")
    monkeypatch.undo()
    assert subreg.show(slowly) == subreg.show(subreg.learn(good, "edsm", bad=bad))


def test_alergia_recovers_a_source():
    source = random_source(8, 4, seed=0)
    machine = subreg.learn(subreg.sample(source, 10_000, "random"), "alergia")
    assert subreg.compare(machine, source).equivalent
    assert machine.state_count == 8
    assert subreg.divergence(source, machine).bits < math.log2(1.01)


def test_alergia_counts_a_row_as_its_repeats():
    counted = [subreg.Item("ab", weight=30), subreg.Item("b", weight=10)]
    listed = subreg.learn(["ab"] * 30 + ["b"] * 10, "alergia")
    assert subreg.show(subreg.learn(counted, "alergia")) == subreg.show(listed)


@pytest.mark.parametrize(
    ("name", "size", "drawing"),
    [
        ("stress:pintupi", 100, {}),
        ("stress:chuvash", 100, {}),
        # A gap, free variation, a count from the left, and a window on the right.
        ("heinz:latin", 500, {}),
        ("stress:estonian", 1_000, {}),
        ("stress:creek", 1_000, {"weight_shares": 0.7}),
        ("stress:hindi-jones", 2_000, {"errors": 0.01}),
        ("stress:walmatjari", 2_000, {"errors": 0.01}),
        ("stress:latin", 3_000, {"zipf": 500}),
    ],
)
def test_functional_recovers_a_stress_system(name, size, drawing):
    words = subreg.sample(name, size, "random", seed=1, **drawing)
    assert subreg.compare(subreg.learn(words, "functional"), name).equivalent


def test_functional_names_the_words_that_it_rejects(caplog):
    words = [*subreg.sample("stress:alawa", 200, "random"), ("w0.s2", "w0.s0", "w0.s0")]
    assert not subreg.learn(words, "functional").accepts(words[-1])
    assert "rejects 1 word of the sample as errors, first `w0.s2 w0.s0 w0.s0`" in caplog.text


def test_a_learned_machine_stresses_new_words(run, write):
    latin = subreg.stress_system("latin")
    shapes = [" ".join(shape) for n in range(1, 6) for shape in product("LH", repeat=n)]
    write("words.txt", "\n".join(str(form) for shape in shapes * 9 for form in latin.apply(shape)))
    assert run("learn", "words.txt", "--learner", "functional", "-o", "m.json").status == 0
    result = run("stress", "apply", "m.json", "HLLHLLL", "L L L L L S L", "L")
    assert result.out == "H L L H ˈL L L\nL L L L L ˈS L\nnot a possible word\n"
    assert result.status == 1
    assert run("stress", "apply", "m.json", "LL", "--json").json["forms"][0]["symbols"] == [
        "ˈL",
        "L",
    ]
    assert "0\t1\tH\tH\n" in run("stress", "transducer", "m.json").out
    assert "\tH\tˈH\n" in run("stress", "transducer", "m.json").out
    assert "cannot weigh" in run("stress", "apply", "m.json", "pata").err
    with pytest.raises(subreg.InputError, match="no input `w0`"):
        subreg.load("m.json").apply("w0")


ALPHABET = ("a.0", "a.1", "b.0", "b.1")


@given(st.lists(st.lists(st.integers(0, 3), max_size=4), min_size=4, max_size=12), st.booleans())
def test_the_surprise_of_a_machine_is_that_of_its_words(coded, backwards):
    """The machine is one that merging without any test gives."""
    coded += [[0], [1], [2], [3]]
    statistics = SampleStatistics(*tally(Coded.of(ALPHABET, coded)))
    step = -1 if backwards else 1
    words = Coded.of(ALPHABET, [*(word[::step] for word in coded), [0, 1, 2, 3, 0]])
    merger = merging.Merger(words, np.array([1] * len(coded) + [-1]), RPNI)
    machine = subreg.Automaton([merger.merged().acceptor(ALPHABET).trimmed()])
    heard, expected = {}, 0.0
    for word, count in statistics.words.items():
        heard.setdefault(tuple(input_of(ALPHABET[code]) for code in word), []).append(count)
    for inputs, counts in heard.items():
        ratio = len(machine.apply(inputs[::step])) / len(counts)
        expected += sum(counts) * statistics.overdispersion_discount[len(inputs)] * math.log(ratio)
    for inputs, stake in statistics._missed.items():
        expected += stake if machine.apply(["ab"[code] for code in inputs[::step]]) else 0
    room = np.empty((1_000, 2), np.int64), np.empty(10, np.int64)
    found, _ = surprisal(
        merger._tree, *statistics.trie(statistics.words, backwards), math.inf, *room
    )
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("learner", ["functional", "alergia"])
@pytest.mark.parametrize("words", [[""], ["a"], ["", "a" * 300], [["a.0"], ["a.1"]]])
def test_the_smallest_samples(learner, words):
    assert all(map(subreg.learn(words, learner).accepts, words))


def test_functional_on_heinzs_patterns(data):
    runs = subreg.sweep(
        data / "stress/acceptors",
        learners="functional",
        sampling="random",
        sizes=100,
        seeds=1,
        jobs=1,
    )
    assert sum(run.outcome == "learned" for run in runs) >= 80


def test_cross_validation_splits_the_bad_words_too():
    good, bad = split({word: word.count("a") % 2 == 0 for word in all_words("ab", 6)[1:]})
    (found,) = subreg.cross_validate("edsm", good, bad, folds=3)
    assert (found.scores.f1, found.scores.bad, found.scores.in_training) == (1, len(bad), 0)
