"""Movement in Minimalist dependency trees, and the order of their words."""

from collections import Counter

import pytest

import subreg
from helpers import EXAMPLES
from subreg.core.errors import InputError

LEXICON = EXAMPLES / "english.lexicon"


@pytest.mark.parametrize(
    ("tree", "sentence"),
    [
        ("(see::D+:D+:V- (we::D-) (the::N+:D- (cat::N-)))", "we see the cat"),
        ("(::T+:C- (will::V+:nom+:T- (fall::D+:V- (he::D-:nom-))))", "he will fall"),
        # The mover is spoken where it lands last, with all that is in it.
        (
            "(do::T+:wh+:C- (::V+:nom+:T- (say::C+:D+:V- (you::D-:nom-) (::T+:C- (will::V+:nom+:T-"
            " (fall::D+:V- (which::N+:D-:nom-:wh- (cat::N-))))))))",
            "which cat do you say will fall",
        ),
        # The object shifts in front of its verb before the subject joins.
        ("(sees::D+:acc+:D+:V- (she::D-) (him::D-:acc-))", "she him sees"),
        # A remnant moves without what has left it.
        (
            "(has::T+:top+:C- (::V+:scr+:T- (read::D+:V-:top- (it::D-:scr-))))",
            "read has it",
        ),
        # A mover that never lands stays in its place.
        ("(see::D+:D+:V- (we::D-) (who::D-:wh-))", "we see who"),
    ],
)
def test_spoken_order(tree, sentence):
    assert subreg.spoken(tree) == sentence


def test_sampled_trees_are_spoken_with_each_word_once(run):
    lines = run("sample", LEXICON, "-n", 200, "--spoken", "--json").json_lines
    for line in lines:
        labels = line["tree"].replace("(", " ").replace(")", " ").split()
        words = Counter(filter(None, (label.partition("::")[0] for label in labels)))
        assert Counter(line["sentence"].split()) == words
        if "wh+" in labels[0]:
            assert line["sentence"].startswith("wh")
    plain = run("sample", LEXICON, "-n", 200, "--spoken").out.splitlines()
    assert plain == [line["sentence"] for line in lines]


def test_only_minimalist_trees_are_spoken(run):
    with pytest.raises(InputError, match="only a Minimalist tree"):
        subreg.spoken("(S (NP he) (VP left))")
    assert "is for Minimalist trees" in run("sample", "regex:ab", "--spoken").err


def test_paths_leave_out_movement_for_case():
    tree = (
        "(do::T+:wh+:C-:root (::V+:nom+:T- (say::C+:D+:V- (you::D-:nom-) (that::T+:C-"
        " (see::D+:T- (who::D-:wh-))))))"
    )
    (path,) = subreg.gap_paths([tree])
    assert path[:3] == (("C", "T", "V", "C=that", "T", "D"), "who", "who do you say that see")


def test_trees_without_selectors():
    tree = "(top (::wh+:C- (::D-:nom-) (that::C- (who::D-:wh-))))"
    (path,) = subreg.gap_paths([tree], split_labels=":")
    assert path.labels == ("C", "C=that", "D")
