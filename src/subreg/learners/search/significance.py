"""Whether a constraint has fewer exceptions than chance would give it."""

import math
from typing import Generic, NamedTuple, TypeVar

from subreg.matching.steps import Array

SIGNIFICANCE = 0.05

Tested = TypeVar("Tested")


class Finding(NamedTuple, Generic[Tested]):
    constraint: Tested
    # The numbers of the items that violate it, and how many would by chance.
    exceptions: Array
    expected: float
    # Of its description, in nats. A constraint that the user gave has none.
    length: float

    @property
    def log_p(self) -> float:
        return log_p_value(len(self.exceptions), self.expected, self.length)

    @property
    def is_significant(self) -> bool:
        return self.log_p < math.log(SIGNIFICANCE)


def poisson_gain(observed: float, expected: float) -> float:
    """In nats, how much likelier a count is at its own rate than at the expected one."""
    return expected - observed + observed * math.log((observed or 1) / (expected or 1))


def log_p_value(observed: float, expected: float, length: float) -> float:
    """Chernoff's bound on the chance of so few, times the number of descriptions as short."""
    return 0.0 if observed >= expected else min(0.0, length - poisson_gain(observed, expected))
