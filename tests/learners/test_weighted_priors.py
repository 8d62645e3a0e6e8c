"""The fit takes a short cut through the penalty. It must end where a literal one does."""

import random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from subreg.core.coded import Coded
from subreg.matching.steps import EDGE, Steps
from subreg.maxent.fitting import PAIR_SPREAD, TRIPLE_SPREAD, Fit, likeness
from subreg.maxent.shapes import CONSONANT, SHAPES, VOWEL, shapes_of

ALPHABET = ("", *"aikt")
SIDES = np.array([EDGE, VOWEL, VOWEL, CONSONANT, CONSONANT])
ALIKE = likeness(np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]], bool))


def steps_of(count):
    rng = random.Random(0)
    words = [rng.choices(ALPHABET[1:], [5, 2, 1, 3], k=rng.randint(1, 6)) for _ in range(count)]
    return Steps.of(Coded.spelled(ALPHABET, list(map(tuple, words))), len(ALPHABET))


def test_the_tables_are_those_of_the_objective_as_it_is_stated():
    steps, size = steps_of(25), len(ALPHABET)
    previous, shapes = steps.previous(), shapes_of(steps, SIDES)
    precision, in_tables = np.linalg.inv(ALIKE), (size + SHAPES) * size
    triples = np.unique((shapes * size + previous) * size + steps.symbols)

    def objective(numbers):
        pairs, by_shape = np.split(numbers[:in_tables].reshape(-1, size), [size])
        extras = np.zeros((SHAPES, size, size))
        extras.flat[triples] = numbers[in_tables:]
        chances = log_softmax(pairs[previous] + by_shape[shapes] + extras[shapes, previous], axis=1)
        penalty = (precision @ pairs @ precision * pairs).sum()
        penalty += (by_shape @ precision * by_shape).sum()
        fitted = chances[np.arange(len(chances)), steps.symbols].sum()
        return (penalty / PAIR_SPREAD**2 + (extras**2).sum() / TRIPLE_SPREAD**2) / 2 - fitted

    literal = minimize(objective, np.zeros(in_tables + len(triples)))
    fit = Fit(steps, 2, ALIKE, SIDES)
    reached = fit.improve(400, 1e-13).fun
    found = np.append(np.vstack([*fit.local.tables, fit.local.by_shape]), fit.local.extras)
    assert [reached, objective(found)] == pytest.approx([literal.fun] * 2)
    assert found == pytest.approx(literal.x, abs=0.01)
