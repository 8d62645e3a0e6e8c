"""Files, and words or trees that a caller passes, as samples."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from subreg.api.models import FileName
from subreg.core.coercion import ItemLike, as_many, is_one_item, require_not_a_frame
from subreg.core.errors import InputError, checks_keywords
from subreg.core.items import Kind
from subreg.core.keywords import no_such
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.symbols import shortened
from subreg.formats.inputs import record_input
from subreg.formats.samples.file_sample import FileSample, has_lines, text_sample
from subreg.formats.samples.labelled_items import Labelling
from subreg.formats.samples.labels import NO_LABELS
from subreg.formats.table import SAMPLE_FORMATS, SAMPLE_SUFFIXES
from subreg.formats.text import suffix_of

Data = FileName | Iterable[ItemLike] | Iterable[os.PathLike[str]]

_FORMAT, _LABELS = Option("input_format"), Option("label_column")


@checks_keywords
def read(*paths: FileName, **options: Any) -> FileSample:
    """The words or trees of some files, streamed. Pass them to `learn` or to a model's `check`.

    `options` are the command's reading options: `column=2`, `label="udeprel"` and so on. For
    `check` and for an update, the model's own options fill in the rest.
    """
    names = [os.fspath(path) for path in paths]
    # They are opened only after some of the work, or by other processes.
    for name in names:
        record_input(name)
    return FileSample(names, Reading.of(options))


def as_sample(data: Any, given: Reading) -> Sample:
    if isinstance(data, Sample):
        if given.options():
            raise InputError(
                "these files are already being read. Give the reading options to `read`."
            )
        return data
    if has_lines(data):
        raise InputError(
            "a string is the name of a file, and this one has several lines.",
            Sentence("To read it as a file's text, put it in a list, and add %s.", _FORMAT),
        )
    if isinstance(data, str | os.PathLike):
        return read(data, **given.options())
    data = as_many(data)
    if is_one_item(data) or not isinstance(data, Iterable):
        raise InputError("the data is a file name, or a list of words or trees.")
    require_not_a_frame(data)
    values = iter(data)
    head = list(islice(values, 2))
    if head and all(isinstance(value, os.PathLike) for value in head):
        return read(*head, *values, **given.options())
    if head and all(map(_names_a_file, head)):
        raise InputError("these strings name files. To learn from them, pass read(*names).")
    if given.input_format is not None and given.input_format not in SAMPLE_FORMATS:
        cause = no_such("format", given.input_format, SAMPLE_FORMATS)
        raise InputError(Sentence("%s: %s", _FORMAT, cause))
    if _are_texts(head, given):
        return text_sample(map(_as_text, chain(head, values)), given)
    kind: Kind = "trees" if given.input_format in ("brackets", "conllu", "json") else "words"
    return ValueSample(chain(head, values), given, kind)


def with_labels(sample: Sample, column: int | str | None, good_label: str | None) -> Sample:
    """The good items, by the options `label_column` and `good_label`."""
    if isinstance(sample, FileSample):
        given = {"label_column": column, "good_label": good_label}
        sample.found.options |= {name: v for name, v in given.items() if v is not None}
    if column is None or column == NO_LABELS:
        if good_label is not None:
            message = "%s needs the column of labels. Add %s."
            raise InputError(Sentence(message, Option("good_label"), _LABELS))
        return sample.unlabelled() if column is None and isinstance(sample, FileSample) else sample
    if not isinstance(sample, FileSample):
        raise InputError(
            Sentence("with %s, name a file that has the good and the bad items.", _LABELS)
        )
    return sample.labelled(Labelling(str(column), None if good_label is None else str(good_label)))


def _are_texts(head: list[Any], given: Reading) -> bool:
    """Whether values that begin so are text in the given format, and not one item each."""
    if given.input_format in ("words", "brackets"):
        in_columns = given.column or given.count_column or given.separator or given.header
        return any(map(has_lines, head)) or bool(in_columns and head and isinstance(head[0], str))
    return given.input_format is not None and any(isinstance(value, str | bytes) for value in head)


def _as_text(value: object) -> str:
    if not isinstance(value, str):
        message = "with %s, the data is text, and %s is not. Pass only strings."
        raise InputError(Sentence(message, _FORMAT, shortened(repr(value))))
    return value


def _names_a_file(value: object) -> bool:
    return isinstance(value, str) and suffix_of(value) in SAMPLE_SUFFIXES and os.path.isfile(value)
