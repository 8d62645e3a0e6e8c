"""Models that can be shared without their data, and the examples file beside them."""

import json
import os
import pickle
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from answers import answers
from helpers import EXAMPLES, constraint_set, index_contents, samples, words
from subreg import InputError
from subreg.index import saving

FIXTURES = Path(__file__).parents[1] / "fixtures"
# What the last release of format 2 said of each of its files. Never write them again.
OLD_ANSWERS = dict(
    map(json.loads, (FIXTURES / "format-2-answers/answers.jsonl").read_text("utf-8").splitlines())
)
WHY = "*k t on {a i k t ä}"


@pytest.fixture
def nothing_withheld(monkeypatch):
    """Small samples are the quickest way to try the model file alone."""
    monkeypatch.setattr("subreg.languages.disclosure.disclosure", lambda *_: None)


def shared(model, folder=Path()):
    """The model as someone gets it who is sent the .json file alone."""
    subreg.save(model, folder / "shared.json")
    (folder / "shared.json.examples").unlink(missing_ok=True)
    return subreg.load(folder / "shared.json")


def saved_text(model, folder):
    subreg.save(model, folder / "m.json")
    return (folder / "m.json").read_text(encoding="utf-8")


def without_links(model):
    """Which rare sets come from one item is known only with the examples."""
    index = model.saved()[0]["index"]
    index["sets"]["alone"] = index["sets"]["alone"] > 0
    return json.dumps([model.alphabet, index], default=lambda array: array.tolist())


