"""The unit of a sweep's work: one sample of one target, given to each learner."""

import random
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, cast

from subreg.automata.building import build_acceptor
from subreg.automata.determinisation import Word
from subreg.automata.equivalence import Comparison, first_difference
from subreg.automata.prefix_tree import PrefixTree
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.samples import spelled_sample
from subreg.core.symbols import word_text
from subreg.experiments.plan import Amount, Plan, Setting, Target
from subreg.experiments.tree_runs import tree_outcomes
from subreg.formats.sheets.sweep_tables import Run
from subreg.languages.conversion import automaton_of
from subreg.languages.divergence import divergence_from
from subreg.languages.sampling.covering import covering_words
from subreg.languages.sampling.mistakes import near_misses
from subreg.languages.sampling.random_words import Lengths, graded_scores
from subreg.languages.sampling.shortest_words import shortest_words


class Task(NamedTuple):
    plan: Plan
    name: str
    target: Target
    seed: int | None
    amount: Amount = Amount()
    settings: tuple[Setting, ...] = ()
    stamp: str = ""


# The cells of a `Run` that running it finds out, by name.
_Outcome = dict[str, Any]

_GAVE_UP: _Outcome = {"outcome": "gave_up"}


def run_task(task: Task) -> list[Run]:
    """A row for each setting. They share the prefix tree and its tables of contexts."""
    if task.plan.sampling == "representative" and len(task.settings) > 1:
        return [run for s in task.settings for run in run_task(task._replace(settings=(s,)))]
    size_asked, length = task.amount
    try:
        size, outcomes = _sized_outcomes(task)
    except LimitExceeded:
        size, outcomes = None, [_GAVE_UP] * len(task.settings)
    shared: dict[str, Any] = {"size_asked": size_asked, "seed": task.seed, "sweep": task.stamp}
    return [
        Run(task.name, learner, k, l, size, length, **found, **shared)
        for (learner, k, l), found in zip(task.settings, outcomes, strict=True)
    ]


def _sized_outcomes(task: Task) -> tuple[int | None, list[_Outcome]]:
    if trees := task.target.trees:
        return tree_outcomes(task.plan, trees, task.settings, task.amount.size, task.seed)
    tree = PrefixTree(_sample(task))
    return len(tree.words), _outcomes(task, tree)


def _sample(task: Task) -> Coded:
    plan, (size, length), (target, source, words, _) = task.plan, task.amount, task.target
    if words is not None:
        # random() is the one stream that Python keeps the same from version to version.
        order, draw = range(len(words)), random.Random(task.seed).random
        chosen = (order if task.seed is None else sorted(order, key=lambda _: draw()))[:size]
        return Coded.of(words.alphabet, [words.item(n).tolist() for n in chosen])
    if plan.sampling == "covering":
        return covering_words(target, task.seed)
    if plan.sampling == "representative":
        return plan.learner(task.settings[0]).representative(target)
    if plan.word_lengths is None:
        return shortest_words([target], size, length, task.seed, plan.max_states)
    return plan.natural.words(target, source, size or 0, plan.word_lengths, task.seed or 0)


def _outcomes(task: Task, tree: PrefixTree) -> list[_Outcome]:
    quick: dict[tuple[Any, ...], _Outcome] = {}
    # Graded scores need the machine itself, which the fast path does not keep.
    if task.plan.word_lengths is None:
        judged = cache(_judged)
        for name, learner in task.plan.learners.items():
            grid = [(k, l) for n, k, l in task.settings if n == name and None not in (k, l)]
            target, max_states = task.target.minimal, task.plan.max_states
            results = learner.compare_grid(tree, cast(Any, grid), target, max_states)
            quick |= {(name, *kl): judged(*r) for kl, r in zip(grid, results, strict=True) if r}
    return [quick.get(setting) or _outcome(task, tree, setting) for setting in task.settings]


def _outcome(task: Task, tree: PrefixTree, setting: Setting) -> _Outcome:
    plan, learner, (target, source, *_) = task.plan, task.plan.learner(setting), task.target
    model = None
    try:
        parts = learner.machines(tree, task.amount.length)
        if parts is None and not tree.words:
            parts = [build_acceptor([], [], [])]
        elif parts is None:
            bad = near_misses(tree.words, target, task.seed or 0) if learner.needs_bad else None
            model = learner(spelled_sample(tree.words, bad))
            parts = automaton_of(model, plan.max_states).parts
        comparison, settled = first_difference(parts, [target], plan.max_states)
    except LimitExceeded:
        return _GAVE_UP
    outcome = _judged(sum(part.state_count for part in parts), comparison, settled)
    if plan.word_lengths is not None:
        with suppress(LimitExceeded):
            scores = (1.0, 0.0)
            if not comparison.equivalent:
                scores = graded_scores(target, parts, plan.word_lengths, plan.max_states)
            outcome["target_accepted"], outcome["learned_wrong"] = scores
    if model and model.probabilistic and (source or plan.word_lengths):
        with suppress(LimitExceeded):
            source = source or plan.natural.source(target, cast(Lengths, plan.word_lengths))
            outcome["divergence"] = divergence_from(source, model, plan.max_states).bits
    return outcome


def _judged(states: int, comparison: Comparison[Word], settled: bool = True) -> _Outcome:
    sides = zip(("over", "under"), comparison, strict=True)
    found = [(len(word), word, side) for side, word in sides if word is not None]
    if not found:
        return {"outcome": "learned", "states": states}
    _, word, side = min(found)
    return {
        "outcome": "wrong",
        "error": side,
        "counterexample": word_text(word),
        "both_errors": len(found) == 2 if settled else None,
        "states": states,
    }
