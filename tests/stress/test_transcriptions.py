"""Syllables and weights from transcriptions, and the commands that take them."""

import unicodedata

import pytest

import subreg
from subreg.stress.transcriptions import Syllabifier, transcription, written
from subreg.stress.weighing import Weighing, read_weighing


@pytest.mark.parametrize(
    ("text", "syllables", "weights"),
    [
        ("/aˈmiːkus/", "a.ˈmiː.kus", "LHH"),
        ("[a.ˈmiː.kus]", "a.ˈmiː.kus", "LHH"),
        ("aˈmiː.kus", "a.ˈmiː.kus", "LHH"),
        ("amˈiːkus", "a.ˈmiː.kus", "LHH"),
        ("a.mˈiː.kus", "a.ˈmiː.kus", "LHH"),
        ("a m ˈ iː k u s", "a.ˈmiː.kus", "LHH"),
        ("amíːkus", "a.ˈmiː.kus", "LHH"),
        ("a'mi:kus", "a.ˈmi:.kus", "LHH"),
        ("àmī́kus", "ˌa.ˈmī.kus", "LHH"),
        ("ˈpatra", "ˈpa.tra", "LL"),
        ("ˈpat.ra", "ˈpat.ra", "HL"),
        ("ˈatlas", "ˈat.las", "HH"),
        ("ˈkastra", "ˈkas.tra", "HL"),
        ("kaˈstra", "kas.ˈtra", "HL"),
        ("ˈfatːo", "ˈfat.to", "HL"),
        ("ˈpat͡ʃa", "ˈpa.t͡ʃa", "LL"),
        ("ˈkɑɑtɑ", "ˈkɑɑ.tɑ", "HL"),
        ("ˈkaitia", "ˈkai.ti.a", "HLL"),
        ("kaˈita", "ka.ˈi.ta", "LLL"),
        ("ˈtia.ta", "ˈtia.ta", "HL"),
        ("ˈtae̯ti̯a", "ˈtae̯.ti̯a", "HL"),
        ("t ˈ eə t a", "ˈteə.ta", "HL"),
        ("ˈbʌtn̩", "ˈbʌ.tn̩", "LL"),
        ("ˈpátà", "ˈpá.tà", "LL"),
        ("taːnt", "ˈtaːnt", "S"),
        ("AH0 JH EH1 N D AH0", "AH0 JH EH1 N D AH0", "LHL"),
        ("agenda ah0 jh eh1 n d ah0", "AH0 JH EH1 N D AH0", "LHL"),
        ("AH  AY2 D IY1 AH0", "AY2 D IY1 AH0", "HHL"),
    ],
)
def test_syllables(text, syllables, weights):
    for form in ("NFC", "NFD"):
        word = Weighing.usual().weighed(transcription(unicodedata.normalize(form, text)))
        assert (str(word), "".join(word.weights)) == (syllables, weights)


@pytest.mark.parametrize("text", ["", "pst", "pa2ta", "Pata", "pataˈ", "K XX1 T", "pa, ta"])
def test_what_is_no_transcription(text):
    with pytest.raises(subreg.InputError, match="no transcription"):
        transcription(text)


def test_other_ways_to_divide():
    def divided(**settings):
        return written(Syllabifier(**settings).syllables(transcription("astrietrai")))

    assert divided() == "as.tri.e.trai"
    assert divided(onsets="single", diphthongs={"ie"}) == "ast.riet.rai"
    assert divided(onsets="maximal", hiatus={"ai"}) == "a.stri.e.tra.i"


