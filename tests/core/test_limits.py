"""Limits, streaming, progress and Ctrl-C."""

import os
import random
import signal
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from formats.test_treebanks import conllu
from helpers import EXAMPLES, index_contents, random_tree, random_word
from subreg import LimitExceeded
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS
from subreg.core.symbols import normalised
from subreg.core.text.segmentation import _fewest_characters

SYMBOLS = [f"s{number}" for number in range(MAX_SYMBOLS + 1)]


def test_so_many_symbols_and_no_more(run, write):
    rows = [f"{symbol} s0" for symbol in SYMBOLS]
    model = subreg.learn(write("w.txt", "\n".join(rows[:-1])), "sl", segment="spaces")
    verdicts = model.check([rows[-2], "s1 s199999", rows[-1]])
    assert [verdict.accepted for verdict in verdicts] == [True, False, False]
    result = run("learn", write("w.txt", "\n".join(rows)), "--learner", "sl", "--segment", "spaces")
    assert result.status == 2
    assert "w.txt:200001: at least 200,001 different symbols, over the limit" in result.err
    with pytest.raises(LimitExceeded, match="200,000"):
        subreg.merge(model, subreg.learn([SYMBOLS[-1:]], "sl"))
    with pytest.raises(LimitExceeded, match="200,000"):
        subreg.ListedGrammar(SYMBOLS, [])


def test_too_many_labels_point_to_drop_words(run, write):
    assert "--drop-words" in run("learn", write("t.ptb", f"({' '.join(SYMBOLS)})")).err


@pytest.mark.parametrize(
    ("name", "start", "unit", "end"),
    [
        ("w.txt", "a", "a", ""),
        ("w.txt", "a", " a", ""),
        ("w.jsonl", '["a"', ',"a"', "]"),
        ("t.trees", "(a", "(a", ""),
        ("t.trees", "(a", " a", ")"),
    ],
)
def test_an_item_past_ten_million(write, name, start, unit, end):
    with pytest.raises(LimitExceeded, match=f"{name}:1: .*10,000,000"):
        subreg.learn(write(name, start + unit * MAX_ITEM_SIZE + end))


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("w.txt", "aː\naːbːcːdː\n", 2),
        ("w.txt", "a b\n\na b c d\n", 3),
        ("w.abbadingo", "1 4\n1 4 a b c d\n", 2),
    ],
)
def test_a_word_past_the_limit_is_never_read_in_part(write, monkeypatch, name, text, line):
    monkeypatch.setattr("subreg.core.text.spelling.MAX_ITEM_SIZE", 3)
    monkeypatch.setattr("subreg.core.text.segmentation.MAX_ITEM_SIZE", 4)
    last = list(subreg.read(write(name, text)))[-1]
    assert (len(last.symbols), last.line) == (4, line)
    monkeypatch.setattr("subreg.core.text.segmentation.MAX_ITEM_SIZE", 3)
    with pytest.raises(LimitExceeded, match=f"{name}:{line}: "):
        list(subreg.read(name))
    with pytest.raises(LimitExceeded):
        subreg.characters("aː" * 4)


