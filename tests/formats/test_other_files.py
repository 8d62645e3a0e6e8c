"""Counts, weights, attributes, feature tables and text in memory, each with its right reading."""

import io
import math

import pytest

import subreg
from subreg import InputError
from subreg.formats.sheets.feature_tables import FeatureSheet


def words(path):
    return [" ".join(item.symbols) for item in subreg.read(path)]


@pytest.mark.parametrize("learner", ["alergia", "functional"])
@pytest.mark.parametrize("counts", [("0.9", "0.001"), ("3", "1,5"), ("2", "1e-3")])
def test_learners_that_count_observations_refuse_fractions(run, write, learner, counts):
    write("w.tsv", "ab\t{}\nba\t{}\n".format(*counts))
    result = run("learn", "w.tsv", "--count-column", 2, "--learner", learner)
    assert (result.status, "is not a whole number" in result.err) == (2, True)
    assert "Multiply the counts" in result.err


@pytest.mark.parametrize(
    ("learner", "counts"), [("alergia", (900.0, 1)), ("weighted", (90.5, 0.1))]
)
def test_the_frequent_word_is_far_likelier(write, learner, counts):
    model = subreg.learn(
        write("w.tsv", "ab\t{}\nba\t{}\n".format(*counts)), learner, count_column=2
    )
    assert model.score("ab") - model.score("ba") > math.log(50)


@pytest.mark.parametrize(
    ("text", "options", "frequencies"),
    [
        ("ab\nab\nab\naab\nakt\n", (), ["3", "1", "1"]),
        ("ab\t3\naab\t0\nakt\t0\n", ("--count-column", 2), ["3", "0", "0"]),
        ("ab\t0\naab\t0.5\nab\t2\nakt\t0\naab\t1\n", ("--count-column", 2), ["2", "1.5", "0"]),
    ],
)
def test_otsoft_has_each_candidate_once_and_keeps_losers(run, write, text, options, frequencies):
    write("g.grammar", "items: words\nalphabet: a b k t\n*a a on {a}\nend")
    arguments = "violations", "g.grammar", write("w.tsv", text), *options
    rows = [line.split("\t")[1:] for line in run(*arguments, "--format", "otsoft").out.splitlines()]
    expected = zip(["a b", "a a b", "a k t"], frequencies, "010", strict=True)
    assert rows[2:] == list(map(list, expected))
    assert len(run(*arguments).out.splitlines()) == 1 + text.count("\n")


def att(write, rows):
    return subreg.load(write("m.att", rows.replace(" ", "\t").replace("/", "\n")))


@pytest.mark.parametrize(
    ("rows", "probabilities"),
    [
        ("0 1 a a/0 2 b b/1 0.223144/2 1.609438", {"a": 0.8, "b": 0.2}),
        ("0 1 a a/1 2 b b 2.609438/1 0.223144/2 -1", {"a": 0.8, "ab": 0.2}),
        ("0 1 a a/1 1 b b 0.693147/1 0.693147/0 2 c c", {"a": 0.5, "abb": 0.125}),
        ("0 0 a a 0.693147/0 1 b b/1 0.693147", {"b": 0.5, "aab": 0.125}),
        ("0 1 a a/0 2 b b/1 5/2 1.609438/1 0.223144", {"a": 0.8, "b": 0.2}),
    ],
)
def test_att_weights_count_wherever_they_stand(write, rows, probabilities):
    model = att(write, rows)
    assert {word: math.exp(model.score(word)) for word in probabilities} == pytest.approx(
        probabilities, 1e-4
    )


@pytest.mark.parametrize("rows", ["0 1 a a/1 2.5", "0 0 a a 0.1/0", "0 1 a a 800/1"])
def test_att_weights_that_are_no_probabilities_are_noted(write, caplog, rows):
    assert att(write, rows).accepts("a")
    assert "the weights are not used" in caplog.text


@pytest.mark.parametrize(
    ("finals", "accepted"),
    [("1/1 Infinity", False), ("1 Infinity/1", True), ("1 0.5/1/1 inf", False)],
)
def test_the_last_final_line_of_a_state_holds(write, finals, accepted):
    model = att(write, f"0 1 a a/0 2 b b/2/{finals}")
    assert (model.accepts("a"), model.accepts("b")) == (accepted, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 2\n1 2 a/1.5 b/2.0\n1 1 a/0.5\n", ["a b", "a"]),
        ("1 2\n1 2 a/1.5 b/2.0\n", ["a b"]),
        ("1 2\n1 3 a:1,2 b:3,4/x a:-1,0\n", ["a b a"]),
        ("1 2\n1 3 a/x b/y a/z\n", ["a b a"]),
        ("1 3\n1 3 a:1 a:2 b\n", ["a:1 a:2 b"]),
        ("1 4\n1 3 a: / t/d\n", ["a: / t/d"]),
    ],
)
def test_abbadingo_symbols_with_attributes(write, text, expected):
    assert words(write("s.dat", text)) == expected


