"""Learning, and merging what was learned."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from copy import copy
from dataclasses import replace
from importlib.resources import files
from typing import Any, Literal, overload

from subreg.api.data import Data, as_sample, with_labels
from subreg.api.models import AnyModel, ModelLike, as_model
from subreg.automata.automaton import Automaton
from subreg.automata.probabilistic.automaton import ProbabilisticAutomaton
from subreg.core.errors import InputError, MissingAbility, UnknownKeyword, checks_keywords
from subreg.core.keywords import one_or_several
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import PROSODY, ReaderHints, Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.text.prosody import Prosody
from subreg.formats.models.grammar_files import TypedConstraints
from subreg.formats.samples.file_sample import FileSample
from subreg.formats.samples.labels import NO_LABELS
from subreg.formats.sheets.feature_tables import FeatureSheet
from subreg.formats.sheets.ipa_features import IpaFeatures
from subreg.formats.sheets.prosodic_features import with_prosody
from subreg.formats.text import STDIN
from subreg.grammars.grammar import Grammar
from subreg.learners.learner import Learner
from subreg.learners.registry import (
    DEFAULT_LEARNER,
    LearnerLike,
    as_learner,
    maker_of,
    registered,
    with_options,
)

_GivesGrammar = Literal[
    "mtsl", "cutia", "robust", "weighted", "islands", "bufia", "sl", "tsl", "sp"
]
_GivesAutomaton = Literal[
    "kl", "forward", "backward", "forward-backward", "complete", "functional", "rpni", "edsm"
]

# Options that change what a label means, so that samples read with two values cannot be mixed.
_LABEL_OPTIONS = ("label", "drop_words", "strip_tags", "split_labels", "traces")


@overload
def learn(data: Data, learner: _GivesGrammar | None = None, **options: Any) -> Grammar: ...
@overload
def learn(data: Data, learner: _GivesAutomaton, **options: Any) -> Automaton: ...
@overload
def learn(data: Data, learner: Literal["alergia"], **options: Any) -> ProbabilisticAutomaton: ...
@overload
def learn(data: Data, learner: LearnerLike | None, **options: Any) -> Any: ...
@checks_keywords
def learn(
    data: Data,
    learner: LearnerLike | None = None,
    *,
    bad: Data | None = None,
    label_column: int | str | None = None,
    good_label: str | None = None,
    update: ModelLike | Iterable[ModelLike] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Any:
    """Learn from examples: a file, a list of `Path`s, or words or trees.

    `learner` is a name, a `Learner`, or a function from a sample to a model. `options` are the
    learner's own, such as `k`, and those of `read`. `subreg learn --help` lists both.

    - `mtsl` (the default) and `cutia` give exact tier grammars, over words or trees.
    - `robust` is for real data: it bans only what is significantly rare, in classes of symbols.
    - `weighted` is for tendencies: it gives every word a probability.
    - `islands` is for treebanks with traces: it finds the phrases that movement does not leave.
    - `sl`, `tsl` and `sp` are the baselines.
    - `kl`, `forward`, `backward`, `forward-backward` and `complete` give automata.
    - `functional` gives one for stress, from words like `w0.s2 w1.s0`.
    - `formula` gives the simplest formula that tells the data from the `bad` words.
    - `rpni` and `edsm` give an automaton from the same, or from an Abbadingo file.
    - `alergia` gives a probabilistic automaton.

    With `label_column`, the data is a sheet of good and bad items. `good_label` names the label of
    the good ones, unless the labels are usual ones such as TRUE and FALSE. A learner that takes no
    bad items learns from the good ones.

    With `update`, the result is as if that model's sample had come first; the model itself does not
    change. With `jobs`, `scheduler` or `executor`, as for `sweep`, several files are learned side
    by side and merged, which gives the same model.

    >>> model = learn(["abc", "abbc", "ebd"])
    >>> model.accepts("abbbc"), model.accepts("abd")
    (True, False)
    """
    if bad is not None and label_column not in (None, NO_LABELS):
        message = "with %s, the sheet has the bad items too. Leave out %s."
        raise InputError(Sentence(message, Option("label_column"), Option("bad")))
    earlier = [] if update is None else list(map(as_model, one_or_several(update)))
    (chosen,), reading = configured([_learner_for(earlier, learner)], options)
    _require_continued(chosen, earlier, "updated")
    sample = with_labels(as_sample(data, reading), label_column, good_label)
    if sample.reading.bundle_mark and not earlier:
        chosen = chosen.for_bundles()
    chosen = with_files(chosen, sample.reading)
    sample = knowing_features(sample, getattr(chosen, "features", None))
    negatives = None if bad is None else with_labels(as_sample(bad, reading), label_column, None)
    sample = _with_bad(sample, negatives, chosen)
    if earlier:
        sample = sample.knowing(earlier[0].known._replace(judging=False))
        _require_read_alike(earlier[0].reading, sample.reading)
        if isinstance(sample, FileSample) and not sample.paths:
            return chosen.merged(earlier)
    if jobs not in (None, 1) or scheduler is not None or executor is not None:
        if reason := _why_not_parallel(sample, chosen):
            notes.warning("Learning in this process alone, since %s.", reason)
        elif isinstance(sample, FileSample):
            from subreg.experiments.parallel_learning import learn_by_file
            from subreg.experiments.workers import chosen_executor

            with chosen_executor(jobs, scheduler, executor, len(sample.paths)) as workers:
                return learn_by_file(sample, chosen, earlier, *workers)
    return chosen(sample, earlier)


@checks_keywords
def merge(first: ModelLike, *others: ModelLike, learner: LearnerLike | None = None) -> Any:
    """The model of all the models' samples together, with the first one's learner and options.

    >>> merge(learn(["abc"]), learn(["ebd"])).accepts("ebd")
    True
    """
    models = list(map(as_model, (first, *others)))
    chosen = _learner_for(models, learner)
    _require_continued(chosen, models, "merged")
    return chosen.merged(models)


def configured(
    learners: list[Learner], options: Mapping[str, Any]
) -> tuple[list[Learner], Reading]:
    """The learners with their options, and the rest as options of reading."""
    learners, others = with_options(learners, options)
    try:
        return learners, Reading.of(others)
    except UnknownKeyword as error:
        declared = [name for learner in learners for name in learner.options()]
        raise UnknownKeyword(error.name, [*declared, *error.known]) from None


def with_files(learner: Learner, reading: Reading) -> Learner:
    """Open the files that options called `features` and `constraints` name."""
    opened: dict[str, Any] = {}
    for name, reader in (("features", open_features), ("constraints", TypedConstraints)):
        given = getattr(learner, name) if name in learner.options() else None
        if isinstance(given, str | os.PathLike):
            opened[name] = reader(os.fspath(given), reading.encoding)
        elif given is not None:
            raise InputError(Sentence("%s takes the name of a file.", Option(name)))
    if "features" in opened:
        opened["features"] = with_prosody(opened["features"], reading)
    return replace(learner, **opened)


def knowing_features(sample: Sample, features: object) -> Sample:
    """A feature table's symbols show where words are to be cut."""
    names = getattr(features, "names", None)
    return sample.knowing(ReaderHints(symbols=names)) if names else sample


