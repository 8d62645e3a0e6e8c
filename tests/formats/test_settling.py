"""How a word list is read: the right words, or a message, and no false alarm."""

import gzip
import random
import re

import openpyxl
import pytest

import subreg
from helpers import EXAMPLES, constraint_set
from subreg import InputError

HARMONY = (EXAMPLES / "harmony.txt").read_text(encoding="utf-8")
LEXICON = (EXAMPLES / "lexicon.txt").read_text(encoding="utf-8")
SPACED = "".join(" ".join(word) + "\n" for word in HARMONY.split())


def words(*paths, **options):
    return [" ".join(item.symbols) for item in subreg.read(*paths, **options)]


def lines(text):
    return text.replace(" / ", "\n").replace("⇥", "\t") + "\n"


@pytest.mark.parametrize("body", [HARMONY, SPACED, LEXICON])
@pytest.mark.parametrize(
    "title",
    ["Toy harmony data", "stimuli", "Stem", "UR", "word list", "Sanat:", "roots", "collected 2024"],
)
def test_a_title_is_never_a_word(write, body, title):
    path = write("w.txt", f"{title}\n{body}")
    with pytest.raises(InputError, match=r"w.txt:1: .* title"):
        words(path)
    assert words(path, header=True) == words(write("clean.txt", body))


@pytest.mark.parametrize("body", [HARMONY, SPACED, LEXICON])
@pytest.mark.parametrize("last", ["Total 34", "total: 34", "N = 34", "34 words", "END", "Total"])
def test_a_total_is_never_a_word(write, body, last):
    with pytest.raises(InputError, match=f"w.txt:{body.count(chr(10)) + 1}: the last row"):
        words(write("w.txt", body + last))


@pytest.mark.parametrize("last", ["Total,11", "total,11", "Summe,11"])
def test_a_total_under_counts(write, last):
    with pytest.raises(InputError, match="looks like a total"):
        words(write("w.csv", f"kata,8\nkita,1\nkuta,2\n{last}\n"), count_column=2)