@pytest.mark.parametrize(
    ("table", "weights"),
    [
        ({"H": "long vowel"}, "HLLLL"),
        ({"H": ["diphthong", "sonorant coda"]}, "LHHLL"),
        ({"H": "coda other than n"}, "LLLLH"),
        ({"H": "coda ń"}, "LLLLL"),
        ({"H": "vowel a i"}, "HLHLH"),
        ({"H": "vowel other than ə and coda"}, "LLHLH"),
        ({"H": "coda", "ignore_final_consonant": True}, "LLHLL"),
    ],
)
def test_conditions(table, weights):
    word = read_weighing(table, ("L", "H")).weighed(transcription("taː.tai.tin.tə.tak"))
    assert "".join(word.weights) == weights


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('H = "closed"', "no condition"),
        ('L = "coda"', "no key `L`"),
        ("H = []", "say which syllables are H"),
        ("H = 3", "a text in quotes"),
        ('onsets = "all"', "takes one of"),
    ],
)
def test_faults_in_a_weighing(run, write, lines, message):
    write("r.toml", f'weights = ["L", "H"]\n[weighing]\n{lines}\n[[rules]]\nmain = "final"\n')
    result = run("stress", "apply", "r.toml", "L")
    assert (result.status, message in result.err) == (2, True), result.err


def test_the_commands_take_transcriptions(run, write):
    result = run("stress", "apply", "latin", "amiːkus", "/do.mi.nus/", "AH JH EH N D AH")
    assert result.out == "a.ˈmiː.kus\nˈdo.mi.nus\nAH0 JH EH1 N D AH0\n"
    assert result.err.count("weighed in the usual way") == 1
    assert "add a [weighing] table" in run("stress", "apply", "piraha", "pata").err
    for text in (
        "aˈmiːkus\nˈamiːkus\n",
        "/a.ˈmiː.kus/\r\n/ˈa.miː.kus/\r\n",
        "AH0 M IY1 K AH0\nAH1 M IY0 K AH0",
    ):
        verdicts = run("check", "stress:latin", write("w.txt", text), "--json").json_lines
        assert [verdict["accepted"] for verdict in verdicts] == [True, False]
    assert verdicts[1]["id"] == "AH1 M IY0 K AH0"
    write("w.tsv", "amicus\t/aˈmiːkus/\ndominus\t/ˈdominus/\nmagister\t/maˈgister/\n")
    assert "latin" in run("stress", "identify", "w.tsv", "--json").json["fitting"]
    by_length = run("stress", "identify", "w.tsv", "--heavy", "long vowel", "--json").json
    assert "latin" not in by_length["fitting"]
    assert "latin" in run("stress", "identify", "/ˈdo.mi.nus/", "amíːkus", "--json").json["fitting"]


def test_the_cmu_dictionary_is_a_word_list(write):
    write("c.dict", ";;; a comment\r\nabout AH0 B AW1 T\r\n\r\n#SIGN(2)  S AY1 N # a, b\r\n")
    assert [item.symbols for item in subreg.read("c.dict")] == [
        ("AH0", "B", "AW1", "T"),
        ("S", "AY1", "N"),
    ]
    with pytest.raises(subreg.InputError, match="no phones"):
        list(subreg.read(write("d.dict", "about\n")))


@pytest.mark.parametrize("written", ["a.ˈmi.ka", "a'mika", "amíka"])
def test_check_finds_the_stressed_column_and_gives_the_right_form(run, write, written):
    write("words.csv", f"amica,{written},friend\n" * 3)
    result = run("check", "stress:latin", "words.csv")
    assert "the rules give ˈa.mi.ka, with the weights L L L" in result.out
    (fault,) = run("check", "stress:latin", "words.csv", "--json").json_lines[0]["violations"]
    assert (fault["predicted"], fault["at"]) == (["ˈa.mi.ka"], 3)


def test_commas_may_stand_between_the_sounds_of_a_condition():
    weighing = read_weighing({"H": ["coda r,l"]}, ("L", "H"))
    assert weighing.weighed(transcription("mor.pel.tas")).weights == ("H", "H", "L")


def test_a_capital_is_named_as_the_cause(run):
    assert "has a capital" in run("stress", "apply", "latin", "Rōma").err
