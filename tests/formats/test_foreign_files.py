"""Machines and treebanks as other tools write them."""

import json

import pytest

import subreg
from subreg import Automaton, InputError, Tree


def att(write, text):
    """`text` has `,` for a tab and `/` for the end of a line."""
    return write("m.att", text.replace(",", "\t").replace("/", "\n") + "\n")


def told(caplog):
    return [record.message for record in caplog.records if record.name == "subreg.notes"]


def words(model):
    return ["|".join(word) for word in subreg.sample(model, 3)]


def trees(path, **options):
    return [str(Tree.from_item(item)) for item in subreg.read(path, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Empty labels.
        ("0,1,a,ε/1,2,b,b/2", ["b"]),
        ("0,1,ε,ε,0.000000,/1,2,π,π,0.000000,/2,0.000000", ["π"]),
        ("0 1 ε ε/1 2 b b/2", ["b"]),
        ("0,1,b,b/1,2,ε,ε/2", ["b"]),
        ("0,1,ε/1,2,θ/2", ["θ"]),
        ("0,1,<epsilon>,<epsilon>/1,2,b,b/2", ["b"]),
        ("0,1,a,/1,2,b,b/2", ["b"]),
        ("0,1,a,,0.5/1,2,,b,0.5/2", ["b"]),
        ("0,1,,/1,2,b,b/2", ["b"]),
        ("0,1,a,a,0/1,0,,,", ["a"]),
        ("0,1,a,/1,2,b,/2,,,", ["a|b"]),
        # `ε` is a letter.
        ("0,1,ε,ε/1,2,ν,ν/2", ["ε|ν"]),
        ("0,1,a,@0@/1,2,e,ε/2", ["ε"]),
        # Numbers.
        ("0 1 1 1/1 2 0 0/2 3 2 2/3", ["1|2"]),
        ("0,1,1,0/1,2,0,2/2", ["2"]),
        ("0,1,5/1,2,0/2,3,7/3", ["5|7"]),
        ("0,1,0,0/1,2,a,a/2", ["0|a"]),
        ("0,1,0,0/1,2,<eps>,<eps>/2", ["0"]),
        ("0,1,1,1/1,2,0.5,0.5/2", ["1|0.5"]),
        # What foma prints when the start leads nowhere.
        ("1", []),
        ("1/0,Infinity", [""]),
        # Spaces and escapes.
        ("0,1,e, /1", [" "]),
        ("0,1, ,e/1,2,x, ,0.5/2", ["e| "]),
        ("0,1,a b,a b/1,2,e,\u00a0/2", ["a b|\u00a0"]),
        ("0,1,@_COLON_@,@_COLON_@/1,2,x,a@_COLON_@@_SPACE_@/2", [":|a: "]),
        # Weights.
        ("0,1,a,a,Infinity/0,1,b,b/1", ["b"]),
        ("0,1,a,a,inf/0,2,b,b/0,3,c,c/1/2,INF/3", ["c"]),
        ("0,1,a,Infinity/0,1,b/1", ["b"]),
        ("0,1,a,0.5/1,2,b,2/2", ["a|b"]),
        ("0,1,a,3/1,2,b/2", ["a|b"]),
        ("0,1,4,1e-05/1,2,0,-1/2", ["4"]),
    ],
)
def test_att_of_other_tools(write, text, expected):
    assert words(att(write, text)) == expected


@pytest.mark.parametrize(
    ("text", "as_symbols"),
    [
        ("0,1,1,1/1,2,0,0/2,3,2,2/3", ["1|0|2"]),
        ("0 1 0/1 2 1/2", ["0|1"]),
        ("0 0 0/0 1 2/1", ["2", "0|2", "0|0|2"]),
        ("0,1,a,1/1,2,b,2/2", ["1|2"]),
    ],
)
def test_att_with_two_readings_gives_a_step_that_works(run, write, text, as_symbols):
    result = run("sample", att(write, text))
    assert result.status == 2
    line = result.err.split("end the file with the line `")[1].split("`")[0]
    assert words(att(write, f"{text}/{line}")) == as_symbols


