"""`--format json` and `--json` on every command, and the page that lists the commands."""

import os
import re
import subprocess
import sys

import pytest
import typer

from subreg.cli.main import command_line

SWEEP = "sweep regex:a+ -k 1 -l 0 --sizes 3 --jobs 1 -o runs.csv"
# A use of each command that prints results, after any that make its input.
USES = {
    "learn": ["learn w.txt"],
    "show": ["show regex:ab"],
    "explain": ["learn w.txt --learner robust -o m.json", "explain m.json 1"],
    "check": ["check regex:a+ w.txt"],
    "evaluate": ["evaluate regex:a+ --good w.txt"],
    "gaps": ["gaps t.mrg"],
    "cooccurrence": ["cooccurrence w.txt"],
    "violations": ["learn w.txt --learner sl -o m.json", "violations m.json w.txt"],
    "nonce": ["learn w.txt --learner weighted -o m.json", "nonce m.json -n 2"],
    "sample": ["sample regex:a+"],
    "compare": ["compare regex:a+ regex:a*"],
    "classify": ["classify regex:a+"],
    "diagnose": ["diagnose regex:(a|b|c)+ w.txt"],
    "sweep": [SWEEP],
    "analyze": [SWEEP, "analyze runs.csv"],
    "stress list": ["stress list"],
    "stress apply": ["stress apply latin LHL"],
    "stress learn": ["stress learn stressed.txt"],
    "stress identify": ["stress identify stressed.txt"],
    "stress rules": ["stress rules latin"],
    "stress transducer": ["stress transducer latin"],
    "alternations learn": ["alternations learn pairs.tsv"],
    "alternations apply": ["alternations apply r.rules ab"],
    "alternations constraints": ["alternations constraints r.rules"],
    "alternations fill": ["alternations fill r.rules pairs.tsv"],
    "alternations transducer": ["alternations transducer r.rules"],
}
# They only write a file, or serve a page.
WITHOUT_JSON = {"app", "draw", "report"}


@pytest.fixture(autouse=True)
def _samples(write):
    write("w.txt", "".join(f"{'ab' * n}c{'ab' * m}\n" for n in range(1, 8) for m in range(1, 8)))
    write("t.mrg", "(S (WHNP-1 who) (NP *T*-1))")
    write("pairs.tsv", "ab\tap\naba\taba\n")
    write("r.rules", "alphabet: a b p\nb → p / _ #\ncolumn one: _\ncolumn two: _ + a\n")
    write("stressed.txt", "ˈpa.ta\nˈpa.ta.ka\nˈta\nˈka.pa.ta.ka\n")


def commands():
    for name, command in typer.main.get_command(
        command_line(["stress", "alternations"])
    ).commands.items():
        for inner in getattr(command, "commands", [""]):
            yield f"{name} {inner}".strip()


def test_no_command_is_left_untried():
    assert set(commands()) == USES.keys() | WITHOUT_JSON


@pytest.mark.parametrize("name", USES)
def test_format_json_is_the_same_as_json(run, name):
    *before, use = (line.split() for line in USES[name])
    for arguments in before:
        assert run(*arguments).status == 0
    short, long, text = run(*use, "--json"), run(*use, "--format", "json"), run(*use)
    assert long.status == short.status == text.status != 2, long.err
    assert long.json_lines
    assert long.out == short.out != text.out


@pytest.mark.parametrize("name", USES)
def test_an_unknown_format_is_refused_before_any_work(run, name):
    refused = run(*USES[name][-1].split(), "--format", "jsno")
    assert (refused.status, refused.out) == (2, "")
    assert "--format: there is no format 'jsno'. Did you mean 'json'?" in refused.err


@pytest.mark.parametrize("name", ["show", "check", "classify", "violations"])
def test_json_and_another_format_are_refused(run, name):
    refused = run(*USES[name][-1].split(), "--json", "--format", "tsv")
    assert (refused.status, refused.err) == (2, "subreg: give --json or --format tsv, not both.\n")


@pytest.mark.parametrize("name", ["check", "sample", "stress apply"])
def test_text_is_the_default_format(run, name):
    use = USES[name][-1].split()
    assert run(*use, "--format", "text").out == run(*use).out != ""


def test_violations_as_json(run, write):
    write("all.txt", "[]\na\nb\nab\nba\nbb\n")
    run("learn", "all.txt", "--learner", "sl", "-o", "m.json")
    rows = run("violations", "m.json", write("t.txt", "aaa\nab\n"), "--json").json_lines
    assert [(row["item"], row["count"], row["violations"]) for row in rows] == [
        (["a", "a", "a"], 1, {"*a a on {a b}": 2}),
        (["a", "b"], 1, {"*a a on {a b}": 0}),
    ]


def test_a_sweeps_summary_as_json(run):
    found = run(*SWEEP.replace("a+", "(ab)+").replace("-k 1", "-k 0,1").split(), "--json").json
    assert found == {"runs": 2, "learned": 1, "wrong": 1, "gave_up": 0}


def test_the_help_groups_the_commands_by_job(run):
    page = re.sub(r"\x1b\[[0-9;]*m", "", run("--help").out)
    panels = re.findall(r"╭─ (.+?) ─+╮(.*?)╰", page, re.DOTALL)
    groups = {title: re.findall(r"^│ ([a-z]+)", rows, re.MULTILINE) for title, rows in panels}
    assert groups["Judge words and trees"] == ["check", "evaluate", "gaps"]
    assert groups["Stress"] == ["stress"]
    assert "Commands" not in groups
    listed = {name for names in groups.values() for name in names}
    assert listed == {name.split()[0] for name in commands()}


def test_help_into_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "subreg", "check", "--help"]
    with open(writer, "wb") as closed:
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (141, b"")
