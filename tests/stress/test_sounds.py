"""The stress commands cut and classify sounds as word lists and the IPA features do."""

import random

import pytest

import subreg
from subreg.stress.transcriptions import Syllabifier, transcription, written


@pytest.fixture(scope="module")
def latin():
    system = subreg.stress_system("latin")
    return lambda word: str(system.apply(word)[0])


def divided(text):
    return written(Syllabifier().syllables(transcription(text)))


@pytest.mark.parametrize(
    ("word", "stressed"),
    [
        ("p a t a tʃ a", "ˈpa.ta.tʃa"),
        ("p a t a ts a", "ˈpa.ta.tsa"),
        ("p a t a mb a", "ˈpa.ta.mba"),
        ("p a t a ˈndʒʷ a", "ˈpa.ta.ndʒʷa"),
        ("p a t a t ʃ a", "pa.ˈtat.ʃa"),
        ("p a t aj a", "pa.ˈtaj.a"),
        ("p a t a tt a", "pa.ˈtat.ta"),
        ("p a t a tːʃ a", "pa.ˈtatʃ.tʃa"),
        ("p a t a ː k a", "pa.ˈtaː.ka"),
        ("pa tam ba", "pa.ˈtam.ba"),
    ],
)
def test_spaces_make_one_symbol(latin, word, stressed):
    assert latin(word) == stressed


def test_check_reads_spaced_symbols_as_apply_does(run, write):
    words = write("w.txt", "ˈp a t a tʃ a\np a ˈt a tʃ a\nˈp.a-t.a-ts.a\n")
    verdicts = run("check", "stress:latin", words, "--json").json_lines
    assert [verdict["accepted"] for verdict in verdicts] == [True, False, True]


def latin_words(onsets, initials, size=300):
    rng, words = random.Random(0), []
    for _ in range(size):
        syllables = [
            rng.choice(onsets if place else initials)
            + rng.choice("aeo")
            + rng.choice(["", "", "", "ː", "l"])
            for place in range(rng.randint(3, 4))
        ]
        syllables[-2 if syllables[-2][-1] in "ːl" else -3] += "ˈ"
        words.append("".join("ˈ" + s[:-1] if s[-1] == "ˈ" else s for s in syllables))
    return words


@pytest.mark.parametrize("digraph", ["tʃ", "dz", "mb"])
def test_an_untied_sound_that_begins_words_makes_no_exceptions(few_systems, digraph):
    onsets = ["p", "k", "n", digraph]
    learned = subreg.learn_stress(latin_words(onsets, onsets))
    assert (learned.exceptions, learned.accuracy) == ((), 1)
    assert f'digraphs = "{digraph}"' in learned.rules
    assert str(learned.system.apply(f"paka{digraph}a")[0]) == f"ˈpa.ka.{digraph}a"


def test_a_cluster_that_closes_syllables_is_no_digraph(few_systems):
    words = [word.replace("lˈs", "tˈs") for word in latin_words("pks", ["p", "k", "ts"])]
    learned = subreg.learn_stress([word.replace("ls", "ts") for word in words])
    assert not learned.exceptions
    assert "digraphs" not in learned.rules


def test_apply_says_that_an_untied_affricate_is_two_consonants(run):
    result = run("stress", "apply", "latin", "patatʃa", "katatʃa", "patat͡sa", "p a t a d z a")
    assert result.out.startswith("pa.ˈtat.ʃa\n")
    assert result.err.count("is read as two consonants") == 1


@pytest.mark.parametrize("word", ["kəɹɪ_ə", "pata_ekat_ʃa", "p a t e_ɪ k a"])
def test_a_joiner_is_a_tie(latin, word):
    assert latin(word.replace("_", "\u200d")) == latin(word.replace("_", "\u0361"))


@pytest.mark.parametrize(
    ("word", "symbols"),
    [
        ("be\u200dɪk", ("b", "e\u200dɪ", "k")),
        ("t\u200dʃʰa", ("t\u200dʃʰ", "a")),
        ("ه\u200dب", ("ه\u200d", "ب")),
    ],
)
def test_a_joiner_ties_in_word_lists(write, word, symbols):
    assert [tuple(item.symbols) for item in subreg.read(write("w.txt", word))] == [symbols]


