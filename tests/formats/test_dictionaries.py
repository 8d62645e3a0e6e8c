"""Pronouncing dictionaries in `.dict` files."""

import pytest

import subreg

KITTEN = "K IH1 T AH0 N"


def phones(write, text):
    return [" ".join(item.symbols) for item in subreg.read(write("d.dict", text))]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"kitten\t0.99\t0.04\t1.1\t0.9\t{KITTEN}", KITTEN),
        (f"KITTEN 1 {KITTEN}", KITTEN),
        (f"kitten\t1 {KITTEN}\t12", KITTEN),
        (f"kitten {KITTEN} 12", KITTEN),
        ("kitten 1e-3 k ɪ t n̩", "k ɪ t n̩"),
        ("kitten 1 k ɪ t n̩", "k ɪ t n̩"),
        ("a\t1\t0.5\tə", "ə"),
        ("ice cream\tAY1 S K R IY2 M", "AY1 S K R IY2 M"),
        ("ICE CREAM  AY1 S K R IY2 M", "AY1 S K R IY2 M"),
        ("c# minor\t/s iː/\t# a key", "s iː"),
        ("kitten K IH1  T AH0 N\t# a cat", KITTEN),
        ("kitten\tK\tIH1\tT\tAH0\tN", KITTEN),
        ("oeuf\t9 f", "9 f"),
        ("eux\t2", "2"),
        ("ma m a 1", "m a 1"),
    ],
)
def test_the_phones_alone(write, line, expected):
    assert phones(write, line) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ice cream AY1 S K R IY2 M", "Put a tab"),
        ("de la  d ə l a", "Put a tab"),
        ("ice cream aɪ s k ɹ iː m", "Put a tab"),
        ("oeuf 9 f", "a number or a phone"),
        (f"kitten\tnoun\t{KITTEN}", "several columns"),
        ("word\tpronunciation", "# before a title"),
        ("kitten 0.5", "no phones"),
    ],
)
def test_rows_that_can_be_read_in_two_ways(write, line, message):
    with pytest.raises(subreg.InputError, match=rf"d\.dict:2: .*{message}"):
        phones(write, f"a AH0\n{line}\n")


@pytest.mark.parametrize(
    "comment",
    ["## made at home", "##", "# more", "#made at home", ";; 2024", "// x y", f"# kitten {KITTEN}"],
)
def test_comments(write, caplog, comment):
    text = f"{comment}\n#HASH  HH AE1 SH\n#  P AW1 N D\n;SEMI  S EH1 M IY0\n"
    assert phones(write, text) == ["HH AE1 SH", "P AW1 N D", "S EH1 M IY0"]
    assert "skipped 1 comment" in caplog.text


def test_a_dictionary_in_memory_has_stress_to_learn():
    text = f"kitten\t0.9\t{KITTEN}\nice cream\tAY1 S K R IY0 M\n"
    assert subreg.learn_stress([text], input_format="cmudict").words == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cat\tkæt\n", ["k æ t"]),
        ("cheese t͡ʃiːz\na ə\n", ["t͡ʃ iː z", "ə"]),
        ("the\t/ðə/, /ðiː/\ncat\t/kæt/\n", ["ð ə", "ð iː", "k æ t"]),
        ("I\taɪ\ntie\tt aɪ\n", ["aɪ", "t aɪ"]),
        ("a\tAH0\n", ["AH0"]),
        ("<unk>\tspn\nspin\ts p ɪ n\n", ["spn", "s p ɪ n"]),
    ],
)
def test_unspaced_transcriptions_are_cut_as_in_a_word_list(write, text, expected):
    assert phones(write, text) == expected


def test_an_unspaced_transcription_among_spaced_ones(write):
    path = write("d.dict", "tack\tt æ k\nact\tæ k t\ncat\tkæt\n")
    with pytest.raises(subreg.InputError, match=r"d\.dict:3: .*'spaces' or segment='characters'"):
        subreg.learn(path)
    assert subreg.learn(path, segment="spaces").alphabet == ("k", "kæt", "t", "æ")


def test_an_unspaced_dictionary_is_cut_into_a_models_symbols(write):
    verdicts = subreg.learn(["tʃ a", "a tʃ"]).check(subreg.read(write("d.dict", "cha\ttʃa\n")))
    assert [(tuple(v.item.symbols), v.accepted) for v in verdicts] == [(("tʃ", "a"), True)]
