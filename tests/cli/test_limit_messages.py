"""A refusal names only options that its command has."""

import re

import pytest

import subreg
from subreg.core.messages import Option, Sentence

OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
PATHS = "subreg.languages.sampling.language_paths.MAX_LANGUAGE_PATHS"
STEPS = "subreg.languages.sampling.language_paths._MOST_STEPS"
WITNESSES = "subreg.languages.sampling.representative._MOST_PATHS_TIMES_STATES"
INDEX = "subreg.index.set_table.MAX_INDEX_BYTES"
FACTORS = "subreg.index.trie.MAX_FACTORS"
ENDINGS = "subreg.learners.complete.MAX_TABLE_CELLS"


@pytest.mark.parametrize(
    ("limit", "command", "named"),
    [
        *(
            (limit, command, named)
            for limit in (PATHS, STEPS, WITNESSES, INDEX, FACTORS)
            for command, named in [
                ("show regex:(ab)* --canonical", []),
                ("show regex:(ab)* --canonical -k 3", ["-k"]),
                ("diagnose regex:(ab)* w.txt -k 3", ["-k"]),
            ]
        ),
        (INDEX, "learn w.txt -k 3", ["-k"]),
        (INDEX, "learn w.txt --learner cutia", []),
        (INDEX, "learn t.trees", []),
        (FACTORS, "learn w.txt --learner sl -k 3", ["-k"]),
        (ENDINGS, "learn w.txt --learner complete --complete-to 4", ["--complete-to"]),
        (None, "diagnose t.grammar t.trees --budget 5", ["--budget"]),
    ],
)
def test_options_in_a_refusal(run, write, monkeypatch, no_tree_automaton, limit, command, named):
    write("w.txt", "ab\nabab\n")
    write("t.trees", "(a (b) (a))\n")
    write("t.grammar", "items: trees\nalphabet: a b\n*b ◁ b on {b}\nend\n")
    if limit:
        monkeypatch.setattr(limit, 0)
    result = run(*command.split())
    assert result.status == 2
    assert re.search("limit|gave up|budget", result.err)
    assert OPTION.findall(result.err) == named
    assert "small tiers" not in result.err
    assert set(named) <= set(OPTION.findall(run(command.split()[0], "--help").out))


RAISE, ADD = Sentence("Raise %s.", Option("max_states")), Sentence("Add %s.", Option("header"))
SPENT = Sentence("%s is spent.", Option("budget")), Sentence("Raise %s.", Option("budget"))


@pytest.mark.parametrize(
    ("command", "message", "printed"),
    [
        ("learn w.txt", ["Too many.", RAISE, ADD], "Too many. Add --header."),
        ("classify regex:a", ["Too many.", RAISE, ADD], "Too many. Raise --max-states."),
        ("stress identify w.txt", ["Too many.", RAISE, ADD], "Too many. Add --header."),
        ("learn w.txt", SPENT, "--budget is spent."),
        ("learn Dr._Lee_--old.txt", ["Dr. Lee --old.txt: empty."], "Dr. Lee --old.txt: empty."),
    ],
)
def test_advice_on_another_commands_flag_is_left_out(run, monkeypatch, command, message, printed):
    def refuse(*arguments, **options):
        raise subreg.InputError(*message)

    for function in ("read", "load"):
        monkeypatch.setattr(subreg, function, refuse)
    monkeypatch.setattr("subreg.formats.samples.stressed_words.stress_items", refuse)
    result = run(*(word.replace("_", " ") for word in command.split()))
    assert (result.status, result.err) == (2, f"subreg: {printed}\n")