def test_a_guess_about_att_is_told(run, write):
    assert "`0` was read as an empty arc" in run("sample", att(write, "0 1 2 0/1 2 3 3/2")).err
    assert "read as weights" in run("sample", att(write, "0 1 a 0.5/1")).err
    assert "accepts nothing" in run("sample", write("m.att", "")).err
    assert "column" not in run("sample", att(write, "0,1,a,b,0.5/1"), "-n", 1).err


@pytest.mark.parametrize("word", [["0", "1"], ["0"], ["b", "ε"], ["1", "2"], ["0.5", "inf"], []])
def test_an_export_reads_back_without_a_guess(write, caplog, word):
    model = Automaton.from_arcs([(n, s, n + 1) for n, s in enumerate(word)], [0], [len(word)])
    assert subreg.compare(write("m.att", subreg.show(model, "att")), model).equivalent
    assert not told(caplog)


def test_the_symbol_table_can_be_shown(run):
    assert run("show", "regex:b0a", "--format", "syms").out == "@0@\t0\n0\t1\na\t2\nb\t3\n"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (r"(V walk\(s\))", ("V", r"walk\(s\)")),
        ("(S\n" r"(V \(re\)do\(ne\))" "\n(N x))", ("S", "V", r"\(re\)do\(ne\)", "N", "x")),
        (r"(S (L \() (R \)))", ("S", "L", r"\(", "R", r"\)")),
        (r"(f\(x\) :-\) a\)b)", (r"f\(x\)", r":-\)", r"a\)b")),
        (r"(S (SYM \) (V walk\(s\)) (SYM \))", ("S", "SYM", "\\", "V", r"walk\(s\)", "SYM", "\\")),
    ],
)
def test_escaped_brackets(write, text, labels):
    (item,) = subreg.read(write("t.ptb", text))
    assert item.symbols == labels


def test_an_escape_that_is_not_clear_is_named(write):
    with pytest.raises(InputError, match=r":3: `\)` stands outside.* on line 2 is part of a label"):
        trees(write("t.ptb", "(S\n  (LS 1\\))\n  (N x))\n"))


SENTENCE = "( (IP (N dog)) (ID T,.1))\n"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("( (CODE <P_1>))\n" + SENTENCE + "((CODE <P_2>) (ID T,.2))", "2 CODE nodes"),
        ("( (VERSION (FORMAT dash)\n (HASH (MD5 f0))))\n" + SENTENCE, "1 VERSION node"),
        ("( (IP (N dog)) (METADATA (AUTHOR x) (ID y)) (ID T,.1))", "1 METADATA node"),
        ("( (CODE <T1>)\n (IP (N dog)) (ID T,.1))", "1 CODE node"),
        ("( (CODE (SYM SpeakerA1) (. .) ))\n" + SENTENCE, "1 CODE node"),
        ("/* a (note */\n" + SENTENCE + "/*\n(IP (N cat))\n*/", "2 comments"),
        ("/~*\nthe dog :)\n*~/\n// a ) note\n" + SENTENCE, "2 comments"),
        ("( (IP /* odd ) */ (N dog)) (ID T,.1)) /*one*/ /* two */", "3 comments"),
        ("*x*x*x*x*\n*x* Copyright (C) 1995 *x*\n*x*x*x*x*\n\n" + SENTENCE, "3 banner lines"),
    ],
)
def test_what_is_no_tree_is_skipped_with_one_note(write, caplog, text, note):
    (item,) = subreg.read(write("t.psd", text))
    assert (item.symbols, item.depths, item.name) == (("IP", "N", "dog"), (0, 1, 2), "T,.1")
    assert told(caplog) == [f"t.psd: skipped what is not part of a tree: {note}."]


def test_what_only_looks_like_no_tree_is_kept(write, caplog):
    text = "# a /* b\n(CODE x)\n( (S (CODE y) (SYM /*) (SYM */)))\n"
    assert trees(write("t.psd", text)) == [
        "(CODE (x))",
        r"(S (CODE (y)) (SYM (\u002f*)) (SYM (*/)))",
    ]
    assert not told(caplog)