def test_an_item_of_just_ten_million():
    model = subreg.learn(["ab" * (MAX_ITEM_SIZE // 2)])
    assert (model.accepts("abab"), model.accepts("aab")) == (True, False)


@pytest.mark.parametrize(
    ("module", "name", "text"),
    [
        ("core.text.brackets", "t.trees", "(a\nb\nc\nd)"),
        ("core.text.brackets", "t.trees", "( (a b) (ID x y z)) (a b c d)"),
        ("core.text.conllu", "t.conllu", conllu("1 0", "2 1", "3 1", "4 1")),
    ],
)
def test_tree_readers_stop_just_past_the_limit(write, monkeypatch, module, name, text):
    monkeypatch.setattr(f"subreg.{module}.MAX_ITEM_SIZE", 4)
    assert len(list(subreg.read(write(name, text)))[-1].symbols) == 4
    monkeypatch.setattr(f"subreg.{module}.MAX_ITEM_SIZE", 3)
    with pytest.raises(LimitExceeded, match=f"{name}:1: "):
        list(subreg.read(name))


@pytest.mark.parametrize("options", [{}, {"drop_words": True}])
def test_a_large_tree_is_measured_before_it_is_parsed(write, monkeypatch, options):
    rng = random.Random(0)
    trees = [random_tree(rng, "abä", size) for size in (30, 3, 40, 25)]
    write("t.trees", "\n# (\n".join(str(tree).replace(" ", "\n") for tree in trees))
    expected = list(subreg.read("t.trees", **options))
    for name, value in {"_LARGE_TREE": 5, "_LINES_AT_ONCE": 7, "_PIECE_LENGTH": 4}.items():
        monkeypatch.setattr(f"subreg.core.text.brackets.{name}", value)
    monkeypatch.setattr("subreg.core.text.brackets.MAX_ITEM_SIZE", 40)
    assert list(subreg.read("t.trees", **options)) == expected
    monkeypatch.setattr("subreg.core.text.brackets.MAX_ITEM_SIZE", 39)
    with pytest.raises(LimitExceeded, match=f"t.trees:{expected[2].line}: ") as refusal:
        list(subreg.read("t.trees", **options))
    assert refusal.traceback[-1].name == "_trees"


@given(st.text("aˈːʰ \u0301\u0361\u200d\u0600\u094d\u0915\u1100\u1161😀", max_size=12))
def test_the_quick_count_of_characters_is_never_too_high(text):
    assert _fewest_characters(normalised(text)) <= len(subreg.characters(text))


def test_too_many_factors(monkeypatch):
    monkeypatch.setattr("subreg.index.trie.MAX_FACTORS", 5_000)
    word = random_word(random.Random(0), SYMBOLS[:30], 3_000)
    for learner in ("mtsl", "sl", "tsl", "sp"):
        with pytest.raises(LimitExceeded, match=r"over 5,000 different factors.*smaller k="):
            subreg.learn([word], learner, k=5)


def test_limits_on_a_line_and_on_the_index(write, monkeypatch):
    monkeypatch.setattr("subreg.formats.text.MAX_LINE_LENGTH", 500_000)
    with pytest.raises(LimitExceeded, match=r"w.txt:2: this line"):
        subreg.learn(write("w.txt", "a\n" + "a" * 2_000_000))
    monkeypatch.setattr("subreg.index.set_table.MAX_INDEX_BYTES", 100_000)
    with pytest.raises(LimitExceeded, match="the path index has reached"):
        subreg.learn([SYMBOLS[:300]])


@pytest.mark.parametrize("generate", [random_word, random_tree])
def test_an_item_that_spans_many_buffers_counts_once(generate, monkeypatch):
    rng = random.Random(1)
    sample = [generate(rng, SYMBOLS[:20], 400) for _ in range(3)]
    model = subreg.learn(sample[:2])
    expected = index_contents(model), model.violations(sample[2])
    monkeypatch.setattr("subreg.index.path_stream._BUFFER_ROWS", 50)
    model = subreg.learn(sample[:2])
    assert (index_contents(model), model.violations(sample[2])) == expected


def test_items_are_streamed(write):
    subreg.learn(["warm", "up"])
    peaks = []
    for count in (60_000, 240_000):
        path = write("w.txt", "patakitu\n" * count)
        tracemalloc.start()
        assert subreg.learn(path).index.item_count == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def command(*arguments):
    return [sys.executable, "-m", "subreg", *map(str, arguments)]


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    learn = command("learn", EXAMPLES / "abc.txt")
    runs = [subprocess.run(learn, env=environment, capture_output=True, check=True) for _ in "12"]
    assert [done.stderr.count(b"Compiling") for done in runs] == [1, 0]


def test_help_does_not_import_numpy():
    traced = [sys.executable, "-X", "importtime", *command("--help")[1:]]
    done = subprocess.run(traced, capture_output=True, check=True)
    assert b"typer" in done.stderr
    assert b"numpy" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_progress_shows_and_ctrl_c_leaves_the_old_model(write, tmp_path):
    old = '{"format": "subreg-model"}'
    write("m.json", old)
    endless = [sys.executable, "-c", "while True: print('pataki')"]
    with (
        subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as words,
        subprocess.Popen(
            command("learn", "-", "-o", "m.json"),
            stdin=words.stdout,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as learner,
    ):
        try:
            assert any(line.startswith(b"[") for line in learner.stderr)
            learner.send_signal(signal.SIGINT)
            assert b"Traceback" not in learner.communicate(timeout=60)[1]
        finally:
            learner.kill()
            words.kill()
    assert learner.returncode == -signal.SIGINT
    assert (os.listdir(), (tmp_path / "m.json").read_text()) == (["m.json"], old)
