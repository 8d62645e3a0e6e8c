"""Sweeps and their analysis."""

import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

from subreg.api.data import Data
from subreg.api.learning import configured, with_files
from subreg.api.models import AnyModel, FileName, ModelLike
from subreg.api.natural import RandomWordOptions, Shares, note_unusable
from subreg.api.stress import HEINZ, stress_catalogue
from subreg.api.targets import minimal_targets, with_given_samples
from subreg.core.abilities import usual_sizes
from subreg.core.errors import InputError, checks_keywords
from subreg.core.keywords import one_or_several
from subreg.core.limits import DEFAULT_MAX_STATES, MAX_RUNS
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.experiments.analysis import Analysis, analyze_runs
from subreg.experiments.plan import (
    PAPER_SIZES,
    SAMPLINGS,
    Amount,
    Plan,
    Setting,
    TreeTarget,
    other_options,
    require_run_count,
)
from subreg.experiments.sweep import run_sweep
from subreg.experiments.workers import Portable, chosen_executor
from subreg.formats.inputs import guarding_inputs
from subreg.formats.sheets.sweep_tables import Run, read_runs
from subreg.languages.sampling.labelled import kind_of_bad_words
from subreg.languages.sampling.random_words import DEFAULT_LENGTHS, Lengths
from subreg.learners.learner import Learner
from subreg.learners.registry import DEFAULT_SWEPT, LearnerLike, as_learner, with_options
from subreg.learners.registry import labelled as by_labels

Numbers = int | Iterable[int] | None

_RANDOM_SEEDS = range(10)


