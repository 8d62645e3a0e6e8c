"""Repeats in a sample hide nothing, so they do not get a model past the measure of disclosure."""

import random

import pytest

import subreg
from subreg.formats.models.saved_models import model_disclosure

REPEATS = {
    "twice": lambda items: items * 2,
    "all but one twice": lambda items: items + items[1:],
    "some twice": lambda items: items + items[::5],
    "Zipfian": lambda items: [
        item for rank, item in enumerate(items, 1) for _ in range(len(items) // rank)
    ],
}
repeated = pytest.mark.parametrize("repeat", REPEATS.values(), ids=REPEATS)


def invented_words(count):
    generator = random.Random(0)
    syllable = "ptkbdgmnslrvhj", "aeiouy", ["", "", "", *"nslrt"]
    return ["".join(map(generator.choice, syllable * 3)) for _ in range(count)]


@repeated
@pytest.mark.parametrize("options", [{"k": 3}, {"context": 2}])
def test_a_grammar_that_accepts_little_but_its_words_is_withheld(repeat, options):
    model = subreg.learn(repeat(invented_words(100)), **options)
    assert model.expected_acceptance > 0.3
    assert "accepts few real items" in model_disclosure(model)


@repeated
@pytest.mark.parametrize("learner", ["mtsl", "cutia", "robust", "weighted"])
def test_trees_labelled_with_their_words_are_withheld(repeat, learner):
    words = invented_words(80)
    trees = [f"(S (N {a}) (V {b}))" for a, b in zip(words[:40], words[40:], strict=True)]
    assert model_disclosure(subreg.learn(repeat(trees), learner, input_format="brackets"))


@repeated
def test_a_grammar_of_trees_that_generalises_is_still_shared(repeat):
    generator = random.Random(0)

    def tree(depth):
        daughters = (tree(depth - 1) for _ in range(generator.randint(0, depth)))
        return f"({generator.choice('ABCDEF')} {' '.join(daughters)})"

    trees = [tree(3) for _ in range(150)]
    assert model_disclosure(subreg.learn(repeat(trees), input_format="brackets")) is None
