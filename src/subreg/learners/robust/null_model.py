"""What chance would put at each step of the data, given the bans so far. Nothing is simulated."""

import numpy as np

from subreg.learners.robust.events import Events, Shape, Violations
from subreg.matching.kernels.counts import step_counts
from subreg.matching.steps import EDGE, Array, different_rows, numbered

# A table of factors has at most so many cells. The symbols that do not fit are the rarest.
MAX_CELLS = 2**18

_SortedSteps = tuple[tuple[Array, Array, Array, Array, Array], Array]


class NullModel:
    """At each step, a choice among the symbols and the end that no ban rules out there.

    The odds depend on nothing else that came before. They are scaled so that each symbol is as
    frequent as in the data, and each stage as often the last. Codes go from the commonest down.
    """

    def __init__(self, events: Events) -> None:
        self.events, steps = events, events.steps
        # A step that breaks a ban is no evidence for or against another, so its count becomes 0.
        self._counts = steps.counts.copy()
        stages = events.stages.max() + 1
        # Each step is in a state. That has a stage, and a pattern: a row of the allowed choices.
        self._allowed = np.ones((1, steps.size), np.bool_)
        self._states, self._stages = events.stages, np.arange(stages)
        self._patterns = np.zeros(stages, np.int64)
        # The odds of each symbol; and by stage, those of going on and of ending.
        self._odds = np.append(0, np.full(steps.size - 1, 1 / steps.size))
        self._by_stage = np.ones((stages, 2))
        self._by_pattern: _SortedSteps | None = None
        self._symbol_counts, self._stage_counts = self._totals(np.arange(len(steps.symbols)))
        self._rescale()

    def ban(self, violations: Violations) -> None:
        """Rule out the choices in each step's row."""
        rows, numbers, broken = violations
        pairs = self._states * len(rows) + numbers
        present = np.flatnonzero(np.bincount(pairs))
        old, row = np.divmod(present, len(rows))
        which, firsts = numbered(self._patterns[old] * len(rows) + row)
        masks = self._allowed[self._patterns[old[firsts]]] & ~rows[row[firsts]]
        self._allowed, same = different_rows(masks)
        patterns, stages = same[which], self._stages[old]
        states = np.zeros(present[-1] + 1, np.int64)
        states[present], firsts = numbered(patterns * len(self._by_stage) + stages)
        self._states, self._patterns, self._stages = states[pairs], patterns[firsts], stages[firsts]
        by_symbol, by_stage = self._totals(broken)
        self._symbol_counts -= by_symbol
        self._stage_counts -= by_stage
        self._counts[broken] = 0
        self._rescale()

    def expected_items(self, violations: Violations) -> float:
        """How many items would have a step at which chance makes a choice in that step's row."""
        rows, numbers, _ = violations
        odds = ((self._allowed * self._odds) @ rows.T)[self._patterns]
        shares = self._going_on[:, None] * odds + self._ending[:, None] * rows[:, EDGE]
        spared = self.events.products((1 - shares).take(self._states * len(rows) + numbers))
        return float((1 - spared).mean()) * self.events.items

    def counts(self, tier: Array, shape: Shape) -> tuple[Array, Array, Array]:
        """The tier's commonest codes, and the observed and expected counts of their factors."""
        codes = np.flatnonzero(tier)[: round(MAX_CELLS ** (1 / shape.width))]
        # The last place is for all other symbols, whose counts are not kept.
        base, places = len(codes) + 1, np.where(tier, len(codes), -1)
        places[codes] = np.arange(len(codes))
        tables = np.zeros((2, 2 * base ** (shape.width - 1), base))
        self._by_pattern = self._by_pattern or self._sorted_steps()
        step_counts(
            self.events.rows(places, base, shape), (places % base).astype(np.uint32),
            *self._by_pattern, self._allowed.take(codes, axis=1) * self._odds[codes], *tables,
        )  # fmt: skip
        kept = (slice(len(codes)),) * shape.width
        observed, expected = (self.events.table(table, shape)[kept] for table in tables)
        return codes, observed, expected

    def adjacent(self, codes: Array, shape: Shape) -> tuple[Array, Array]:
        """The observed and expected counts of those factors of these codes that skip nothing."""
        if shape not in self._adjacent:
            everything = np.ones(self.events.steps.size, np.bool_)
            tables = self.counts(everything, shape)[1:]
            self._adjacent[shape] = np.array([np.pad(table, (0, 1)) for table in tables])
        both = self._adjacent[shape]
        for axis in range(1, both.ndim):
            both = both.take(codes, axis, mode="clip")
        return both[0], both[1]

    def _sorted_steps(self) -> _SortedSteps:
        """The steps as `step_counts` takes them, and where those of each pattern begin."""
        # NumPy sorts small integers in linear time.
        patterns = self._patterns.astype(np.min_scalar_type(len(self._allowed)))[self._states]
        order = np.argsort(patterns, kind="stable")
        states, counts = self._states[order], self._counts[order]
        weights = counts * self._going_on[states], counts * self._ending[states]
        bounds = np.append(0, np.bincount(patterns).cumsum())
        symbols = self.events.steps.symbols[order].astype(np.uint32)
        return (order.astype(np.uint32), symbols, counts, *weights), bounds

    def _totals(self, steps: Array) -> tuple[Array, Array]:
        """The counts of these steps by symbol; and by stage, of those that go on and that end."""
        symbols, counts = self.events.steps.symbols[steps], self._counts[steps]
        cells = 2 * self.events.stages[steps] + (symbols == EDGE)
        by_stage = np.bincount(cells, counts, self._by_stage.size).reshape(-1, 2)
        return np.bincount(symbols, counts, len(self._odds)), by_stage

    def _rescale(self) -> None:
        stages, patterns, size = self._stages, self._patterns, len(self._by_stage)
        counts = np.bincount(self._states, self._counts)

        def shares() -> tuple[Array, Array]:
            """By state: what a symbol's odds are multiplied by; the chance to go on, and to end."""
            odds = np.column_stack([self._allowed @ self._odds, self._allowed[:, EDGE]])[patterns]
            totals = (odds * self._by_stage[stages]).sum(axis=1, keepdims=True)
            factors = _ratio(self._by_stage[stages], totals)
            return factors[:, 0], factors * odds

        # One round of scaling after each ban is enough, since the rounds add up.
        expected = [np.bincount(stages, counts * share, size) for share in shares()[1].T]
        self._by_stage *= _ratio(self._stage_counts, np.column_stack(expected))
        chances = np.bincount(patterns, counts * shares()[0]) @ self._allowed
        self._odds[1:] = _ratio(self._symbol_counts, chances)[1:]
        self._going_on, both = shares()
        self._ending = both[:, 1]
        self._by_pattern = None
        self._adjacent: dict[Shape, Array] = {}


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))
