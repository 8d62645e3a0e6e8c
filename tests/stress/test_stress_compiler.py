"""Compiled stress rules against familiar words, a direct application, and Heinz's acceptors."""

import csv
import json
import random
import tomllib
from itertools import product

import pytest

import subreg
from helpers import EXAMPLES
from stress_oracle import FEET, PICKS, POSITIONS, Oracle
from subreg import InputError
from subreg.stress.rule_files import read_rules

RULES = EXAMPLES / "stress-rules"
SYSTEMS = [system.name for system in subreg.stress_catalogue()] + sorted(RULES.iterdir())

# Classroom examples in a broad spelling, not checked against the grammars of the languages. Their
# syllables and weights are model-labelled.
WORDS = {
    "a fixed syllable": [
        ("swahili", "ki.ˈta.bu", "LLL"),
        ("macedonian", "vo.de.ni.ˈča.ri.te", "LLLLLL"),
        ("dakota", "čhi.ˈkte", "LL"),
    ],
    "syllabic trochees": [
        ("maranungku", "ˈwe.le.ˌpe.ne.ˌman.ta", "LLLLHL"),
        ("maranungku", "ˈlang.ka.ˌra.te.ˌti", "HLLLL"),
        ("pintupi", "ˈpu.liŋ.ˌka.la.tju", "LHLLL"),
        ("warao", "ji.ˌwa.ra.ˈna.e", "LLLLL"),
    ],
    "syllabic iambs": [("araucanian", "e.ˈlu.mu.ˌju", "LLLL"), ("weri", "ˌku.li.ˈpu", "LLL")],
    "two directions, and no clash": [
        ("piro", "ˌsa.lwa.je.ˈhka.kna", "LLLLL"),
        ("garawa", "ˈka.ma.la.ˌri.nji", "LLLLL"),
    ],
    "ternary feet": [("cayuvava", "ˌča.a.di.ˌro.bo.βu.ˈru.ru.ce", "LLLLLLLLL")],
    "a window with weights": [
        ("latin", "a.ˈmī.cus", "LHH"),
        ("latin", "ˈdo.mi.nus", "LLH"),
        ("latin", "re.ˈfi.ci.ō", "LLLH"),
        ("hopi", "ˈʔac.ve.wa", "HLL"),
        ("hopi", "qö.ˈtö.som.pi", "LLHL"),
        ("piraha", "ʔa.ba.ˈpa", "CV GV CV"),
        ("piraha", "ˈkaa.gai", "CVV GVV"),
    ],
    "weight priority with a default": [
        ("khalkha-street", "bos.ˈguul", "LH"),
        ("khalkha-street", "ˈxö.töl.bö.rə", "LLLL"),
        ("selkup", "u.ˈcɔː.mɨt", "LHL"),
        ("selkup", "ˈqol.cɨm.pa.tɨ", "LLLL"),
        ("classical arabic", "ˈmam.la.ka.tun", "HLLH"),
    ],
    "moraic trochees": [
        ("fijian", "ˌmiː.ˌsi.ni.ˈŋga.ni", "HLLLL"),
        ("fijian", "pa.ˌro.ka.ˈra.mu", "LLLLL"),
        (RULES / "cairene.toml", "ˈka.ta.ba", "LLL"),
        (RULES / "cairene.toml", "mu.ˈdar.ris", "LHH"),
        (RULES / "cairene.toml", "mad.ˈra.sa", "HLL"),
        (RULES / "cairene.toml", "ʔin.ˈka.sa.ra", "HLLL"),
        (RULES / "cairene.toml", "ka.ˈtabt", "LS"),
    ],
    "iambs": [("creek", "a.ˌpa.ta.ˈka", "LLLL"), ("creek", "ˌak.to.ˈpa", "HLL")],
    "extrametricality": [
        ("palestinian", "ˈša.ja.ra.tun", "LLLH"),
        ("palestinian", "ˈmak.ta.bi", "HLL"),
    ],
    "optional stress": [("finnish", "ˈo.pet.ˌte.le.ˌma.na.ni", "LHLLLLL")],
}


@pytest.mark.parametrize("family", WORDS)
def test_familiar_words(family):
    for system, spelled, weights in WORDS[family]:
        stresses = tuple({"ˌ": 1, "ˈ": 2}.get(syllable[0], 0) for syllable in spelled.split("."))
        forms = [form.stresses for form in subreg.stress_system(system).apply(weights)]
        assert stresses in forms, spelled
        assert (len(forms) > 1) == (family == "optional stress")


def words_of(automaton, longest):
    """The weights and the stresses of every path, up to a length."""
    (part,) = automaton.parts
    arcs = {}
    for source, symbol, target in part.arcs():
        arcs.setdefault(source, []).append(((int(symbol[1]),), (int(symbol[4]),), target))
    paths, finals = [((), (), 0)], set(part.finals())
    for _ in range(longest):
        paths = [(ws + w, ss + s, to) for ws, ss, q in paths for w, s, to in arcs.get(q, ())]
        yield {(weights, stresses) for weights, stresses, state in paths if state in finals}


@pytest.mark.parametrize("name", SYSTEMS, ids=lambda name: getattr(name, "name", name))
def test_the_machine_gives_what_the_rules_do_up_to_8_syllables(name):
    system = subreg.stress_system(name)
    oracle = Oracle(tomllib.loads(system.description.text))
    for length, compiled in enumerate(words_of(system.automaton(), 8), 1):
        words = product(range(len(oracle.names)), repeat=length)
        assert compiled == {(w, form) for w in words for form in oracle.forms(w, True)}


