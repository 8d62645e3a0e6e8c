"""A saved model or a page that is passed on never gives its sample back."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from subreg import Item, LimitExceeded


def invented_words(count):
    generator = random.Random(0)
    words = set()
    while len(words) < count:
        parts = ("ptkbdgmnslrvhj", "aeiouy", ["", "", "", *"nslrt"]) * generator.randint(2, 4)
        words.add("".join(map(generator.choice, parts)))
    return sorted(words)


WORDS = invented_words(120)


def is_withheld(model):
    subreg.save(model, "m.json")
    return "withheld" in json.loads(Path("m.json").read_text(encoding="utf-8"))


def test_a_context_model_of_real_words_gives_none_back(run, write, data):
    rows = (data / "words/wikipron/tur_latn_broad.tsv").read_text(encoding="utf-8").splitlines()
    write("w.txt", "\n".join(row.split("\t")[1] for row in random.Random(0).sample(rows, 500)))
    assert run("learn", "w.txt", "--context", "2", "-o", "m.json").err.count("withheld") == 1
    assert run("check", "m.json", "w.txt").status == 0
    os.remove("m.json.examples")
    assert run("sample", "m.json", "-n", "500")[:2] == (2, "")


@pytest.mark.parametrize("repeats", [1, 50])
@pytest.mark.parametrize(
    ("learner", "options"),
    [("mtsl", {"context": 2}), ("sl", {"k": 6}), ("kl", {"k": 6, "l": 0})],
)
def test_a_model_that_memorised_is_withheld_however_often_words_recur(
    write, learner, options, repeats
):
    model = subreg.learn([Item(word, weight=repeats) for word in WORDS], learner, **options)
    assert is_withheld(model)
    assert len(Path("m.json").read_bytes()) < 300
    opened = subreg.load("m.json")
    assert subreg.show(opened, "json", limit=30) == subreg.show(model, "json", limit=30)
    assert opened.expected_acceptance == model.expected_acceptance
    assert all(verdict.accepted for verdict in opened.check(WORDS))


def test_probabilities_that_single_out_the_commonest_words_are_withheld(write):
    counted = [Item(word, weight=1 + 9_000 // rank) for rank, word in enumerate(WORDS, 1)]
    assert is_withheld(subreg.learn(counted, "alergia"))
    assert not is_withheld(subreg.learn(WORDS, "alergia"))


@pytest.mark.parametrize("learner", ["mtsl", "sl", "sp", "kl", "alergia", "weighted", "robust"])
def test_a_tiny_sample_is_withheld(write, learner):
    assert is_withheld(subreg.learn(["kaisu", "petro"], learner))


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize("learner", ["mtsl", "cutia", "robust"])
def test_trees_labelled_with_their_words_are_withheld(write, learner, repeats):
    trees = [f"(S (N {a}) (V {b}))" for a, b in zip(WORDS[:20], WORDS[20:40], strict=True)]
    assert is_withheld(subreg.learn(trees * repeats, learner, input_format="brackets"))
    assert WORDS[0] not in Path("m.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("learner", ["sl", "tsl", "robust", "weighted"])
def test_a_model_that_generalises_is_shared_and_gives_few_words_back(write, learner):
    assert not is_withheld(subreg.learn(WORDS, learner))
    alone = subreg.load(shutil.copy("m.json", "alone.json"))
    assert len(set(map("".join, subreg.sample(alone, len(WORDS)))) & set(WORDS)) < len(WORDS) / 10


@pytest.mark.parametrize("learner", ["mtsl", "sl", "kl"])
@pytest.mark.parametrize("pattern", ["ab*", "(ab)+", "a(ba)*c"])
def test_a_pattern_is_shared_although_it_generates_its_sample(write, learner, pattern):
    sample = list(subreg.sample(f"regex:{pattern}", 8))
    model = subreg.learn(sample, learner)
    assert list(subreg.sample(model, 8)) == sample
    assert not is_withheld(model)


def test_what_cannot_be_measured_is_withheld(write, monkeypatch):
    def give_up(*_):
        raise LimitExceeded("too large")

    monkeypatch.setattr("subreg.languages.disclosure._word_counts", give_up)
    assert is_withheld(subreg.learn(WORDS, "sl"))


@pytest.mark.parametrize("fault", ["missing", "foreign", "edited", "piped"])
def test_a_withheld_model_alone_says_what_is_missing_and_why(run, write, fault):
    subreg.save(subreg.learn(["abc"], "sl"), "m.json")
    subreg.save(subreg.learn(["abd"], "sl"), "other.json")
    examples = Path("m.json.examples")
    if fault == "missing":
        examples.unlink()
    elif fault == "foreign":
        shutil.copy("other.json.examples", examples)
    elif fault == "edited":
        write(examples, examples.read_bytes().replace(b'"c"', b'"d"'))
    name = "-" if fault == "piped" else "m.json"
    result = run("show", name, stdin=Path("m.json").read_text(encoding="utf-8"))
    assert (result.status, result.out) == (2, "")
    assert "withheld, since it has more different symbols" in result.err
    assert ("standard input" if fault == "piped" else "m.json.examples, which is") in result.err


def test_a_withheld_model_is_updated_in_place_until_it_can_be_shared(run, write):
    run("learn", write("few.txt", "kata"), "-o", "m.json")
    assert "withheld" in Path("m.json").read_text(encoding="utf-8")
    assert run("learn", EXAMPLES / "harmony.txt", "--update", "m.json", "-o", "m.json").status == 0
    os.remove("m.json.examples")
    assert subreg.load("m.json").training.item_count == 35


@pytest.mark.parametrize("learner", ["mtsl", "sl"])
def test_the_model_file_does_not_say_which_pieces_come_from_one_item(write, learner):
    def groups(fields):
        return (
            fields["index"]["sets"]["alone"] if "index" in fields else fields["factors"]["shown_by"]
        )

    common = list(subreg.sample("regex:(a|b|c|d|e)+", 300))
    texts = []
    for rare in (["xaaz", "ybbx"], ["xabx", "ybaz"]):
        model = subreg.learn([*common, *map(tuple, rare)], learner)
        assert not is_withheld(model)
        assert list(groups(subreg.load("m.json").saved()[0])) == list(groups(model.saved()[0]))
        alone = subreg.load(shutil.copy("m.json", "alone.json"))
        assert alone.expected_acceptance == model.expected_acceptance < 1
        texts.append(groups(json.loads(Path("m.json").read_text(encoding="utf-8"))))
    first = 1 if learner == "mtsl" else 0
    for numbers in texts:
        dealt = [number - first for number in numbers if number >= first]
        assert dealt == [place % 2 for place in range(len(dealt))] != []


@pytest.mark.parametrize("learner", ["sl", "kl"])
def test_a_page_shows_a_withheld_model_only_with_evidence(run, write, learner):
    run("learn", write("w.txt", "жук\nщи"), "--learner", learner, "-o", "m.json")
    assert "--evidence" in run("report", "m.json", "-o", "p.html").err
    page = Path("p.html").read_text(encoding="utf-8")
    assert ("withheld from this page" in page, set("жукщи") & set(page)) == (True, set())
    run("report", "m.json", "--evidence", "-o", "p.html")
    page = Path("p.html").read_text(encoding="utf-8")
    assert ("as you would the data" in page, "ж" in page) == (True, True)


@pytest.mark.parametrize("name", ["m.grammar", "m.att", "m.jeff"])
def test_an_export_is_whole_and_says_if_it_gives_the_sample_away(run, write, name):
    assert "as you would the data" in run("learn", write("w.txt", "kaisu"), "-o", name).err
    assert subreg.load(name).accepts("kaisu")
    assert "the data" not in run("learn", EXAMPLES / "harmony.txt", "-o", name).err


def test_an_update_is_exact_with_the_examples_and_says_so_if_it_is_not(run, write):
    common = "\n".join(map("".join, subreg.sample("regex:(a|b|c)+", 100)))
    first, second = write("1.txt", common + "\nxaz\nybx"), write("2.txt", "xaz")
    run("learn", first, "--learner", "sl", "-o", "m.json")
    whole = run("learn", first, second, "--learner", "sl", "--json").json
    update = ("learn", second, "--update", "m.json", "--json")
    assert (run(*update).json, "approximate" in run(*update).err) == (whole, False)
    os.remove("m.json.examples")
    assert "approximate" in run(*update).err