@pytest.mark.parametrize("body", [HARMONY, SPACED])
@pytest.mark.parametrize(
    "comment", ["# my word list", "#notes", "#", "## Nouns ##", "# a, b\tc", "// more", "% stems"]
)
@pytest.mark.parametrize("place", [0, 9, 34])
def test_comments_are_skipped_with_a_note(write, caplog, body, comment, place):
    rows = body.splitlines()
    path = write("w.txt", "\n".join([*rows[:place], comment, *rows[place:]]))
    assert words(path) == SPACED.splitlines()
    assert f"skipped 1 comment line, the first on line {place + 1}" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#kata# / #kit#", "# k a t a # / # k i t #"),
        ("# my words / # k a t a # / # ts a #", "# k a t a # / # ts a #"),
        ("#ka / #ki / #ku", "# k a / # k i / # k u"),
        ("a # b / # a b / b a", "a # b / # a b / b a"),
        ("K / SH / TH / S T / SH R", "K / SH / TH / S T / SH R"),
        ("p / sz / p rz / t / sz t", "p / sz / p rz / t / sz t"),
        ("w0.s2 / w1.s2", "w0.s2 / w1.s2"),
        ("k a t a / kita / kuta", "k a t a / k i t a / k u t a"),
        ("cake / ice cream / pie", "c a k e / i c e   c r e a m / p i e"),
        ("DET NOUN VERB / DET ADJ NOUN / PRON VERB", "DET NOUN VERB / DET ADJ NOUN / PRON VERB"),
        ("AH0 B AW1 T / AY1 / K AE1 T", "AH0 B AW1 T / AY1 / K AE1 T"),
        ("1 0 2 / 2 2 / 10 1", "1 0 2 / 2 2 / 10 1"),
        ("ka ta / ki ta / ta ka na", "ka ta / ki ta / ta ka na"),
        ("/a.ˈba/ / /ka/", "a . ˈ b a / k a"),
        ("[aba] / [k]", "a b a / k"),
        ("/k a/ / /ts a/", "k a / ts a"),
        ('"aba" / "ka"', "a b a / k a"),
        ("/a/, /b/ / /ka/", "a / b / k a"),
        ("[pa] ~ [ba] / [ka], [ga]", "p a / b a / k a / g a"),
        ("[] / [[]] / [][]", "[ ] / [ [ ] ] / [ ] [ ]"),
        ("[+x] [-y] / [+x] [+x]", "[+x] [-y] / [+x] [+x]"),
        ('[] / ["ts", "a"] / ["t", "s"]', " / ts a / t s"),
        ("kata⇥k a t a / kit⇥k i t", "k a t a / k i t"),
        ("k a t a⇥n / k i t⇥v / a t a⇥n", "k a t a / k i t / a t a"),
        ("kata⇥8 / kit⇥3", "k a t a / k i t"),
        ("1⇥kata / 2⇥kit", "k a t a / k i t"),
    ],
)
def test_lists_that_need_no_option(write, text, expected):
    assert words(write("w.txt", lines(text))) == expected.split(" / ")


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("kata⇥C V C V / kit⇥C V C / ata⇥V C V", "--column", {"column": 1}, "k a t a"),
        ("kata⇥n m / kit⇥v t / ata⇥n f", "--column", {"column": 2}, "n m"),
        ("kata⇥H L / kit⇥H / atana⇥L L H", "--column", {"column": 1}, "k a t a"),
        ("0110⇥good / 0011⇥good / 10⇥bad", "--column", {"column": 1}, "0 1 1 0"),
        ("kata 8", "--separator space", {"count_column": 2}, "k a t a"),
        ("kata 8 / kit 3", "--separator space", {"separator": "space"}, "k a t a"),
        ("k a t a 8 / k i t 0.5", "--count-column", {"count_column": 2}, "k a t a"),
        ("   8 kata /   13 kit", "--count-column", {"count_column": 1}, "k a t a"),
        ("1. kata / 2. kit", "--separator space", {"separator": "space"}, "k a t a"),
        ("1) k a t a / 2) k i t", "--separator space", {"separator": "space"}, "k a t a"),
        ("m a 1 / m a 3", "--segment spaces", {"segment": "spaces"}, "m a 1"),
        ("CAT  K AE T", "whole word", {"separator": "space", "column": 2}, "K AE T"),
        (
            "cat K AE T / dog D AO G / pig P IH G",
            "whole word",
            {"separator": "space", "column": 2},
            "K AE T",
        ),
        ("kata noun / kita noun / kuta verb", "whole word", {"segment": "spaces"}, "kata noun"),
        (" ".join(LEXICON.split()[:40]), "whole word", {}, None),
        ("k a / k i / verbs below / t a", "whole word", {}, None),
        ("k a t a / k i t / kuta", "has no spaces", {}, None),
        ("cat / dog / a la", "--segment", {"segment": "characters"}, "c a t"),
        ("kata / kita, kitta / kuta", "variants", {"segment": "characters"}, "k a t a"),
        ("kata / kita ~ kitta / kuta", "variants", {}, None),
        ("kata / kita  # loan / kuta", "remark", {}, None),
        ("/ka/ / /ki / /ku/", "do not pair up", {"edge": "none"}, "/ k a /"),
        ("Wort⇥Anzahl / kata⇥8 / kit⇥3", "header", {"header": True}, "k a t a"),
    ],
)
def test_a_doubt_is_a_message_whose_option_settles_it(write, text, message, options, expected):
    path = write("w.txt", lines(text))
    with pytest.raises(InputError) as raised:
        words(path)
    assert re.search(message, raised.value.on_command_line)
    if options:
        assert words(path, **options)[0] == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("tʃ.a.p.a", {"segment": "."}, "tʃ a p a"),
        ("/tʃ-a/ / /k-a/", {"segment": "-"}, "tʃ a"),
        ("tʃ, a / k, a", {"segment": ","}, "tʃ a"),
        ("[aba] / [k]", {"edge": "[]"}, "a b a"),
        ("[a b a] / k a", {"edge": "[]"}, "a b a"),
        ("<s> a b </s>", {"edge": "<s> </s>"}, "a b"),
        ("#⇥word / 1⇥kata", {"column": "word"}, "k a t a"),
        ("# notes / #word⇥n / kata⇥1", {"header": True, "column": 1}, "k a t a"),
    ],
)
def test_options(write, text, options, expected):
    assert words(write("w.txt", lines(text)), **options)[0] == expected


