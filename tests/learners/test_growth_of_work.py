"""Jobs that grow faster than their input: they succeed, or are refused before the work."""

import random
from itertools import islice, product

import numpy as np
import pytest

import subreg
from subreg.constraints.pairs import named_pair
from subreg.core.coded import Coded
from subreg.grammars.contexts.pairs import paired
from subreg.grammars.contexts.tier_choice import _Description
from subreg.languages.sampling import word_search
from subreg.learners.bundles import exact
from subreg.learners.red_blue.coding import EDSM
from subreg.learners.red_blue.merging import Merger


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
    monkeypatch.delattr(exact._IntervenerSets, "most_general")
    with pytest.raises(subreg.LimitExceeded, match="with 4 features, over 2,000 constraints"):
        learned(4)


def test_bufia_refuses_four_features_on_290_finnish_sentences(run, write, data):
    sentences = (data / "ud/finnish-tdt/fi_tdt-ud-dev.conllu").read_text("utf-8").split("\n\n")
    treebank = write("fi.conllu", "\n\n".join(sentences[:290]) + "\n\n")
    result = run("learn", treebank, "--learner", "bufia", "--label", "all", "--max-features", 4)
    assert (result.status, "Lower --max-features" in result.err) == (2, True)


def random_words(seed, count, alphabet, longest):
    generator = random.Random(seed)
    lengths = generator.choices(range(longest + 1), k=count)
    return sorted({tuple(generator.choices(alphabet, k=length)) for length in lengths})


@pytest.mark.parametrize(("k", "context"), [(2, 2), (3, 2), (2, None), (3, None)])
@pytest.mark.parametrize("seed", range(3))
def test_the_search_for_words_finds_just_those_that_check_accepts(seed, k, context):
    model = subreg.learn(random_words(seed, 25, "abc", 6), k=k, context=context)
    every = [word for length in range(7) for word in product("abc", repeat=length)]
    accepted = [tuple(v.item.symbols) for v in model.check(every, 0) if v.accepted]
    assert list(word_search.words_in_order(model, 6, None, 1)) == accepted
    walked = word_search.random_walks(model, 20, word_search.Lengths.parse("0..6"), seed)
    assert set(walked) <= set(accepted)


def test_the_words_of_a_sparse_context_model_are_found_without_trying_every_symbol():
    words = random_words(0, 1_000, [f"s{n}" for n in range(40)], 8)
    model = subreg.learn(words, context=2)
    # The least budget, which trying all 40 symbols after each beginning would overrun.
    found = list(islice(word_search.words_in_order(model, None, None, 1), 2 * len(words)))
    assert set(words) <= set(found)


@pytest.mark.parametrize("seed", range(3))
def test_edsm_skips_only_merges_that_cannot_be_chosen(seed):
    alphabet = tuple("abcdefgh")
    words = random_words(seed, 500, alphabet, 7)
    labels = np.random.RandomState(seed).choice([1, -1], len(words))
    quick, thorough = (Merger(Coded.spelled(alphabet, words), labels, EDSM) for _ in range(2))
    # When scores are asked for, each merge that may succeed is tried.
    expected = thorough.steered([], 200, 2_000)
    assert np.array_equal(quick.merged().arcs, expected.arcs)
    assert quick.steps < thorough.steps


@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_description_by_a_tier_is_as_long_as_its_definition_says(k):
    words = list(map(paired, random_words(k, 30, "abc", 6)))
    sample, generator = _Description(words, k), np.random.RandomState(k)
    for share in (0, 0.3, 0.7, 1):
        flags = np.append(True, generator.rand(len(sample.names)) < share)
        tier = {name for name, on in zip(sample.names, flags[1:], strict=True) if on}
        steps, endings = [], set()
        for word in words:
            history = (None,) * (k - 1)
            for name in word:
                steps.append((history, named_pair(name)[0], name))
                history = (*history, name)[1:] if name in tier else history
            endings.add(history)
        bits = 0
        for history, left in {step[:2] for step in steps}:
            after = {name for name in sample.names if named_pair(name)[0] == left}
            last = {name for name in after - tier if named_pair(name)[1] is None}
            taken = [name for *state, name in steps if state == [history, left]]
            allowed = (set(taken) | (after - tier - last)) | (last if history in endings else set())
            bits += len(after & tier) + len(last) + len(taken) * np.log2(len(allowed))
        assert sample.bits(flags) == pytest.approx(bits)
