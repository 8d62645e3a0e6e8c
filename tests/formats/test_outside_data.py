"""Each file of outside data is read rightly, with the options that its messages ask for."""

import csv
import gzip
import re
import unicodedata

import pytest

import subreg
from subreg import InputError
from subreg.api.data import with_labels
from subreg.api.learning import knowing_features, open_features


def read(path, features=None, label_column=None, good_label=None, **options):
    """The items as `learn` gets them. The feature table must have all their symbols."""
    table = features and open_features(str(features), None)
    sample = with_labels(subreg.read(path, **options), label_column, good_label)
    items = list(knowing_features(sample, table))
    if table:
        table.table({symbol for item in items for symbol in item.symbols})
    return items


def spaced(path, *arguments, **options):
    return [" ".join(item.symbols) for item in read(path, *arguments, **options)]


def joined(path, *arguments, **options):
    return ["".join(item.symbols) for item in read(path, *arguments, **options)]


def text_of(path, encoding="utf-8"):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return unicodedata.normalize("NFC", content.decode(encoding))


def rows_of(path, encoding="utf-8"):
    lines = filter(str.strip, text_of(path, encoding).splitlines())
    return [[" ".join(cell.split()) for cell in line.split("\t")] for line in lines]


def files(data, *patterns):
    found = [sorted(data.glob(pattern)) for pattern in patterns]
    if not all(found):
        pytest.skip("this outside data is not in SUBREG_DATA")
    return [path for paths in found for path in paths]


def table_beside(path):
    return next((p for p in path.parent.iterdir() if "features" in p.name.lower()), None)


def asks_for(option, path, *arguments, **options):
    with pytest.raises(InputError) as refusal:
        read(path, *arguments, **options)
    return option in refusal.value.on_command_line


def test_lists_of_spaced_words(data):
    patterns = "*/*/*LearningData.txt", "words/quechua-words/[at]*.txt", "words/shona*/Test*"
    for path in files(data, *patterns, "lexicons/aymara-roots/Test*", "ratings/polish/*Test*"):
        table = table_beside(path)
        if path.parent.name == "chol-roots":
            assert asks_for("lacks: g (U+0067)", path, table)
            table = None
        assert spaced(path, table) == [row[0] for row in rows_of(path)], path


def test_lists_without_a_table_of_their_own(data):
    for path in files(data, "*/wikipron/*.tsv"):
        assert spaced(path) == [row[1] for row in rows_of(path)], path
    for path in files(data, "words/finnish/*.txt", "words/arabic-roots/*.txt"):
        words = [row[0] for row in rows_of(path) if not row[0].startswith(("#", "/*"))]
        assert joined(path) == words, path
    for path in files(data, "ratings/english-words/*"):
        headed = path.suffix == ".tsv"
        assert not headed or asks_for("--header", path, "arpabet")
        words = [row[0] for row in rows_of(path)[headed:]]
        assert spaced(path, "arpabet", header=headed or None) == words, path


def test_words_between_edge_marks(data):
    for path in files(data, "words/quechua-words/cur_*"):
        assert asks_for("--edge", path, table_beside(path))
        words = [row[0].strip("# ") for row in rows_of(path)]
        assert spaced(path, table_beside(path), edge="#") == words


@pytest.mark.parametrize(
    ("pattern", "column", "good", "named"),
    [
        ("words/quechua-roots/TestingData.txt", 2, "legal", False),
        ("ratings/turkish/TurkishTestingData.txt", 3, "grammatical", False),
        ("ratings/english/EnglishTestingData.txt", 2, "attested", True),
    ],
)
def test_labelled_test_words(data, pattern, column, good, named):
    (path,) = files(data, pattern)
    assert asks_for(f"--label-column {column}", path, table_beside(path))
    assert not named or asks_for("--good-label", path, table_beside(path), column)
    words = [row[0] for row in rows_of(path) if row[column - 1] == good]
    assert spaced(path, table_beside(path), column, good if named else None) == words


