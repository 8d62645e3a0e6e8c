"""The command that suits data on which an exact learner finds mostly accidental gaps."""

import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import PurePath
from typing import Any

from subreg.core.messages import Option, command_line
from subreg.core.model import Model
from subreg.core.reading import ALL_LABEL
from subreg.core.text.ipa import arpabet_phone
from subreg.formats.samples.file_sample import ReadingSummary

# What people put between the features of a label.
_MARKS = ":|,;."
# Unicode's block of IPA letters. An orthography may borrow one or two, as Azerbaijani does ə.
_IPA_LETTER, _FEWEST_IPA_LETTERS = re.compile("[\u0250-\u02af]"), 3
_LATIN_LETTER = re.compile("[a-z\u00e0-\u02af]")


def suited_command(model: Model[Any], found: ReadingSummary, output: PurePath | None) -> str:
    """It reads the same files in the same way, and saves beside `output`, not over it."""
    learner = "weighted" if model.kind == "words" else "robust"
    options = [Option(name, value) for name, value in found.options.items()]
    options += [Option("learner", learner), *_for_features(model, found)]
    if output:
        options.append(Option("output", str(output.with_name(f"{output.stem}-{learner}.json"))))
    return command_line("learn", found.paths or ["DATA"], options)


def feature_mark(labels: Sequence[str]) -> str | None:
    """What stands between the features of most labels, if anything."""
    for mark in _MARKS:
        if 2 * sum(mark in label.strip(mark) for label in labels) > len(labels):
            return mark
    return None


def suited_features(symbols: Sequence[str]) -> Option | None:
    """The built-in table that they seem to be written for."""
    if _is_arpabet(symbols):
        return Option("features", "arpabet")
    return Option("features", "ipa") if _is_ipa(symbols) and find_spec("panphon") else None


def _for_features(model: Model[Any], found: ReadingSummary) -> Iterator[Option]:
    if model.kind == "words":
        if features := suited_features(model.alphabet):
            yield features
    elif not (model.reading.bundle_mark or "label" in found.options):
        if model.reading.label:
            yield Option("label", ALL_LABEL)
        elif mark := feature_mark(model.alphabet):
            yield Option("split_labels", mark)


def _is_arpabet(symbols: Sequence[str]) -> bool:
    """Single capitals alone may be anything, such as tones."""
    return all(map(arpabet_phone, symbols)) and any(len(symbol) > 1 for symbol in symbols)


def _is_ipa(symbols: Sequence[str]) -> bool:
    mostly_letters = 2 * sum(bool(_LATIN_LETTER.match(s)) for s in symbols) > len(symbols)
    return mostly_letters and len(set(_IPA_LETTER.findall("".join(symbols)))) >= _FEWEST_IPA_LETTERS
