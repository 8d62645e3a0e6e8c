"""What `learn` says about a new model, and what it suggests trying next."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, cast

from subreg.constraints.bundles import features_of
from subreg.core.advice import has_many_gaps
from subreg.core.model import Model, Training
from subreg.core.symbols import counted, printable, quoted
from subreg.core.text.item_text import item_text
from subreg.formats.samples.file_sample import ReadingSummary
from subreg.formats.text import STDIN
from subreg.report.suited_command import feature_mark, suited_command

_RAREST = 5


def summary_lines(
    model: Model[Any],
    found: ReadingSummary,
    examples: str | None,
    output: PurePath | None = None,
    updated: bool = False,
) -> Iterator[str]:
    """`output` is where the model was saved, and `updated` says that it continues another."""
    training, noun = cast(Training, model.training), model.kind[:-1]
    if gappy := has_many_gaps(model.expected_acceptance):
        yield from _warning_of_gaps(model, found, output, updated)
    items = counted(training.item_count, noun)
    if within := model.reading.within:
        items = f"{counted(training.item_count, 'stretch')} of words, cut at {quoted(within)},"
    yield (
        f"Learned with {training.described(model.usual_settings)} from "
        f"{items} over {counted(len(model.alphabet), 'symbol')}."
    )
    if (first := found.first) is not None:
        yield f"First {noun} ({printable(first.where)}{_how_read(model)}): {item_text(first)}"
    for source, column in found.columns.items():
        yield f"The words of {printable(source)} were taken from column {column}; see --column."
    if rarest := _rarest(model, training):
        counts = ", ".join(f"{quoted(s)} ({count:,})" for s, count in rarest)
        yield f"Rarest {'features' if model.reading.bundle_mark else 'symbols'}: {counts}"
    if " " in model.alphabet and model.reading.segment == "characters":
        spaces = counted(training.frequencies[model.alphabet.index(" ")], "time")
        yield f"A space became a symbol ({spaces}). To split at spaces, add --segment spaces."
    if examples:
        purpose = ", for `explain`" if model.has_examples_file else ""
        yield f"{printable(examples)} holds training data{purpose}; do not share it."
    yield from model.summary()
    if steps := [*(_for_gaps(model) if gappy else _for_atoms(model)), *model.next_steps()]:
        yield from ("", "What to try next:")
        yield from (f"  {step}" for step in steps)


def summary_json(model: Model[Any]) -> dict[str, Any]:
    training = cast(Training, model.training)
    return {
        "items": training.item_count,
        "symbols": len(model.alphabet),
        "expected_acceptance": model.expected_acceptance,
        "learner": training.learner,
        "kind": model.kind,
        "rarest": dict(_rarest(model, training)),
        "reading": model.reading.options(),
        **training.settings,
        **model.summary_fields(),
    }


def _how_read(model: Model[Any]) -> str:
    if model.kind == "words" and model.reading.segment:
        return f", split by {printable(model.reading.segment)}"
    return f", labelled by {printable(model.reading.label)}" if model.reading.label else ""


def _rarest(model: Model[Any], training: Training) -> list[tuple[str, int]]:
    """Nearly every bundle is rare, so there a typing error shows as a rare feature."""
    counts = Counter[str]()
    for symbol, count in zip(model.alphabet, training.frequencies, strict=True):
        counts.update(dict.fromkeys(features_of(symbol, model.reading.bundle_mark), count))
    return sorted(counts.items(), key=lambda pair: pair[1])[:_RAREST]


def _warning_of_gaps(
    model: Model[Any], found: ReadingSummary, output: PurePath | None, updated: bool
) -> Iterator[str]:
    rejected = 1 - cast(float, model.expected_acceptance)
    yield (
        f"This grammar is expected to reject about {rejected:.0%} of new {model.kind}, since it "
        "bans every gap in the data."
    )
    yield f"For a real {'lexicon' if model.kind == 'words' else 'treebank'}, run this instead:"
    yield f"  {printable(suited_command(model, found, output))}"
    if STDIN in found.paths:
        yield f"Pipe the same {model.kind} into it."
    if updated:
        yield "It cannot update a model, so give it all of the data."
    yield ""


def _for_gaps(model: Model[Any]) -> Iterator[str]:
    yield f"For a constructed language, give this learner more {model.kind}."
    if model.kind == "words":
        yield "For a short list of bans, each with its exceptions, try --learner robust."
    else:
        yield "For tendencies, and a score for each tree, try --learner weighted."


def _for_atoms(model: Model[Any]) -> Iterator[str]:
    if model.kind != "trees" or model.reading.bundle_mark:
        return
    if model.reading.label:
        yield "To see agreement and word order, give each word all its features: --label all."
    elif mark := feature_mark(model.alphabet):
        yield f"Each label was taken whole. To use its features, add --split-labels '{mark}'."
