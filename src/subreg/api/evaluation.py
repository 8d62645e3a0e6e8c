"""Scoring models and learners on test data."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from subreg.api.data import Data, as_sample, with_labels
from subreg.api.learning import configured, knowing_features, with_files
from subreg.api.models import AnyModel, ModelLike, as_model
from subreg.core.abilities import KnowsItsSample
from subreg.core.errors import InputError, checks_keywords
from subreg.core.items import Item
from subreg.core.keywords import one_or_several
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ReaderHints, Reading
from subreg.core.samples import Sample, ValueSample
from subreg.experiments import evaluation
from subreg.experiments.evaluation import CrossValidation
from subreg.formats.samples.file_sample import FileSample
from subreg.formats.samples.labelled_items import (
    LABELS,
    RATINGS,
    group_of,
    open_sheet,
    read_labelled,
    read_rated,
)
from subreg.formats.samples.labels import NO_LABELS
from subreg.formats.samples.word_lists import GROUPS, WordList
from subreg.formats.text import STDIN
from subreg.learners.learner import Learner
from subreg.learners.registry import LearnerLike, as_learner, labelled

DEFAULT_FOLDS = 5


@checks_keywords
def evaluate(
    model: ModelLike,
    good: Data | None = None,
    bad: Data | None = None,
    *,
    label_column: int | str | None = None,
    good_label: str | None = None,
    rating_column: int | str | None = None,
    group_column: int | str | None = None,
    train: Data | None = None,
    **options: Any,
) -> Any:
    """How many `good` items the model accepts, how many `bad` ones it rejects, and F1.

    With `label_column`, as for `learn`, `good` is one sheet that has both kinds. So is an
    Abbadingo file by itself. Given the `train` data, the result says how many test items were in
    it; a model of `robust` knows that from its examples. All is read as the model's training sample
    was, where `options` do not say otherwise.

    With `rating_column`, `good` is a sheet of rated items, and the result has the correlations.
    With `group_column`, for a sheet of labels or ratings, the result's `groups` has the figures of
    each group, and its other figures are pooled within the groups.

    >>> import subreg
    >>> scores = evaluate(subreg.learn(["ab", "ba"]), good=["aba", "aa"], bad=["bb"])
    >>> scores.good_accepted, scores.bad_rejected
    (0.0, 1.0)
    """
    model, given = as_model(model), Reading.of(options)
    readings = [given, *(data.reading for data in (good, bad) if isinstance(data, Sample))]
    model = model.judging_within(
        next(filter(None, (r.within for r in readings)), model.reading.within)
    )
    if rating_column is not None:
        others = (bad, label_column, good_label, train)
        if not isinstance(good, str | os.PathLike) or any(other is not None for other in others):
            message = "with %s, name one file of rated items, and no others."
            raise InputError(Sentence(message, Option("rating_column")))
        columns = {RATINGS: rating_column, GROUPS: group_column}
        sheet = open_sheet(os.fspath(good), given, model.known, columns)
        rated = read_rated(sheet)
        if group_column is None:
            return evaluation.correlate(model, rated)
        groups = defaultdict(list)
        for item, rating in rated:
            groups[group_of(sheet, item)].append((item, rating))
        return evaluation.correlate_groups(model, groups)
    trained_on = model.fingerprints if isinstance(model, KnowsItsSample) else None
    if train is not None:
        verdicts = model.check(as_sample(train, Reading()), max_violations=0)
        trained_on = evaluation.fingerprints(model, (verdict.item for verdict in verdicts))
    is_labelled = _is_labelled(label_column, good, bad)
    if group_column is not None:
        if not (is_labelled and isinstance(good, str | os.PathLike)):
            message = "%s is for one sheet of items. Name it, and add %s or %s."
            raise InputError(Sentence(message, *map(Option, (GROUPS, LABELS, RATINGS))))
        columns = {LABELS: label_column, GROUPS: group_column}
        sheet = open_sheet(os.fspath(good), given, model.known, columns)
        return evaluation.score_groups(model, _labelled_groups(sheet, good_label), trained_on)
    if good is None and bad is None:
        advice = Sentence("Give %s, %s or both.", Option("good"), Option("bad"))
        raise InputError("there is nothing to test on.", advice)
    goods = None
    if good is not None:
        goods = with_labels(as_sample(good, given), label_column, good_label).knowing(model.known)
    tests: Sequence[Iterable[Item]]
    if is_labelled and isinstance(goods, FileSample):
        tests = goods.good_and_bad()
    else:
        tests = goods or (), _bad_items(goods, bad, label_column, given, model.known)
    return evaluation.score_model(model, tests[0], tests[1], trained_on)


@checks_keywords
def cross_validate(
    learners: LearnerLike | Iterable[LearnerLike],
    good: Data,
    bad: Data | None = None,
    *,
    label_column: int | str | None = None,
    good_label: str | None = None,
    folds: int = DEFAULT_FOLDS,
    sizes: Iterable[int] = (),
    seed: int = 0,
    **options: Any,
) -> list[CrossValidation]:
    """Split the `good` items into folds, and test each learner on each after it learns the rest.

    `sizes` adds a learning curve: a row for each number of training items. Of `options`, those of
    `learn` go to the learners that take them, and the others say how the data is read.
    """
    chosen, given = configured(list(map(as_learner, one_or_several(learners))), options)
    by_label = {name: with_files(each, given) for name, each in labelled(chosen).items()}
    features = next(
        filter(None, (getattr(each, "features", None) for each in by_label.values())), None
    )
    is_labelled = _is_labelled(label_column, good, bad)
    sample = knowing_features(
        with_labels(as_sample(good, given), label_column, good_label), features
    )
    both = sample.good_and_bad() if is_labelled and isinstance(sample, FileSample) else None
    goods = both[0] if both else list(sample)
    reading, kind = sample.reading, goods[0].kind if goods else "words"
    symbols = frozenset(chain.from_iterable(item.symbols for item in goods))
    known = ReaderHints(reading.lasting(), kind, symbols, True)
    bads = both[1] if both else list(_bad_items(sample, bad, label_column, given, known))

    def learn_with(learner: Learner, items: Sequence[Item], bad: Sequence[Item]) -> AnyModel:
        suited = learner.for_bundles() if reading.bundle_mark else learner
        sample = ValueSample(items, reading, kind)
        sample.bad = ValueSample(bad, reading, kind) if bad else None
        return suited(sample)

    learning = {label: partial(learn_with, learner) for label, learner in by_label.items()}
    using_bad = {label for label, learner in by_label.items() if learner.needs_bad}
    return list(evaluation.cross_validate(learning, goods, bads, folds, sizes, seed, using_bad))


def _labelled_groups(sheet: WordList, good_label: str | None) -> dict[str, tuple[Sample, Sample]]:
    """The good and the bad items of each group, in the order of the sheet."""
    good, bad = read_labelled(sheet, None if good_label is None else str(good_label))
    if not good:
        raise InputError(f"{sheet.source}: there are no labelled items in it.")
    rows = [(item, True) for item in good] + [(item, False) for item in bad]
    groups: dict[str, dict[bool, list[Item]]] = defaultdict(lambda: {True: [], False: []})
    for item, is_good in sorted(rows, key=lambda row: row[0].line):
        groups[group_of(sheet, item)][is_good].append(item)
    as_read = partial(ValueSample, reading=sheet.reading, kind=good[0].kind)
    return {name: (as_read(items[True]), as_read(items[False])) for name, items in groups.items()}


def _bad_items(
    good: Sample | None,
    bad: Data | None,
    label_column: int | str | None,
    given: Reading,
    known: ReaderHints,
) -> Iterable[Item]:
    """An Abbadingo file has both kinds of item, and gives its negative strings here."""
    sample = good if bad is None else with_labels(as_sample(bad, given), label_column, None)
    if isinstance(sample, FileSample):
        both_kinds = set(sample.formats) == {"abbadingo"} and STDIN not in sample.paths
        return sample.knowing(known).negatives() if both_kinds or bad is not None else ()
    return () if sample is None or bad is None else sample.knowing(known)


def _is_labelled(column: int | str | None, good: Data | None, bad: Data | None) -> bool:
    if column in (None, NO_LABELS):
        return False
    if good is None or bad is not None:
        message = "with %s, name one file that has the good and the bad items."
        raise InputError(Sentence(message, Option("label_column")))
    return True
