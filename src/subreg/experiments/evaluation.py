"""Scoring a model on good and bad items, and a learner by cross-validation."""

import math
import random
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from subreg.core.errors import InputError
from subreg.core.items import Item, fingerprint
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model
from subreg.core.stretches import stretches
from subreg.core.symbols import counted


@dataclass(frozen=True)
class Scores:
    """Counts of test items, and the shares that follow. A share of no items is None."""

    good: float
    bad: float
    accepted_good: float
    rejected_bad: float
    # Items with a symbol that the model lacks, all of which it rejects.
    unknown: float
    # Items that were also trained on; None if the training data is not known.
    in_training: float | None
    # If items have scores: the probability that a good one is above a bad one, a tie being half.
    auc: float | None = None
    # From a probabilistic model, on the good items without unknown symbols. An end is a symbol.
    bits_per_symbol: float | None = None
    # If the items are in groups: the figures of each. The AUC above is then within the groups.
    groups: Mapping[str, "Scores"] = field(default_factory=dict, hash=False, repr=False)

    @property
    def good_accepted(self) -> float | None:
        return self.accepted_good / self.good if self.good else None

    @property
    def bad_rejected(self) -> float | None:
        return self.rejected_bad / self.bad if self.bad else None

    @property
    def f1(self) -> float | None:
        """With the good items as the positive class."""
        if not (self.good and self.bad):
            return None
        accepted = self.accepted_good + self.bad - self.rejected_bad
        return 2 * self.accepted_good / (self.good + accepted)


@dataclass(frozen=True)
class Correlations:
    """Of the different items' scores with their mean ratings. None if either never varies."""

    pearson: float | None
    spearman: float | None
    kendall: float | None
    items: int
    ratings: int
    # Items that are left out, since they have a symbol that the model lacks.
    unknown: int
    # If the items are in groups: the figures of each. Those above are then pooled within them.
    groups: Mapping[str, "Correlations"] = field(default_factory=dict, hash=False, repr=False)


@dataclass(frozen=True)
class CrossValidation:
    """One learner at one size. Each fold judges all bad items, so their counts are means."""

    learner: str
    # The items trained on, in the smallest fold.
    size: int
    scores: Scores
    # The share of each fold's good items that was accepted.
    by_fold: tuple[float, ...]


def score_model(
    model: Model[Any], good: Iterable[Item], bad: Iterable[Item], trained_on: Container[int] | None
) -> Scores:
    """`trained_on` has the fingerprints of the training items."""
    return score_groups(model, {"": (good, bad)}, trained_on).groups[""]


def score_groups(
    model: Model[Any],
    groups: Mapping[str, tuple[Iterable[Item], Iterable[Item]]],
    trained_on: Container[int] | None,
) -> Scores:
    """For each group's good and bad items. The pooled AUC compares only items of one group."""
    all_good, all_bad = Counter[str](), Counter[str]()
    by_group, aucs = {}, []
    for name, (good, bad) in groups.items():
        above, below = Counter[float](), Counter[float]()
        on_good = _tally(model, good, trained_on, above)
        on_bad = _tally(model, bad, trained_on, below)
        auc = _auc(above, below)
        by_group[name] = replace(_scores(on_good, on_bad, 1, trained_on is not None), auc=auc)
        aucs.append((auc, above.total() * below.total()))
        all_good.update(on_good)
        all_bad.update(on_bad)
    pooled = _scores(all_good, all_bad, 1, trained_on is not None)
    return replace(pooled, auc=_weighted_mean(aucs), groups=by_group)


def correlate_groups(
    model: Model[Any], groups: Mapping[str, Sequence[tuple[Item, float]]]
) -> Correlations:
    """A pooled correlation is the mean of the groups', each weighted by its number of items.

    For Pearson's, that is the correlation once scores and ratings are standardised in each group.
    """
    by_group = {name: correlate(model, rated) for name, rated in groups.items()}
    found = by_group.values()
    return Correlations(
        pearson=_weighted_mean((group.pearson, group.items) for group in found),
        spearman=_weighted_mean((group.spearman, group.items) for group in found),
        kendall=_weighted_mean((group.kendall, group.items) for group in found),
        items=sum(group.items for group in found),
        ratings=sum(group.ratings for group in found),
        unknown=sum(group.unknown for group in found),
        groups=by_group,
    )


def correlate(model: Model[Any], rated: Sequence[tuple[Item, float]]) -> Correlations:
    """A model that gives no scores has 1 for an item that it accepts, and else 0."""
    from scipy import stats

    by_item: dict[int, list[tuple[Item, float]]] = {}
    for item, rating in rated:
        by_item.setdefault(fingerprint(item), []).append((item, rating))
    scores, means = [], []
    verdicts = model.check([rows[0][0] for rows in by_item.values()], max_violations=0)
    for rows, verdict in zip(by_item.values(), verdicts, strict=True):
        if not verdict.unknown:
            scores.append(float(verdict.accepted) if verdict.score is None else verdict.score)
            means.append(fmean([r for _, r in rows], [item.weight for item, _ in rows]))
    varied = min(len(set(scores)), len(set(means))) > 1
    tests = stats.pearsonr, stats.spearmanr, stats.kendalltau
    pearson, spearman, kendall = (float(t(scores, means)[0]) if varied else None for t in tests)
    unknown = len(by_item) - len(scores)
    return Correlations(pearson, spearman, kendall, len(scores), len(rated), unknown)