def test_an_unclosed_comment(write):
    with pytest.raises(InputError, match=":2: the comment that begins here is never closed"):
        trees(write("t.psd", "(a)\n/* b\n(c)\n"))


@pytest.mark.parametrize(
    ("text", "expected", "sentence"),
    [
        ("( (S (N dog) (V ran)) (. .) )", "(ROOT (S (N) (V)) (.))", "dog ran ."),
        ("((`` ``)\n(S (V go))\n('' '') (ID x))", "(ROOT (``) (S (V)) (''))", "`` go ''"),
        ("( (CODE x) (S (V go)) (S (V on)))", "(ROOT (S (V)) (S (V)))", "go on"),
    ],
)
def test_an_outer_bracket_with_several_children(write, caplog, text, expected, sentence):
    items = list(subreg.read(write("t.mrg", text * 2), drop_words=True))
    assert [(str(Tree.from_item(i)), i.sentence()) for i in items] == [(expected, sentence)] * 2
    assert sum("labelled ROOT, in 2 trees" in message for message in told(caplog)) == 1


def test_a_word_in_the_outer_bracket_is_dropped_like_any_other(write):
    assert trees(write("t.mrg", "( (S (V go)) now)"), drop_words=True) == ["(ROOT (S (V)))"]


def test_a_json_treebank_has_one_note(write, caplog):
    assert trees(write("t.json", json.dumps(["((a) (b))"] * 3))) == ["(ROOT (a) (b))"] * 3
    assert len(told(caplog)) == 1


@pytest.mark.parametrize(
    ("count", "options", "times"), [(2_500, {}, 1), (2_500, {"drop_words": True}, 0), (300, {}, 0)]
)
def test_leaves_that_are_words_draw_one_note(write, caplog, count, options, times):
    trees(write("t.ptb", "".join(f"(S (N w{n % count}))\n" for n in range(3_000))), **options)
    assert caplog.text.count("drop_words=True") == times


def plus(columns, *rows):
    return f"# global.columns = {columns}\n" + "".join(
        row.replace(",", "\t") + "\n" for row in rows
    )


SHORT = plus("ID FORM UPOS HEAD DEPREL", "1,dogs,N,2,nsubj:x", "2,bark,V,0,root")


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        (SHORT, "upos", ["(V (N))"]),
        (
            SHORT.replace("REL\n", "REL\n\n") + "\n1\tgo\tV\t0\troot",
            "udeprel",
            ["(root (nsubj))", "(root)"],
        ),
        (plus("HEAD UPOS ID", "0,V,1", "_,_,2-3", "1,N,2", "1,P,3"), "upos", ["(V (N) (P))"]),
        (plus("FORM HEAD", "#,2", "one,0"), "form", ["(one (#))"]),
        (plus("ID HEAD PARSEME:MWE FEATS", "1,0,VID,Case=Nom"), "parseme:mwe+Case", ["(VID+Nom)"]),
        (SHORT + "\n" + plus("ID HEAD UPOS", "1,0,X"), "upos", ["(V (N))", "(X)"]),
        (plus("ID FORM HEAD", "1, ,0", "2,_,1", "3,\u3000,1"), "form", [r"(\u0020 (_) (\u3000))"]),
        ("1\t \t \tX\t_\t_\t0\troot\t_\t_\n", "lemma", [r"(\u0020)"]),
    ],
)
def test_conllu_plus(write, caplog, text, label, expected):
    assert trees(write("t.conllu", text), label=label) == expected
    assert not told(caplog)


@pytest.mark.parametrize(("label", "column"), [("lemma", "LEMMA"), ("Case", "FEATS")])
def test_a_label_that_conllu_plus_lacks(write, label, column):
    with pytest.raises(InputError, match=f":1: this file has no {column} column"):
        trees(write("t.conllu", SHORT), label=label)
