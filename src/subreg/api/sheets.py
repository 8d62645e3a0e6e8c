"""Verdicts beside the rows of the user's sheet, or in the sentences of a treebank."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from subreg.api.models import AnyModel
from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import json_line
from subreg.core.text.item_text import item_cell
from subreg.core.verdicts import UnknownSymbol, Verdict
from subreg.formats.samples.conllu_faults import with_faults
from subreg.formats.samples.file_sample import FileSample
from subreg.formats.samples.word_lists import WordList
from subreg.formats.text import read_lines, source_name, suffix_of
from subreg.report.tableaux import sheet_line

_ADDED = ("accepted", "score", "violations")


def checked_rows(
    model: AnyModel, path: str, given: Reading, format: str, max_violations: int
) -> Iterator[tuple[Verdict[Any] | None, str]]:
    """A header, and then each verdict with its row as a line."""
    model = model.judging_within(given.within or model.reading.within)
    if FileSample([path], given, model.known).formats != ["words"] or model.kind != "words":
        yield from _item_rows(model, FileSample([path], given), format, max_violations)
        return
    lines = read_lines(path, given.encoding, given.sheet)
    sheet, width = WordList(lines, suffix_of(path), given, model.known, source_name(path)), 0
    for table in sheet.tables():
        if not width:
            width = len(table.columns)
            names = [*sheet.header, *(f"column {n + 1}" for n in range(len(sheet.header), width))]
            yield None, sheet_line([*names[:width], *_ADDED], format)
        rows = dict(zip(table.lines, zip(*table.columns, strict=True), strict=True))
        for verdict in model.check(list(sheet.words(table)), max_violations):
            row = rows[verdict.item.line]
            added = _cells(verdict, [fault.brief() for fault in verdict.violations])
            # Cells that the first rows lack come last, so that the added columns stay in place.
            yield verdict, sheet_line([*row[:width], *added, *filter(None, row[width:])], format)
    if not width:
        raise InputError(f"{source_name(path)}: there are no words in it.")


def checked_sentences(
    model: AnyModel, path: str, given: Reading, max_violations: int
) -> Iterator[tuple[Verdict[Any] | None, str]]:
    """Each verdict with its sentence in CoNLL-U, in which the faults are noted."""
    if FileSample([path], given, model.known).formats != ["conllu"]:
        message = "%s: %s writes faults into a CoNLL-U file, and this is not read as one."
        raise InputError(
            Sentence(message, source_name(path), Option("format", "conllu")),
            Sentence("If it is one, add %s.", Option("input_format", "conllu")),
        )
    lines: Iterable[str] = read_lines(path, given.encoding)
    texts = None
    # A pipe can be read only once.
    if not os.path.isfile(path):
        lines = list(lines)
        texts = {path: "\n".join(lines)}
    verdicts = model.check(FileSample([path], given, texts=texts), max_violations)
    return with_faults(lines, source_name(path), verdicts)


def _item_rows(
    model: AnyModel, sample: FileSample, format: str, max_violations: int
) -> Iterator[tuple[Verdict[Any] | None, str]]:
    """For a file that is no sheet, such as a treebank."""
    yield None, sheet_line(["line", "id", "item", *_ADDED], format)
    for verdict in model.check(sample, max_violations):
        item = verdict.item
        faults = (
            filter(None, [fault.brief(), fault.places_text()]) for fault in verdict.violations
        )
        cells = _cells(verdict, list(map(" at ".join, faults)))
        origin = [str(item.line), item.name, item.sentence() or item_cell(item)]
        yield verdict, sheet_line([*origin, *cells], format)


def _cells(verdict: Verdict[Any], faults: list[str]) -> list[str]:
    unknown = [str(UnknownSymbol(symbol)) for symbol in verdict.unknown]
    reasons = "; ".join(unknown + faults + (["…"] if verdict.more_violations else []))
    score = "" if verdict.score is None else json_line(verdict.score)
    return [json_line(verdict.accepted), score, reasons]
