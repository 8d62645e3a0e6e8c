"""Sweeps: their rows, their executors, and resuming."""

import csv
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subreg
from helpers import EXAMPLES, automaton, machines
from learners.test_merging import LEARNERS
from subreg.automata.equivalence import compare_parts
from subreg.automata.prefix_tree import PrefixTree
from subreg.experiments.journal import opened_journal
from subreg.formats.sheets.sweep_tables import read_runs
from subreg.learners.kl import Kl
from subreg.learners.kl_grid import compare_local_settings

TARGETS = EXAMPLES / "stress"
SMALL = ["-k", "1..2", "-l", "0,1", "--sizes", "5,20", "--jobs", 1]


def rows(path):
    with open(path, encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


@pytest.mark.parametrize("amounts", [{"sizes": [3, 30]}, {"lengths": [2, 5]}])
def test_each_row_is_what_sample_learn_and_compare_give(amounts):
    runs = subreg.sweep(TARGETS, learners=LEARNERS, k=[1, 2], l=[0, 1], jobs=1, **amounts)
    assert len(runs) == 4 * 8 * 2
    assert {run.error for run in runs} == {None, "over", "under"}
    for run in runs:
        target = subreg.load(TARGETS / f"{run.target}.att")
        words = subreg.sample(target, run.size_asked, max_length=run.length)
        assert run.size == len(words)
        options = {"k": run.k, "l": run.l}
        if run.learner == "complete":
            options = {"complete_to": run.length or len(words[-1]) - 1}
            words = [word for word in words if len(word) <= options["complete_to"]]
        over, under = subreg.compare(subreg.learn(words, run.learner, **options), target)
        assert run.outcome == ("learned" if over is under is None else "wrong")
        if run.outcome == "wrong":
            assert run.counterexample == " ".join(over if run.error == "over" else under)
            assert len(run.counterexample.split()) == min(len(w) for w in (over, under) if w)
            assert run.both_errors == (None not in (over, under))


@given(
    machines(["a", "b", "c"]),
    st.integers(1, 60),
    st.sampled_from([2, 30, 10_000]),
    st.sampled_from(["all", "last"]),
)
def test_the_fast_grid_is_the_general_path(machine, size, max_states, arcs):
    target = subreg.minimise(automaton(machine)).parts[0]
    tree = PrefixTree(subreg.sample(subreg.Automaton([target]), size))
    settings = [(k, l) for k in (0, 1, 2, 3, 9, 10**9) for l in (0, 1, 2, 9)]
    results = compare_local_settings(tree, settings, target, max_states, arcs == "last")
    assert all(results) or max_states < 10_000 or not target.state_count
    for (k, l), result in zip(settings, results, strict=True):
        (learned,) = Kl(k, l, arcs).quotients(tree)
        assert result in (None, (learned.state_count, compare_parts([learned], [target], 10**6)))


def test_the_table(run):
    arguments = ["regex:(ab)+", "--learner", "forward", "--learner", "kl", "-k", 1, "-l", 0]
    assert run("sweep", *arguments, "--lengths", "1,4", "-o", "t.csv", "--jobs", 1).status == 0
    assert Path("t.csv").read_text().startswith("target,learner,k,l,size,length,outcome,")
    assert [list(row.values())[1:9] for row in rows("t.csv")] == [
        ["forward", "", "", "0", "1", "wrong", "under", "a b"],
        ["forward", "", "", "2", "4", "learned", "", ""],
        ["kl", "1", "0", "0", "1", "wrong", "under", "a b"],
        ["kl", "1", "0", "2", "4", "learned", "", ""],
    ]


def test_executors_give_the_same_file(tmp_path):
    options = {"k": [1, 2], "sizes": [5, 20, 40], "sampling": "random", "seeds": [0, 1], "l": 0}
    runs = subreg.sweep(TARGETS, tmp_path / "here.csv", jobs=1, **options)
    subreg.sweep(TARGETS, tmp_path / "processes.csv", jobs=2, **options)
    with ThreadPoolExecutor(3) as threads:
        subreg.sweep(TARGETS, tmp_path / "threads.csv", executor=threads, **options)
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert {run.seed for run in runs} == {0, 1}
    for run in runs:
        assert run.outcome == "wrong" or (run.target_accepted, run.learned_wrong) == (1, 0)
    assert any(0 < run.target_accepted < 1 and 0 < run.learned_wrong < 1 for run in runs)


@pytest.mark.parametrize("extra", [[], ["--until-learned"]])
def test_resuming_from_any_point_gives_the_same_file(run, write, extra):
    run("sweep", TARGETS, *SMALL, *extra, "-o", "whole.csv")
    whole = Path("whole.csv").read_bytes()
    header = whole.index(b"\n") + 1
    for length in [0, *range(header, len(whole), 211), len(whole)]:
        assert (
            run("sweep", TARGETS, *SMALL, *extra, "-o", write("t.csv", whole[:length])).status == 0
        )
        assert Path("t.csv").read_bytes() == whole


def test_saved_rows_are_not_run_again(run, monkeypatch):
    run("sweep", TARGETS, *SMALL, "-o", "t.csv")
    names = []
    monkeypatch.setattr("subreg.experiments.sweep.run_task", lambda task: names.append(task.name))
    assert "Resuming: 32 runs" in run("sweep", TARGETS, *SMALL, "-o", "t.csv").err
    assert not any(names)


@pytest.mark.parametrize(
    "change", [["-k", "1..3"], ["--seed", 1], ["--max-states", 99], ["regex:a"]]
)
def test_other_settings_are_refused(run, change):
    run("sweep", TARGETS, *SMALL, "-o", "t.csv")
    before = Path("t.csv").read_bytes()
    result = run("sweep", TARGETS, *SMALL, *change, "-o", "t.csv")
    assert (result.status, Path("t.csv").read_bytes()) == (2, before)
    assert "other settings" in result.err


def test_a_changed_target_or_a_foreign_file_is_refused(run, write):
    run("sweep", write("a.att", "0 0 a\n0\n"), *SMALL, "-o", "t.csv")
    assert "other settings" in run("sweep", write("a.att", "0 0 b\n0\n"), *SMALL, "-o", "t.csv").err
    assert (
        "cannot be resumed" in run("sweep", "a.att", *SMALL, "-o", write("mine.csv", "pa,ta")).err
    )
    assert Path("mine.csv").read_text() == "pa,ta"


def test_two_sweeps_cannot_share_a_table(run):
    with opened_journal(Path("t.csv"), "stamp"):
        assert "another sweep" in run("sweep", TARGETS, *SMALL, "-o", "t.csv").err


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_killed_sweep_resumes_and_leaves_no_workers(run, name):
    arguments = ["sweep", str(TARGETS), "--sizes", "100..180", "-o", "t.csv", "--jobs", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "subreg", *arguments],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as sweep:
        while sweep.poll() is None and not (os.path.exists("t.csv") and len(rows("t.csv")) > 500):
            time.sleep(0.01)
        sweep.send_signal(getattr(signal, name))
        # The workers share this pipe, so it closes only once they have ended too.
        assert b"Traceback" not in sweep.communicate(timeout=60)[1]
    total = 4 * 121 * 81
    assert 0 < len(rows("t.csv")) < total
    assert run(*arguments).status == 0
    keys = [(row["target"], row["k"], row["l"], row["size"]) for row in rows("t.csv")]
    assert len(keys) == len(set(keys)) == total


def test_limits_give_gave_up_and_never_wrong():
    options = {"k": 1, "l": 0, "jobs": 1}
    runs = subreg.sweep("regex:(a|b)*", lengths=[3, 40], **options)
    assert [run.outcome for run in runs] == ["learned", "gave_up"]
    target = subreg.minimise("regex:(a|b)*")
    (run,) = subreg.sweep({"t": target}, lengths=3, max_states=1, **options)
    assert (run.outcome, run.counterexample) == ("gave_up", None)


def test_covering_and_finite_targets():
    (run,) = subreg.sweep("regex:(ab)+", k=1, l=0, sampling="covering", jobs=1)
    assert (run.size, run.outcome) == (2, "learned")
    runs = subreg.sweep("regex:a|b", k=1, l=0, sizes=[5, 9], jobs=1)
    assert [(run.size, run.size_asked) for run in runs] == [(2, 5), (2, 9)]


def test_names_and_symbols_stay_text_and_read_back(tmp_path):
    targets = dict.fromkeys(["=cmd", "'=x", "'", 'a,"b"', "a\nb"], "regex:=1 =1 =1")
    runs = subreg.sweep(targets, tmp_path / "t.csv", k=0, l=0, sizes=1, jobs=1)
    assert not any(
        cell.startswith("=") for row in rows(tmp_path / "t.csv") for cell in row.values()
    )
    assert list(read_runs(str(tmp_path / "t.csv"))) == runs


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([EXAMPLES.parent / "docs"], "has no .json"),
        ([TARGETS, TARGETS], "two targets are named"),
        ([TARGETS, "-k", "3..1"], "write numbers like"),
        ([TARGETS, "-k", "0..99999", "-l", "0..99999"], "limit of 5,000,000 runs"),
        ([TARGETS, "--sizes", 1, "--lengths", 1], "not both"),
        ([TARGETS, "--learner", "x"], "no learner 'x'"),
        ([TARGETS, "--learner", "complete", "--sampling", "random"], "every short word"),
    ],
)
def test_mistakes(run, arguments, message):
    result = run("sweep", *arguments, "-o", "t.csv")
    assert (result.status, os.listdir()) == (2, [])
    assert message in result.err
