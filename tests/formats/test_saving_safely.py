"""What saving may replace, and what a signal, a closed pipe or a damaged cache leaves behind."""

import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import subreg
from helpers import EXAMPLES
from subreg import InputError
from subreg.formats.output import write_together

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")

SUBREG = [sys.executable, "-m", "subreg"]
HARMONY = EXAMPLES / "harmony.txt"
SWEEP = ["sweep", "regex:a+", "-k", "0,1", "-l", "0", "--sizes", "2,3", "--jobs", "1"]
WRITERS = {
    **dict.fromkeys(["m.json", "m.grammar", "m.att", "m.jeff"], ("learn", HARMONY)),
    **dict.fromkeys(["p.svg", "p.png", "p.pdf"], ("draw", "--item", "ab")),
    "p.html": ("report", "regex:a"),
    "t.att": ("stress", "transducer", "latin"),
    "s.csv": SWEEP,
}


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def own_figure(suffix):
    image = io.BytesIO()
    Figure().savefig(image, format=suffix)
    return image.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.json", '[["S", ["NP", "dogs"], ["VP", "bark"]]]'),
        ("m.json", '{"format": "treebank", "label": "S", "children": ["subreg-model"]}'),
        ("m.json", "kata\n".encode("utf-16")),
        ("m.grammar", "S -> NP VP\n"),
        ("m.att", "8 kakanas\n3 kita\n"),
        ("m.jeff", "Hello! Notes!\n"),
        ("t.att", "kata\n"),
        ("p.html", "<!DOCTYPE html>\n<title>Notes on subreg</title>"),
        ("p.svg", '<svg xmlns="http://www.w3.org/2000/svg" role="img"/>'),
        *[pytest.param(f"p.{s}", own_figure(s), id=s) for s in ("svg", "png", "pdf")],
        ("s.csv", "word,count\nkata,3\n"),
    ],
)
def test_a_file_of_another_kind_is_never_replaced(run, write, name, content):
    write(name, content)
    before = files()
    result = run(*WRITERS[name], "-o", name)
    assert (result.status, files()) == (2, before)
    assert f"{name}: this file is not a" in result.err


@pytest.mark.parametrize("name", WRITERS)
def test_an_empty_or_earlier_output_is_replaced_unless_it_is_protected(run, write, name):
    write(name, "")
    assert [run(*WRITERS[name], "-o", name).status for _ in "12"] == [0, 0]
    os.chmod(name, 0o444)
    before = os.stat(name).st_ino, files()
    result = run(*WRITERS[name], "-o", name)
    assert (result.status, (os.stat(name).st_ino, files())) == (2, before)
    assert "write-protected" in result.err


@pytest.mark.parametrize("name", ["m.json", "m.grammar", "m.att", "m.jeff", "m.dot"])
def test_a_model_as_windows_saves_it_is_still_replaced(write, name):
    subreg.save(subreg.learn(["ab"]), name)
    ours = Path(name).read_bytes()
    write(name, b"\xef\xbb\xbf" + ours.replace(b"\n", b"\r\n") + b"\r\n")
    subreg.save(subreg.learn(["ab"]), name)
    assert Path(name).read_bytes() == ours


def test_a_large_model_of_an_earlier_release_is_told_by_its_ends(write):
    write("m.json", '{\n"data": [\n' + "1,\n" * 1_000_000 + '1],\n"format": "subreg-model"}\n')
    subreg.save(subreg.load("regex:a"), "m.json")
    assert subreg.load("m.json").accepts("a")


@pytest.mark.parametrize("image_format", ["png", "svg", "pdf"])
def test_plots_replace_only_plots(run, write, image_format):
    run(*SWEEP, "-o", "s.csv")
    analyze = ["analyze", "s.csv", "--plots", ".", "--plot-format", image_format]
    assert [run(*analyze).status for _ in "12"] == [0, 0]
    write(f"learning-curve.{image_format}", own_figure(image_format))
    before = files()
    assert (run(*analyze).status, files()) == (2, before)


