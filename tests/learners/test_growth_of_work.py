"""Jobs that grow faster than their input: they succeed, or are refused before the work."""

import random

import pytest

import subreg
from subreg.learners.bundles import exact


def bundle_trees(seed):
    generator = random.Random(seed)

    def label():
        return ":".join(generator.sample("abcdefghijkl", 4))

    return [[label(), [label(), label(), label()]] for _ in range(6)]


@pytest.mark.parametrize(("seed", "daughters"), [(0, None), (1, None), (2, True)])
def test_bufia_takes_fewer_features_if_too_many_constraints_hold(monkeypatch, seed, daughters):
    def learned(most):
        options = {"split_labels": ":", "max_features": most, "daughters": daughters}
        return subreg.learn(bundle_trees(seed), "bufia", **options)

    with_three = learned(3)
    monkeypatch.setattr(exact, "MAX_SISTER_CONSTRAINTS", 2_000)
    by_default = learned(None)
    assert by_default.training.settings["max_features"] == 3
    assert list(by_default.constraints()) == list(with_three.constraints())
    monkeypatch.delattr(exact._Sets, "most_general")
    with pytest.raises(subreg.LimitExceeded, match="with 4 features, over 2,000 constraints"):
        learned(4)


def test_bufia_refuses_four_features_on_290_finnish_sentences(run, write, data):
    sentences = (data / "ud/finnish-tdt/fi_tdt-ud-dev.conllu").read_text("utf-8").split("\n\n")
    treebank = write("fi.conllu", "\n\n".join(sentences[:290]) + "\n\n")
    result = run("learn", treebank, "--learner", "bufia", "--label", "all", "--max-features", 4)
    assert (result.status, "Lower --max-features" in result.err) == (2, True)
