"""The Python interface."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import subreg
from helpers import EXAMPLES
from subreg import InputError, Item, Tree, UnknownSymbol
from subreg.cli import console


def test_every_exported_name_resolves():
    assert [getattr(subreg, name).__name__ for name in subreg.__all__] == subreg.__all__
    assert not hasattr(subreg, "nothing")


def test_violations_are_empty_just_for_accepted_items():
    model = subreg.learn(["abc", "ebd"])
    assert model.violations("abc") == []
    assert model.violations("axbc") == [UnknownSymbol("x")]
    violation = next(v for v in model.violations("abd") if v.at == (0, 2))
    assert violation.projection == ("a", "d")


def test_words_in_every_form():
    for data in (["ts a", "a ts"], [["ts", "a"], ("a", "ts")], (w for w in ["ts a", ["a", "ts"]])):
        model = subreg.learn(data)
        assert model.alphabet == ("a", "ts")
        assert model.accepts("a ts")
        assert model.violations("ts")[0].constraint.factor == (None, None, "dominance")


def test_the_empty_word():
    assert not subreg.learn(["a"]).accepts("")
    model = subreg.learn([""])
    assert (model.accepts([]), model.accepts("a"), model.size()) == (True, False, 0)


def test_a_tree_model_takes_brackets():
    model = subreg.learn(["(a (b x))"], input_format="brackets", drop_words=True)
    assert (model.accepts("(a (b y))"), model.accepts("(b (a y))")) == (True, False)


def test_show_displays_as_text():
    shown = subreg.show(subreg.learn(["a"]))
    assert repr(shown) == shown
    assert "\ntier {a}\n" in shown


def test_constraints_come_lazily_from_an_exponential_grammar():
    # a and b are parted by x0 y0, or x1 y1, and so on: 2**30 least tiers ban them as neighbours.
    model = subreg.learn([["a", f"x{n}", f"y{n}", "b"] for n in range(30)])
    assert len(next(model.constraints(budget=1_000)).tier) == 1
    assert max(len(violation.constraint.tier) for violation in model.violations("a b")) >= 32
    assert model.listing(budget=50_000).gave_up
    assert not model.listing(max_tier=2, budget=50_000).gave_up
    with pytest.raises(subreg.LimitExceeded, match="budget"):
        model.size(budget=50_000)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no items"),
        (Tree("a"), "a list of words or trees"),
        ([1], "an item is"),
        ([{"a", "b"}], "an item is"),
        ([["a", ""]], "non-empty text"),
        (["a\ud800"], "non-empty text"),
        (["ab", Tree("a")], "item 2: this is a tree"),
        (["(a (b) c)"], "input_format=.brackets."),
        ([str(EXAMPLES / "abc.txt")], "name files"),
        ([Item(("a", "b"), (0, 5))], "depths"),
        ([Item(("a", "b"), (0, -1))], "depths"),
        ([Item(("a", "b"), (0,))], "depths"),
        ([Item(("e\u0303",))], "NFC"),
    ],
)
def test_bad_samples(data, message):
    with pytest.raises(InputError, match=message):
        subreg.learn(data)


def test_misuse():
    with pytest.raises(InputError, match="no option 'colum'"):
        subreg.learn(["a"], colum=1)
    with pytest.raises(InputError, match="use accepts"):
        list(subreg.learn(["a"]).check("aa"))
    with pytest.raises(InputError, match="cannot be merged"):
        subreg.merge(subreg.learn(["a"]), subreg.learn([Tree("a")]))


@pytest.mark.parametrize("learner", ["mtsl", "cutia", "sl", "tsl", "sp", "robust", "weighted"])
def test_every_model_of_constraints_is_a_grammar(learner):
    assert isinstance(subreg.learn(["abc", "ebd"], learner), subreg.Grammar)
    assert not isinstance(subreg.load("regex:abc"), subreg.Grammar)


@pytest.mark.parametrize(("typed", "meant"), [("contxt", "context"), ("colum", "column")])
def test_a_mistyped_option_of_the_learner_or_the_reader_is_named(typed, meant):
    with pytest.raises(InputError, match=f"no option '{typed}'. Did you mean '{meant}'"):
        subreg.learn(["abc"], **{typed: 2})


def test_notes_from_workers_name_options_as_the_caller_does(write, caplog, capsys):
    files = [Path(write(name, "#ab#\n#ba#\n#aba#\n")) for name in ("one.txt", "two.txt")]
    with ThreadPoolExecutor(2) as executor:
        subreg.learn(files, executor=executor)
        assert caplog.text.count("add edge='#'") == 2
        with console.showing_status():
            subreg.learn(files, executor=executor)
    assert capsys.readouterr().err.count("add --edge '#'") == 2