def test_the_refusal_comes_before_the_work(run, write):
    os.mkdir("folder.json")
    assert "is a folder" in run("learn", "missing.txt", "-o", "folder.json").err
    assert "not a saved model" in run("learn", "missing.txt", "-o", write("t.json", "[]")).err
    assert "not a page" in run("report", "missing.json", "-o", write("p.html", "<p>")).err


def test_python_replaces_no_more_than_the_commands(write):
    model = subreg.learn(["ab"])
    for name, save in [
        ("words.txt", subreg.save),
        ("m.dot", subreg.save),
        ("p.html", subreg.write_report),
        ("p.svg", subreg.draw),
    ]:
        with pytest.raises(InputError, match="this file is not"):
            save(model, write(name, "mine"))
        assert Path(name).read_text() == "mine"
    subreg.write_report(model, "ours.html")
    with pytest.raises(InputError, match=r"is saved as \.json"):
        subreg.save(model, "ours.html")


@pytest.mark.parametrize("output", ["m.json", "link.json"])
def test_the_file_on_standard_input_is_never_replaced(write, output):
    subreg.save(subreg.learn(["ab"]), "m.json")
    os.link("m.json", "link.json")
    before = files()
    with open("m.json") as model:
        learn = [*SUBREG, "learn", HARMONY, "--update", "-", "-o", output]
        done = subprocess.run(learn, stdin=model, capture_output=True, text=True)
    assert (done.returncode, files()) == (2, before)
    assert "standard input" in done.stderr


@pytest.mark.parametrize("failing", range(4))
def test_several_files_are_all_written_or_none_is_harmed(write, monkeypatch, failing):
    old, gone = Path("old.att"), Path("gone.att")
    write_together({old: ["0\n"], gone: ["1\n"]})
    before, calls, replace = files(), iter(range(99)), os.replace

    def replace_or_fail(source, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    changes = {Path("first.att"): ["2\n"], Path("new.att"): ["3\n"], old: ["4\n"], gone: None}
    with pytest.raises(InputError, match="No space"):
        write_together(changes)
    assert files() == before
    write_together(changes)
    assert files() == {Path("first.att"): b"2\n", Path("new.att"): b"3\n", old: b"4\n"}


@posix
@pytest.mark.parametrize(
    ("name", "number"),
    [("m.json", "SIGTERM"), ("m.json", "SIGINT"), ("t.att", "SIGHUP"), ("s.csv", "SIGTERM")],
)
def test_a_signal_during_a_save_leaves_nothing_behind(write, name, number):
    program = (
        "import os, signal, subreg.__main__\n"
        f"signal.signal(signal.{number}, signal.SIG_DFL)\n"
        f"os.fsync = lambda _: signal.raise_signal(signal.{number})\n"
        "subreg.__main__.run()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *WRITERS[name], "-o", name], capture_output=True
    )
    assert (done.returncode, os.listdir()) == (-getattr(signal, number), [])
    assert b"Traceback" not in done.stderr


@posix
@pytest.mark.parametrize(
    "arguments",
    [["sample", "regex:(a|b)*", "-n", "5000"], ["stress", "list"], ["--help"], ["--version"]],
)
def test_a_closed_pipe_gets_the_usual_status_and_no_noise(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*SUBREG, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode == 141
    assert b"pipe" not in done.stderr.lower()


def test_a_damaged_cache_names_the_folder_to_delete(tmp_path):
    def learn():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [*SUBREG, "learn", HARMONY, "--learner", "sl"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    expected = learn().stdout
    for pattern, damage in [
        ("*.nbi", lambda whole: b""),
        ("*.nbc", lambda whole: whole[: len(whole) // 2]),
    ]:
        path = min(tmp_path.rglob(pattern))
        whole = path.read_bytes()
        path.write_bytes(damage(whole))
        done = learn()
        assert (done.returncode, "Traceback" in done.stderr) == (2, False)
        assert f"{path.parent}: the compiled code in this folder is damaged" in done.stderr
        path.write_bytes(whole)
    shutil.rmtree(path.parent)
    assert learn().stdout == expected
