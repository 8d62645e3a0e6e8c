"""Bracketed trees and CoNLL-U."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from helpers import trees as tree_strategy
from subreg import InputError, Tree

PARSED = """\
# a comment (with a bracket
( (IP-MAT (NP-SBJ=1 (N dogs))
          (-LRB- -LRB-) (" ") (SYM \\)
          (VB bark))
  (ID TEXT,.1))
(
  S ( NP cats))(S)
"""


def trees(path, **options):
    return [str(Tree.from_item(item)) for item in subreg.read(path, **options)]


def conllu(*rows):
    """Each row is ID and HEAD, then as many as are wanted of UPOS, DEPREL and FEATS."""
    lines = []
    for row in rows:
        number, head, upos, relation, features = [*row.split(), "X", "dep", "_"][:5]
        fields = [number, f"w{number}", "_", upos, upos.lower(), features, head, relation, "_", "_"]
        lines.append("\t".join(fields) + "\n")
    return "".join(lines)


def test_brackets(write):
    path = write("t.psd", PARSED)
    assert trees(path)[1:] == ["(S (NP (cats)))", "(S)"]
    assert trees(path, drop_words=True)[0] == '(IP-MAT (NP-SBJ=1 (N)) (-LRB-) (") (SYM) (VB))'
    assert (
        trees(path, drop_words=True, strip_tags=True)[0] == '(IP (NP (N)) (-LRB-) (") (SYM) (VB))'
    )
    first = next(iter(subreg.read(path, drop_words=True)))
    assert (first.line, first.name, first.sentence()) == (2, "TEXT,.1", 'dogs -LRB- " \\ bark')
    assert first.words_under(1) == "dogs"


def test_id_is_a_label_inside_a_tree(write):
    assert trees(write("t.trees", "(a (ID x))")) == ["(a (ID (x)))"]


def test_json_array_of_trees(write):
    assert trees(write("t.json", json.dumps(["(a\n b)", "(c)"]))) == ["(a (b))", "(c)"]
    for content, message in [
        ('["(a)", "(b"]', "tree 2"),
        ('["(a) (b)"]', "found 2"),
        ("[1]", "entry 1"),
        ('{"format": "subreg-model"}', "saved model"),
    ]:
        with pytest.raises(InputError, match=message):
            trees(write("t.json", content))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a)\n(b))\n", ":2: `\\)` stands outside"),
        ("My trees\n(a)\n", ":1: `My` stands outside"),
        ("(a)\n( (b (c))\n( (d))\n", ":2: .*no label on line 3"),
        ("(a ())", ":1: .*no label"),
        ("()", ":1: .*no tree"),
        ("( (a) (ID (x)))", ":1: .*ID"),
        ("(a (", ":1: .*never closed"),
    ],
)
def test_bad_brackets(write, text, message):
    with pytest.raises(InputError, match=message):
        trees(write("t.trees", text))


@given(
    st.lists(st.text("a\\u0029() \n#\u0303\u2000", min_size=1, max_size=7), min_size=1).flatmap(
        tree_strategy
    )
)
def test_any_label_survives_bracket_notation(tree):
    assert Tree.parse(str(tree)) == tree


def test_conllu_children_are_in_word_order(write):
    path = write("t.conllu", "# sent_id = s1\n" + conllu("1 3 A", "2 4 B", "3 0 C", "4 3 D"))
    assert trees(path) == ["(C (A) (D (B)))"]
    (item,) = subreg.read(path)
    assert (item.name, item.sentence(), item.numbers) == ("s1", "w1 w2 w3 w4", (3, 1, 4, 2))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("UPOS", "(V (N))"),
        ("xpos", "(v (n))"),
        ("deprel", "(root (nsubj:pass))"),
        ("udeprel", "(root (nsubj))"),
        ("case", "(_ (Nom))"),
        ("upos+udeprel+Number", "(V+root+_ (N+nsubj+Sing))"),
    ],
)
def test_conllu_labels(write, label, expected):
    rows = conllu("1 2 N nsubj:pass Case=Nom|Number=Sing|Number[psor]=Plur", "2 0 V root _")
    assert trees(write("t.conllu", rows), label=label) == [expected]


def test_a_misspelt_label(write):
    with pytest.raises(InputError, match="no word has a feature `upso`"):
        trees(write("t.conllu", conllu("1 0")), label="upso")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("1 0", "2 3", "3 2"), ":2: .*cycle"),
        (conllu("1 1"), ":1: .*cycle"),
        (conllu("1 0", "2 7"), ":2: the HEAD 7"),
        (conllu("1 0", "2 1", "3 0"), ":3: a second root"),
        (conllu("1 0", "1 0"), ":2: the ID 1 was used"),
        (conllu("1 0", "x 1"), ":2: the ID `x`"),
        (conllu("1 _"), ":1: the HEAD `_`"),
        (conllu("1 0").replace("\t", " "), ":1: .*tabs"),
        ("# global.columns = ID FORM UPOS\n", ":1: .*no HEAD column"),
    ],
)
def test_conllu_without_a_clear_tree(write, text, message):
    with pytest.raises(InputError, match=message):
        trees(write("t.conllu", text))


def test_conllu_oddities_are_read_and_reported(write, caplog):
    text = "# only a comment\n\n\n" + conllu("1 0 A", "3 1 B") + "\t\t\n" + conllu("1 0 C").strip()
    assert trees(write("t.conllu", text.replace("\n", "\r\n"))) == ["(A (B))", "(C)"]
    assert "t.conllu:1: skipped a block" in caplog.text
    assert "t.conllu:4: the word IDs have a gap" in caplog.text


@pytest.mark.parametrize("tree", ["(S (NP *T*-1) (V go))", ["S", ["NP", "*T*-1"], ["V", "go"]]])
def test_trees_from_python_share_one_note(caplog, tree):
    subreg.learn([tree] * 3, input_format="brackets", drop_words=True)
    (note,) = (message for message in caplog.messages if "empty categories" in message)
    assert "*T*-1 (3 in all)" in note
