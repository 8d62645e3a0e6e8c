"""No output replaces a file that the command reads, that a person wrote, or that is not ours."""

import os
import shutil
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES, ROOT
from subreg import InputError

HARMONY = EXAMPLES / "harmony.txt"
FIXTURES = ROOT / "tests/fixtures"
LEARN = ("learn", HARMONY)
STRESS = ("stress", "learn", EXAMPLES / "transcribed.txt")
TRANSDUCER = ("stress", "transducer", "latin")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(run, *arguments):
    before, result = files(), run(*arguments)
    assert (result.status, result.out, files()) == (2, "", before)
    assert "another name" in result.err
    return result.err


def test_typed_hypotheses_are_not_replaced_by_what_is_learned_of_them(run, write):
    write("h.grammar", "items: words\nalphabet: a i k t ä\n*a ä on {a ä}\nend\n")
    refusal(run, *LEARN, "--learner", "robust", "--constraints", "h.grammar", "-o", "h.grammar")


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
@pytest.mark.parametrize(
    "reading",
    [
        ("--learner", "robust", "--constraints"),
        ("--learner", "robust", "--features"),
        ("--input-format", "words", "--learner", "rpni", "--bad"),
        ("--input-format", "words"),
        ("--input-format", "words", "--jobs", "2"),
    ],
)
def test_an_input_is_not_replaced_even_if_subreg_wrote_it(run, reading, link):
    assert run(*LEARN, "-o", "m.jeff").status == 0
    if link:
        link("m.jeff", "link")
    error = refusal(run, *LEARN, *reading, "link" if link else "m.jeff", "-o", "m.jeff")
    assert "that this command reads" in error


def test_no_command_replaces_its_model_or_an_input_that_is_its_side_file(run):
    assert run(*TRANSDUCER, "-o", "t.att").status == 0
    assert "reads" in refusal(run, "stress", "transducer", "t.att", "-o", "t.att")
    as_features = ("--learner", "robust", "--features", "t.syms")
    assert "t.syms: saving would" in refusal(run, *LEARN, *as_features, "-o", "t.att")
    with pytest.raises(InputError, match="reads"):
        subreg.save("t.att", "t.att")


def test_a_file_that_an_earlier_call_read_may_be_replaced(run):
    assert run(*LEARN, "-o", "m.grammar").status == 0
    subreg.save(subreg.load("m.grammar"), "m.grammar")
    assert [run("show", "m.grammar").status, run(*LEARN, "-o", "m.grammar").status] == [0, 0]


EDITS = {
    "a line less": lambda lines: lines[:1] + lines[2:],
    "a last line": lambda lines: [*lines, b"# mine\n"],
    "a longer last line": lambda lines: [*lines[:-1], lines[-1].rstrip() + b" # mine\n"],
}


@pytest.mark.parametrize(
    ("command", "output", "edited"),
    [
        (STRESS, "r.toml", "r.toml"),
        *[(LEARN, name, name) for name in ("m.grammar", "m.att", "m.jeff", "m.json")],
        (LEARN, "m.att", "m.syms"),
        (LEARN, "m.json", "m.json.examples"),
        (TRANSDUCER, "t.att", "t.syms"),
        (("report", "regex:a"), "p.html", "p.html"),
        *[(("draw", "--item", "ab"), name, name) for name in ("p.svg", "p.pdf")],
    ],
)
def test_an_output_is_replaced_until_it_is_edited(run, write, command, output, edited):
    assert [run(*command, "-o", output).status for _ in "12"] == [0, 0]
    lines = Path(edited).read_bytes().splitlines(keepends=True)
    for edit in EDITS.values():
        write(edited, b"".join(edit(lines)))
        assert f"{edited}: this file was edited" in refusal(run, *command, "-o", output)


@pytest.mark.parametrize("name", ["m.grammar", "m.att", "m.jeff", "m.dot"])
def test_a_typed_file_is_kept_although_it_looks_like_an_output(write, name):
    model = subreg.learn(HARMONY)
    text = subreg.show(subreg.learn(["ab"]), name[2:].replace("grammar", "text")) + "\n"
    with pytest.raises(InputError, match="that subreg wrote, as far as can be told"):
        subreg.save(model, write(name, text))
    assert Path(name).read_text(encoding="utf-8") == text


@pytest.mark.parametrize("command", [("learn", "missing.txt"), TRANSDUCER])
def test_a_symbol_table_of_the_users_is_kept_and_no_work_is_done(run, write, command):
    write("m.syms", "<eps>\t0\na\t1\nb\t2\n")
    assert "m.syms: this file is not" in refusal(run, *command, "-o", "m.att")


def test_a_copy_is_known_only_if_it_holds_its_checksum(run):
    for suffix in (".grammar", ".jeff"):
        run(*LEARN, "-o", "m" + suffix)
        shutil.copy("m" + suffix, "copy" + suffix)
    assert run(*LEARN, "-o", "copy.grammar").status == 0
    refusal(run, *LEARN, "-o", "copy.jeff")


def test_of_an_earlier_releases_files_only_those_that_nobody_types_are_replaced(run):
    for name in ("constraints.grammar", "constraints.json"):
        shutil.copyfile(FIXTURES / "format-2" / name, name)
    refusal(run, *LEARN, "-o", "constraints.grammar")
    assert run(*LEARN, "-o", "constraints.json").status == 0


def test_a_cache_that_cannot_be_written_does_not_stop_a_second_run(run, write, monkeypatch):
    monkeypatch.setattr("subreg.formats.checksums._cache_folder", lambda: write("file", ""))
    monkeypatch.setattr("subreg.formats.checksums.gettempdir", os.getcwd)
    assert [run(*LEARN, "-o", "m.att").status for _ in "12"] == [0, 0]


def test_graphviz_reads_a_diagram_with_its_checksum(write):
    subreg.save("regex:ab", "m.dot")
    assert pytest.importorskip("pygraphviz").AGraph("m.dot").number_of_edges() == 3
