"""Rule files, the catalogue's names, and the `stress` commands."""

import csv
import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES, ROOT
from subreg import InputError, LimitExceeded
from subreg.stress.catalogue import find
from subreg.stress.identification import identify

LATIN = 'weights = ["L", "H"]\n\n[[rules]]\nmain = ["heavy penult", "antepenult"]\n'
WEIGHTED = 'weights = ["L", "H"]\n[[rules]]\n'
INITIAL = '[[rules]]\nmain = "initial"\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + LATIN.replace("\n", " \r\n"),
        LATIN.replace("heavy penult", "The  Heavy Penultimate syllable"),
        LATIN.replace("heavy", "h").replace('"', "'"),
        LATIN.replace('"L", "H"', '"light", "heavy"'),
        'weights = ["CV", "CVC"]\nrules = [{main = ["CVC penult", "antepenult"]}]',
        WEIGHTED + 'feet = "Moraic Trochees"\nfrom = "Right"\nextrametrical = "final syllable"\n'
        'iterative = false\nwithin = "last 3"\n'
        '[[rules]]\nmain = ["leftmost stressed", "antepenult"]',
    ],
)
def test_other_ways_to_write_one_system(write, text):
    assert subreg.compare(write("Other.TOML", text), write("latin.toml", LATIN)).equivalent


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no rules"),
        ('[rules]\nmain = "initial"', "the line [[rules]]"),
        ('main = "initial"', "`main` is in the wrong place. Put it under"),
        (INITIAL + 'minimum = "2 moras"', "rule 1: `minimum` is in the wrong place"),
        (INITIAL + "avoid-clash = true", "no key `avoid-clash`. Did you mean `avoid_clash`?"),
        ('Weights = ["L"]\n' + INITIAL, "no key `Weights`. Did you mean `weights`?"),
        ("[[rules]]\nmain = “initial”", "line 2, column 8"),
        ("a = " + "[" * 5_000, "this is not TOML"),
        (INITIAL + 'secondary = "final"', "this has main and secondary"),
        (INITIAL + "degenerate = true", "`degenerate` cannot go with `main`"),
        (INITIAL + 'extrametrical = "final syllable"', "write nonfinal"),
        (INITIAL + 'optional = "yes"', "`optional` takes true or false"),
        (INITIAL + 'syllables = "3..1"', "`syllables` takes lengths"),
        (INITIAL + 'within = "last 9"', "`within` takes"),
        (INITIAL + 'after = "σ (σ"', "cannot be read from `(σ` on"),
        (INITIAL + 'after = "σ*"', "fits everywhere"),
        (INITIAL + 'after = "σ # σ"', "Put it first or last"),
        (INITIAL + 'syllables = "2+"', "the word `σ` gets no main stress"),
        (INITIAL + INITIAL, "rule 2 changes no word"),
        ('[[rules]]\nmain = "nonfinal final"', "rule 1 changes no word"),
        ('[[rules]]\nmain = "leftmost stressed"', "rule 1 changes no word"),
        ("[[rules]]\nmain = 2", "`main` takes a text"),
        ("[[rules]]\nmain = []", "at least one"),
        ('[[rules]]\nmain = "penlut"', "Did you mean `penult`?"),
        ('[[rules]]\nmain = "heavy penult"', "`heavy` is none of this system's weights"),
        ('[[rules]]\nfeet = "moraic trochee"\nfrom = "left"', "needs heavy syllables"),
        ('[[rules]]\nfeet = "trochee"\nfrom = "left"', "Choose from: syllabic trochee"),
        ('[[rules]]\nfeet = "ˈ σ σ"\nfrom = "left"', "is not a foot"),
        ('[[rules]]\nfeet = "iamb"', "feet need a direction"),
        ('[[rules]]\nfeet = "iamb"\nfrom = "top"', '`from` takes "left" or "right"'),
        ('[[rules]]\nfeet = "iamb"\nfrom = "left"', "gets no main stress"),
        (WEIGHTED + 'main = "heavy"', "must say which syllable"),
        (WEIGHTED + 'main = "every heavy"', "a word has one main stress"),
        (WEIGHTED + 'main = "leftmost heavy"', "the word `L` gets no main stress"),
        (WEIGHTED + 'main = "leftmost heavy or initial"', "write a list"),
        (WEIGHTED + 'main = "heaviest penult"', "to settle a tie"),
        ('weights = ["L", "l"]\n' + INITIAL, "`l` cannot name a weight"),
        ('weights = ["heavy", "light"]\n' + INITIAL, "`heavy` cannot name a weight"),
        ('weights = ["H", "L"]\n' + INITIAL, "lightest first"),
        ("weights = []\n" + INITIAL, "weights takes 1 to 8 names"),
        ('weights = ["L", "H"]\nmoras = [2, 1]\n' + INITIAL, "`moras` takes a number for each"),
        ("minimum = 2\n" + INITIAL, 'as in "2 moras"'),
        ('forbidden = "LL"\n' + WEIGHTED + 'main = "final"', "forbidden: `LL` is none of"),
        ('forbidden = "σ"\n' + INITIAL, "no word is left"),
        ('"\\u001b[2J" = 1', "no key `\\u001b[2J`"),
        ("#" * 20_001, "at most 20,000 characters"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_mistakes_in_a_rule_file(run, write, text, message):
    result = run("stress", "apply", write("mine.toml", text), "L L")
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("subreg: mine.toml: ")
    assert message in result.err


def test_a_choice_that_is_never_reached_draws_a_note(run, write):
    rules = write("mine.toml", WEIGHTED + 'main = ["initial", "heavy penult"]')
    result = run("stress", "apply", rules, "L H L")
    assert result.out == "ˈL H L\n"
    assert "rule 1: `heavy penult` is never chosen" in result.err


def test_limits(write, monkeypatch):
    finnish = subreg.stress_system("finnish")
    with pytest.raises(LimitExceeded, match="over 1,000 ways"):
        finnish.apply("L" * 200)
    with pytest.raises(LimitExceeded, match="1,000 syllables"):
        finnish.apply("H" * 1_001)
    monkeypatch.setattr("subreg.stress.machines.MAX_RULE_STEPS", 10_000)
    rules = write("far.toml", LATIN + f'[[rules]]\nsecondary = "any L"\nafter = "H{" σ" * 30}"')
    with pytest.raises(LimitExceeded, match=r"far\.toml: compiling"):
        subreg.load(rules)


def test_rules_and_transducers_as_json(run):
    latin = subreg.stress_system("latin")
    rules, transducer = (run("stress", name, "latin", "--json") for name in ("rules", "transducer"))
    assert json.loads(rules.out) == {"name": "latin", "text": latin.description.text}
    assert json.loads(transducer.out) == {"att": latin.transducer()}


def test_the_list(run):
    systems = run("stress", "list", "--json").json_lines
    assert len(systems) == 108
    assert "Pintupi" in next(s["languages"] for s in systems if s["name"] == "pintupi")
    assert all(s["languages"] and s["description"].count(". ") == 0 for s in systems)
    assert len({s["description"] for s in systems}) == len(systems)
    assert "\nlatin\n  A heavy penult" in run("stress", "list").out


def test_every_name_and_language_finds_its_system(caplog):
    systems = subreg.stress_catalogue()
    for system in systems:
        assert find(system.name) is system
        subreg.StressSystem(system)
    assert not caplog.records
    for system in systems:
        for language in system.languages:
            if sum(language in other.languages for other in systems) == 1:
                assert find(language) is system
            else:
                with pytest.raises(InputError, match=f"several stress patterns.* {system.name} "):
                    find(language)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("stress:LATIN", "latin"),
        ("Stress: Classical Latin", "latin"),
        ("stress:latin_classical", "latin"),
        ("stress:Pirahã", "piraha"),
        ("stress:Piraha\u0303", "piraha"),
        ("stress:Caviñeña", "cavinena"),
        ("stress:Kuuku-Yaʔu", "kuuku-yau"),
        ("stress:seminole", "creek"),
        ("stress:Gugu Yalanji", "gugu-yalanji"),
        ("stress:pittapitta", "diyari"),
        ("stress:Hindi (Sharma)", "hindi-jones"),
        ("stress:Old Persian", "amele"),
    ],
)
def test_names_as_people_type_them(typed, name):
    assert subreg.stress_system(typed).name == name


