"""What the workbench answers, and that each command which it shows does the same."""

import shlex
import shutil
from pathlib import Path

import pytest

from subreg.workbench.questions import EXAMPLES, QUESTIONS


def ran(run, command):
    """As a shell would run it, with the two forms of redirection that are shown."""
    words, stdin, output = shlex.split(command), "", None
    if words[0] == "printf":
        bar = words.index("|")
        stdin, words = "".join(line + "\n" for line in words[2:bar]), words[bar + 1 :]
    if ">" in words:
        *words, _, output = words
    done = run(*words[1:], stdin=stdin)
    assert done.status in (0, 1), done.err
    if output:
        Path(output).write_text(done.out, encoding="utf-8")
    return done.out


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_download_is_what_its_command_makes(run, tab, question):
    for name in QUESTIONS[question].example.files.values():
        shutil.copy(EXAMPLES / name, name)
    answer = tab.answer("learn", **tab.example(question))
    assert answer["summary"] in ran(run, answer["command"])
    for file, _ in answer["downloads"]:
        if not file.endswith((".png", ".pdf")):
            name, content, command = tab.download(file)
            if not Path(name).exists():
                ran(run, command)
            assert content == Path(name).read_bytes(), command
    if typed := answer["typed_example"]:
        judged = tab.answer("judge", text=typed)
        last = judged["verdicts"][0]["text"].splitlines()[0].split("  ")[-1].split(" → ")[-1]
        assert last in ran(run, judged["command"])
    for count in answer["counts"]:
        if "constraint" in count:
            tested = tab.answer("test", text=count["constraint"])
            assert tested["text"] == ran(run, tested["command"]).rstrip("\n")


def test_a_word_that_goes_against_a_finding_is_told_so(tab):
    tab.answer("learn", **tab.example("patterns"))
    verdicts = tab.answer("judge", text="takä\n\ntaka")["verdicts"]
    assert ["goes against *[αback][-αback]" in each["text"] for each in verdicts] == [True, False]


def test_a_doubtful_column_is_offered_with_its_words(tab):
    tab.upload("two.tsv", "talo\thouse\nkissa\tcat\nkoira\tdog\nvesi\twater\n")
    outcome = tab.outcome("preview", question="patterns")
    assert "--column" in outcome["error"]
    first, second = (each for each in outcome["choices"] if "column" in each["options"])
    assert (first["sample"][:7], second["sample"][:7]) == ("t a l o", "h o u s")
    answer = tab.answer("preview", question="patterns", **second["options"])
    assert answer["table"]["rows"][1] == ["2", "c a t"]
    assert answer["command"] == "subreg learn two.tsv --learner weighted --column 2"


def test_one_click_settles_a_column_and_a_header(tab):
    tab.upload("three.tsv", "My words\nUF\tSF\tFreq\nbad\tbat\t3\nlob\tlop\t2\nmid\tmit\t5\n")
    choices = tab.outcome("preview", question="patterns")["choices"]
    assert choices[1]["options"] == {"column": "SF"}
    others = tab.answer("others", question="patterns", **choices[1]["options"])["choices"]
    assert others[0]["sample"].startswith("b a d · l o b")


def test_several_files_are_one_sample(tab):
    tab.upload("a.txt", "pata\ntaka\n")
    tab.server.ask("PUT", f"{tab.path}/files/data", b"kapa\n", name="b.txt", adding="true")
    answer = tab.answer("preview", question="patterns")
    assert answer["table"]["title"] == "3 words"
    assert answer["command"].startswith("subreg learn a.txt b.txt")
    assert "one sheet" in tab.outcome("learn", question="pairs")["error"]


def test_bad_input_keeps_the_last_answer(tab):
    tab.answer("learn", **tab.example("formula"))
    tab.upload("empty.txt", "\n")
    assert "empty.txt" in tab.outcome("learn", question="patterns")["error"]
    assert "type something" in tab.outcome("judge", text=" \n")["error"]
    assert "up to 100" in tab.outcome("judge", text="sa\n" * 101)["error"]
    assert not tab.answer("judge", text="saʃa")["verdicts"][0]["accepted"]


def test_bad_words_may_be_in_a_file_of_their_own(tab):
    tab.upload("good.txt", "".join(f"{'ab' * n}\n" for n in range(1, 20)))
    assert "--label-column" in tab.outcome("preview", question="formula")["error"]
    tab.upload("bad.txt", "".join(f"{'ab' * n}b\n" for n in range(1, 20)), "bad")
    assert "b b" in tab.answer("learn", question="formula", bad="uploaded")["summary"]
