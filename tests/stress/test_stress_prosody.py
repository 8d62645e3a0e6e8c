"""`stress learn` on weights, with a third weight, on syllables, and on effects of stress."""

import random
from itertools import product

import pytest
from invented import lexicon

import subreg
from subreg.stress.learning.syllabification import learned_division
from subreg.stress.rule_files import read_rules
from subreg.stress.transcriptions import transcription, written
from subreg.stress.weighing import read_weighing

pytestmark = pytest.mark.usefixtures("few_systems")


def system_of(text):
    return subreg.StressSystem(read_rules(text.splitlines(), "r.toml"))


def table_of(system, names, longest):
    shapes = (shape for size in range(2, longest + 1) for shape in product(names, repeat=size))
    return [str(system.stressings(shape)[0]) for shape in shapes]


def test_feet_that_look_ahead():
    def stressed(settings, word):
        feet = f'feet = "iamb"\nfrom = "left"\n{settings}\n[[rules]]\nmain = "leftmost stressed"'
        top = 'weights = ["L", "H"]\nminimum = "2 syllables"'
        return str(system_of(f"{top}\n[[rules]]\n{feet}").apply(word)[0])

    assert stressed("", "LLLLL") == "L ˈL L ˌL L"
    assert stressed('edges = "right"', "LLLLL") == "L ˈL L L ˌL"
    assert stressed('edges = "right"', "LLL") == "L L ˈL"
    assert stressed('edges = ["left", "right"]', "LLL") == "L ˈL L"


def test_a_table_of_weights_is_fitted_whole(run, write):
    target = system_of(
        'weights = ["L", "H"]\n[[rules]]\nfeet = ["σ ˈσ", "ˈH"]\nfrom = "right"\n'
        'exhaustive = true\n[[rules]]\nmain = ["leftmost stressed", "initial"]'
    )
    write("w.txt", "\n".join(table_of(target, "LH", 5)))
    found = run("stress", "learn", "w.txt", "-o", "r.toml", "--json").json
    assert (found["exceptions"], found["secondary_exceptions"], found["heavy"]) == ([], 0, [])
    assert table_of(subreg.stress_system("r.toml"), "LH", 7) == table_of(target, "LH", 7)


def test_three_weights_written_as_weights():
    target = system_of(
        'weights = ["L", "H", "S"]\n[[rules]]\nmain = ["S final", "heavy penult", "antepenult"]'
    )
    learned = subreg.learn_stress(table_of(target, "LHS", 4))
    assert table_of(learned.system, "LHS", 5) == table_of(target, "LHS", 5)


def random_words(size, vowels, codas=("",), seed=0):
    rng = random.Random(seed)
    return [
        [
            rng.choice("ptkmns") + rng.choice(vowels) + rng.choice(codas)
            for _ in range(rng.randint(2, 4))
        ]
        for _ in range(size)
    ]


@pytest.mark.parametrize(
    ("weighing", "main", "vowels"),
    [
        (
            {"H": ("coda",), "S": ("long vowel",)},
            '["rightmost S", "rightmost heavy", "initial"]',
            ["a", "i", "u", "a", "i", "u", "aː", "iː"],
        ),
        ({"H": ("not schwa",)}, '["leftmost heavy", "final"]', "aeiouəəə"),
        ({"H": ("low vowel",)}, '["rightmost heavy", "initial"]', "aæɑeiouɨ"),
    ],
)
def test_a_weighing_is_recovered(weighing, main, vowels):
    conditions = "".join(f'{name} = "{text}"\n' for name, (text,) in weighing.items())
    target = system_of(
        f"weights = {['L', *weighing]}\n[weighing]\n{conditions}[[rules]]\nmain = {main}"
    )
    words = [".".join(word) for word in random_words(500, vowels, ["", "", "n", "k"])]
    learned = subreg.learn_stress([str(target.apply(word)[0]) for word in words])
    assert learned.system.description.weighing.conditions == tuple(weighing.values())
    assert learned.exceptions == learned.effects == ()


@pytest.mark.parametrize(
    ("condition", "weights"),
    [("not schwa", "HHHLH"), ("mid back vowel", "LLHLL"), ("not high vowel and not coda", "HLHHL")],
)
def test_conditions_on_features(condition, weights):
    word = read_weighing({"H": condition}, ("L", "H")).weighed(transcription("ta.ti.tɔ.tə.ten"))
    assert "".join(word.weights) == weights