def test_labelled_strings(data):
    for path in files(data, "mlregtest-small/*.gz"):
        assert asks_for("--label-column 2", path)
        good, bad = with_labels(subreg.read(path), 2, None).good_and_bad()
        read_rows = [["".join(item.symbols), "TRUE"] for item in good]
        read_rows += [["".join(item.symbols), "FALSE"] for item in bad]
        # Not compared by pytest, which would print these held-out strings.
        alike = sorted(read_rows) == sorted(row.split("\t") for row in text_of(path).splitlines())
        assert alike, path
    for path in files(data, "abbadingo/*.dat"):
        rows = [row[0].split() for row in rows_of(path)[1:]]
        assert spaced(path) == [" ".join(row[2:]) for row in rows if row[0] == "1"]


def test_alternations(data):
    for path in files(data, "alternations/*/pairs.tsv"):
        assert asks_for("--column", path, table_beside(path))
        items = read(path, table_beside(path), column="UF", count_column=3)
        expected = [(row[0], float(row[2])) for row in rows_of(path)[1:]]
        assert [("".join(item.symbols), item.weight) for item in items] == expected
        assert joined(path, column="SF") == [row[1] for row in rows_of(path)[1:]]
    for path in files(data, "alternations/paradigms/*.tsv"):
        assert asks_for("--column", path)
        header, *rows = rows_of(path)
        for place, name in enumerate(header):
            assert joined(path, column=name) == [r[place] for r in rows if any(r[place:][:1])]
    for path in files(data, "alternations/paradigms/*.stems"):
        assert asks_for("--input-format", path)
        alike = joined(path, input_format="words", column=1) == [row[0] for row in rows_of(path)]
        assert alike, path


def test_sheets_of_ratings(data):
    (path,) = files(data, "lexicons/aymara-roots/human_accuracy.txt")
    assert asks_for("--encoding", path)
    assert asks_for("--column", path, encoding="mac-roman")
    words = [row[1] for row in rows_of(path, "mac-roman")[1:]]
    assert joined(path, encoding="mac-roman", column="word") == words
    (path,) = files(data, "ratings/english/EnglishJudgment.csv")
    assert asks_for("--label-column 2", path)
    rows = list(csv.DictReader(text_of(path).splitlines()))
    assert spaced(path, None, "none", column="phono_cmu") == [row["phono_cmu"] for row in rows]


def test_sheets_of_trees(data):
    lexicon, filtered, whole = files(data, "ratings/islands/*.csv")
    assert all(asks_for("--column", path) for path in (lexicon, filtered, whole))
    forms = [row["form"] for row in csv.DictReader(text_of(lexicon).splitlines())]
    assert joined(lexicon, column="form") == list(filter(None, forms))
    for path in (filtered, whole):
        assert asks_for("--input-format brackets", path, column="tree")
        # Sixteen rows have too many closing brackets.
        rows = text_of(path).splitlines()
        labels = [" ".join(re.findall(r"[^\s()]+", row["tree"])) for row in csv.DictReader(rows)]
        assert spaced(path, column="tree", input_format="brackets") == labels


def test_dependency_treebanks(data):
    for path in files(data, "ud/*/*.conllu", "ud/*/*.conllu.gz"):
        text, trees = text_of(path), read(path)
        tags = re.findall(r"^[0-9]+\t[^\t]*\t[^\t]*\t([^\t]*)", text, re.MULTILINE)
        assert len(trees) == len(re.findall(r"^1\t", text, re.MULTILINE))
        assert sorted(symbol for tree in trees for symbol in tree.symbols) == sorted(tags)


def test_bracketed_treebanks(data):
    for path in files(data, "brackets/gum/*.ptb"):
        assert len(read(path, drop_words=True)) == text_of(path).count("(ROOT"), path
    for path in files(data, "brackets/icepahc/*.psd", "brackets/icepahc-third/*.gz"):
        # A heading is under a CODE node, and is no tree.
        first_labels = re.findall(r"^\( ?\(([^\s()]+)", text_of(path), re.MULTILINE)
        left_out = len(first_labels) - len(read(path, drop_words=True))
        assert 0 <= left_out <= first_labels.count("CODE"), path
    for path in files(data, "brackets/*/*.json"):
        assert len(read(path)) == text_of(path).count('"') // 2, path
    for path in files(data, "brackets/childes/*.gz"):
        # Each file has a few stray letters after one tree.
        trees = read(path, drop_words=True)
        assert len(trees) == text_of(path).count("(ROOT"), path
