"""Word lists as people save and type them."""

import random

import pytest

import subreg
from subreg import InputError, characters

WORDS = [("p", "a", "t", "a"), ("t͡ʃʰ", "i"), ("k", "uː", "n", "a")]
SPACED = [" ".join(word) for word in WORDS]
UNSPACED = ["".join(word) for word in WORDS]
GLOSSES = ["the old house", "to walk slowly", "a small dog"]


def words(*paths, **options):
    return [tuple(item.symbols) for item in subreg.read(*paths, **options)]


def sheet(separator, *columns, end="\n"):
    return "".join(separator.join(row) + end for row in zip(*columns, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at͡ʃʰa", "a t͡ʃʰ a"),
        ("paˈta", "p a ˈ t a"),
        ("ˌpaːˈtʷʰa", "ˌ p aː ˈ tʷʰ a"),
        ("t͜sə˞", "t͜s ə˞"),
        ("ŋ̊͡k̚a", "ŋ̊͡k̚ a"),
        ("ⁿda", "ⁿd a"),
        ("taᵐbu", "t a ᵐb u"),
        ("ᵐbuta", "ᵐb u t a"),
        ("aᵑɡʷaᶮd͡ʒa", "a ᵑɡʷ a ᶮd͡ʒ a"),
        ("atⁿaⁿ", "a tⁿ aⁿ"),
        ("aꜜmaꜛa", "a ꜜ m a ꜛ a"),
        ("haʻa", "h a ʻ a"),
        ("ʿalʾa", "ʿ a l ʾ a"),
        ("ˈʰa", "ˈ ʰa"),
        ("t͡ˈa", "t͡ ˈ a"),
        ("ma˥˩", "m a ˥ ˩"),
        ("qQ", "q Q"),
        ("pe\u0303", "p ẽ"),
        ("한글", "한 글"),
    ],
)
def test_characters(text, expected):
    assert characters(text) == tuple(expected.split())


def test_a_long_word_is_cut_as_a_short_one_is():
    symbols = random.Random(0).choices(["t͡ʃʰ", "aː", "ˈ", "k"], k=20_000)
    assert characters("".join(symbols)) == tuple(symbols)


@pytest.mark.parametrize("texts", [SPACED, UNSPACED])
@pytest.mark.parametrize("name", ["w.txt", "w.TSV", "w.csv", "w"])
@pytest.mark.parametrize(
    "form",
    ["{}\n{}\n{}", "\ufeff{}\r\n{}\r\n{}\r\n", "{}\r{}\r{}\r", "\n\n{}  \n \t\n {}\t\n{}\n\n"],
)
def test_plain_lists(write, texts, name, form):
    assert words(write(name, form.format(*texts))) == WORDS


@pytest.mark.parametrize(
    ("name", "separator"),
    [("w.tsv", "\t"), ("w.txt", "\t"), ("w.csv", ","), ("w.csv", ";"), ("w.csv", "\t"),
     ("w.csv", "|"), ("w.csv", ", "), ("w.tsv", ";")],
)  # fmt: skip
class TestSheets:
    def test_the_column_of_spaced_symbols_is_found(self, write, name, separator):
        assert words(write(name, sheet(separator, UNSPACED, GLOSSES, SPACED))) == WORDS

    def test_unspaced_words_and_glosses_need_a_column(self, write, name, separator):
        path = write(name, sheet(separator, UNSPACED * 200, GLOSSES * 200))
        with pytest.raises(InputError, match="column="):
            words(path)
        assert words(path, column=1) == WORDS * 200

    @pytest.mark.parametrize("title", ["", "My field notes\r\n\r\n", "Field notes{0}\r\n{0}\r\n"])
    def test_a_header_name_skips_the_title(self, write, name, separator, title):
        rows = sheet(separator, ["Gloss", *GLOSSES], ["Word", *UNSPACED], end="\r\n")
        path = write(name, title.format(separator) + rows + separator + "\r\n")
        assert words(path, column="word") == WORDS

    @pytest.mark.parametrize("heading", ["IPA", "Aussprache"])
    def test_a_header_is_never_learned_unasked(self, write, name, separator, heading):
        path = write(name, sheet(separator, ["x", *UNSPACED], [heading, *SPACED]))
        with pytest.raises(InputError, match=r":1: .* looks like a header"):
            words(path)
        assert words(path, header=True) == WORDS
        assert words(path, header=False) == [(heading,), *WORDS]


def test_a_title_is_not_taken_for_spaced_symbols(write):
    path = write("w.txt", "\n".join(["My field notes", *SPACED]))
    with pytest.raises(InputError, match="looks like a header or a title"):
        words(path)
    assert words(path, header=True) == WORDS


def test_quoted_cells(write):
    assert words(write("w.csv", '"a, b\nc",pa\nd,"t""a"\n'), column=2) == [("p", "a"), tuple('t"a')]
    assert words(write("w.tsv", '"pa"\tx\n"ta\ty\n'), column=1) == [("p", "a"), tuple('"ta')]
    with pytest.raises(InputError, match=r"w.csv:2: .*quotes"):
        words(write("w.csv", 'pa,x\n"ta,y\nka,z\n'), column=1)


