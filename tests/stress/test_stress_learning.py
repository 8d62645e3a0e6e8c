"""`stress learn`."""

import json
import random
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from invented import lexicon

import subreg
from subreg.stress.learning import candidates, grid, writing
from subreg.stress.learning.lexicon import Rows
from subreg.stress.learning.main_stress import MainRules
from subreg.stress.learning.search import StressGrammar
from subreg.stress.learning.secondary_stress import stressed
from subreg.stress.rule_files import read_rules

pytestmark = pytest.mark.usefixtures("few_systems")


def invented(name, criterion="long vowel or coda", style="dots", size=600, exceptions=0.02):
    words = lexicon(subreg.stress_system(name), criterion, style, size, 0, exceptions)
    return [text for text, _, _ in words]


def test_the_search_applies_rules_as_the_compiler_does():
    rng, shapes, compared = random.Random(0), candidates.Shapes.up_to(6, 3), 0
    rhythms = list(candidates.rhythms(3))
    rhythms = (
        [r for r in rhythms if "feet" in r.table()],
        [r for r in rhythms if "feet" not in r.table()],
    )
    for number in range(80):
        feet = rng.choice([None, rng.choice(candidates.MAIN_FEET)])
        by_weight = candidates.WEIGHT_CHOICES + candidates.SUPERHEAVY_CHOICES
        choices = [rng.choice(by_weight), rng.choice(candidates.LENGTH_CHOICES)]
        choices += [rng.choice(candidates.FOOT_CHOICES)] * bool(feet)
        main = MainRules(feet, (*rng.sample(choices, 2), rng.choice(candidates.DEFAULTS)))
        grammar = StressGrammar(None, main, tuple(map(rng.choice, rng.sample(rhythms, 2))))
        if number % 2:
            every = candidates.Choice("every")
            first = (
                candidates.Rhythm(rng.choice(grid._feet())),
                candidates.Rhythm(every, False, "", number % 4 > 1, *rng.choice(grid._contexts())),
            )
            choices = (rng.choice(candidates.FOOT_CHOICES), candidates.DEFAULTS[0])
            grammar = StressGrammar(None, MainRules(None, choices, first), ())
        tables = (
            ["[[rules]]", *(f"{k} = {json.dumps(v)}" for k, v in t.items())]
            for t in writing._tables(grammar)
        )
        try:
            lines = ['weights = ["L", "H", "S"]', *chain(*tables)]
            system = subreg.StressSystem(read_rules(lines, "r"))
        except subreg.InputError as error:
            if "changes no word" in str(error):
                continue
            raise
        compared += 1
        found = stressed(Rows(shapes, None, None, None), grammar.main, grammar.rhythms)
        rows = np.array([shapes.lengths, shapes.heavy, shapes.superheavy, *found]).T.tolist()
        for length, heavy, superheavy, first, second in rng.sample(rows, 100) + rows[:12]:
            ranks = [(heavy >> n & 1) + (superheavy >> n & 1) for n in range(length)]
            (form,) = system.stressings(["LHS"[rank] for rank in ranks])
            assert form.stresses == tuple(
                2 * (first >> n & 1) + (second >> n & 1) for n in range(length)
            )
    assert compared > 40


@pytest.mark.parametrize(
    ("name", "criterion", "style", "heavy"),
    [
        ("latin", "long vowel or coda", "no dots", ("long vowel", "coda")),
        ("creek", "long vowel or sonorant coda", "accents", ("long vowel", "sonorant coda")),
        ("maithili", "coda", "dots", ("coda",)),
        ("komi", "vowel a e o", "no dots", ("not high vowel and not schwa",)),
        ("tongan", "long vowel", "dots", ("long vowel",)),
        # Only the secondary stress shows the weights.
        ("cambodian", "long vowel", "dots", ("long vowel",)),
        ("icua-tupi", "coda", "dots", None),
        ("garawa", "coda", "no dots", None),
    ],
)
def test_a_system_is_recovered(name, criterion, style, heavy):
    learned = subreg.learn_stress(invented(name, criterion, style))
    assert learned.system.description.weighing.conditions == ((heavy,) if heavy else ())
    for _, bare, form in lexicon(subreg.stress_system(name), criterion, style, 200, seed=1):
        assert learned.system.apply(bare)[0].stresses == form.stresses
    assert learned.accuracy > 0.94
    assert 3 < len(learned.exceptions) < 25


def test_the_order_of_the_words_does_not_matter():
    words = invented("latin", size=60, exceptions=0.2)
    one, other = subreg.learn_stress(words), subreg.learn_stress(words[::-1])
    assert (one.rules, one.accuracy, one.undecided) == (
        other.rules,
        other.accuracy,
        other.undecided,
    )


def test_diphthongs_are_found():
    words = invented("latin", "long vowel", "no dots", exceptions=0)
    learned = subreg.learn_stress([word.replace("iː", "ie") for word in words])
    assert 'diphthongs = "ie"' in learned.rules
    assert not learned.exceptions


def test_what_short_words_leave_undecided():
    learned = subreg.learn_stress([f"ˈ{c}a{d}i" for c in "ptkmn" for d in "ptkmn"])
    assert learned.description == "Main stress falls on the initial syllable."
    assert "falls on the penult. That would give σ ˈσ σ for ˈσ σ σ." in learned.undecided[0]


def test_one_word_is_too_few_to_test_on():
    assert subreg.learn_stress(["paˈta"]).accuracy is None


def test_the_command(run, write):
    words = [*invented("latin", exceptions=0), "ˈpa.taː.ka", "pata", "ˈpa ˈta", "42"]
    write("lexicon.tsv", "\ufeff" + "".join(f"word{n}\t/{w}/\r\n" for n, w in enumerate(words)))
    result = run("stress", "learn", "lexicon.tsv", "-o", "rules.toml", "--json")
    found = result.json
    assert (found["words"], found["fixed_position"]) == (601, "antepenult")
    assert found["accuracy"] > 0.99 > 0.8 > found["fixed_accuracy"]
    assert [(e["word"], e["predicted"], e["line"]) for e in found["exceptions"]] == [
        ("ˈpa.taː.ka", "pa.ˈtaː.ka", 601)
    ]
    assert next(iter(found["nearest"])) == "latin"
    assert result.err.count("Left out 1 word") == 3
    assert run("stress", "apply", "rules.toml", "magister").out == "ma.ˈgis.ter\n"
    rejected = run(
        "check", "rules.toml", write("w.txt", "\n".join(words[:601])), "--rejected", "--json"
    )
    assert [verdict["line"] for verdict in rejected.json_lines] == [601]
    assert (
        "on the penult if it is heavy"
        in run("stress", "learn", "lexicon.tsv", "-o", "rules.toml").out
    )
    mine = Path("rules.toml").read_text("utf-8").partition("\n")[2]
    assert run("stress", "learn", "lexicon.tsv", "-o", write("mine.toml", mine)).status == 2
    assert Path("mine.toml").read_text("utf-8") == mine
    for text in ("pata\ntaka\n", "L H L\nL L\n"):
        assert (
            "too few words have a main stress" in run("stress", "learn", write("w.txt", text)).err
        )


def test_real_dictionaries(data):
    finnish, portuguese = (
        subreg.learn_stress(
            list(subreg.read(data / "stressed" / name, column=2, segment="spaces"))[::40]
        )
        for name in ("fi.txt", "pt_BR.txt")
    )
    assert finnish.description.startswith("Main stress falls on the initial syllable. Secondary")
    assert finnish.pattern_accuracy > 0.8
    assert portuguese.accuracy > portuguese.fixed_accuracy + 0.05
