"""Endings and beginnings, typed and learned."""

import random

import numpy as np
import pytest
from invented import lexicon

import subreg
from subreg.stress.affixes import Affixes
from subreg.stress.learning import affixes
from subreg.stress.learning.candidates import Choice
from subreg.stress.learning.main_stress import MainRules
from subreg.stress.rule_files import read_rules
from subreg.stress.transcriptions import transcription

pytestmark = pytest.mark.usefixtures("few_systems")

LATIN = 'weights = ["L", "H"]\n[[rules]]\nmain = ["heavy penult", "antepenult"]\n'
TYPED = (
    LATIN
    + """
[[rules]]
secondary = "initial"
avoid_clash = true
[endings]
"-et" = "attracts"
"iko" = "penult"
"liko" = "preantepenult"
"ik*" = "final"
"s" = "repels"
"mente" = "repels"
"SH AH N" = "penult"
[beginnings]
"re-" = "repels"
"su" = "attracts"
"""
)


def system_of(text):
    return subreg.StressSystem(read_rules(text.splitlines(), "r.toml"))


@pytest.mark.parametrize(
    ("word", "stressed"),
    [
        ("patakama", "pa.ˈta.ka.ma"),
        ("pataket", "ˌpa.ta.ˈket"),
        ("patakets", "ˌpa.ta.ˈkets"),
        ("patamiko", "ˌpa.ta.ˈmi.ko"),
        ("patamikas", "ˌpa.ta.mi.ˈkas"),
        ("pataliko", "ˈpa.ta.li.ko"),
        ("patakamentes", "ˈpa.ta.ka.men.tes"),
        ("mente", "ˈmen.te"),
        ("retaka", "re.ˈta.ka"),
        ("retakamente", "re.ˈta.ka.men.te"),
        ("re", "ˈre"),
        ("sutakanta", "ˈsu.ta.kan.ta"),
        ("sutaket", "ˌsu.ta.ˈket"),
        ("EH D IH SH AH N", "EH0 D IH1 SH AH0 N"),
        ("L L L H", "L ˈL L H"),
    ],
)
def test_typed_affixes(word, stressed):
    assert list(map(str, system_of(TYPED).apply(word))) == [stressed]


def test_check_follows_the_affixes(run, write):
    write("w.txt", "ˌpataˈket\nˈpataket\nˈpataka\nˌpataˈka\n")
    verdicts = run("check", write("r.toml", TYPED), "w.txt", "--json").json_lines
    assert [verdict["accepted"] for verdict in verdicts] == [True, False, True, False]
    assert verdicts[1]["violations"][0]["predicted"] == ["ˌpa.ta.ˈket"]
    assert "lacks the endings" in run("stress", "transducer", "r.toml").err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('[endings]\n"a" = "last but one"', "takes one of: attracts"),
        ('[endings]\n"s" = "attracts"', "no vowel to stress"),
        ('[endings]\n"i.ko" = "penult"', "no row of sounds"),
        ('[endings]\n"a" = "penult"\n"-a" = "final"', "listed twice"),
        ('[beginnings]\n"s" = "repels"', "cannot repel"),
        ('[weighing]\ndivisions = ["pr"]', "no division"),
        ('[weighing]\ndivisions = [".pr", "p.r"]', "two things"),
        ('[weighing]\nmerge = "ɛ e"', "no merger"),
        ('[weighing]\nH = "loud vowel"', "features as in `low vowel`"),
        ('[[rules]]\nfeet = "iamb"\nfrom = "left"\nedges = "top"', "`edges` takes"),
    ],
)
def test_faults(lines, message):
    with pytest.raises(subreg.InputError, match=message):
        system_of(f"{LATIN}{lines}\n")


def test_the_search_applies_affixes_as_a_rule_file_does():
    rng, system = random.Random(0), system_of(LATIN)
    weighing = system.description.weighing
    texts = [
        "ˈ" + "".join(rng.choices(["ta", "tan", "i", "ai", "ts"], k=3)) + "ta" for _ in range(200)
    ]
    words = [weighing.weighed(transcription(text + rng.choice(["", "n"]))) for text in texts]
    stems = affixes.Stems([word.syllables for word in words], weighing.mergers)
    rules = MainRules(None, (Choice("penult", "heavy"), Choice("antepenult")))
    search = affixes._AffixSearch(stems, weighing, rules)
    for _ in range(60):
        chosen = {}
        for _ in range(6):
            size, at_end = rng.randint(1, 3), rng.random() < 0.6
            number = int(rng.choice(stems.endings[size][stems.sizes >= size]))
            effect = rng.choice(["repels", "repels", "penult" if at_end else "attracts"])
            affix = affixes.Affix(size, at_end, number, effect)
            if at_end and rng.random() < 0.4:
                affix = affix._replace(size=size + 1, general=True)
            if len(search._having(affix)[0]):
                chosen[at_end, search.name(affix)] = affix
        listed = Affixes(
            *(
                {name: a.effect for (end, name), a in chosen.items() if end == side}
                for side in (1, 0)
            )
        )
        by_rules = system._main_places
        literal = [listed.main_places(w, weighing, by_rules) or by_rules(w.weights) for w in words]
        fast = search._outcome(list(chosen.values())).main[stems.words]
        assert np.array_equal(fast, [place for (place,) in literal])


def stems_of(size):
    return [bare for _, bare, _ in lexicon(subreg.stress_system("latin"), "coda", "dots", size, 0)]


def test_affixes_are_recovered(run, write):
    target = system_of(f'{LATIN}[endings]\n"zet" = "attracts"\n"vo" = "repels"\n')
    rng, stems = random.Random(0), stems_of(700)
    words = [stem + rng.choice(["", "", "", "", ".zet", ".vo"]) for stem in stems]
    write("w.txt", "\n".join(str(target.apply(word)[0]) for word in words[:500]))
    found = run("stress", "learn", "w.txt", "-o", "r.toml", "--json").json
    assert (len(found["endings"]), found["beginnings"], found["exceptions"]) == (2, {}, [])
    learned = subreg.stress_system("r.toml")
    for word in words[500:]:
        assert learned.apply(word)[0].stresses == target.apply(word)[0].stresses
    assert found["accuracy"] > found["rule_accuracy"]
    assert not run("stress", "learn", "w.txt", "--affixes", 0, "--json").json["endings"]
    assert "from 0 to 200" in run("stress", "learn", "w.txt", "--affixes", 999).err


def test_random_stress_has_no_affixes_and_no_weight():
    rng, words = random.Random(0), []
    for stem in stems_of(1_000):
        syllables = stem.split(".")
        place = rng.randrange(len(syllables))
        words.append(".".join("ˈ" * (n == place) + text for n, text in enumerate(syllables)))
    description = subreg.learn_stress(words).system.description
    assert (len(description.affixes), description.weights.names) == (0, ("σ",))