@pytest.mark.parametrize(
    ("typed", "status", "message"),
    [
        ("pintubi", 2, "Did you mean `Pintupi`"),
        ("hindi", 2, "hindi-fairbanks (Hindi (per Fairbanks)); hindi-jones"),
        ("Hindi (per Kelkar)", 2, "no stress system is named"),
        ("", 2, "needs a name"),
        ("../latin.toml", 2, "no stress system is named"),
        ("greek", 0, "taken as greek-ancient (Greek, Ancient)"),
        ("persian", 0, "See also: amele (Persian, Old)"),
    ],
)
def test_names_that_need_a_word(run, typed, status, message):
    result = run("sample", f"stress:{typed}")
    assert result.status == status
    assert message in result.err


def test_a_system_is_a_model_everywhere(run, write):
    assert run("sample", "stress:pintupi", "-n", 2).out == "w0.s2\nw0.s2 w0.s0\n"
    assert run("check", "stress:pintupi", "-", stdin="w0.s2 w0.s0 w0.s0").status == 0
    assert run("check", "stress:pintupi", "-", stdin="w0.s2 w0.s0 w0.s1").status == 1
    copy = write("copy.toml", run("stress", "rules", "piraha").out)
    assert run("compare", copy, "stress:Pirahã").status == 0
    with pytest.raises(InputError, match=r"saved as \.json"):
        subreg.save(subreg.load(copy), copy)