def cross_validate(
    learners: Mapping[str, Callable[[Sequence[Item], Sequence[Item]], Model[Any]]],
    good: Sequence[Item],
    bad: Sequence[Item],
    folds: int,
    sizes: Iterable[int],
    seed: int,
    using_bad: Container[str] = (),
) -> Iterator[CrossValidation]:
    """Each learner on the same folds: from the first `sizes` items of the others, and from all.

    For the learners `using_bad`, the bad items are split into folds too.
    """
    if not 2 <= folds <= len(good):
        message = "%s takes a number from 2 up to that of the good items, which is %s."
        raise InputError(Sentence(message, Option("folds"), f"{len(good):,}"))
    # random() is the one stream that Python keeps the same from version to version.
    draw = random.Random(seed).random
    order = sorted(good, key=lambda _: draw())
    bad_order = sorted(bad, key=lambda _: draw())
    full_size = len(order) - len(order[::folds])
    amounts: set[int] = set()
    for size in sizes:
        if not 0 < size <= full_size:
            message = "%s takes numbers from 1 to %s, what a fold is trained on."
            raise InputError(Sentence(message, Option("sizes"), f"{full_size:,}"))
        amounts.add(size)
    for name, learn in learners.items():
        for amount in [*sorted(amounts - {full_size}), None]:
            on_good: list[Counter[str]] = []
            on_bad: Counter[str] = Counter()
            for fold in range(folds):
                progress.info(
                    "%s, %s, fold %d", name, counted(amount or full_size, "item"), fold + 1
                )
                training = [item for n, item in enumerate(order) if n % folds != fold][:amount]
                taught, tested = [], bad
                if name in using_bad:
                    taught = [item for n, item in enumerate(bad_order) if n % folds != fold]
                    taught = taught[: amount and math.ceil(len(taught) * amount / full_size)]
                    tested = bad_order[fold::folds]
                model = learn(training, taught)
                seen = fingerprints(model, training + taught)
                on_good.append(_tally(model, order[fold::folds], seen))
                on_bad += _tally(model, tested, seen)
            repeats = 1 if name in using_bad else folds
            scores = _scores(sum(on_good, Counter()), on_bad, repeats, True)
            by_fold = tuple(tally["accepted"] / tally["items"] for tally in on_good)
            yield CrossValidation(name, amount or full_size, scores, by_fold)


def fingerprints(model: Model[Any], items: Iterable[Item]) -> frozenset[int]:
    """Of the items as the model would learn from them: whole, or stretch by stretch."""
    mark = model.reading.within
    return frozenset(fingerprint(part) for item in items for part in stretches(item, mark))


def _tally(
    model: Model[Any],
    items: Iterable[Item],
    seen: Container[int] | None,
    by_score: Counter[float] | None = None,
) -> Counter[str]:
    tally: Counter[str] = Counter()
    for verdict in model.check(items, max_violations=0):
        weight: Any = verdict.item.weight
        parts = stretches(verdict.item, model.reading.within)
        tally["items"] += weight
        tally["accepted"] += weight * verdict.accepted
        tally["unknown"] += weight * bool(verdict.unknown)
        tally["seen"] += weight * (
            seen is not None and all(fingerprint(part) in seen for part in parts)
        )
        if verdict.score is not None and by_score is not None:
            by_score[verdict.score] += weight
        if verdict.score is not None and model.probabilistic:
            tally["nats"] -= weight * verdict.score
            tally["symbols"] += weight * sum(len(part.symbols) + 1 for part in parts)
    return tally


def _weighted_mean(figures: Iterable[tuple[float | None, float]]) -> float | None:
    """Of those that are known, each with its weight."""
    known = [(figure, weight) for figure, weight in figures if figure is not None]
    if not known:
        return None
    return fmean([figure for figure, _ in known], [weight for _, weight in known])


def _auc(good: Counter[float], bad: Counter[float]) -> float | None:
    pairs = lower = 0.0
    for score in sorted(good.keys() | bad.keys()):
        pairs += good[score] * (lower + bad[score] / 2)
        lower += bad[score]
    return pairs / (good.total() * lower) if good and bad else None


def _scores(good: Counter[str], bad: Counter[str], repeats: int, training_known: bool) -> Scores:
    """The bad items were each judged `repeats` times."""

    def mean(count: int) -> float:
        return count / repeats if count % repeats else count // repeats

    return Scores(
        good=good["items"],
        bad=mean(bad["items"]),
        accepted_good=good["accepted"],
        rejected_bad=mean(bad["items"] - bad["accepted"]),
        unknown=good["unknown"] + mean(bad["unknown"]),
        in_training=good["seen"] + mean(bad["seen"]) if training_known else None,
        bits_per_symbol=good["nats"] / good["symbols"] / math.log(2) if good["symbols"] else None,
    )