def treebank(secret, suffix):
    """Only the last tree has a V under an N. Every form and id has the secret in it."""
    chains = [["N", *(("A", "D", "P")[n // 3**place % 3] for place in range(4))] for n in range(81)]
    chains += [["V", *chain[1:]] for chain in chains] + [["V", *chain] for chain in chains]
    chains.append(["N", "V"])
    if suffix == ".ptb":
        return "\n".join(f"({' ('.join(c)} {secret}{')' * len(c)}" for c in chains)
    return "\n".join(
        f"# sent_id = {secret}-{number}\n"
        + "".join(f"{n + 1}\t{secret}\t_\t{tag}\t_\t_\t{n}\tdep\t_\t_\n" for n, tag in enumerate(c))
        for number, c in enumerate(chains)
    )


@pytest.mark.parametrize(
    ("learner", "suffix"), [("mtsl", ".conllu"), ("cutia", ".ptb"), ("robust", ".conllu")]
)
def test_nothing_but_the_examples_file_depends_on_forms_ids_or_names(run, write, learner, suffix):
    def outputs(secret):
        data = write(secret + suffix, treebank(secret, suffix))
        learn = ["learn", data, "--learner", learner, *["--drop-words"] * (suffix == ".ptb")]
        assert "m.json.examples holds training data" in run(*learn, "-o", "m.json").out
        assert secret in Path("m.json.examples").read_text(encoding="utf-8")
        subreg.save(subreg.load("m.json"), "m.grammar")
        run("report", "m.json", "--evidence", "-o", "m.html")
        assert secret in Path("m.html").read_text(encoding="utf-8")
        run("report", "m.json", "-o", "m.html")
        formats = ("text", "json", "tsv", "latex")
        listings = [run("show", "m.json", "--format", name).out for name in formats]
        return listings + [Path(f"m.{s}").read_text("utf-8") for s in ("json", "grammar", "html")]

    assert outputs("confidential") == outputs("licensed")


def test_robust_shares_no_exception_and_no_hash_and_keeps_its_figures(run, write):
    model = subreg.learn(EXAMPLES / "lexicon.txt", "robust")
    copy = shared(model)
    text = Path("shared.json").read_text(encoding="utf-8")
    assert not any(str(fingerprint) in text for fingerprint in model.fingerprints)
    for name in ("text", "json", "tsv", "latex"):
        assert subreg.show(copy, name) == subreg.show(model, name)
    assert (copy.counts, copy.fingerprints) == ((503, 3), None)
    assert copy.score("kalöri") == model.score("kalöri") < 0
    assert saved_text(copy, Path()) == text
    assert not os.path.exists("m.json.examples")
    with pytest.raises(InputError, match=r"\.examples"):
        list(copy.exceptions)
    assert "not known" in run("evaluate", "shared.json", "--good", write("w.txt", "kalöri")).out
    rank, observed = next(
        (n, s.observed) for n, s in enumerate(model.support.values(), 1) if s.observed
    )
    result = run("explain", "shared.json", rank)
    assert (result.status, f"observed {observed}," in result.out) == (1, True)
    assert "lacks its examples" in result.out
    assert "--limit" not in result.out


@pytest.mark.usefixtures("nothing_withheld")
@given(samples(), st.randoms())
def test_a_model_keeps_no_trace_of_the_order_of_items_or_symbols(tmp_path, drawn, rng):
    text = saved_text(subreg.learn(drawn[0]), tmp_path)
    assert saved_text(subreg.learn(rng.sample(drawn[0], len(drawn[0]))), tmp_path) == text
    index = json.loads(text)["index"]
    for start, size in zip(index["sets"]["start"], index["sets"]["size"], strict=True):
        members = index["members"][start : start + size]
        assert members == sorted(members)


@given(samples(), st.integers(0, 12))
def test_sets_that_must_share_their_members_are_saved_whole(tmp_path, monkeypatch, drawn, room):
    monkeypatch.setattr(saving, "_MOST_MEMBERS_APART", room)
    model = subreg.learn(drawn[0])
    subreg.save(model, tmp_path / "m.json")
    assert index_contents(subreg.load(tmp_path / "m.json")) == index_contents(model)


@pytest.mark.usefixtures("nothing_withheld")
@given(samples(3), st.sampled_from([1, 2, 2, 3]))
def test_updates_and_merges_need_no_examples(tmp_path, drawn, k):
    k = 2 if isinstance(drawn[0][0], subreg.Tree) else k
    whole = subreg.learn([item for sample in drawn for item in sample], k=k)
    parts = [subreg.learn(sample, k=k) for sample in drawn]
    bare = [shared(part, tmp_path) for part in parts]
    subreg.save(subreg.learn(drawn[1], update=bare[0]), tmp_path / "mixed.json")
    mixed = pickle.loads(pickle.dumps(subreg.load(tmp_path / "mixed.json")))
    for model in (
        subreg.merge(*bare),
        subreg.learn(drawn[2], update=mixed),
        subreg.merge(parts[2], mixed),
    ):
        assert without_links(model) == without_links(whole)


@pytest.mark.usefixtures("nothing_withheld")
@given(st.lists(words(), min_size=1, max_size=7), st.integers(1, 4))
def test_the_substrings_of_a_sample_are_known_without_its_examples(tmp_path, sample, k):
    substrings = shared(subreg.learn(sample, k=k), tmp_path).substring_grammar()
    assert constraint_set(substrings) == constraint_set(subreg.learn(sample, "sl", k=k))


def test_examples_go_through_updates_and_merges_on_disk(run, write):
    lines = (EXAMPLES / "harmony.txt").read_text(encoding="utf-8").splitlines()
    parts = [write(f"{n}.txt", "\n".join(lines[n::3])) for n in range(3)]
    run("learn", *parts, "-o", "all.json")
    run("learn", parts[0], "-o", "a.json")
    run("learn", parts[1], "--update", "a.json", "-o", "a.json")
    assert run("learn", parts[2], "-o", "b.json", "--json").json["examples"] == "b.json.examples"
    run("learn", "--update", "a.json", "--update", "b.json", "-o", "m.json")
    assert ".txt:" in run("explain", "m.json", WHY).out
    assert run("explain", "m.json", WHY) == run("explain", "all.json", WHY)


def test_explain_says_what_it_lacks_and_new_data_fills_in(run, write):
    run("learn", EXAMPLES / "harmony.txt", "-o", "m.json")
    whole = run("explain", "m.json", WHY, "--json", "--limit", "99").json
    os.remove("m.json.examples")
    assert run("check", "m.json", EXAMPLES / "harmony.txt").status == 0
    result = run("explain", "m.json", WHY, "--json", "--limit", "99")
    assert (result.json["holds"], result.json["complete"], whole["complete"]) == (True, False, True)
    assert result.json["reasons"] == {
        symbol: [{"interveners": e["interveners"], "items": e["items"], "item": None} for e in own]
        for symbol, own in whole["reasons"].items()
    }
    assert ".examples" in result.err
    assert run("explain", "m.json", "*k t on {k t}").status == 1
    assert ".examples" in run("report", "m.json", "--evidence", "-o", "p.html").err
    result = run("learn", write("new.txt", "kitikiti"), "--update", "m.json", "-o", "m.json")
    assert "came without its examples" in result.err
    shown = run("explain", "m.json", WHY).out
    assert ("new.txt:1" in shown, "lacks its examples" in shown) == (True, True)


@pytest.mark.parametrize("fault", ["stale", "foreign", "edited", "cut", "binary", "empty"])
def test_examples_that_are_not_the_models_own_are_never_used(run, write, fault):
    run("learn", EXAMPLES / "harmony.txt", "-o", "m.json")
    own = Path("m.json.examples").read_bytes()
    run("learn", EXAMPLES / "abc.txt", "-o", "other.json")
    if fault == "stale":
        run("learn", write("more.txt", "kata"), "--update", "m.json", "-o", "m.json")
    contents = {
        "stale": own,
        "foreign": Path("other.json.examples").read_bytes(),
        "edited": own.replace(b'"k"', b'"t"'),
        "cut": own[: len(own) // 2],
        "binary": b"\xff\x00",
        "empty": b"",
    }
    write("m.json.examples", contents[fault])
    result = run("explain", "m.json", WHY)
    assert "m.json.examples is not used" in result.err
    assert (result.status, ".txt" in result.out) == (0, False)


def test_the_two_files_may_be_renamed_and_saved_as_windows_does(run, write):
    run("learn", EXAMPLES / "harmony.txt", "-o", "m.json")
    for suffix in (".json", ".json.examples"):
        text = Path("m" + suffix).read_bytes()
        write("copy" + suffix, b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n")
    assert run("explain", "copy.json", WHY) == run("explain", "m.json", WHY)


def test_the_examples_file_is_guarded_as_the_model_is(run, write):
    write("m.json.examples", "my own examples\n")
    result = run("learn", "missing.txt", "-o", "m.json")
    assert (result.status, os.listdir()) == (2, ["m.json.examples"])
    assert "m.json.examples: this file is not" in result.err
    os.remove("m.json.examples")
    subreg.save(subreg.learn(["ab"]), "m.json")
    os.chmod("m.json.examples", 0o444)
    with pytest.raises(InputError, match="write-protected"):
        subreg.save(subreg.learn(["ba"]), "m.json")
    assert subreg.load("m.json").examples[0].symbols == ("a", "b")
    os.chmod("m.json.examples", 0o644)
    subreg.save("regex:ba", "m.json")
    assert os.listdir() == ["m.json"]


def test_a_machine_is_saved_with_its_symbol_table_or_not_at_all(run, write):
    learn = ["learn", write("w.txt", "ab\nabab"), "-o", "m.att"]
    write("m.syms", "notes on my symbols\n")
    assert (run(*learn).status, os.path.exists("m.att")) == (2, False)
    os.remove("m.syms")
    assert [run(*learn).status for _ in "12"] == [0, 0]
    assert Path("m.syms").read_text().split()[2:] == ["a", "1", "b", "2"]


def test_examples_are_taken_for_neither_a_model_nor_data(run, write):
    os.mkdir("models")
    subreg.save(subreg.learn(["ab"]), "models/m.json")
    assert "Name the model" in run("show", "models/m.json.examples").err
    assert run("learn", "models/m.json.examples").status == 2
    assert {r.target for r in subreg.sweep("models", k=1, l=0, sizes=2, jobs=1)} == {"m"}


def assert_answers_as_before(model, old):
    """An explanation may have gained fields."""
    found = answers(model)
    for new, earlier in zip(
        found.get("explanations", []), old.get("explanations", []), strict=True
    ):
        for field in new.keys() - earlier.keys():
            del new[field]
    assert found == old


@pytest.mark.parametrize("name", OLD_ANSWERS)
def test_older_files_answer_as_they_did_and_saving_moves_their_examples_out(write, name):
    model = subreg.load(FIXTURES / name)
    assert_answers_as_before(model, OLD_ANSWERS[name])
    subreg.save(model, "m.json")
    assert_answers_as_before(subreg.load("m.json"), OLD_ANSWERS[name])
    text = Path("m.json").read_text(encoding="utf-8")
    assert not any(field in text for field in ("witness", '"line"', "forms", "fingerprints"))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_examples_of_a_private_model_stay_private(run, write):
    shutil.copy(FIXTURES / "format-1/trees.json", "m.json")
    os.chmod("m.json", 0o600)
    assert run("learn", "--update", "m.json", "-o", "m.json").status == 0
    assert os.stat("m.json.examples").st_mode & 0o777 == 0o600


def test_format_3_opens_whole_with_and_without_its_examples(write):
    trees, wide, robust = (
        subreg.load(FIXTURES / f"format-3/{name}.json") for name in ("treebank", "wide", "robust")
    )
    assert answers(trees) == OLD_ANSWERS["format-2-answers/treebank.json"]
    sample = ["abbbc", "ebd", "abcebd", "ebdabc"]
    assert index_contents(wide) == index_contents(subreg.learn(sample, k=3))
    assert [(item.symbols, item.source) for item in robust.exceptions] == [
        (tuple("axo"), "many.txt")
    ]
    assert subreg.evaluate(robust, ["axa", "axaxaxa"]).in_training == 1
    for name, whole in (("treebank", trees), ("wide", wide), ("robust", robust)):
        alone = subreg.load(shutil.copy(FIXTURES / f"format-3/{name}.json", "alone.json"))
        assert subreg.show(alone, "json") == subreg.show(whole, "json")
        assert alone.expected_acceptance == whole.expected_acceptance


@pytest.mark.usefixtures("nothing_withheld")
@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_grammar_of_words_converts_and_compares_without_its_examples(write, k):
    model = subreg.learn(EXAMPLES / "harmony.txt", k=k)
    copy = shared(model)
    assert subreg.show(copy, "att") == subreg.show(model, "att")
    assert subreg.compare(copy, "regex:k") == subreg.compare(model, "regex:k")
    assert subreg.compare(copy, model).equivalent
    missing = [subreg.diagnose(target, ["kata"]).missing_count for target in (copy, model)]
    assert missing[0] == missing[1] > 0


def test_a_grammar_of_trees_is_sampled_and_compared_without_its_examples(run):
    model = subreg.learn(EXAMPLES / "movement.trees")
    assert subreg.compare(shared(model), model).equivalent
    other = subreg.learn([subreg.Tree("l")])
    assert not subreg.compare(shared(model), other).equivalent
    trees = run("sample", "shared.json", "-n", "5").out.splitlines()
    assert [verdict.accepted for verdict in model.check(trees)] == [True] * 5
