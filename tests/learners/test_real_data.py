"""Public word lists and treebanks, from the folder that SUBREG_DATA names."""

import pytest

import subreg
from subreg import InputError

NO_CLEAR_TREE = {
    "duplicate-id": 5,
    "empty-head": 4,
    "invalid-line": 5,
    "nan-id": 9,
    "cyclic-deps": 5,
    "invalid-head": 5,
    "multiple-roots": 4,
    "self-cycle-head": 5,
}


def accepted_share(model, path):
    verdicts = [verdict.accepted for verdict in model.check(subreg.read(path), max_violations=0)]
    return sum(verdicts) / len(verdicts)


@pytest.mark.parametrize(
    ("label", "sets", "share"), [(None, 712, 0.935), ("udeprel", 3_608, 0.731)]
)
def test_english_ewt(data, label, sets, share):
    dev, test = (data / f"ud/english-ewt/en_ewt-ud-{part}.conllu" for part in ("dev", "test"))
    model = subreg.learn(dev, label=label)
    assert len(model.index) == sets
    assert accepted_share(model, dev) == 1
    assert round(accepted_share(model, test), 3) == share
    assert model.expected_acceptance == pytest.approx(share, abs=0.03)


def test_wikipron_finnish_is_listed_in_full(data, run, write):
    words = data / "words/wikipron/fin_latn_broad.tsv"
    assert run("learn", words, "-o", "m.json", "--json").json["symbols"] == 87
    shown = run("show", "m.json", "--all")
    assert shown.status == 0
    # The listing and the index are judged by different code, and must agree.
    models = [subreg.load("m.json"), subreg.load(write("m.grammar", shown.out))]
    some = [item.symbols for item in subreg.read(words)][::20]
    tests = some + [word[::-1] for word in some]
    verdicts = [[v.accepted for v in model.check(tests, max_violations=0)] for model in models]
    assert verdicts[0] == verdicts[1]
    assert all(verdicts[0][: len(some)])
    assert not all(verdicts[0])


def data_files(folder, *suffixes):
    others = ("license", "features", "cc-by")
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in suffixes]
    assert paths
    return [path for path in paths if not path.name.lower().startswith(others)]


def unlabelled(path):
    """A list of test items may say which are bad. Here all are to be read."""
    return {"label_column": "none"} if "Testing" in path.stem else {}


def test_every_word_list_loads_whole(data):
    for path in data_files(data / "words", ".txt", ".tsv"):
        lines = [line for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
        comments = {"finnish": 1, "roots": 22}.get(path.stem, 0)
        model = subreg.learn(path, **unlabelled(path))
        assert model.index.item_count == len(lines) - comments, path
        assert model.reading.segment == ("characters" if comments else "spaces")


def test_the_onset_lists_are_cut_into_the_symbols_of_their_tables(data):
    for language in ("english", "polish", "turkish"):
        (table,) = (data / "ratings" / language).glob("*Features.txt")
        symbols = {line.split("\t")[0] for line in table.read_text(encoding="utf-8").split("\n")}
        for path in (data / "ratings" / language).glob("*Data.txt"):
            assert set(subreg.learn(path, **unlabelled(path)).alphabet) <= symbols, path


def test_every_constituency_treebank_loads_whole(data):
    for path in data_files(data / "brackets", ".ptb", ".psd", ".json"):
        text = path.read_text(encoding="utf-8")
        nodes = text.count("(") - text.count("(ID ") - ("\n" + text).count("\n( ")
        assert sum(subreg.learn(path, drop_words=True).index.frequencies) == nodes, path


def test_every_dependency_treebank_loads_whole_or_names_the_line(data):
    for path in data_files(data / "ud", ".conllu"):
        if path.stem in NO_CLEAR_TREE or path.stem == "empty-file":
            place = f":{NO_CLEAR_TREE[path.stem]}: " if path.stem in NO_CLEAR_TREE else "empty,"
            with pytest.raises(InputError, match=place):
                subreg.learn(path)
        else:
            rows = path.read_text(encoding="utf-8").split("\n")
            nodes = sum(row.split("\t")[0].isdigit() for row in rows)
            assert sum(subreg.learn(path).index.frequencies) == nodes, path


@pytest.mark.parametrize(
    ("good", "bad"), [("that_trace", "illicit_simple"), ("that_trace_MG", "illicit_MG")]
)
def test_published_that_trace_violations_are_rejected(data, good, bad):
    model = subreg.learn(data / f"brackets/that-trace/{good}.json")
    assert accepted_share(model, data / f"brackets/that-trace/{bad}.json") == 0
