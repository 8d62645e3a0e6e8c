"""The stress paper's analysis of a sweep: pruning, counts of successes, and the regression."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple, TypeVar

from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.symbols import shortened
from subreg.experiments.plan import Setting
from subreg.experiments.regression import NoRegression, Regression, fit_regression
from subreg.formats.sheets.sweep_tables import Run, without_repeats

Group = TypeVar("Group", bound=Hashable)


class Tally(NamedTuple):
    runs: int
    learned: int
    gave_up: int
    # Wrong runs, by the side of their shortest counterexample.
    over: int
    under: int
    # How many targets were learned at least once, and how many were tried.
    targets_learned: int
    targets: int
    # The least sample, and the least length, from which something was learned.
    least_size: int | None
    least_length: int | None
    # Means of the graded scores, where there are any.
    target_accepted: float | None
    learned_wrong: float | None
    # The median, since one run may be infinitely far. None also if that is infinite.
    divergence: float | None


@dataclass(frozen=True, repr=False)
class Analysis:
    """All counts but `by_setting` are of the runs that pruning leaves."""

    overall: Tally
    # How many runs the sweeps in the table have yet to make.
    missing: int
    pruned_runs: int
    pruned_settings: list[Setting]
    by_setting: dict[Setting, Tally]
    # The settings of `kl`, or of whichever learner has the most that vary both k and l.
    grid: dict[Setting, Tally]
    # Of those, the one with the largest share of successes; of equals, the smallest.
    best: Setting | None
    # "size", or "length" if the samples were all words up to a length.
    amount: str
    # For the best setting of `kl`, and for each other learner.
    curves: dict[Setting, dict[int, Tally]]
    # By learner, and then by target.
    by_target: dict[str, dict[str, Tally]]
    regression: Regression | None
    no_regression: str | None

    def __repr__(self) -> str:
        return f"<analysis: {self.overall.learned:,} of {self.overall.runs:,} runs learned>"


def analyze_runs(runs: Sequence[Run], prune: bool = True) -> Analysis:
    """Pruning drops the settings of `kl` at which no target is learned from any sample."""
    if not runs:
        raise InputError("there are no runs to analyze: the table is empty below its header.")
    runs = list(map(_in_lower_case, runs))
    shortfalls = _shortfalls(runs)
    _require_one_spelling(runs, shortfalls)
    bare = [run for run in runs if run.seed is None and not run.sweep]
    if bare and _lost_their_seeds(bare):
        runs = bare + without_repeats([run for run in runs if run.seed is not None or run.sweep])
    else:
        runs = without_repeats(runs)
    groups = _groups(runs, _setting)
    by_setting = {setting: _tally(group) for setting, group in groups.items()}
    with_both = Counter(setting.learner for setting in by_setting if None not in setting)
    name = max(with_both, key=with_both.__getitem__, default=None)
    grid = {s: t for s, t in by_setting.items() if s.learner == name and None not in s}
    shares = {setting: t.learned / t.runs for setting, t in grid.items() if t.learned}
    best = max(shares, key=shares.__getitem__, default=None)
    pruned = {s: tally for s, tally in grid.items() if prune and best and not tally.learned}
    kept = [run for run in runs if _setting(run) not in pruned]

    by_length = all(run.length is not None for run in runs)
    curves = {
        setting: _tallies(group, lambda r: (r.length if by_length else r.size_asked or r.size) or 0)
        for setting, group in groups.items()
        if setting == best or setting not in grid
    }
    by_learner = _groups(kept, lambda run: run.learner)
    regression, reason = None, None
    try:
        if best is None:
            why = f"no run of `{name}` succeeded" if grid else "it is about `kl`'s settings"
            raise NoRegression(why)
        in_grid = [run for run in kept if _setting(run) in grid]
        regression = fit_regression(in_grid, (best.k or 0, best.l or 0))
    except NoRegression as refusal:
        reason = str(refusal)
    return Analysis(
        overall=_tally(kept),
        missing=sum(max(count, 0) for count in shortfalls.values()),
        pruned_runs=len(runs) - len(kept),
        pruned_settings=list(pruned),
        by_setting=by_setting,
        grid=grid,
        best=best,
        amount="length" if by_length else "size",
        curves=curves,
        by_target={name: _tallies(group, lambda r: r.target) for name, group in by_learner.items()},
        regression=regression,
        no_regression=reason,
    )


def _setting(run: Run) -> Setting:
    return Setting(run.learner, run.k, run.l)


def _order(key: Any) -> Any:
    return tuple(-1 if part is None else part for part in key) if isinstance(key, tuple) else key


def _groups(runs: Iterable[Run], key: Callable[[Run], Group]) -> dict[Group, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return {name: groups[name] for name in sorted(groups, key=_order)}


def _tallies(runs: Iterable[Run], key: Callable[[Run], Group]) -> dict[Group, Tally]:
    return {name: _tally(group) for name, group in _groups(runs, key).items()}


def _tally(runs: Sequence[Run]) -> Tally:
    learned = [run for run in runs if run.outcome == "learned"]
    errors = Counter(run.error for run in runs)
    accepted = [run.target_accepted for run in runs if run.target_accepted is not None]
    wrong = [run.learned_wrong for run in runs if run.learned_wrong is not None]
    bits = median([run.divergence for run in runs if run.divergence is not None] or [math.inf])
    return Tally(
        runs=len(runs),
        learned=len(learned),
        gave_up=sum(run.outcome == "gave_up" for run in runs),
        over=errors["over"],
        under=errors["under"],
        targets_learned=len({run.target for run in learned}),
        targets=len({run.target for run in runs}),
        least_size=min((run.size for run in learned if run.size is not None), default=None),
        least_length=min((run.length for run in learned if run.length is not None), default=None),
        target_accepted=fmean(accepted) if accepted else None,
        learned_wrong=fmean(wrong) if wrong else None,
        divergence=None if math.isinf(bits) else bits,
    )


def _in_lower_case(run: Run) -> Run:
    learner, outcome = run.learner.lower(), run.outcome.lower()
    error = run.error and run.error.lower()
    if (learner, outcome, error) == (run.learner, run.outcome, run.error):
        return run
    return run._replace(learner=learner, outcome=outcome, error=error)


def _shortfalls(runs: Sequence[Run]) -> dict[str, int]:
    """For each sweep that says how many runs it planned, how many more that is than it has."""
    present = _groups(runs, lambda run: run.sweep or "")
    planned = {stamp: stamp.partition("/")[2] for stamp in present}
    return {
        stamp: int(count) - len(set(map(Run.conditions, present[stamp])))
        for stamp, count in planned.items()
        if count.isdecimal()
    }


def _require_one_spelling(runs: Sequence[Run], shortfalls: dict[str, int]) -> None:
    """Targets may differ only in case if one sweep ran both, as with `regex:a` and `regex:A`."""

    def runs_of(name: str) -> set[tuple[Any, ...]]:
        return {
            (run.sweep, run.conditions()[1:4], run.size_asked, run.length, run.seed)
            for run in by_target[name]
            if run.sweep and shortfalls.get(run.sweep, 0) >= 0
        }

    by_target = _groups(runs, lambda run: run.target)
    spellings: dict[str, str] = {}
    for name in by_target:
        other = spellings.setdefault(name.casefold(), name)
        if other != name and runs_of(name).isdisjoint(runs_of(other)):
            raise InputError(
                f"the targets `{shortened(other)}` and `{shortened(name)}` differ only in case. "
                "If they are one, spell them alike; if not, rename one."
            )


def _lost_their_seeds(runs: Sequence[Run]) -> bool:
    """Without its seeds, a sweep has every run equally often, and with results that vary."""
    counts = Counter(map(Run.conditions, runs))
    times = len(runs) // len(counts)
    if set(counts.values()) != {times} or len(set(runs)) == len(counts):
        return False
    notes.warning("Every run is in the table %d times. These are taken as %d seeds.", times, times)
    return True