def test_a_mistyped_segment_is_no_mark():
    with pytest.raises(InputError, match="spaces, characters, or the mark"):
        subreg.learn(["ab"], segment="space")


def test_random_lexicons_raise_no_false_alarm(write):
    rng = random.Random(0)
    for _ in range(150):
        symbols = rng.sample("p t k s m n l r a e i o u ə ʃ ŋ aː ts dz kʷ".split(), 14)
        glue = rng.choice([" ", ""])
        weights = [1 / rank for rank in range(1, 15)]
        size = rng.choice([20, 200])
        drawn = [rng.choices(symbols, weights, k=rng.randint(2, 8)) for _ in range(size)]
        found = words(write("w.txt", "\n".join(map(glue.join, drawn))))
        assert [w.replace(" ", glue) for w in found] == list(map(glue.join, drawn))


def test_a_sorted_list_of_onsets_is_judged_past_its_first_rows(write):
    assert words(write("w.txt", "B\n" * 9_000 + "CH\nB R\nCH R\n"))[-3:] == ["CH", "B R", "CH R"]


def test_a_feature_table_settles_the_symbols(write):
    table = write("f.csv", "symbol,voice,strident\nK,-,-\nSH,-,+\nTH,-,-\nR,+,-\n")
    for text in ("K / SH / TH", "KR / SHR / TH"):
        model = subreg.learn(write("w.txt", lines(text)), "robust", features=table)
        assert {"SH", "TH"} < set(model.alphabet)
    table = write("f.csv", "symbol,voice,strident\nt,-,-\ns,-,+\nts,-,+\na,+,-\n")
    with pytest.raises(InputError, match="more than one way"):
        subreg.learn(["tsa"], "robust", features=table)


@pytest.mark.parametrize(
    ("first", "second"),
    [("k a t a", "kita"), ("kita", "k a t a"), ("ts a / k a", "katsa"), ("k a", "kita / t a")],
)
def test_an_update_is_learning_from_both_files(run, write, first, second):
    files = write("a.txt", lines(first)), write("b.txt", lines(second))
    run("learn", files[0], "-o", "m.json")
    assert run("learn", files[1], "--update", "m.json", "-o", "m.json").status == 0
    updated, both = subreg.load("m.json"), subreg.learn(subreg.read(*files))
    assert max(map(len, updated.alphabet)) == 1 + ("ts" in first)
    assert constraint_set(updated) == constraint_set(both)
    assert run("check", "m.json", *files).status == 0


@pytest.mark.parametrize(("first", "second"), [("tsa", "ts a"), ("t s a / ts a", "tsa")])
def test_an_update_that_could_mean_two_things_changes_nothing(run, write, tmp_path, first, second):
    run("learn", write("a.txt", lines(first)), "-o", "m.json")
    before = (tmp_path / "m.json").read_bytes()
    result = run("learn", write("b.txt", second), "--update", "m.json", "-o", "m.json")
    assert (result.status, (tmp_path / "m.json").read_bytes()) == (2, before)
    assert run("learn", "a.txt", "b.txt").status == 2


@pytest.mark.parametrize(
    ("sample", "options", "test"),
    [
        ("k a t a", {}, "kata"),
        ("kata", {}, "k a t a"),
        ("kata", {}, "/kata/"),
        ("ts a k a", {}, "tsaka"),
        ("ts.a.k.a", {"segment": "."}, "ts a k a"),
        ("t ʰ a", {}, "tʰa"),
        ("kata / ice cream / pie / bun", {}, "k a t a"),
        ("x⇥kata", {"column": 2}, "kata⇥legal"),
        ("Wort / kata", {"header": True}, "kata"),
    ],
)
def test_a_model_reads_its_words_however_they_are_written(write, sample, options, test):
    model = subreg.learn(write("a.txt", lines(sample)), **options)
    assert [v.accepted for v in model.check(subreg.read(write("b.txt", lines(test))))] == [True]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "mac-roman"])