def test_loading_needs_no_kernels():
    code = "import subreg, sys; subreg.load('stress:latin'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_sweep_names_its_stress_targets(run, write):
    def targets(*arguments):
        Path("t.csv").unlink(missing_ok=True)
        grid = ["-k", 3, "-l", 0, "--sizes", 20, "--jobs", 1]
        assert run("sweep", *arguments, "-o", "t.csv", *grid).status == 0
        with open("t.csv", encoding="utf-8-sig", newline="") as table:
            return {row["target"]: row["outcome"] for row in csv.DictReader(table)}

    outcomes = targets()
    assert sorted(outcomes) == [system.name for system in subreg.stress_catalogue()]
    assert (outcomes["pintupi"], outcomes["lithuanian"]) == ("learned", "wrong")
    Path("folder").mkdir()
    write("folder/mine.toml", LATIN)
    write("folder/settings.toml", "colour = true")
    assert sorted(targets("stress:Dyirbal", "folder")) == ["mine", "pintupi"]
    with pytest.raises(InputError, match="needs targets"):
        subreg.sweep([])


@pytest.mark.parametrize("typed", ["L H L L", "LHLL", "l.h.l.l", "L, H, L, L", " (L H)(L L) "])
def test_apply(run, typed):
    assert run("stress", "apply", "latin", typed) == (0, "L ˈH L L\n", "")


def test_apply_takes_weights_that_the_system_does_not_tell_apart(run):
    assert run("stress", "apply", "pintupi", "L H S L").out == "ˈL H ˌS L\n"
    assert run("stress", "apply", "latin", "L S L", "w0 w4 w0").out == "L ˈS L\nw0 ˈw4 w0\n"
    # The minimum is in moras, although stress is blind to them.
    assert run("stress", "apply", "maranungku", "H", "L")[:2] == (1, "ˈH\nnot a possible word\n")


