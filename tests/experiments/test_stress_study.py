"""Heinz's 109 stress patterns and other public automata, from the folder that SUBREG_DATA names."""

import csv
import random

import pytest

import subreg
from subreg import InputError


@pytest.fixture
def patterns(data):
    return data / "stress/acceptors"


@pytest.fixture
def recorded(data):
    with open(data / "stress/index.tsv", encoding="utf-8", newline="") as table:
        return {row["target"]: row for row in csv.DictReader(table, delimiter="\t")}


def test_the_papers_grid_and_regression(patterns):
    runs = subreg.sweep(patterns)
    pruned = subreg.analyze(runs)
    assert (pruned.pruned_runs, pruned.pruned_settings) == (1_962, [("kl", 0, 0)])
    assert (len(runs), *pruned.overall[1:3], pruned.overall.targets_learned) == (
        237_402,
        74_170,
        0,
        76,
    )
    assert pruned.best == ("kl", 3, 0)
    assert [pruned.by_setting["kl", 3, l][:2] for l in (0, 1)] == [(1_962, 952), (1_962, 927)]

    pytest.importorskip("gpboost")
    # lme4's estimate, standard error and spread; its optimisers differ on the intercept.
    terms = subreg.analyze(runs, prune=False).regression.terms
    assert terms["intercept"][:3] == pytest.approx((-4.5, 0.6, 6.3), abs=0.1)
    assert terms["data"][:3] == pytest.approx((1.05, 0.07, 0.59), abs=0.02)
    assert terms["learner"][:3] == pytest.approx((3.34, 0.23, 1.61), abs=0.02)


def test_a_right_context_hurts_if_only_the_last_arc_is_kept(patterns, recorded):
    single = [name for name, row in recorded.items() if row["n_languages"] == "1"]
    targets = [patterns / f"{name}.jeff" for name in single]
    tallies = subreg.analyze(
        subreg.sweep(targets, k=3, l=range(5), arcs="last", jobs=1), prune=False
    )
    assert [tallies.by_setting["kl", 3, l].learned for l in range(5)] == [583, 263, 180, 108, 0]


def test_the_papers_worked_examples(patterns):
    pintupi = patterns / "026_Anguthimri.jeff"
    assert subreg.compare(subreg.learn(subreg.sample(pintupi, 10), "kl", k=2), pintupi).equivalent
    # The pattern that test_merging works through.
    lithuanian = "regex:w0.s0* w1.s2 (w0.s0 | w1.s0)*"
    assert subreg.compare(patterns / "041_Lithuanian.jeff", lithuanian).equivalent


def test_heinzs_learners_first_succeed_where_he_records(patterns, recorded):
    totals = {"forward": 85, "backward": 96, "forward-backward": 101}
    analysis = subreg.analyze(subreg.sweep(patterns, learners=totals, lengths=range(1, 10)))
    for learner, total in totals.items():
        first = {name: str(t.least_length or "") for name, t in analysis.by_target[learner].items()}
        assert first == {name: row[learner.replace("-", "_")] for name, row in recorded.items()}
        assert sum(map(bool, first.values())) == total


def test_complete_learns_every_pattern(patterns):
    runs = subreg.sweep(patterns, learners="complete", lengths=range(1, 11), until_learned=True)
    sizes = [run.size for run in runs if run.outcome == "learned"]
    assert (len(sizes), sum(size <= 500 for size in sizes)) == (109, 102)


def test_every_stress_file_loads(data, recorded):
    for name, row in recorded.items():
        one, other = (
            data / f"stress/{kind}/{name}.jeff" for kind in ("acceptors", "nondeterministic")
        )
        assert subreg.compare(one, other).equivalent
        assert subreg.minimise(other).state_count == int(row["states"])
    (variant,) = (data / "stress/appendix-variant").iterdir()
    assert not subreg.compare(variant, data / "stress/acceptors/015_Mingrelian.jeff").equivalent


def test_every_mlregtest_file_loads(data):
    paths = list((data / "mlregtest").glob("*.att"))
    assert len(paths) >= 270
    rng = random.Random(0)
    for path in paths:
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        step = {(row[0], row[2]): row[1] for row in rows if len(row) > 1}
        model = subreg.load(path)
        words = [rng.choices(model.alphabet[:5], k=rng.randrange(15)) for _ in range(50)]
        for word, verdict in zip(words, model.check(words), strict=True):
            state = rows[0][0]
            for symbol in word:
                state = step.get((state, symbol))
            assert verdict.accepted == ([state] in rows), path


def test_files_of_other_tools(data):
    shortest = {
        "cat-epsilon-to-final": ["", "cat"],
        "cat-weight": ["cat+n", "cat+v"],
        "multichar": ["אַן<blah>"],
        "non-bmp": ["𐅀<num>", "𐅁<num>"],
        "openfst-weighted": ["xyz"],
        "walk-weight": ["walk", "walks"],
    }
    for path in (data / "att").glob("*.att"):
        if path.stem == "cat-multiple-fst":
            with pytest.raises(InputError, match=":8: `--` starts another machine"):
                subreg.load(path)
        else:
            assert list(map("".join, subreg.sample(path, 2))) == shortest.pop(path.stem)
    assert not shortest
    samples = sorted((data / "abbadingo").glob("*.dat"))
    assert [subreg.learn(path, "kl").training.item_count for path in samples] == [326, 6]


@pytest.mark.parametrize("learner", ["forward", "backward", "forward-backward"])
def test_a_real_lexicon(data, learner):
    words = data / "words/wikipron/tur_latn_broad.tsv"
    model = subreg.learn(words, learner)
    drawn = [*subreg.sample(model, 50), *subreg.sample(model, 50, "random")]
    assert all(verdict.accepted for verdict in model.check([*subreg.read(words), *drawn]))
    # Merged states have the same last symbol, or the same next one, so k=1 accepts no less.
    comparison = subreg.compare(model, subreg.learn(words, "kl", k=1))
    assert (comparison.only_first, comparison.equivalent) == (None, False)