def test_attributes_that_the_header_does_not_settle(write):
    with pytest.raises(InputError, match="makes 3 symbols or 2, and the header says 9"):
        words(write("s.dat", "1 9\n1 3 a/1 a/2 b/1\n"))
    model = subreg.learn(write("s.dat", "2 2\n1 1 a/1\n0 2 a/2 b/3\n"), "rpni")
    assert (model.accepts("a"), model.accepts("ab")) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "voice,nasal,symbol\n-,-,t\n+,+,n\n+,0,a\n",
        "voice\tnasal\t\n-\t-\tt\n+\t+\tn\n+\t\ta\n",
        "voice nasal\n- - t\n+ + n\n+ 0 a\n",
        "name,voice,nasal,symbol\nstop,-,-,t\nnasal,+,+,n\nvowel,+,0,a\n",
        "t,n,a,feature\n-,+,+,voice\n-,+,0,nasal\n",
        "SEG,voice,nasal\nt,-,-\nn,+,+\na,+,?\n",
    ],
)
def test_feature_tables_with_the_names_last_or_unspecified_values(write, text):
    values = FeatureSheet(write("f.txt", text)).table(["a", "n", "t"]).values
    assert values == {"+voice": {"a", "n"}, "-voice": {"t"}, "+nasal": {"n"}, "-nasal": {"t"}}


SENTENCE = "1\tshe\t_\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\tleft\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
TEXTS = {
    "conllu": f"# sent_id = 1\n{SENTENCE}\n{SENTENCE.replace('PRON', 'NOUN')}",
    "brackets": "(a (b)\n   (c))\n(a (c))\n",
    "json": '["(a (b))",\n "(a (c))"]',
    "jsonl": '["ts", "a"]\n["a"]\n',
    "abbadingo": "3 2\n1 2 a b\n1 1 a\n0 1 b\n",
    "pautomac": "2 2\n2 0 1\n1 0\n",
    "cmudict": "CAT  K AE1 T\r\nAT  AE1 T\r\n",
    "words": "kata\ntaka\n",
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_in_memory_is_read_as_its_file_is(write, name):
    text = TEXTS[name]
    expected = subreg.learn(write("data.txt", text), input_format=name)
    forms = [[text]] if name == "brackets" else [[text], text.splitlines(), io.StringIO(text)]
    for data in forms:
        model = subreg.learn(data, input_format=name)
        assert (model.kind, model.alphabet) == (expected.kind, expected.alphabet)
        assert model.training == expected.training
    assert subreg.evaluate(expected, [text], input_format=name).good_accepted == 1


def test_sentences_in_memory_with_options():
    model = subreg.learn([SENTENCE.strip()] * 2, input_format="conllu", label="deprel")
    assert (model.alphabet, model.training.item_count) == (("nsubj", "root"), 2)
    table = subreg.cooccurrence([TEXTS["cmudict"]], "K T", input_format="cmudict")
    assert table.ratio("K", "T") == 1
    sheet = subreg.learn(["ab\tyes\nbb\tno"], "sl", input_format="words", label_column=2)
    assert (sheet.accepts("ab"), sheet.accepts("abb")) == (True, False)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([SENTENCE], {}, "item 1: this string has several lines"),
        (SENTENCE, {"input_format": "conllu"}, "put it in a list"),
        (["ab"], {"input_format": "conlu"}, "Did you mean 'conllu'"),
        ([SENTENCE, 3], {"input_format": "conllu"}, "Pass only strings"),
        ([SENTENCE, "1\tshe\n2\n"], {"input_format": "conllu"}, "text 2:1"),
    ],
)
def test_text_in_memory_that_cannot_be_read(data, options, message):
    with pytest.raises(InputError, match=message):
        subreg.learn(data, **options)


@pytest.mark.parametrize("header", ["cell1", "V1", "Column 2"])
def test_a_numbered_header_is_no_word(write, header):
    with pytest.raises(InputError, match="looks like a header"):
        words(write("w.tsv", f"{header}\ncello\nVolume\nlemon\n"))


def test_edge_marks_that_become_symbols_are_noted(run, write):
    write("w.txt", "# k a #\n# a k #\n")
    assert "add --edge '#'" in run("learn", "w.txt").err
    assert "--edge" not in run("learn", "w.txt", "--edge", "#").err


@pytest.mark.parametrize("text", ["ab;8\nba;1.200\n", "ab;3.456\nba;1.200\n", "ab\t8\nba\t1.200\n"])
def test_a_point_that_may_mark_thousands(write, text):
    with pytest.raises(InputError, match="may have thousands or decimals"):
        list(subreg.read(write("w.csv", text), count_column=2))
    for text in ("ab\t3.456\nba\t1.200\n", "ab;0.5\nba;1.200\n", "ab;8\nba;1.2000\n"):
        assert list(subreg.read(write("w.csv", text), count_column=2))[1].weight == 1.2
