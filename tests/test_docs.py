"""The examples in the README and the manual do what they show."""

import doctest
import re
import shlex
import shutil

import pytest

import subreg
from helpers import EXAMPLES, ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def blocks(language):
    """For each page that has some, its code blocks in this language."""
    found = {
        path.name: re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
        for path, text in PAGES.items()
    }
    pages = [pytest.param(texts, id=name) for name, texts in found.items() if texts]
    assert pages
    return pages


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_examples(write):
    shutil.copytree(EXAMPLES, "examples")


@pytest.mark.parametrize("texts", blocks("console"))
def test_commands(run, write, texts):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", "".join(texts), re.MULTILINE):
        typed, arguments, saved_as = re.fullmatch(
            r"(?:echo (.*) \| )?subreg (.*?)(?: > (\S+))?", command
        ).groups()
        result = run(*shlex.split(arguments), stdin=typed or "")
        assert result.status in (0, 1), result.err
        if saved_as:
            write(saved_as, result.out)
        else:
            pattern = "(?:.*\n)*?".join(map(re.escape, shown.split("...\n")))
            assert re.fullmatch(pattern, result.out), f"{command}\n{result.out}"


@pytest.mark.parametrize("texts", blocks("python"))
def test_python(texts):
    test = doctest.DocTestParser().get_doctest("\n".join(texts), {}, "page", None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted > 0
    assert result.failed == 0


@pytest.mark.parametrize("texts", blocks("grammar"))
def test_grammar_files(write, texts):
    for text in texts:
        assert len(subreg.load(write("g.grammar", text)).listing().constraints) == text.count("*")


def test_links():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
