"""The learner for real data: classes of symbols, significance, and exceptions."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_MAX_EXCEPTIONS, TREEBANK_MAX_EXCEPTIONS
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened
from subreg.learners.learner import (
    CONSTRAINTS_HELP,
    FEATURES_HELP,
    TIER_HELP,
    Learner,
    option,
    width_option,
)

if TYPE_CHECKING:
    from subreg.core.model import Model
    from subreg.core.samples import Sample


@dataclass(frozen=True)
class Robust(Learner):
    """For real, noisy data: bans what is far rarer than chance, and allows a few exceptions.

    Expected counts are exact, under the bans found before; `docs/methods/real-data.md` gives the
    method. The search is greedy, so it promises no target. It does promise that at most
    `max_exceptions` of the different items, rounded up, are rejected. It uses no random numbers,
    and the order of the items changes nothing. Time is about the sample's size times the number of
    constraints.
    """

    k: int = width_option(2, 3)
    features: Any = option(None, FEATURES_HELP, "FILE|NAME")
    max_exceptions: float | str | None = option(
        None,
        "the share of the training items that the grammar may reject, as 2% or 0.02; by default "
        f"{DEFAULT_MAX_EXCEPTIONS:.0%}, or {TREEBANK_MAX_EXCEPTIONS:.0%} with --label all",
        "SHARE",
    )
    tier: Any = option(None, TIER_HELP, "SYMBOLS", repeatable=True)
    constraints: Any = option(None, CONSTRAINTS_HELP, "FILE")
    daughters: bool | None = option(
        None,
        "also limit how many daughters of a kind a node has; on by default if labels are bundles "
        "of features",
    )

    streams = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_exceptions is None:
            return None
        text = str(self.max_exceptions).strip()
        with suppress(ValueError):
            share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
            if 0 <= share <= 0.5:
                return object.__setattr__(self, "max_exceptions", share)
        refusal = "%s takes a share of the items, from 0 to 50%%, written as 2%% or 0.02; not %s."
        raise InputError(Sentence(refusal, Option("max_exceptions"), shortened(text)))

    def learn(self, sample: Sample) -> Model[Any]:
        from subreg.core.compiler import one_thread
        from subreg.learners.robust.training import learn_robust

        with one_thread():
            return learn_robust(sample, self)
