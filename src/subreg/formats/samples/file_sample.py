"""Words or trees from files, each read by the reader for its format."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from subreg.core.errors import InputError
from subreg.core.items import Item, Kind, WordItems
from subreg.core.keywords import no_such
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import PROSODY, SWITCHES, ReaderHints, Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.symbols import counted
from subreg.core.text.conllu import DEFAULT_LABEL, require_features
from subreg.core.text.spelling import is_long
from subreg.core.text.treebank_marks import note_open_class
from subreg.formats.samples.labelled_items import LABELS, Labelling, read_labelled
from subreg.formats.samples.word_lists import WordList
from subreg.formats.table import SAMPLE_FORMATS, SAMPLE_SUFFIXES
from subreg.formats.text import STDIN, read_lines, source_name, suffix_of


@dataclass
class ReadingSummary:
    """What reading has shown, for the summary."""

    # The files, and the options that were given for reading them.
    paths: Sequence[str] = ()
    options: dict[str, Any] = field(default_factory=dict)
    first: Item | None = None
    # For each file whose column of words was chosen for the user, that column, from 1.
    columns: dict[str, int] = field(default_factory=dict)


class FileSample(Sample):
    """The items of some files, streamed. Of a file that has labels, these are the good ones.

    A path that is in `texts` is only the name of a text in memory.
    """

    def __init__(
        self,
        paths: Sequence[str],
        given: Reading,
        known: ReaderHints | None = None,
        found: ReadingSummary | None = None,
        texts: Mapping[str, str] | None = None,
    ) -> None:
        self.paths, self._given, self._known = paths, given, known or ReaderHints()
        self.found, self.texts = found or ReadingSummary(paths, given.options()), texts or {}
        self._negative = self._unlabelled = False
        self._labelling: Labelling | None = None
        # Where the bad items of labelled files go, if they are wanted.
        self._bad_items: list[Item] | None = None
        self.reading = given.over(self._known.reading)
        self._features_seen: set[str] = set()
        self._leaves: set[str] = set()
        # The symbols that stood between spaces, and those known beforehand.
        self._symbols = self._known.symbols
        # A worker may be in another folder.
        self._folder = os.getcwd()

    def knowing(self, known: ReaderHints) -> "FileSample":
        sample = copy(self)
        sample._known, sample._symbols = known, known.symbols
        sample.reading = self._given.over(known.reading)
        return sample

    def negatives(self) -> "FileSample":
        """The same files as bad items. Of an Abbadingo file, these are the negative strings."""
        sample = FileSample(self.paths, self._given, self._known, texts=self.texts)
        sample._negative, sample._unlabelled = True, self._unlabelled
        return sample

    def unlabelled(self) -> "FileSample":
        """The same files, as all good or all bad. A column of labels that denies it is an error."""
        sample = copy(self)
        sample._unlabelled = True
        return sample

    def labelled(self, labelling: Labelling) -> "FileSample":
        """The good items of the same files, which are sheets with a column of labels."""
        sample = copy(self)
        sample._labelling = labelling
        for path, name in zip(self.paths, sample.formats, strict=True):
            if name not in ("words", "brackets"):
                raise InputError(
                    f"{source_name(path)}: this is read as {name}, and is no sheet.",
                    Sentence(
                        "Leave out %s, or add %s.", Option(LABELS), Option("input_format", "words")
                    ),
                )
        return sample

    @property
    def has_labels(self) -> bool:
        return self._labelling is not None or set(self.formats) == {"abbadingo"}

    def good_and_bad(self) -> tuple[list[Item], list[Item]]:
        """Both kinds in one reading, since standard input can be read only once."""
        bad = self._bad_items = []
        try:
            return list(self), list(ValueSample(bad, self.reading, "words"))
        finally:
            self._bad_items = None

    @property
    def formats(self) -> list[str]:
        return list(map(self._format, self.paths))

    def _chunks(self) -> Iterator[Iterable[Item]]:
        for part in self.parts():
            yield from part.chunks()
            self.absorb(part)
        self.finish()

    def parts(self) -> Iterator["FileSample"]:
        """A sample for each file. Once one has been read, anywhere, `absorb` it; then `finish`."""
        self._note_unused_options()
        for path in self.paths:
            # How earlier files were cut helps with this one, but their layout does not.
            usual = replace(self._known.reading, segment=self.reading.segment)
            known = self._known._replace(reading=usual, symbols=self._symbols)
            if self._unlabelled:
                known = known._replace(assumed_label="bad" if self._negative else "good")
            texts = {path: self.texts[path]} if self.texts else None
            part = _OneFile([path], replace(self._given, repeats=None), known, texts=texts)
            part._negative, part._labelling = self._negative, self._labelling
            part._bad_items = self._bad_items
            yield part

    def absorb(self, part: "FileSample") -> None:
        uninformed = part._known.reading.segment != self.reading.segment
        symbols = self._symbols | part._symbols
        segments = {part.reading.segment, self.reading.segment}
        if uninformed and segments == {"spaces", "characters"} and any(map(is_long, symbols)):
            raise InputError(
                f"{source_name(part.paths[0])}: its words are not spaced as those of the other "
                "files are.",
                Sentence(
                    "Write all alike, or read the files one after another, without %s.",
                    Option("jobs"),
                ),
            )
        self.reading = self.reading.over(part.reading)
        self.found.first = self.found.first or part.found.first
        self.found.columns |= part.found.columns
        self._features_seen |= part._features_seen
        self._leaves |= part._leaves
        self._symbols = symbols

    def finish(self) -> None:
        if self._given.label and self._known.kind is None and "conllu" in self.formats:
            require_features(self._given.label, self._features_seen)
        if not self._known.judging and self.paths:
            others = " …" if len(self.paths) > 1 else ""
            note_open_class(self._leaves, source_name(self.paths[0]) + others)
        # Remembering an unused --label would make a later .txt file pass for CoNLL-U.
        if "conllu" not in self.formats:
            self.reading = replace(self.reading, label=self._known.reading.label)

    def _format(self, path: str) -> str:
        suffix, options = suffix_of(path), self._given.over(self._known.reading)
        # These say little about what is inside, so there the model knows best.
        vague = suffix in (".txt", ".json", ".dat") or suffix not in SAMPLE_SUFFIXES
        if vague and self._labelling and not self._given.input_format:
            return "words"
        if chosen := self._given.input_format or (vague and options.input_format):
            if chosen not in SAMPLE_FORMATS:
                cause = no_such("format", chosen, SAMPLE_FORMATS)
                raise InputError(Sentence("%s: %s", Option("input_format"), cause))
            return chosen
        if self._known.kind == "trees" and vague and suffix != ".json":
            return "conllu" if options.label else "brackets"
        if suffix in SAMPLE_SUFFIXES:
            return SAMPLE_SUFFIXES[suffix].name
        if path == STDIN or not suffix:
            return "words"
        raise InputError(
            f"{path}: the extension does not say how to read it.",
            Sentence(
                "Use one of %s, or add %s with one of: %s.",
                " ".join(SAMPLE_SUFFIXES),
                Option("input_format"),
                " ".join(SAMPLE_FORMATS),
            ),
        )

    def _is_tree_sheet(self, input_format: str) -> bool:
        """Whether a file of this format is a sheet with bracketed trees in one column."""
        of_trees = input_format == "brackets" or (
            input_format == "words" and self._known.kind == "trees"
        )
        return of_trees and bool(self._given.column or self._labelling)

    def _note_unused_options(self) -> None:
        used = {"encoding", "input_format", "repeats"}
        used.update(*(SAMPLE_FORMATS[name].options for name in self.formats))
        if "segment" in used:
            used.add("within")
        if not {"words", "cmudict"}.isdisjoint(self.formats):
            used.update(PROSODY)
        if any(map(self._is_tree_sheet, self.formats)):
            used.update(SAMPLE_FORMATS["words"].options, SAMPLE_FORMATS["brackets"].options)
        for name, value in self._given.options().items():
            if name not in used and self.paths:
                option = Option(name, value if name in SWITCHES else None)
                notes.warning("%s has no effect on input of this format.", option)


class _OneFile(FileSample):
    def _chunks(self) -> Iterator[Iterable[Item]]:
        for chunk in self._read(self.paths[0], self.formats[0]):
            if self.found.first is None:
                items = iter(chunk)
                self.found.first = first = next(items, None)
                if first and not isinstance(chunk, WordItems):
                    chunk = chain([first], items)
            yield chunk
        if self.found.first is None:
            raise InputError(
                f"{source_name(self.paths[0])}: there are no words or trees in it. The file is "
                "empty, or nothing is left once blank rows, comments and the header are skipped."
            )

    def _read(self, path: str, input_format: str) -> Iterator[Iterable[Item]]:
        lines, file_format = self._lines(path), SAMPLE_FORMATS[input_format]
        if self._is_tree_sheet(input_format):
            yield from self._sheet(lines, path, "trees")
        elif input_format == "words":
            yield from self._sheet(lines, path, self._known.kind and "words")
        else:
            if "label" in file_format.options:
                self.reading = replace(self.reading, label=self.reading.label or DEFAULT_LABEL)
            yield file_format.read(
                lines=lines, source=source_name(path), given=self._given, known=self._known,
                reading=self.reading, negative=self._negative, bad_items=self._bad_items,
                label=self.reading.label, leaves=self._leaves, features_seen=self._features_seen,
            )  # fmt: skip

    def _lines(self, path: str) -> Iterable[str]:
        if path in self.texts:
            text = io.StringIO(self.texts[path].removeprefix("\ufeff"), newline=None)
            return (line.removesuffix("\n") for line in text)
        place = path if os.getcwd() == self._folder else os.path.join(self._folder, path)
        return read_lines(place, self._given.encoding, self._given.sheet)

    def _sheet(
        self, lines: Iterable[str], path: str, kind: Kind | None
    ) -> Iterator[Iterable[Item]]:
        source, known = source_name(path), self._known._replace(kind=kind)
        beside = {LABELS: self._labelling.column} if self._labelling else {}
        sheet = WordList(lines, suffix_of(path), self._given, known, source, beside)
        if self._labelling is None:
            yield from map(sheet.items, sheet.tables())
        else:
            good, bad = read_labelled(sheet, self._labelling.good_label)
            if self._bad_items is not None:
                self._bad_items += bad
            elif bad:
                notes.warning("%s: left out %s.", source, counted(len(bad), "bad item"))
            yield good
        self.reading, self._symbols = sheet.reading, sheet.spelling.symbols
        if sheet.layout.chosen:
            self.found.columns[source] = sheet.layout.column + 1


def text_sample(strings: Iterable[str], given: Reading) -> FileSample:
    """Strings in the format that `given` names: the texts of files, or else the lines of one."""
    texts = list(strings)
    if not any(map(has_lines, texts)):
        texts = ["\n".join(line.rstrip("\r\n") for line in texts)]
    named = {f"text {number}": text for number, text in enumerate(texts, 1) if text.strip()}
    return FileSample(list(named), given, texts=named)


def has_lines(value: object) -> bool:
    """Whether it is a string of several lines."""
    return isinstance(value, str) and "\n" in value.strip()
