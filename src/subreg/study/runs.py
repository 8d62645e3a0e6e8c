"""The unit of a sweep's work: one sample of one target, given to each learner."""

from contextlib import suppress
from typing import NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.covering import covering_words
from subreg.automata.equivalence import first_difference
from subreg.automata.learners import MERGERS
from subreg.automata.prefix_tree import PrefixTree
from subreg.automata.random_words import graded_scores, random_words
from subreg.automata.shortest_words import shortest_words
from subreg.automata.words import Words
from subreg.core.errors import LimitExceeded
from subreg.core.symbols import word_text
from subreg.formats.sweep_tables import Run
from subreg.study.plan import Amount, Plan, Setting


class Task(NamedTuple):
    plan: Plan
    name: str
    # A minimal acceptor.
    target: Acceptor
    seed: int | None
    amount: Amount
    settings: tuple[Setting, ...]


def run_task(task: Task) -> list[Run]:
    """A row for each setting. They share the prefix tree and its tables of contexts."""
    size, length = task.amount
    blanks = [
        Run(task.name, *setting, length=length, size_asked=size, seed=task.seed)
        for setting in task.settings
    ]
    try:
        tree = PrefixTree(_sample(task))
    except LimitExceeded:
        return blanks
    return [_run(task, tree, blank._replace(size=len(tree.words))) for blank in blanks]


def _sample(task: Task) -> Words:
    plan, (size, length) = task.plan, task.amount
    if plan.sampling == "covering":
        return covering_words(task.target, task.seed)
    if plan.word_lengths is None:
        return shortest_words([task.target], size, length, task.seed, plan.max_states)
    return random_words(
        [task.target], size or 0, plan.word_lengths, task.seed or 0, plan.max_states
    )


def _run(task: Task, tree: PrefixTree, run: Run) -> Run:
    plan, settings = task.plan, {}
    if run.k is not None and run.l is not None:
        settings = {"k": run.k, "l": run.l}
    elif run.learner == "complete":
        # A number of words may stop partway through the longest ones.
        settings = {"complete_to": max(tree.height - 1, 0) if run.length is None else run.length}
    try:
        parts = MERGERS[run.learner](tree, **settings)
        (over, under), settled = first_difference(parts, [task.target], plan.max_states)
    except LimitExceeded:
        return run
    run = run._replace(outcome="learned", states=sum(part.state_count for part in parts))
    found = [(side, word) for side, word in (("over", over), ("under", under)) if word is not None]
    if found:
        error, word = min(found, key=lambda pair: (len(pair[1]), pair[1]))
        both = len(found) == 2 if settled else None
        run = run._replace(
            outcome="wrong", error=error, counterexample=word_text(word), both_errors=both
        )
    if plan.word_lengths is not None:
        with suppress(LimitExceeded):
            scores = (1.0, 0.0)
            if found:
                scores = graded_scores(task.target, parts, plan.word_lengths, plan.max_states)
            run = run._replace(target_accepted=scores[0], learned_wrong=scores[1])
    return run
