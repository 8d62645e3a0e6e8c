"""Reading data, and learning from it."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, Literal, overload

from subreg.api.models import AnyModel, FileName, as_learned
from subreg.automata.automaton import Automaton
from subreg.automata.learners import MERGERS, learn_automaton
from subreg.core.coercion import ItemLike
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.reading import Reading, flag
from subreg.core.samples import Sample, ValueSample
from subreg.core.trees import Tree
from subreg.formats.file_sample import FORMAT_OF_SUFFIX, FileSample
from subreg.tiers.indexing import build_index
from subreg.tiers.learned import LEARNERS, LearnedGrammar

Data = FileName | Iterable[ItemLike] | Iterable[os.PathLike[str]]

_DEFAULT_SETTINGS = {
    **{learner: {"k": 2} for learner in LEARNERS},
    "kl": {"k": 2, "l": 0},
    "complete": {"complete_to": 0},
}

# Options that change what a label means, so that samples read with two values cannot be mixed.
_LABEL_OPTIONS = ("label", "drop_words", "strip_tags")


def read(*paths: FileName, **options: Any) -> FileSample:
    """The words or trees of some files, streamed. Pass them to `learn` or to a model's `check`.

    `options` are the command's reading options: `column=2`, `label="udeprel"` and so on. For
    `check` and for an update, the model's own options fill in the rest.
    """
    return FileSample([os.fspath(path) for path in paths], Reading.of(options))


@overload
def learn(
    data: Data, learner: Literal["mtsl", "cutia"] | None = None, **options: Any
) -> LearnedGrammar: ...
@overload
def learn(
    data: Data,
    learner: Literal["kl", "forward", "backward", "forward-backward", "complete"],
    **options: Any,
) -> Automaton: ...
@overload
def learn(data: Data, learner: str | None, **options: Any) -> LearnedGrammar | Automaton: ...
def learn(
    data: Data,
    learner: str | None = None,
    *,
    k: int | None = None,
    l: int | None = None,
    complete_to: int | None = None,
    update: AnyModel | None = None,
    **options: Any,
) -> LearnedGrammar | Automaton:
    """Learn from positive examples: a file, a list of `Path`s, or words or trees.

    Two learners give tier grammars, over words or trees. They are from *Syntactic Learning over
    Tree Tiers*, and take one pass over the data, in time about nodes times symbols.

    - `mtsl` (the default) gives the grammar of MTSL-BUFIA, Algorithm 2: every factor that is
      absent from some tier, on each least such tier. It identifies any MTSL₂ language in the
      limit. It never walks the power set, and finds constraints only when they are listed.
    - `cutia`, Algorithm 1, gives each absent factor one tier. It identifies the CUTI-MTSL₂
      languages, and may accept too much outside them.

    Both go past the paper in having the factor ⋊ ◁ ⋉, the empty projection. With `update`, the
    result is as if that model's sample had come first; the model itself does not change.

    The others give automata, by merging states of the words' prefix tree.

    - `kl` merges states with the same `k` symbols before them (2) and `l` after them (0).
    - `forward`, `backward` and `forward-backward` merge states with the same neighbourhood.
    - `complete` is for a sample that has every word of up to `complete_to` symbols.

    >>> model = learn(["abc", "abbc", "ebd"])
    >>> model.accepts("abbbc"), model.accepts("abd")
    (True, False)
    """
    earlier = None if update is None else as_learned(update, "updated")
    learner = learner or (earlier.learner if earlier else "mtsl")
    settings = _settings(learner, {"k": k, "l": l, "complete_to": complete_to})
    sample = _sample(data, Reading.of(options))
    if learner in MERGERS:
        if earlier:
            raise InputError(f"{learner} cannot update a model. Give it all the data at once.")
        parts, training = learn_automaton(sample, learner, settings)
        return Automaton(parts, sample.reading, training)
    if earlier is None:
        index = build_index(sample)
        return LearnedGrammar(learner, index, sample.reading)
    sample = sample.read_like(earlier.reading, earlier.kind)
    _require_same_labels(earlier.reading, sample.reading)
    index = build_index(sample, [earlier.index])
    return LearnedGrammar(learner, index, earlier.reading.over(sample.reading))


def merge(first: AnyModel, *others: AnyModel) -> LearnedGrammar:
    """The grammar of all the models' samples together, with the first one's learner and options.

    >>> merge(learn(["abc"]), learn(["ebd"])).accepts("ebd")
    True
    """
    models = [as_learned(model, "merged") for model in (first, *others)]
    reading = first.reading
    for model in others:
        if model.kind == first.kind:
            _require_same_labels(reading, model.reading)
        reading = reading.over(model.reading)
    return LearnedGrammar(models[0].learner, build_index([], [m.index for m in models]), reading)


def _settings(learner: str, given: dict[str, int | None]) -> dict[str, int]:
    if learner not in (*LEARNERS, *MERGERS):
        names = ", ".join((*LEARNERS, *MERGERS))
        raise InputError(f"there is no learner {learner!r}. Choose from: {names}.")
    settings = dict(_DEFAULT_SETTINGS.get(learner, {}))
    for name, value in given.items():
        if value is None:
            continue
        option = f"-{name}" if len(name) == 1 else flag(name)
        if name not in settings:
            raise InputError(
                f"{learner} takes no {option}. Leave it out, or name another --learner."
            )
        if not hasattr(value, "__index__") or value < 0:
            raise InputError(f"{option} takes a whole number from 0.")
        settings[name] = int(value)
    if learner in LEARNERS and settings["k"] != 2:
        raise InputError(f"{learner} takes factors of 2 symbols only. Leave -k out.")
    if learner == "complete" and given["complete_to"] is None:
        raise InputError(
            "`complete` is right only if the sample has every word up to some length, which the "
            "data cannot show. Give that length with --complete-to."
        )
    return settings


def _require_same_labels(first: Reading, second: Reading) -> None:
    for name in _LABEL_OPTIONS:
        one, other = (getattr(reading, name) for reading in (first, second))
        if name == "label":
            differ = one and other and one.lower() != other.lower()
        else:
            differ = bool(one) != bool(other)
        if differ:
            raise InputError(
                f"the samples were read with different {flag(name)}, so their labels do not mean "
                "the same. Read both the same way."
            )


def _sample(data: Any, given: Reading) -> Sample:
    if isinstance(data, Sample):
        if given.options():
            raise InputError("give the reading options to `read`, not to `learn`.")
        return data
    if isinstance(data, str | os.PathLike):
        return read(data, **given.options())
    if isinstance(data, Tree | Item) or not isinstance(data, Iterable):
        raise InputError("learn takes a file name, or a list of words or trees.")
    values = iter(data)
    head = list(islice(values, 2))
    if head and all(isinstance(value, os.PathLike) for value in head):
        return read(*head, *values, **given.options())
    if head and all(map(_names_a_file, head)):
        raise InputError("these strings name files. To learn from them, pass read(*names).")
    kind: Kind = "trees" if given.input_format == "brackets" else "words"
    return ValueSample(chain(head, values), given, kind)


def _names_a_file(value: object) -> bool:
    return (
        isinstance(value, str)
        and os.path.splitext(value)[1] in FORMAT_OF_SUFFIX
        and os.path.isfile(value)
    )
