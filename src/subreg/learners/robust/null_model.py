"""What chance would put at each step of the data, given the bans so far. Nothing is simulated."""

import numpy as np

from subreg.learners.robust.events import Events, Shape
from subreg.matching.kernels.counts import step_counts
from subreg.matching.steps import EDGE, Array, different_rows, numbered

# A table of factors has at most so many cells. The symbols that do not fit are the rarest.
MAX_CELLS = 2**18


class NullModel:
    """At each step, a choice among the symbols and the end that no ban rules out there.

    The odds depend on nothing else that came before. They are scaled so that each symbol is as
    frequent as in the data, and each stage as often the last. Codes go from the commonest down.
    """

    def __init__(self, events: Events) -> None:
        self.events, steps = events, events.steps
        # A step that breaks a ban is no evidence for or against another, so its count becomes 0.
        self._counts = steps.counts
        # Each step has a pattern, which is a row of the choices that are allowed.
        self._allowed = np.ones((1, steps.size), np.bool_)
        self._patterns = np.zeros(len(steps.symbols), np.int64)
        # The odds of each symbol; and by stage, those of going on and of ending.
        self._odds = np.append(0, np.full(steps.size - 1, 1 / steps.size))
        self._by_stage = np.ones((events.stages.max() + 1, 2))
        self._rescale()

    def ban(self, rows: Array, numbers: Array) -> None:
        """Rule out the choices in each step's row."""
        which, firsts = numbered(self._patterns * len(rows) + numbers)
        masks = self._allowed[self._patterns[firsts]] & ~rows[numbers[firsts]]
        self._allowed, same = different_rows(masks)
        self._patterns = same[which]
        self._counts = self._counts * ~rows[numbers, self.events.steps.symbols]
        self._rescale()

    def expected_items(self, rows: Array, numbers: Array) -> float:
        """How many items would have a step at which chance makes a choice in that step's row."""
        odds = ((self._allowed * self._odds) @ rows.T)[self._patterns, numbers]
        shares = self._shares[:, 0] * odds + self._shares[:, 1] * rows[numbers, EDGE]
        spared = np.multiply.reduceat(1 - shares, self.events.starts)
        return float((1 - spared).mean()) * self.events.items

    def counts(self, tier: Array, shape: Shape) -> tuple[Array, Array, Array]:
        """The tier's commonest codes, and the observed and expected counts of their factors."""
        codes = np.flatnonzero(tier)[: round(MAX_CELLS ** (1 / shape.width))]
        # The last place is for the rest of the tier, whose counts are not kept.
        base, places = len(codes) + 1, np.where(tier, len(codes), -1)
        places[codes] = np.arange(len(codes))
        tables = np.zeros((2, 2 * base ** (shape.width - 1), base))
        step_counts(
            self.events.rows(places, base, shape), places, self.events.steps.symbols, self._counts,
            self._patterns, self._shares, self._allowed.take(codes, axis=1) * self._odds[codes],
            *tables,
        )  # fmt: skip
        kept = (slice(len(codes)),) * shape.width
        observed, expected = (self.events.table(table, shape)[kept] for table in tables)
        return codes, observed, expected

    def adjacent(self, codes: Array, shape: Shape) -> tuple[Array, Array]:
        """The observed and expected counts of those factors of these codes that skip nothing."""
        if shape not in self._adjacent:
            everything = np.ones(self.events.steps.size, np.bool_)
            self._adjacent[shape] = [
                np.pad(table, (0, 1)) for table in self.counts(everything, shape)[1:]
            ]
        tables = self._adjacent[shape]
        cells = np.ix_(*[codes.clip(max=len(tables[0]) - 1)] * shape.width)
        return tables[0][cells], tables[1][cells]

    def _rescale(self) -> None:
        symbols, size = self.events.steps.symbols, len(self._by_stage)
        states, firsts = numbered(self._patterns * size + self.events.stages)
        stages, patterns = self.events.stages[firsts], self._patterns[firsts]
        counts = np.bincount(states, self._counts)
        by_symbol = np.bincount(symbols, self._counts, len(self._odds))
        by_stage = np.bincount(2 * self.events.stages + (symbols == EDGE), self._counts, 2 * size)

        def shares() -> tuple[Array, Array]:
            """By state: what a symbol's odds are multiplied by; the chance to go on, and to end."""
            odds = np.column_stack([self._allowed @ self._odds, self._allowed[:, EDGE]])[patterns]
            totals = (odds * self._by_stage[stages]).sum(axis=1, keepdims=True)
            factors = _ratio(self._by_stage[stages], totals)
            return factors[:, 0], factors * odds

        # One round of scaling after each ban is enough, since the rounds add up.
        expected = [np.bincount(stages, counts * share, size) for share in shares()[1].T]
        self._by_stage *= _ratio(by_stage.reshape(size, 2), np.column_stack(expected))
        chances = np.bincount(patterns, counts * shares()[0]) @ self._allowed
        self._odds[1:] = _ratio(by_symbol, chances)[1:]
        factors, both = shares()
        self._shares: Array = np.column_stack([factors, both[:, 1]])[states]
        self._adjacent: dict[Shape, list[Array]] = {}


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))
