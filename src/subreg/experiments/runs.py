"""The unit of a sweep's work: one sample of one target, given to each learner."""

import random
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NamedTuple, cast

from subreg.automata.building import build_acceptor
from subreg.automata.determinisation import Word
from subreg.automata.equivalence import Comparison, first_difference
from subreg.automata.prefix_tree import PrefixTree
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.core.samples import ValueSample, spelled_sample
from subreg.core.symbols import word_text
from subreg.core.trees import Tree
from subreg.experiments.plan import Amount, Plan, Setting, Target, TreeTarget
from subreg.formats.sheets.sweep_tables import Run
from subreg.languages.comparison import compare_models
from subreg.languages.conversion import automaton_of
from subreg.languages.divergence import divergence_from
from subreg.languages.language_index import exact_index
from subreg.languages.sampling.covering import covering_words
from subreg.languages.sampling.labelled import BadWords, Labelled, labelled_words
from subreg.languages.sampling.mistakes import garbled_words
from subreg.languages.sampling.random_trees import tree_source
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
# The share of a target of trees that a model accepts is estimated from so many more of its trees.
_TEST_TREES = 1_000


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
    if target := task.target.trees:
        trees, tested = _tree_samples(target, task.amount.size or 0, task.seed or 0)
        outcomes = (_tree_outcome(task.plan, s, target.model, trees, tested) for s in task.settings)
        return len(trees), list(outcomes)
    good, bad = _labelled_sample(task) if task.plan.bad_words else (_sample(task), None)
    return len(good), _outcomes(task, PrefixTree(good), bad)


def _labelled_sample(task: Task) -> Labelled:
    plan, (size, length) = task.plan, task.amount
    bad_words, lengths = cast(BadWords, plan.bad_words), plan.word_lengths or length
    target = task.target.minimal
    return labelled_words(
        target, size, bad_words, lengths, plan.natural, task.seed, plan.max_states
    )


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


def _outcomes(task: Task, tree: PrefixTree, bad: Coded | None) -> list[_Outcome]:
    quick: dict[tuple[Any, ...], _Outcome] = {}
    # Graded scores need the machine itself, which the fast path does not keep.
    if task.plan.word_lengths is None:
        judged = cache(_judged)
        for name, learner in task.plan.learners.items():
            grid = [(k, l) for n, k, l in task.settings if n == name and None not in (k, l)]
            target, max_states = task.target.minimal, task.plan.max_states
            results = learner.compare_grid(tree, cast(Any, grid), target, max_states)
            quick |= {(name, *kl): judged(*r) for kl, r in zip(grid, results, strict=True) if r}
    return [quick.get(setting) or _outcome(task, tree, bad, setting) for setting in task.settings]


def _outcome(task: Task, tree: PrefixTree, bad: Coded | None, setting: Setting) -> _Outcome:
    plan, learner, (target, source, *_) = task.plan, task.plan.learner(setting), task.target
    model = None
    try:
        parts = learner.machines(
            tree, None if plan.bad_words == "near_misses" else task.amount.length
        )
        if parts is None and not tree.words:
            parts = [build_acceptor([], [], [])]
        elif parts is None:
            if learner.needs_bad and bad is None:
                bad = garbled_words(tree.words, target, task.seed or 0)
            model = learner(spelled_sample(tree.words, bad if learner.needs_bad else None))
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


def _tree_samples(target: TreeTarget, size: int, seed: int) -> tuple[list[Item], list[Item]]:
    """The trees to learn from, and those to test on."""
    if target.sizes is None:
        index = exact_index(target.model)
        return list(index.witnesses) if index else [], []
    groups = tree_source(target.model, target.sizes)(_TEST_TREES + size, seed)
    drawn = list(chain.from_iterable(groups))
    return drawn[_TEST_TREES:], drawn[:_TEST_TREES]


def _tree_outcome(
    plan: Plan, setting: Setting, target: Model[Any], trees: list[Item], tested: list[Item]
) -> _Outcome:
    outcome, rejected = dict(_GAVE_UP), tested
    with suppress(LimitExceeded):
        if trees:
            model = plan.learner(setting)(ValueSample(trees, target.reading, "trees"))
            rejected = [verdict.item for verdict in model.check(tested, 0) if not verdict.accepted]
        if tested:
            outcome["target_accepted"] = 1 - len(rejected) / len(tested)
        # Most wrong models show it on a random tree, which spares the exact comparison.
        if rejected:
            smallest = Tree.from_item(min(rejected, key=lambda tree: len(tree.symbols)))
            outcome |= _judged(None, Comparison(None, smallest), settled=False)
        elif trees:
            outcome |= _judged(None, compare_models(model, target, plan.max_states))
    return outcome


def _judged(states: int | None, comparison: Comparison[Any], settled: bool = True) -> _Outcome:
    sides = zip(("over", "under"), comparison, strict=True)
    found = {side: item for side, item in sides if item is not None}
    if not found:
        return {"outcome": "learned", "states": states}
    side = min(found, key=lambda side: _rank(found[side]))
    item = found[side]
    return {
        "outcome": "wrong",
        "error": side,
        "counterexample": str(item) if isinstance(item, Tree) else word_text(item),
        "both_errors": len(found) == 2 if settled else None,
        "states": states,
    }


def _rank(item: Word | Tree) -> tuple[int, Word]:
    """By size, and words of one size in the order of the alphabet."""
    return (len(item.item().symbols), ()) if isinstance(item, Tree) else (len(item), item)
