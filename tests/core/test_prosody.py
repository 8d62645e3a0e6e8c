"""The reading options `syllables` and `apart`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import tonal_lexicon

import subreg
from subreg.core.text.prosody import Prosody

TONE, STRESS, SYLLABLES = {"apart": "tone"}, {"apart": "stress"}, {"syllables": True}


@pytest.mark.parametrize(
    ("options", "word", "symbols"),
    [
        (SYLLABLES, "stampras", "s t a m ᶜ p r a s ᶜ"),
        (SYLLABLES, "at.ra.ksa", "a t ᶜ r a k s a"),
        (SYLLABLES, "aˈstra", "a ˈ s t r a"),
        (SYLLABLES, "tak+ta", "t a k ᶜ + t a"),
        (SYLLABLES, "AE1 K T ER0", "AE1 K ᶜ T ER0"),
        ({"onsets": "single"}, "atra", "a t ᶜ r a"),
        (TONE, "ɔ̃́kàta", "ɔ̃ ˦ k a ˨ t a ˧"),
        (TONE, "kâŋ́", "k a ˦ ˨ ŋ ˦"),
        (TONE, "k áꜜ t á", "k a ˦ ꜜ t a ˦"),
        (TONE, "man˥˩ta˥", "m a ˥ ˩ n t a ˥"),
        (TONE, "m a n ⁵⁵", "m a ⁵⁵ n"),
        (TONE, "ma214", "m a 214"),
        (TONE, "šáː", "š aː ˦"),
        (STRESS, "ˌpaˈtra", "p ˌ a t r ˈ a"),
        (STRESS, "páta", "p ˈ a t ˘ a"),
        (STRESS, "AE1 K T ER0", "ˈ AE K T ˘ ER"),
        ({"apart": "tone,stress", **SYLLABLES}, "ˈpánta", "p ˈ a ˦ n ᶜ t ˘ a ˧"),
    ],
)
def test_words_are_respelled(write, options, word, symbols):
    (item,) = subreg.read(write("w.txt", word), **options)
    assert " ".join(item.symbols) == symbols


@given(
    st.lists(st.sampled_from([*"ptrnaiáâˈ˥˩+ꜜ", "ń"]), max_size=8),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_reading_again_changes_nothing(word, asked):
    once = Prosody(*asked).respelled(["t", "a", *word, "n"])
    assert Prosody(*asked).respelled(once) == once


@pytest.mark.parametrize("name", ["m.json", "m.grammar"])
def test_a_model_reads_new_words_in_the_same_way(run, write, name):
    write("w.txt", "\n".join(tonal_lexicon(300, 0)))
    learning = ["--syllables", "--apart", "tone", "--learner", "sl"]
    assert run("learn", "w.txt", *learning, "-o", name).status == 0
    model = subreg.load(name)
    words = ["dàttá", "dàdtá", ["d", "à", "t"], "d a ˨ t ᶜ", "dàd"]
    assert list(map(model.accepts, words)) == [True, False, True, True, False]


def test_samples_that_were_read_otherwise_are_not_merged():
    with pytest.raises(subreg.InputError, match="their symbols differ"):
        subreg.merge(subreg.learn(["pat"], syllables=True), subreg.learn(["pat"]))


def test_another_script_is_refused():
    with pytest.raises(subreg.InputError, match="not IPA or ARPAbet"):
        subreg.learn(["книга"], syllables=True)


def test_a_row_with_only_a_diacritic_is_noted(run, write):
    result = run("learn", write("w.txt", "p á\n\u0303\nt à\n"), "--apart", "tone", "-o", "m.json")
    assert "w.txt:2: left out a row" in result.err


def test_bans_on_codas_and_tones_come_back_in_those_terms(run, write):
    """The table has the segments alone."""
    sounds = {"aeiou": "+\t+\t+", "mnl": "-\t+\t+", "bdɡzv": "-\t-\t+", "ptksf": "-\t-\t-"}
    rows = [f"{sound}\t{signs}\n" for row, signs in sounds.items() for sound in row]
    write("f.tsv", "\tsyl\tson\tvoi\n" + "".join(rows))
    words, options = tonal_lexicon(600, 0), {"syllables": True, "apart": "tone"}
    subreg.save(subreg.learn(words, "robust", features="f.tsv", **options), "m.json")
    listing = run("show", "m.json", "--all").out
    assert "*[-son +voi] ᶜ on []" in listing
    assert "*˦ ˦ on [+tone]" in listing
    weighted = subreg.learn(words, "weighted", features="f.tsv", **options)
    assert weighted.weighted[0].name == "*˦ ˦ on [+tone]"