def test_a_gloss_with_a_line_break_in_a_tab_separated_sheet(write):
    path = write("w.tsv", 'pa\t"a gloss\n\nka\tin ""two"" parts"\t1\n" t "\tx\t2\n')
    items = list(subreg.read(path, column=1, segment="spaces"))
    assert [(item.symbols, item.line) for item in items] == [(("pa",), 1), (('"', "t", '"'), 4)]
    assert words(path, column=3) == [("1",), ("2",)]


def test_an_unquoted_comma_does_not_shift_the_columns(write):
    with pytest.raises(InputError, match=":3: this row has more cells"):
        words(write("w.csv", "gloss,word\ndog,pa\nwalk, run,ta\n"), column="word")
    assert words(write("w.csv", "word,gloss\nta,walk, run\n"), column="word") == [("t", "a")]


def test_excels_separator_line(write):
    assert words(write("w.csv", "sep=;\n" + sheet(";", SPACED, GLOSSES))) == WORDS


def test_commas_in_a_text_file_are_ambiguous(write):
    path = write("w.txt", "pa,ta\nki,ti\n")
    with pytest.raises(InputError, match="separator="):
        words(path)
    assert words(path, separator="none")[0] == tuple("pa,ta")
    assert words(path, column=2) == [tuple("ta"), tuple("ti")]
    assert words(write("w.txt", "a , b\nb , a\n"))[0] == ("a", ",", "b")


@pytest.mark.parametrize(("name", "extra"), [("w.txt", "\tnote"), ("w.csv", ",note")])
def test_a_stray_cell_far_down_is_not_lost(write, name, extra):
    with pytest.raises(InputError, match=":9001: this row has more cells"):
        words(write(name, "".join(f"pa{n}\n" for n in range(9_000)) + f"ta{extra}\n"))


def test_rows_without_a_word_are_reported(write, caplog):
    assert words(write("w.csv", "pa,x\n,y\nta,z\n"), column=1) == [tuple("pa"), tuple("ta")]
    assert "skipped 1 row with nothing in column 1, the first on line 2" in caplog.text


@pytest.mark.parametrize(
    ("column", "message"),
    [("3", "no column 3"), ("0", "no column 0"), ("ipa", "no header is named")],
)
def test_a_missing_column(write, column, message):
    with pytest.raises(InputError, match=message):
        words(write("w.csv", "word,gloss\npa,x\n"), column=column)


def test_edge_marks(write):
    assert words(write("w.txt", "# #b # c #\n# #\na a"), edge="#") == [
        ("#b", "#", "c"),
        (),
        ("a", "a"),
    ]
    assert words(write("w.txt", "# pa #\n#ta#\nka\n"), edge="#") == list(
        map(tuple, ["pa", "ta", "ka"])
    )
    assert words(write("w.txt", ">pa<\n"), edge="> <") == [("p", "a")]


def test_the_first_words_cannot_outvote_the_rest(write):
    texts = ["ab"] * 5_000 + ["a b"] * 5_001
    for data in (write("w.txt", "\n".join(texts)), texts):
        with pytest.raises(InputError, match="segment="):
            subreg.learn(data)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings(write, encoding):
    path = write("w.txt", "pa\ntä\n".encode(encoding))
    with pytest.raises(InputError, match=f"w.txt:{2 if encoding == 'cp1252' else 1}: .*encoding="):
        words(path)
    assert words(path, encoding=encoding) == [("p", "a"), ("t", "ä")]
    with pytest.raises(InputError, match="no text encoding"):
        words(path, encoding="klingon")


@pytest.mark.parametrize("text", ["(a (b) c)\n(a b)\n", "(ROOT\n  (S\n    (NP x)))\n"])
def test_trees_are_not_taken_for_words(write, text):
    with pytest.raises(InputError, match="input_format='brackets'"):
        words(write("w.txt", text))


def test_feet_in_brackets_are_words(write):
    assert words(write("w.txt", "(LL)(H)\n(H)L\n"))[1] == tuple("(H)L")


def test_json_lines(write):
    path = write("w.jsonl", '["ts", " "]\r\n\r\n[]\n["e\\u0303", "\\n\u0303"]')
    assert words(path) == [("ts", " "), (), ("ẽ", "\n\u0303")]


@pytest.mark.parametrize(
    "line", ['"ab"', "[1]", '[""]', '[["a"]]', '["a"', '["\\ud800"]', "[" * 10**5]
)
def test_bad_json_lines(write, line):
    with pytest.raises(InputError, match=r"w.jsonl:2: "):
        words(write("w.jsonl", '["a"]\n' + line))


@pytest.mark.parametrize("command", ["learn", "identify"])
def test_a_note_asks_for_counts_only_where_they_are_taken(run, write, command):
    write("w.tsv", "ˈpata\t3\nˈpataka\t8\nˈtanka\t2\n")
    assert "add --count-column" in run("learn", "w.tsv").err
    said = run("stress", command, "w.tsv").err
    assert ("column 2 are not used" in said, "--count-column" in said) == (True, False)
