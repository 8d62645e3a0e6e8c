"""`weighted` at its edges: symbols that training lacked, huge counts, and impossible requests."""

import random
from itertools import product

import numpy as np
import pytest

import subreg
from helpers import EXAMPLES
from subreg.core.coded import Coded
from subreg.core.compiler import one_thread
from subreg.matching.steps import Steps
from subreg.matching.stepwise import Term, violation_counts
from subreg.maxent import fitting, nonce
from subreg.maxent.fitting import Fit, likeness

TABLE = ",syl,back,round\no,+,+,+\ne,+,-,-\nk,-,+,-\np,-,-,+\n"
FRONT, BACK = "ö,+,-,-\n", "ö,+,+,+\n"


@pytest.fixture
def harmony(write):
    """A model that bans disharmony, from the same words and a table with some more rows."""
    words = ["kopo", "poko", "kepe", "peke", "ko", "pe", "ok", "ep"] * 20
    bans = write("bans.grammar", "*[αback][-αback] on [+syl]\n")

    def learned(rows):
        table = write("table.csv", TABLE + rows)
        return subreg.learn(words, "weighted", features=table, constraints=bans)

    return learned


@pytest.mark.parametrize(
    ("first", "second", "sides"),
    [
        (FRONT, "", (True, False)),
        (FRONT, BACK, (True, True)),
        (FRONT, FRONT + "ø,+,-,-\n", (False, True)),
        (FRONT, FRONT, (False, False)),
    ],
)
def test_compare_agrees_with_check_on_symbols_that_training_lacked(harmony, first, second, sides):
    models = harmony(first), harmony(second)
    comparison = subreg.compare(*models)
    assert tuple(word is not None for word in comparison) == sides
    for word, (one, other) in zip(comparison, (models, models[::-1]), strict=True):
        assert word is None or (one.accepts(word) and not other.accepts(word))


def test_a_symbol_that_training_lacked_is_compared_with_any_model(harmony):
    assert subreg.compare(harmony(FRONT), "regex:(k|p|o)*|(k|p|e|ö)*").equivalent
    assert subreg.compare(harmony(FRONT), "regex:(k|p|o)*|(k|p|e)*") == (("ö",), None)


def zipf_fit(most):
    generator = random.Random(0)
    words = sorted({tuple(generator.choices("abcdefghijkl", k=5)) for _ in range(40)})
    counts = most / np.arange(1, len(words) + 1)
    steps = Steps.of(Coded.spelled(("", *"abcdefghijkl"), words), 13, counts)
    return Fit(steps, 3, likeness(np.zeros((0, 13), np.bool_)))


@pytest.mark.parametrize("most", [10**5, 10**6, 10**7])
def test_a_fit_to_large_counts_goes_on_to_the_optimum(most):
    with one_thread():
        cut_short, fit = zipf_fit(most).improve(400), zipf_fit(most)
        assert fit.refit()
        reached = fit.improve(1).fun
        gained, left = cut_short.fun - reached, reached - fit.improve(400, 0).fun
    assert gained > 100
    assert left < gained / 100


def test_a_fit_that_is_cut_short_says_so(run, write, monkeypatch):
    sheet = write("counts.tsv", "pata\t100000\ntaka\t50000\nkapi\t33333\n")
    learn = "learn", sheet, "--count-column", 2, "--learner", "weighted", "-k", 3, "-o", "m.json"
    assert "converge" not in run(*learn).err
    monkeypatch.setattr(fitting, "_USUAL", (2, 0))
    monkeypatch.setattr(fitting, "_CAREFUL", (1, 0))
    assert run(*learn).err.count("The fit did not converge") == 1
    assert "The fit did not converge" in run("explain", "m.json", "*i k i on {i k}").err


@pytest.fixture(scope="module")
def model():
    features = EXAMPLES / "lexicon-features.csv"
    return subreg.learn(EXAMPLES / "lexicon.txt", "weighted", features=features)


@pytest.mark.parametrize(
    ("violates", "template"),
    [("*⋊ ⋉ on []", None), ("*⋊ ⋉ on [+syllabic]", "CVC"), ("*a a on {a}", "CVCC")],
)
def test_a_constraint_that_no_nonce_word_can_violate_is_refused(model, violates, template):
    with pytest.raises(subreg.InputError, match=r"no word of one or more symbols.* can violate"):
        subreg.nonce_words(model, 5, violates=violates, template=template)


def test_words_that_cannot_get_their_violation_are_not_grown_for_ever(harmony, monkeypatch):
    lengths, take = [], nonce._Memory.take
    monkeypatch.setattr(nonce._Memory, "take", lambda *given: (lengths.append(1), take(*given)))
    # Each word of this shape violates it twice.
    assert not subreg.nonce_words(harmony(""), 10_000, template="k k k", violates="*k k on {k}")
    assert len(lengths) < 100


def test_whether_a_template_can_violate_a_term_is_as_trying_all_its_words():
    generator, alphabet, answers = np.random.RandomState(0), ("", "a", "b", "c"), set()
    for _ in range(300):
        tier = np.append(True, generator.rand(3) < 0.7)
        positions = (generator.rand(generator.randint(1, 4), 4) < 0.6) & tier
        positions[:, 0] = False
        for end in (0, -1):
            if len(positions) > 1 and generator.rand() < 0.3:
                positions[end] = [True, False, False, False]
        slots = [generator.choice(3, generator.randint(1, 3)) + 1 for _ in range(3)]
        template = np.array([np.isin(range(4), slot) for slot in [*slots, [0]]])
        words = [tuple(alphabet[code] for code in word) for word in product(*slots)]
        term = Term(tier, positions[None])
        expected = violation_counts(Coded.spelled(alphabet, words), 4, [term]).any()
        assert nonce.can_be_violated(term, template) == expected
        answers.add(expected)
    assert answers == {True, False}
