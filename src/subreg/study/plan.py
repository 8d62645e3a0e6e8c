"""What a sweep runs. The defaults are those of the stress paper."""

import hashlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.learners import MERGERS
from subreg.automata.random_words import Lengths
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_RUNS
from subreg.tiers.learners import TIER_LEARNERS

PAPER_CONTEXTS = tuple(range(11))
PAPER_SIZES = (*range(10, 100, 10), *range(100, 501, 50))
SAMPLINGS = ("shortest", "covering", "random", "representative")


class Setting(NamedTuple):
    learner: str
    k: int | None = None
    l: int | None = None


class Amount(NamedTuple):
    """A number of words, or all words up to a length; neither if the sample sets its size."""

    size: int | None = None
    length: int | None = None


@dataclass(frozen=True)
class Plan:
    settings: tuple[Setting, ...]
    amounts: tuple[Amount, ...]
    sampling: str
    seeds: tuple[int | None, ...]
    word_lengths: Lengths | None
    until_learned: bool
    max_states: int

    def __post_init__(self) -> None:
        if self.sampling not in SAMPLINGS:
            raise InputError(f"--sampling takes one of: {', '.join(SAMPLINGS)}.")
        if not (self.settings and self.amounts and self.seeds):
            raise InputError("a list of learners, contexts, sizes, lengths or seeds is empty.")
        for setting in self.settings:
            if setting.learner not in (*MERGERS, *TIER_LEARNERS):
                names = ", ".join((*MERGERS, *TIER_LEARNERS))
                raise InputError(f"a sweep has no learner {setting.learner!r}. Use: {names}.")
            if self.sampling == "representative" and setting.learner in MERGERS:
                raise InputError(
                    f"a representative sample is for one of {', '.join(TIER_LEARNERS)}; "
                    f"not for {setting.learner}."
                )
            if setting.learner == "complete" and self.sampling != "shortest":
                raise InputError("`complete` needs every short word. Use --sampling shortest.")
        if self.amounts[0].length is not None and self.sampling != "shortest":
            raise InputError("--lengths takes every word up to a length. Leave --sampling out.")

    def stamp(self, targets: Mapping[str, Acceptor]) -> str:
        """Tells this sweep's rows from any other's, and says how many there will be."""
        count = len(targets) * len(self.settings) * len(self.amounts) * len(self.seeds)
        require_run_count(count)
        machines = [(name, list(m.arcs()), m.finals()) for name, m in sorted(targets.items())]
        plain = [[tuple(s) for s in self.settings], [tuple(a) for a in self.amounts]]
        digest = hashlib.sha256(ascii([plain, astuple(self)[2:], machines]).encode()).hexdigest()
        return f"s{digest[:10]}" + ("" if self.until_learned else f"/{count}")


def require_run_count(count: int) -> None:
    if count > MAX_RUNS:
        raise LimitExceeded(f"the sweep is over the limit of {MAX_RUNS:,} runs. Split it in parts.")