@pytest.mark.parametrize(
    "words",
    [
        "ták'a\npák'a\nmát'a\nmána\n",
        "tá’a\npá’a\nmána\n",
        "tak'a\npaq'a\nmach'a\nmana\n",
    ],
)
@pytest.mark.parametrize("command", ["learn", "identify"])
def test_an_apostrophe_that_may_be_stress_or_a_sound(run, write, command, words):
    result = run("stress", command, write("w.txt", words))
    assert result.status == 2
    assert all(part in result.err for part in ("w.txt:1", "stress", "ejective", "ʼ"))


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("ˈpak’ata", "ˈpa.kʼa.ta"),
        ("ˈpa'ata", "ˈpa.ʔa.ta"),
        ("p á k' a t'", "ˈpa.kʼatʼ"),
        ("mat'á", "ma.ˈtʼa"),
        ("pat'aka", "pa.ˈta.ka"),
        ("'pàtá", "ˈpà.tá"),
    ],
)
def test_ejectives_are_kept(word, syllables):
    assert divided(word) == syllables


def test_apply_keeps_an_ejective_in_a_word_without_stress(latin):
    assert (latin("tak'ata"), latin("ta'kata")) == ("ˈta.kʼa.ta", "ˈta.ka.ta")


@pytest.mark.parametrize("vowel", ["\u01dd", "\u03b5", "\u04d9", "\u03b1", "\u0131"])
def test_look_alike_vowels(latin, vowel):
    assert latin(f"pat{vowel}ka") == f"ˈpa.t{vowel}.ka"


def test_a_rule_file_names_a_sound_however_it_is_spelled(write):
    rules = 'weights = ["L", "H"]\n[weighing]\nH = ["coda g t͡ʃ", "vowel ə"]\n'
    system = subreg.stress_system(write("r.toml", rules + '[[rules]]\nmain = "final"\n'))
    assert system.read("paɡ.paʧ.p\u01dd.pa?.pat").weights == tuple("HHHLL")


@pytest.mark.parametrize("word", ["молоко", "καλημερα", "pata?"])
def test_other_scripts_are_no_transcriptions(word):
    with pytest.raises(subreg.InputError, match="no transcription"):
        transcription(word)


def test_the_vowels_are_those_of_the_features():
    pytest.importorskip("panphon")
    from subreg.core.text.ipa import sound
    from subreg.formats.sheets.ipa_features import IpaFeatures

    features = IpaFeatures()
    for segment, signs in features._signs.items():
        if len(segment) == 1 and segment.isalpha():
            assert sound(segment).syllabic == (signs["syl"] == "+"), segment


@pytest.mark.parametrize("word", ["(en)mˈiːtɪŋ(de)", "(en-us)mˈiːtɪŋ", "ˈaʊs(fr)bɔ̃(de)"])
def test_the_name_of_a_language_is_not_read_as_sounds(run, write, word):
    words = write("w.txt", f"ˈpata\nˈtaka\n{word}\n")
    for command in (
        ("stress", "apply", "latin", word),
        ("stress", "learn", words),
        ("check", "stress:latin", words),
    ):
        result = run(*command)
        assert (result.status, "may name a language" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("word", "stressed"),
    [
        ("p.a-t.a.n-k.a", "pa.ˈtan.ka"),
        ("p.a-t.a.k-r.a", "pa.ˈtak.ra"),
        ("p-a.t-a-n.k-a", "pa.ˈtan.ka"),
        ("p.a.t.a.tʃ.a", "ˈpa.ta.tʃa"),
        ("p_a_t_a_n_k_a", "pa.ˈtan.ka"),
        ("P.AH0-T.AE1.K-R.AH0", "P AH0 T AE1 K R AH0"),
        ("pa-tak-ra", "pa.ˈtak.ra"),
    ],
)
def test_marks_between_sounds(latin, word, stressed):
    assert latin(word) == stressed


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("ˈp a t a + k i", "ˈpa.ta.ki"),
        ("ˈpat+a=ki", "ˈpa.ta.ki"),
        ("# ˈp a t ¦ a #", "ˈpa.ta"),
        ("ˈma⁵⁵ma⁰", "ˈma.ma"),
        ("ˈm a ³⁵ m a ⁶", "ˈma.ma"),
        ("↗ˈma꜒ma", "ˈma.ma"),
        ("ˈhaːb(ə)n(ə)", "ˈhaː.bə.nə"),
    ],
)
def test_morpheme_boundaries_and_tones(word, syllables):
    assert divided(word) == syllables