def random_rule(rng):
    def maybe(share, **options):
        return {key: rng.choice(values) for key, values in options.items() if rng.random() < share}

    def choice(picks):
        kind = rng.choice(["", "", "heavy", "L", "L/S", "stressed", "unstressed", "nonfinal"])
        if rng.random() < 0.5:
            return (
                f"{rng.choice(picks)} {kind} {rng.choice(['syllable', 'heaviest', 'noninitial'])}"
            )
        return " or ".join(
            f"{kind} {p}".strip() for p in rng.sample([*POSITIONS], rng.randint(1, 2))
        )

    action = rng.choice(["main", "secondary", "secondary", "feet", "feet", "feet", "destress"])
    rule = maybe(
        0.2,
        within=["first 2", "last 3", "last 4", "before main", "after main"],
        syllables=[3, "2..4", "4+"],
        optional=[True],
    )
    rule |= maybe(0.3 * (action != "destress"), avoid_clash=[True])
    if action == "feet":
        feet = [*FEET, *FEET, ["ˈH σ", "ˈσ L σ"], ["ˈσ σ L or σ ˈσ", "ˈS"], "L ˈunstressed"]
        edges = ["final syllable", "initial syllable", "final foot"]
        rule |= maybe(0.4, extrametrical=edges, degenerate=[True], iterative=[True, False])
        if rule.get("iterative", True):
            rule |= maybe(
                0.4,
                exhaustive=[True],
                edges=[["left"], ["right"], ["left", "right"], ["right", "left"]],
            )
        return {"feet": rng.choice(feet), "from": rng.choice(["left", "right"])} | rule
    picks = [pick for pick in PICKS if (action, pick) != ("main", "every")]
    rule |= maybe(0.15, after=["H", "# σ (σ σ)*", "stressed L*"], before=["ˈσ", "... S #", "L L"])
    return {action: [choice(picks) for _ in range(rng.randint(1, 3))]} | rule


def toml_lines(table):
    for part in (table, *table["rules"]):
        yield "" if part is table else "[[rules]]"
        yield from (f"{key} = {json.dumps(part[key])}" for key in part if key != "rules")


def test_random_rules():
    rng, compiled = random.Random(0), 0
    words = [w for length in range(1, 6) for w in product(range(3), repeat=length)]
    for _ in range(300):
        table = {
            "weights": ["L", "H", "S"],
            "moras": rng.choice([[1, 2, 3], [1, 1, 2]]),
            "minimum": rng.choice(["1 syllable", "2 syllables", "3 moras"]),
            "forbidden": rng.choice([[], [], ["S ... S"], ["ˌσ #", "# (L H)* S"]]),
            "stressless_words": True,
            "rules": [random_rule(rng) for _ in range(rng.randint(1, 3))],
        }
        try:
            system = subreg.StressSystem(read_rules(toml_lines(table), "random.toml"))
        except InputError as error:
            if "no word" in str(error):
                continue
            raise
        compiled, oracle = compiled + 1, Oracle(table)
        long = [tuple(rng.choices(range(3), k=rng.randint(6, 11))) for _ in range(15)]
        for word in rng.sample(words, 60) + long:
            forms = system.stressings([oracle.names[weight] for weight in word])
            assert sorted(form.stresses for form in forms) == sorted(oracle.forms(word)), (
                f"{word} {table}"
            )
    assert compiled > 150


def test_long_words():
    (form,) = subreg.stress_system("cayuvava").apply("σ" * 1_000)
    assert form.stresses == (0, *(1, 0, 0) * 332, 2, 0, 0)
    (form,) = subreg.stress_system("komi").apply("L" * 500 + "HH" + "L" * 400)
    assert form.stresses.index(2) == 500


# Names in Heinz's table that end in the letter of a footnote, and one that lacks a space.
FOOTNOTED = "Alabamaa Apalai'a Cayapaa Hixkarya'naa Paipaib Shilhab".split()
MENDED = {name: name[:-1] for name in FOOTNOTED} | {"French,Canadian": "French, Canadian"}


def test_no_language_keeps_the_letter_of_a_footnote():
    languages = {name for system in subreg.stress_catalogue() for name in system.languages}
    assert languages & {*MENDED, *MENDED.values()} == set(MENDED.values())


def test_each_system_is_equivalent_to_heinzs_acceptor(data):
    by_languages = {s.languages: s.name for s in subreg.stress_catalogue()}
    left_out = []
    with open(data / "stress/index.tsv", encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            theirs = map(str.strip, row["languages"].split(";"))
            name = by_languages.pop(tuple(MENDED.get(each, each) for each in theirs), None)
            if name is None:
                left_out.append(row["target"])
                continue
            ours = subreg.load(f"heinz:{name}")
            theirs = data / f"stress/acceptors/{row['target']}.jeff"
            assert subreg.compare(ours, theirs) == (None, None), name
            assert ours.state_count == int(row["states"])
    assert (left_out, by_languages) == (["065_Hindi_per_Kelkar"], {})


def test_kelkars_hindi_differs_only_in_long_even_runs_between_heavy_syllables(data, write):
    text = (RULES / "hindi-kelkar.toml").read_text(encoding="utf-8")
    theirs = data / "stress/acceptors/065_Hindi_per_Kelkar.jeff"
    ours = subreg.stress_system(RULES / "hindi-kelkar.toml").automaton()
    assert [len(word) for word in subreg.compare(ours, theirs)] == [6, 6]
    runs = 'forbidden = "heavy L L L L (L L)* heavy"\n'
    others = subreg.stress_system(write("others.toml", runs + text)).automaton()
    assert subreg.compare(others, theirs).only_first is None