def test_apply_gives_all_variants_and_says_what_is_unattested(run):
    assert run("stress", "apply", "burum", "σσσ").out == "ˈσ σ ˌσ ~ ˈσ σ σ\n"
    result = run("stress", "apply", "heinz:latin", "L H H", "--json")
    symbols = ["w0.s0", "w1.s2", "w1.s0"]
    form = {"text": "L ˈH H", "stresses": [0, 2, 0], "symbols": symbols, "attested": False}
    assert result.json == {"word": "L H H", "forms": [form]}
    assert "unattested" in result.err
    assert not subreg.load("heinz:latin").accepts(symbols)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["apply", "latin", "L Q L"], "`L Q L` cannot be read from `q l` on. Write each syllable"),
        (["apply", "piraha", "CVVV"], "with spaces between"),
        (["apply", "latin", ""], "cannot be read"),
        (["apply", "latin", "ˈL L"], "stressed already"),
        (["apply", "missing.toml", "L"], "missing.toml: cannot be read"),
        (["apply", EXAMPLES / "abc.txt", "L"], "read from a .toml file"),
        (["transducer", "latin", "-o", "latin.toml"], "saved as .att"),
        (["identify", "ˈL L", "ˈL 7"], "word 2: `ˈL 7` cannot be read"),
        (["identify", "L' H"], "`L' H` cannot be read from"),
        (["identify", "missing.txt"], "missing.txt: cannot be read"),
    ],
)
def test_mistakes_in_a_command(run, arguments, message):
    result = run("stress", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_the_transducer_maps_weights_to_stresses(run):
    assert run("stress", "transducer", "finnish", "-o", "finnish.att").status == 0
    text = Path("finnish.att").read_text(encoding="utf-8")
    assert text == run("stress", "transducer", "finnish").out
    assert subreg.compare("finnish.att", "stress:finnish").equivalent
    rows, finnish = (
        [line.split("\t") for line in text.splitlines()],
        subreg.stress_system("finnish"),
    )
    for word in product(["w0", "w1"], repeat=6):
        paths = [((), "0")]
        for weight in word:
            paths = [
                ((*out, r[3]), r[1]) for out, q in paths for r in rows if r[::2] == [q, weight]
            ]
        outputs = {out for out, state in paths if [state] in rows}
        assert outputs == set(map(finnish.symbols, finnish.apply(" ".join(word))))


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", "\ufeff'L L ,L L\r\n\r\n'HLL \r\n", []),
        ("a.txt", "(ĹL)(L̀L)\nH\u0301.l.l", []),
        ("a.txt", "’l l `l l\n’h l l\n’h l l", []),
        ("a.csv", "gloss;Word\nbig dog;ˈL L ˌL L\ncat;ˈH L L\n", ["--column", "word"]),
        ("a.jsonl", '["ˈL", "L", "ˌL", "L"]\n["ˈH", "L", "L"]', []),
    ],
)
def test_identify_reads_words_as_people_write_them(run, write, name, text, options):
    clean = run("stress", "identify", "ˈL L ˌL L", "ˈH L L")
    assert "pintupi" in clean.out
    assert run("stress", "identify", write(name, text), *options) == clean


def test_identify_narrows_a_sample_down_to_its_system(run):
    words = run("sample", "stress:piraha", "--max-length", 4).out
    found = run("stress", "identify", "-", "--json", stdin=words).json
    # Lexical stress allows any word with one stress.
    assert found["fitting"] == ["bulgarian", "piraha"]
    assert found["telling_words"][0]["weights"] == ["w0", "w0"]


def test_identify_when_nothing_fits(run):
    words = ["ˈL", "ˈL L L", "ˈL L ˌL L", "ˈL L ˌL L L", "ˈL L L L L L"]
    result = run("stress", "identify", *words, "--json")
    assert (result.status, result.json["fitting"]) == (1, [])
    assert result.json["closest"]["pintupi"] == ["ˈL L L L L L"]
    assert "pintupi misses 1: ˈL L L L L L" in run("stress", "identify", *words).out
    fitting = run("stress", "identify", *words, "--json", "--main-only").json["fitting"]
    assert {"pintupi", "afrikaans"} <= set(fitting)
    assert "No main stress" in run("stress", "identify", "L L").err


def test_telling_words_are_shortest():
    systems = list(map(subreg.StressSystem, subreg.stress_catalogue()))
    words = [word for size in range(1, 7) for word in product("LHS", repeat=size)]
    (sample,), counts = systems[0].apply("S"), Counter()
    for pair in pairwise(system for system in systems if system.predicts(sample)):
        lengths = {}
        for word in words:
            one, other = (set(system.stressings(word)) for system in pair)
            if one != other:
                lengths.setdefault("differ", len(word))
            if one and other and not one & other:
                lengths["decisive"] = len(word)
                break
        telling = identify([sample], pair).telling_words
        assert [len(word.weights) for word in telling] == sorted(set(lengths.values())), pair
        counts[len(telling)] += 1
    assert min(counts[size] for size in (0, 1, 2)) > 0


def test_a_heavier_syllable_than_the_words_show_is_a_last_resort():
    def telling(*names):
        systems = list(map(subreg.stress_system, names))
        return identify(systems[0].apply("L H L"), systems).telling_words[-1].weights

    assert telling("latin", "damascene") == ("L", "S")
    assert telling("latin", "damascene", "alawa") == ("L", "L", "L")


def test_the_manual_shows_the_example_file_and_counts_the_gaps():
    page = (ROOT / "docs/how-to/stress-systems.md").read_text(encoding="utf-8")
    assert (EXAMPLES / "stress-rules/cairene.toml").read_text(encoding="utf-8") in page
    systems = [subreg.stress_system(f"heinz:{s.name}") for s in subreg.stress_catalogue()]
    assert sum(bool(system.description.unattested) for system in systems) == 19