@pytest.mark.parametrize(
    ("training", "word", "named"),
    [
        ("tʃ a\na tʃ a\n", "t͡ʃ a", "has tʃ "),
        ("tʃ a\na tʃ a\n", "ʧa", "has tʃ "),
        ("t͡ʃa\nat͡ʃa\n", "tʃa", "has t͡ʃ "),
        ("tʃa\natʃa\n", "t͡ʃa", "has t ʃ."),
        ("ɡa\naɡa\n", "ga", "has ɡ "),
    ],
)
def test_a_model_names_its_spelling_of_an_unknown_symbol(run, write, training, word, named):
    run("learn", write("w.txt", training), "--learner", "sl", "-o", "m.json")
    result = run("check", "m.json", write("new.txt", word))
    assert (result.status, named in result.err) == (1, True), result.err


@pytest.mark.parametrize("row", ["pata ˈpata", "ˈpata water"])
def test_a_spelling_beside_each_word_is_not_read_as_sounds(run, write, few_systems, row):
    result = run("stress", "learn", write("w.txt", f"{row}\n{row.replace('p', 'k')}\n"))
    assert (result.status, "--separator space" in result.err) == (2, True)
    column = 1 if row[0] == "ˈ" else 2
    found = run("stress", "learn", "w.txt", "--separator", "space", "--column", column)
    assert found.out.startswith("Main stress falls on the initial syllable.")


def test_trochees_from_the_right(few_systems):
    words = "ˈpataˌkama ˈtinkaˌraka paˈtaka tanˈkana taˈmala ˈnimpaˌranku".split()
    learned = subreg.learn_stress(words)
    assert "syllabic trochees from the right" in learned.description
    assert str(learned.system.apply("patakamana")[0]) == "pa.ˈta.ka.ˌma.na"


def test_wargamay(data, few_systems):
    words = (data / "stressed/wargamay.txt").read_text("utf-8").split()
    learned = subreg.learn_stress(words[::5])
    assert "trochees from the right" in learned.description
    assert not learned.exceptions


def random_lexicon(rng):
    onsets = rng.sample(["p", "t", "g", "tʃ", "t͡s", "mb", "kʼ", "pr", "st", "ń", ""], 4)
    nuclei = rng.sample(["a", "i", "ǝ", "ε", "aː", "u:", "ai", "ie", "ã", "n̩", "e͡ɪ", "ae̯"], 3)
    codas = ["", *rng.sample(["", "", "n", "g", "ʧ", "ts", "lː", "r", "?s"], 2)]
    dot, secondary, words = rng.choice(["", "."]), rng.choice([0, 0.5]), []
    for _ in range(rng.randint(2, 30)):
        size = rng.randint(1, 6)
        syllables = ["".join(map(rng.choice, (onsets, nuclei, codas))) for _ in range(size)]
        heavy = [n for n, syllable in enumerate(syllables) if nuclei[0] in syllable]
        main = heavy[-1] if heavy and rng.random() < 0.8 else rng.choice([0, max(size - 2, 0)])
        marks = [
            "ˌ" if (main - n) % 2 == 0 and rng.random() < 2 * secondary else "" for n in range(size)
        ]
        marks[main] = "ˈ"
        words.append(dot.join(map(str.__add__, marks, syllables)))
    return words


@pytest.mark.parametrize("seed", range(12))
def test_what_is_learned_can_be_read_back(write, few_systems, caplog, seed):
    words = random_lexicon(random.Random(seed))
    learned = subreg.learn_stress(words, "rules.toml")
    system, wrong = subreg.stress_system("rules.toml"), []
    for number, word in enumerate(words, 1):
        (form,) = system.apply(word)
        assert form == learned.system.apply(word)[0]
        if form.stresses.index(2) != system.read(word).stresses.index(2):
            wrong.append(number)
    assert wrong == [missed.item.line for missed in learned.exceptions]
    assert "never chosen" not in caplog.text