@checks_keywords
@guarding_inputs()
def sweep(
    targets: FileName | Iterable[FileName] | Mapping[str, ModelLike] | None = None,
    output: FileName | None = None,
    *,
    learners: LearnerLike | Iterable[LearnerLike] = DEFAULT_SWEPT,
    k: Numbers = None,
    l: Numbers = None,
    sizes: Numbers = None,
    lengths: Numbers = None,
    sampling: str = "shortest",
    samples: Data | Mapping[str, Data] | None = None,
    seeds: Numbers = None,
    word_lengths: str | None = None,
    weight_shares: Shares = None,
    zipf: int | None = None,
    errors: float | None = None,
    lexicon: Data | None = None,
    labelled: bool = False,
    near_misses: bool = False,
    until_learned: bool = False,
    max_states: int = DEFAULT_MAX_STATES,
    weighted_acceptor: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> list[Run]:
    """Give each learner samples of each target, and record whether it learns the target.

    `targets` are files, folders of files, or automata by name; without them, `heinz:NAME` for
    each stress system of the catalogue. The defaults are the stress paper's grid. Rows go to the
    CSV file `output` as they finish, and the same call resumes it. `options` go to the learners
    that take them.

    Random words take the options of `sample`, from `word_lengths` to `lexicon`. A learner that
    needs bad words gets each good one garbled by a few edits or, with `labelled` or `near_misses`,
    the bad words that `sample` then draws.

    `samples` are your own words instead of drawn ones: data for every target, or data by the
    target's name, or a folder with a file named after each. `sizes` then takes their first words.

    The work runs in `jobs` processes (by default, one for each core); on the Dask cluster at
    `scheduler`; or on your `executor`, of which `jobs` then gives the number of workers. A script
    that uses processes must call this under `if __name__ == "__main__":`.

    >>> runs = sweep({"ab": "regex:(ab)+"}, k=[0, 1], l=0, sizes=5, jobs=1)
    >>> [(run.k, run.outcome) for run in runs]
    [(0, 'wrong'), (1, 'learned')]
    """
    randomness = RandomWordOptions(word_lengths, weight_shares, zipf, errors, lexicon)
    randomness.require_random(sampling == "random", "sampling")
    if samples is not None and (sampling != "shortest" or lengths is not None):
        message = "%s gives the words. Leave out %s and %s."
        raise InputError(Sentence(message, *map(Option, ("samples", "sampling", "lengths"))))
    if sampling not in SAMPLINGS:
        raise InputError(Sentence("%s takes one of: %s.", Option("sampling"), ", ".join(SAMPLINGS)))
    sampling, random = sampling if samples is None else "given", sampling == "random"
    given = list(one_or_several(learners))
    chosen, reading = configured(list(map(as_learner, given)), options)
    if reading.options() and samples is None and lexicon is None:
        names = min(reading.options()), "samples", "lexicon"
        raise InputError(Sentence("%s is for reading %s or %s. Leave it out.", *map(Option, names)))
    by_label, asked = dict(sorted(by_labels(chosen).items())), {"k": k, "l": l}
    for name, numbers in asked.items():
        if numbers is not None:
            asked[name] = _numbers(numbers, ())
            if not any(name in learner.options() for learner in chosen):
                notes.warning("%s has no effect on these learners.", Option(name))
    named = [name for name in given if isinstance(name, str)]
    settings = [_settings(n, each, asked, n in named) for n, each in by_label.items()]
    plan = Plan(
        tuple(chain.from_iterable(settings)),
        _amounts(sizes, lengths, sampling),
        sampling,
        _numbers(seeds, _RANDOM_SEEDS) if random or seeds is not None else (None,),
        Lengths.parse(word_lengths or DEFAULT_LENGTHS) if random else None,
        until_learned,
        max_states,
        Portable({n: with_files(each, reading) for n, each in by_label.items()}),
        tuple(filter(None, map(other_options, by_label.values()))),
        randomness.natural(reading),
        kind_of_bad_words(labelled, near_misses),
    )
    if targets is None:
        targets = [HEINZ + system.name for system in stress_catalogue()]
    keeps_probabilities = random and randomness.keeps_probabilities

    def of_trees(model: AnyModel) -> TreeTarget:
        if plan.natural or plan.bad_words or sampling not in ("random", "representative"):
            raise InputError(
                Sentence(
                    "a target of trees takes %s, with at most %s; or %s.",
                    Option("sampling", "random"),
                    Option("word_lengths"),
                    Option("sampling", "representative"),
                )
            )
        text = word_lengths or usual_sizes(model) or DEFAULT_LENGTHS
        return TreeTarget(model, Lengths.parse(text) if random else None)

    machines = minimal_targets(
        targets, weighted_acceptor, max_states, keeps_probabilities, of_trees
    )
    if samples is not None:
        machines = with_given_samples(machines, samples, reading)
    note_unusable(plan.natural, {name: target.minimal for name, target in machines.items()})
    path = None if output is None else Path(output)
    tasks = len(machines) * len(plan.amounts) * len(plan.seeds)
    with chosen_executor(jobs, scheduler, executor, tasks) as (workers, ahead):
        return run_sweep(machines, plan, path, workers, ahead)


@checks_keywords
def analyze(table: FileName | Iterable[Run], *, prune: bool = True) -> Analysis:
    """The stress paper's statistics for a sweep's CSV file, or the runs that `sweep` returns."""
    if not isinstance(table, str | os.PathLike):
        return analyze_runs(list(table), prune)
    runs = list(islice(read_runs(os.fspath(table)), MAX_RUNS + 1))
    require_run_count(len(runs))
    return analyze_runs(runs, prune)


def _numbers(given: Numbers, default: Iterable[int]) -> tuple[int, ...]:
    values = default if given is None else [given] if isinstance(given, int) else given
    numbers = list(islice(values, MAX_RUNS + 1))
    require_run_count(len(numbers))
    if not all(hasattr(number, "__index__") and number >= 0 for number in numbers):
        raise InputError("k, l, sizes, lengths and seeds are whole numbers from 0.")
    return tuple(sorted(set(map(int, numbers))))


def _settings(
    label: str, learner: Learner, asked: dict[str, Numbers], named: bool
) -> list[Setting]:
    """One list serves all learners, and each takes the values that it can."""
    lists: list[Sequence[int | None]] = []
    for name, given in asked.items():
        if (declared := learner.options().get(name)) is None:
            lists.append([None])
            continue
        values = _numbers(given, (named and declared.swept) or [getattr(learner, name)])
        lists.append([n for n in values if declared.values is None or n in declared.values])
        if values and not lists[-1]:
            with_options([learner], {name: values[0]})
        if len(lists[-1]) < len(values):
            notes.warning("%s runs only with %s=%s.", label, name, ",".join(map(str, lists[-1])))
    require_run_count(len(lists[0]) * len(lists[1]))
    return [Setting(label, k, l) for k, l in product(*lists)]


def _amounts(sizes: Numbers, lengths: Numbers, sampling: str) -> tuple[Amount, ...]:
    if sizes is not None and lengths is not None:
        raise InputError(Sentence("give %s or %s, not both.", Option("sizes"), Option("lengths")))
    if lengths is not None:
        return tuple(Amount(length=length) for length in _numbers(lengths, ()))
    if sampling == "given" and sizes is None:
        return (Amount(),)
    if sampling not in ("covering", "representative"):
        return tuple(Amount(size=size) for size in _numbers(sizes, PAPER_SIZES))
    if sizes is not None:
        advice = Sentence("Leave out %s.", Option("sizes"))
        raise InputError(f"a {sampling} sample has the size it needs.", advice)
    return (Amount(),)