def open_features(name: str, encoding: str | None) -> FeatureSheet | IpaFeatures:
    if name.lower() == "arpabet":
        return FeatureSheet(str(files("subreg.formats.sheets") / "arpabet.csv"))
    return IpaFeatures() if name.lower() == "ipa" else FeatureSheet(name, encoding)


def _with_bad(sample: Sample, negatives: Sample | None, learner: Learner) -> Sample:
    if not learner.needs_bad:
        if negatives is not None:
            able = " or ".join(name for name, each in registered(()).items() if each.needs_bad)
            raise InputError(
                f"{learner.name} learns from good items alone.",
                Sentence("Leave out %s, or learn with %s.", Option("bad"), able),
            )
        return sample
    # Abbadingo files that are given as the bad words give their negative strings.
    if isinstance(negatives, FileSample):
        negatives = negatives.negatives()
    if negatives is None and isinstance(sample, FileSample) and sample.has_labels:
        good, others = sample.good_and_bad()
        negatives = ValueSample(others, Reading(), "words") if others else None
        sample = ValueSample(good, sample.reading, "words")
    if negatives is not None:
        sample = copy(sample)
        sample.bad = negatives
    return sample


def _learner_for(earlier: list[AnyModel], given: LearnerLike | None) -> Learner:
    """A learner that is only named has the settings of the first `earlier` model."""
    maker = maker_of(earlier[0]) if earlier else None
    if given is None:
        return maker or as_learner(DEFAULT_LEARNER)
    learner = as_learner(given)
    if maker and isinstance(given, str):
        shared = maker.settings.keys() & learner.options()
        return replace(learner, **{name: maker.settings[name] for name in shared})
    return learner


def _require_continued(learner: Learner, models: list[AnyModel], action: str) -> None:
    reading = Reading()
    if models and type(learner).merge is Learner.merge and learner.gives_grammars:
        raise MissingAbility(
            f"{learner.name} cannot update or merge. Give it all the data at once."
        )
    for number, model in enumerate(models):
        if not learner.continues(model):
            maker = maker_of(model)
            made = f"a model of {model.training.described()}" if model.training else "this model"
            raise MissingAbility(
                f"{made} does not keep what {learner.described()} needs. "
                "Learn from all the data at once."
                if maker and maker.continues(model)
                else f"{made} keeps no training data, so it cannot be {action}. Learn from all the "
                "data at once, or start from a .json model of mtsl, cutia, sl, tsl or sp."
            )
        if number and model.kind == models[0].kind:
            _require_read_alike(reading, model.reading)
        reading = reading.over(model.reading)
    if any(model.lacks_links for model in models):
        notes.warning(
            "A model came without its examples file, so the expected acceptance is approximate."
        )


def _why_not_parallel(sample: Sample, learner: Learner) -> str | None:
    if not learner.merges:
        return f"{learner.name} needs all the data at once"
    if not isinstance(sample, FileSample) or len(sample.paths) < 2:
        return "the work is shared out by file, and there are not several"
    if sample.reading.repeats == "ignore":
        return "repeats can be told only in one place"
    return "one of the files is standard input" if STDIN in sample.paths else None


def _require_read_alike(first: Reading, second: Reading) -> None:
    if first.within != second.within:
        cause = (
            "the samples were read with different %s, so their constraints do not mean the same."
        )
        raise InputError(Sentence(cause, Option("within")), "Read both the same way.")
    if Prosody.of(first) != Prosody.of(second):
        cause = "the samples were read with different %s, %s or %s, so their symbols differ."
        raise InputError(Sentence(cause, *map(Option, PROSODY)), "Read both the same way.")
    for name in _LABEL_OPTIONS:
        one, other = (getattr(reading, name) for reading in (first, second))
        if name == "label":
            differ = one and other and one.lower() != other.lower()
        else:
            differ = (one or None) != (other or None)
        if differ:
            cause = "the samples were read with different %s, so their labels do not mean the same."
            raise InputError(Sentence(cause, Option(name)), "Read both the same way.")