@pytest.mark.parametrize("name", ["m.json", "m.grammar"])
def test_no_model_remembers_an_encoding(run, write, encoding, name):
    run("learn", write("w.txt", "kätä\n".encode(encoding)), "--encoding", encoding, "-o", name)
    assert run("check", name, "-", stdin="kätä").status == 0


def test_a_chosen_column_and_unused_numbers_are_named(run, write):
    result = run("learn", write("w.tsv", "kata\tk a t a\t8\nkit\tk i t\t2\n"))
    assert "taken from column 2" in result.out
    assert "numbers in column 3 are not used" in result.err


@pytest.mark.parametrize(
    "model",
    ["stress:piraha", "stress:latin", "regex:a*", "regex:ts|dz|t s", "regex:#a|b|c", "regex:word"],
)
def test_what_sample_prints_reads_back(run, write, model):
    printed = write("w.txt", run("sample", model, "-n", 5).out)
    assert [tuple(item.symbols) for item in subreg.read(printed)] == list(subreg.sample(model, 5))
    assert run("check", model, printed).status == 0


@pytest.mark.parametrize("header", ["stimulus\tok", "Item\tGrammatical?", "word\tlegal"])
def test_a_header_is_not_scored(run, write, header):
    sheet = write("t.tsv", f"{header}\nab\tlegal\nba\tno\n")
    labels = "--label-column", 2, "--good-label", "legal"
    result = run("evaluate", "regex:(ab)+", sheet, *labels, "--json")
    assert (result.json["good"], result.json["bad"]) == (1, 1)
    assert "skipped the header" in result.err
    write("t.tsv", "Reiz\tUrteil\nab\tlegal\nba\tno\n")
    assert "looks like a header" in run("evaluate", "regex:(ab)+", sheet, *labels).err


@pytest.mark.parametrize("how", [["--good", "two.dat", "--bad", "two.dat"], ["two.dat"]])
def test_an_abbadingo_file_has_good_and_bad_items(run, write, how):
    write("two.dat", "3 2\n1 2 a b\n0 2 b a\n0 4 a b a b\n")
    found = run("evaluate", "regex:(ab)+", *how, "--json").json
    assert [found[n] for n in ("good", "bad", "good_accepted", "bad_rejected")] == [1, 2, 1, 0.5]
    assert run("evaluate", "regex:(ab)+", "--bad", "two.dat", "--json").json["bad"] == 2


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def test_workbooks(write):
    rows = [["My data"], [], ["Word", "n", "gloss"], ["kata", 8.0, "a\nb"], ['"ki', 2, None]]
    path = workbook("w.XLSX", words=rows)
    items = list(subreg.read(path, column="word", count_column="n"))
    assert [(item.symbols, item.weight, item.line) for item in items] == [
        ("kata", 8, 4),
        ('"ki', 2, 5),
    ]
    path = workbook("two.xlsx", nouns=[["a,b"], ["b,a"]], verbs=[["ki"]])
    with pytest.raises(InputError, match=r"nouns, verbs\. Name one with sheet="):
        words(path)
    assert (words(path, sheet="Verbs"), words(path, sheet="nouns")[0]) == (["k i"], "a , b")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        words(write("bad.xlsx", "kata"))
    table = workbook("f.xlsx", f=[[None, "voice", "low"], ["k", "-", 0], ["a", "+", "+"]])
    assert subreg.learn(["ka"], "robust", features=table).features.values["+voice"] == {"a"}


@pytest.mark.parametrize(
    ("name", "text"), [("w.txt", "kata\n"), ("w.csv", "kata,8\n"), ("t.trees", "(k (a t) a)\n")]
)
def test_gzip(write, name, text):
    packed = gzip.compress(text.encode())
    assert words(write(name + ".gz", packed)) == ["k a t a"]
    for damaged in (packed[:-6], text.encode(), packed[:12] + b"\xff" + packed[13:]):
        with pytest.raises(InputError):
            words(write(name + ".gz", damaged))
