"""`stress:` follows the rules, `heinz:` keeps the gaps, and both read what `apply` prints."""

import pickle
from itertools import product
from pathlib import Path

import pytest

import subreg
from subreg.core.text.segmentation import characters
from subreg.report.stress import forms_text
from subreg.stress.catalogue.gaps import HEINZ_GAPS
from subreg.stress.syllables import StressedWord

GRID = ["-k", 3, "-l", 0, "--sizes", "20,40", "--jobs", 1]


@pytest.mark.parametrize(
    ("name", "word"), [("latin", "L ˈH H"), ("armenian", "ˈσ"), ("English-Nouns", "ˈL ˌH")]
)
def test_only_heinzs_version_has_the_gap(run, name, word):
    assert run("check", f"stress:{name}", "-", stdin=word).status == 0
    assert run("check", f"Heinz:{name}", "-", stdin=word).status == 1


def test_each_gap_takes_words_away_and_adds_none():
    for name in HEINZ_GAPS:
        only_rules, only_heinz = subreg.compare(f"stress:{name}", f"heinz:{name}")
        assert (bool(only_rules), only_heinz) == (True, None), name
    assert subreg.compare("stress:pintupi", "heinz:pintupi").equivalent


@pytest.mark.parametrize("name", ["stress:latin", "heinz:latin", "heinz:sentani"])
def test_printed_rules_are_the_system_that_was_named(run, write, name):
    assert subreg.compare(write("my.toml", run("stress", "rules", name).out), name).equivalent


def test_a_rule_file_keeps_its_unattested_shapes_out(run, write):
    rules = 'unattested = "σ H H #"\n' + run("stress", "rules", "latin").out
    assert subreg.compare(write("my.toml", rules), "heinz:latin").equivalent


def test_a_bare_sweep_takes_heinzs_versions():
    options = {"k": 3, "l": 0, "sizes": 10, "jobs": 1}
    named = {s.name: f"heinz:{s.name}" for s in subreg.stress_catalogue()}
    assert subreg.sweep(**options) == subreg.sweep(named, **options)


def test_a_sweep_never_mixes_the_two_versions(run):
    assert run("sweep", "heinz:latin", "-o", "t.csv", *GRID).status == 0
    table = Path("t.csv").read_bytes()
    assert run("sweep", "stress:latin", "-o", "t.csv", *GRID).status == 2
    assert Path("t.csv").read_bytes() == table
    targets = ["stress:Latin", "heinz:latin", "heinz:komi"]
    runs = subreg.sweep(targets, k=3, l=0, sizes=20, jobs=1)
    assert [r.target for r in runs] == ["heinz:latin", "komi", "stress:latin"]


@pytest.mark.parametrize(
    "name", ["latin", "piraha", "dutch", "finnish", "maranungku", "heinz:latin", "heinz:armenian"]
)
def test_a_model_reads_what_apply_prints_however_it_is_cut(name):
    system = subreg.stress_system(name)
    model, names = system.automaton(), system.description.weights.names
    for size in (1, 2, 3) if len(names) < 4 else (1, 2):
        for weights in product(sorted({*names, "L", "H"}), repeat=size):
            for stresses in product(range(3), repeat=size):
                word = StressedWord(weights, stresses)
                texts = [str(word)] + [str(word).replace(" ", "")] * (name != "piraha" or size == 1)
                cuts = [cut for text in texts for cut in (text, text.split())]
                cuts += [characters(text) for text in texts[1:]]
                verdicts = {verdict.accepted for verdict in model.check(cuts)}
                assert verdicts == {system.attests(word)}, word


def test_variants_are_several_words():
    system = subreg.stress_system("finnish")
    model, text = pickle.loads(pickle.dumps(system.automaton())), forms_text(system.apply("LLLLL"))
    assert [verdict.accepted for verdict in model.check([text])] == [True, True]
    assert model.accepts(characters(text.replace(" ", "")))
    assert not model.accepts("ˈL L ~ L ˈL")
    assert [fault.at for fault in model.violations("ˈL L ~ L ˈL")] == [0]
    assert not model.accepts("ˈL L ~")


def test_what_is_no_syllable_is_named():
    latin = subreg.load("stress:latin")
    assert latin.accepts(characters("w1.s2w0.s0"))
    verdicts = latin.check(["L ˈH Q", "w4.s2 w0.s0", "ˈH, L", ""])
    assert [(v.accepted, v.unknown) for v in verdicts] == [
        (False, ("Q",)), (False, ("w4.s2",)), (False, ("ˈH,",)), (False, ()),
    ]  # fmt: skip


def test_every_command_reads_the_notation(run, write):
    write("a.txt", "L ˈH H\nˈL L H\nˈH L ~ ˈL H\n")
    write("b.txt", "w0.s0 w1.s2 w1.s0\nw0.s2 w0.s0 w1.s0\nw1.s2 w0.s0\nw0.s2 w1.s0\n")
    write("bad.txt", "ˈLHH\nLLˈH\n")
    scores = subreg.evaluate(subreg.load("stress:latin"), Path("a.txt"), Path("bad.txt"))
    assert (scores.good, scores.f1, scores.unknown) == (4, 1, 0)
    ours, theirs = (run("diagnose", "stress:latin", name).out for name in ("a.txt", "b.txt"))
    assert ours == theirs != ""
    assert "accepted" in run("draw", "stress:latin", "--item", "LˈHH", "-o", "p.svg").err
    assert run("report", "heinz:latin", "a.txt", "-o", "p.html").status == 0
    assert "L ˈH H" in Path("p.html").read_text(encoding="utf-8")