@pytest.mark.parametrize("lengthened", [(-1, -2, -3), (-2,)])
def test_length_under_stress_is_an_effect(lengthened):
    rng, words = random.Random(0), []
    for syllables in random_words(500, "aeiou"):
        place = max(rng.choices([-1, -2, -3], [1, 15, 4])[0], -len(syllables))
        syllables[place] = "ˈ" + syllables[place] + "ː" * (place in lengthened)
        words.append(".".join(syllables))
    learned = subreg.learn_stress(words)
    assert learned.description == "Main stress falls on the penult."
    assert learned.effects == ("Length, which is marked only under stress",)
    assert learned.accuracy < 0.9 < learned.as_written.accuracy
    assert subreg.learn_stress(words, as_written=True).rules == learned.as_written.rules


def test_length_that_draws_stress_is_no_effect():
    target = system_of(
        'weights = ["L", "H"]\n[[rules]]\nmain = ["leftmost heavy", "initial"]\n'
        '[[rules]]\nsecondary = "every heavy"'
    )
    words = [".".join(word) for word in random_words(400, ["a", "i", "u", "aː"])]
    learned = subreg.learn_stress([str(target.apply(word)[0]) for word in words])
    assert (learned.effects, learned.pattern_accuracy) == ((), 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_short_list_does_not_make_length_an_effect(seed):
    target = subreg.stress_system("khalkha-street")
    words = [text for text, _, _ in lexicon(target, "long vowel", "dots", 30, seed)]
    assert subreg.learn_stress(words).effects == ()


def divided(training, words):
    division = learned_division(list(map(transcription, training)))
    return [written(division.syllables(transcription(word))) for word in words]


def test_syllables_are_learned_from_dots():
    training = 2 * ["ˈa.ksa", "ˈat.ra", "ˈpie.ta", "ˈpa.i.ta", "ˈaŋ.a", "ˈpuai.ta", "ˈa.pra"]
    words = ["ˈonkso", "ˈotro", "ˈokro", "ˈkie", "ˈkai", "ˈoŋo", "ˈkuai"]
    assert divided(training, words) == "ˈon.kso ˈot.ro ˈo.kro ˈkie ˈka.i ˈoŋ.o ˈkuai".split()


def test_syllables_are_learned_from_stress_marks():
    training = 2 * ["raˈsjon", "kaˈmjon", "oˈnjon", "laˈðɾon", "kanˈtaɾ", "aˈpɾeta"]
    assert divided(training, ["ˈpaðɾe", "ˈmeljo"]) == ["ˈpa.ðɾe", "ˈme.ljo"]
    assert divided(2 * ["pɾakɾˈata", "pakˈata"], ["ˈakɾa"]) == ["ˈa.kɾa"]


def test_without_marks_what_begins_words_begins_syllables():
    training = 2 * ["sjéte", "dɾáma", "rasjón", "páðɾe", "kánja"]
    assert divided(training, training[2:5]) == ["ra.ˈsjon", "ˈpa.ðɾe", "ˈkan.ja"]


def test_the_rule_file_keeps_the_syllables():
    words = [f"{a}a.ˈ{b}o.{c}e" for a, b, c in product("ptk", ["sj", "t͡ʃɾ"], ["ðɾ", "m"])]
    learned = subreg.learn_stress(words)
    assert str(system_of(learned.rules).apply("masjot͡ʃɾaðɾe")[0]) == "ma.sjo.ˈt͡ʃɾa.ðɾe"


def test_a_rule_file_of_the_first_release_keeps_its_meaning():
    """The answers are that release's."""
    system = system_of(
        'weights = ["L", "H", "S"]\n[weighing]\n'
        'H = ["nasal vowel", "vowel other than ə ʊ and coda", "sonorant coda"]\nS = "diphthong"\n'
        'diphthongs = "ia uo"\nhiatus = "ai"\nonsets = "maximal"\nignore_final_consonant = true\n'
        '[[rules]]\nmain = ["S final", "heavy penult", "antepenult"]'
    )
    answers = "ra.sjo.ˈpað.ɾe pa.ˈstia.ta pa.ta.ˈka.i.ta ta.ˈkuo.i.man man.ˈdən.tə.ta pa.tap.ˈtuo"
    for answer in answers.split():
        assert str(system.apply(answer.replace(".", "").replace("ˈ", ""))[0]) == answer
