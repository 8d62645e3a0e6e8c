"""Names and paths in, models out. The package exports all of this."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from subreg.core.coercion import ItemLike
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_LISTED
from subreg.core.reading import Reading, flag
from subreg.core.samples import Sample, ValueSample
from subreg.core.trees import Tree
from subreg.formats.file_sample import FORMAT_OF_SUFFIX, FileSample
from subreg.formats.grammar_files import grammar_lines, parse_constraint, read_grammar
from subreg.formats.saved_models import model_text, read_model
from subreg.formats.text import STDIN, read_lines, source_name, write_atomically
from subreg.report.listings import listing_writer
from subreg.tiers.constraints import Constraint
from subreg.tiers.evidence import Explanation, explain_constraint
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.indexing import build_index
from subreg.tiers.learned import LearnedGrammar, require_learner
from subreg.tiers.listing import Listing

FileName = str | os.PathLike[str]

# Options that change what a label means, so that samples read with two values cannot be mixed.
_LABEL_OPTIONS = ("label", "drop_words", "strip_tags")


class Shown(str):
    """Text that a notebook or a prompt displays as it is."""

    def __repr__(self) -> str:
        return str(self)


def read(*paths: FileName, **options: Any) -> FileSample:
    """The words or trees of some files, streamed. Pass them to `learn` or to a model's `check`.

    `options` are the command's reading options: `column=2`, `label="udeprel"` and so on. For
    `check` and for an update, the model's own options fill in the rest.
    """
    return FileSample([os.fspath(path) for path in paths], Reading.of(options))


def learn(
    data: FileName | Iterable[ItemLike] | Iterable[os.PathLike[str]],
    learner: str | None = None,
    *,
    k: int = 2,
    update: TierGrammar | None = None,
    **options: Any,
) -> LearnedGrammar:
    """Learn a grammar from positive examples: a file, a list of `Path`s, or words or trees.

    Both learners are from *Syntactic Learning over Tree Tiers*, and take one pass over the data,
    in time about nodes times symbols.

    - `mtsl` (the default) gives the grammar of MTSL-BUFIA, Algorithm 2: every factor that is
      absent from some tier, on each least such tier. It identifies any MTSL₂ language in the
      limit. It never walks the power set, and finds constraints only when they are listed.
    - `cutia`, Algorithm 1, gives each absent factor one tier. It identifies the CUTI-MTSL₂
      languages, and may accept too much outside them.

    Both go past the paper in having the factor ⋊ ◁ ⋉, the empty projection. With `update`, the
    result is as if that model's sample had come first; the model itself does not change.

    >>> model = learn(["abc", "abbc", "ebd"])
    >>> model.accepts("abbbc"), model.accepts("abd")
    (True, False)
    """
    if k != 2:
        raise InputError(f"-k {k}: these learners take factors of 2 symbols only. Leave -k out.")
    earlier = [] if update is None else [_learned(update, "updated")]
    learner = learner or (earlier[0].learner if earlier else "mtsl")
    require_learner(learner)
    sample = _sample(data, Reading.of(options))
    if update is None:
        index = build_index(sample)
        return LearnedGrammar(learner, index, sample.reading)
    sample = sample.read_like(update.reading, update.kind)
    _require_same_labels(update.reading, sample.reading)
    index = build_index(sample, [earlier[0].index])
    return LearnedGrammar(learner, index, update.reading.over(sample.reading))


def merge(first: TierGrammar, *others: TierGrammar) -> LearnedGrammar:
    """The grammar of all the models' samples together, with the first one's learner and options.

    >>> merge(learn(["abc"]), learn(["ebd"])).accepts("ebd")
    True
    """
    models = [_learned(model, "merged") for model in (first, *others)]
    reading = first.reading
    for model in others:
        if model.kind == first.kind:
            _require_same_labels(reading, model.reading)
        reading = reading.over(model.reading)
    return LearnedGrammar(models[0].learner, build_index([], [m.index for m in models]), reading)


def save(model: TierGrammar, path: FileName) -> None:
    """Write the model as JSON or, if `path` ends in `.grammar`, as its full list of constraints."""
    path = Path(path)
    if path.suffix.lower() == ".grammar":
        lines = grammar_lines(model, Listing(tuple(model.constraints())))
        write_atomically(path, (line + "\n" for line in lines))
    else:
        write_atomically(path, model_text(model))


def load(path: FileName) -> TierGrammar:
    """Open a saved model, or a `.grammar` file."""
    name = os.fspath(path)
    lines: Iterator[str] = read_lines(name)
    typed = name.lower().endswith(".grammar")
    if name == STDIN:
        first = next(lines, "")
        lines, typed = chain([first], lines), not first.startswith("{")
    return (read_grammar if typed else read_model)(lines, source_name(name))


def show(
    model: TierGrammar,
    format: str = "text",
    *,
    limit: int | None = DEFAULT_LISTED,
    max_tier: int | None = None,
    symbols: Iterable[str] = (),
    budget: int = DEFAULT_BUDGET,
) -> Shown:
    """The constraints by tier, small tiers first, as `text`, `json` or `tsv`.

    `limit=None` lists all. A listing that is not the whole grammar says so.
    """
    writer = listing_writer(format)
    listing = model.listing(limit=limit, max_tier=max_tier, symbols=symbols, budget=budget)
    return Shown("\n".join(writer(model, listing)))


def explain(
    model: TierGrammar, constraint: Constraint | str, *, limit: int | None = 3
) -> Explanation:
    """The training items that put each symbol on the constraint's tier, up to `limit` a symbol.

    >>> why = explain(learn(["abc", "bb"]), "*a c on {a b c}")
    >>> why.reasons["b"][0].shown.item.symbols
    ('a', 'b', 'c')
    """
    if limit is not None and limit < 1:
        raise InputError("limit must be at least 1, or None for all.")
    if isinstance(constraint, str):
        constraint = parse_constraint(constraint, model)
    return explain_constraint(_learned(model, "explained"), constraint, limit)


def _learned(model: TierGrammar, action: str) -> LearnedGrammar:
    if not isinstance(model, LearnedGrammar):
        raise InputError(
            f"a list of constraints keeps no training data, so it cannot be {action}. "
            "Use the .json model that `learn` saved."
        )
    return model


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
