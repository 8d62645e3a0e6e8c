"""Words or trees from files, each read by the reader for its format."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from subreg.core.brackets import parse_trees
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.log import notes
from subreg.core.reading import INPUT_FORMATS, Reading, flag
from subreg.core.samples import Sample
from subreg.formats.abbadingo import read_abbadingo
from subreg.formats.conllu import DEFAULT_LABEL, read_conllu, require_features
from subreg.formats.json_lines import read_json_lines
from subreg.formats.json_trees import read_json_trees
from subreg.formats.text import STDIN, read_lines, source_name
from subreg.formats.word_lists import WordList

FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".txt", ".tsv", ".csv"], "words"),
    ".jsonl": "jsonl",
    **dict.fromkeys([".trees", ".ptb", ".mrg", ".psd"], "brackets"),
    ".json": "json",
    ".conllu": "conllu",
    **dict.fromkeys([".abbadingo", ".dat"], "abbadingo"),
}

_OPTIONS_OF_FORMAT = {
    "words": ("segment", "separator", "column", "header", "edge"),
    "jsonl": ("segment",),
    "abbadingo": ("segment",),
    "brackets": ("drop_words", "strip_tags"),
    "json": ("drop_words", "strip_tags"),
    "conllu": ("label",),
}


class FileSample(Sample):
    """The items of some files, streamed. Once they are read, `first` is the first of them."""

    def __init__(
        self,
        paths: Sequence[str],
        given: Reading,
        remembered: Reading | None = None,
        kind: Kind | None = None,
    ) -> None:
        self._paths, self._given, self._remembered, self._kind = paths, given, remembered, kind
        self._options = self.reading = given.over(remembered or Reading())
        self._features_seen: set[str] = set()
        self.first: Item | None = None

    def read_like(self, remembered: Reading, kind: Kind) -> "FileSample":
        if (remembered, kind) == (self._remembered, self._kind):
            return self
        return FileSample(self._paths, self._given, remembered, kind)

    @property
    def paths(self) -> Sequence[str]:
        return self._paths

    def __iter__(self) -> Iterator[Item]:
        for part in self.parts():
            yield from part
            self.absorb(part)
        self.finish()

    def parts(self) -> Iterator["FileSample"]:
        """A sample for each file. Once one has been read, anywhere, `absorb` it; then `finish`."""
        self._note_unused_options([self._format(path) for path in self._paths])
        return (_OneFile([path], self._given, self._remembered, self._kind) for path in self._paths)

    def absorb(self, part: "FileSample") -> None:
        segment = part.reading.segment
        if segment and self.reading.segment not in (None, segment):
            raise InputError(
                f"{source_name(part.paths[0])}: its words would be split by {segment}, but those "
                f"of the files before it by {self.reading.segment}. Write all alike, or add "
                "--segment."
            )
        settled = part.reading.options().items() - self._options.options().items()
        self.reading = self.reading.over(Reading(**dict(settled)))
        self.first = self.first or part.first
        self._features_seen |= part._features_seen

    def finish(self) -> None:
        label = self._given.label
        if label and self._remembered is None and "conllu" in map(self._format, self._paths):
            require_features(label, self._features_seen)

    def _format(self, path: str) -> str:
        suffix = PurePath(path).suffix.lower()
        # These say little about what is inside, so there the model knows best.
        vague = suffix in (".txt", ".json", ".dat") or suffix not in FORMAT_OF_SUFFIX
        if chosen := self._given.input_format or (vague and self._options.input_format):
            return chosen
        if self._kind == "trees" and vague and suffix != ".json":
            return "conllu" if self._options.label else "brackets"
        if suffix in FORMAT_OF_SUFFIX:
            return FORMAT_OF_SUFFIX[suffix]
        if path == STDIN or not suffix:
            return "words"
        raise InputError(
            f"{path}: the extension does not say how to read it. Use one of "
            f"{' '.join(FORMAT_OF_SUFFIX)}, or add --input-format with one of: "
            f"{' '.join(INPUT_FORMATS)}."
        )

    def _note_unused_options(self, formats: list[str]) -> None:
        used = {"encoding", "input_format"}.union(*(_OPTIONS_OF_FORMAT[f] for f in formats))
        for name in self._given.options():
            if name not in used and self._paths:
                notes.warning("%s has no effect on input of this format.", flag(name))
        # Remembering an unused --label would make a later .txt file pass for CoNLL-U.
        if "label" not in used:
            self.reading = replace(self.reading, label=(self._remembered or Reading()).label)


class _OneFile(FileSample):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._folder = os.getcwd()

    def __iter__(self) -> Iterator[Item]:
        items = self._read(self._paths[0], self._format(self._paths[0]))
        self.first = next(items, None)
        if self.first is None:
            raise InputError(
                f"{source_name(self._paths[0])}: there are no words or trees in it. The file is "
                "empty, or nothing is left once blank rows, comments and the header are skipped."
            )
        yield self.first
        yield from items

    def _read(self, path: str, input_format: str) -> Iterator[Item]:
        # A worker may be in another folder.
        place = path if os.getcwd() == self._folder else os.path.join(self._folder, path)
        lines, source = read_lines(place, self._options.encoding), source_name(path)
        if input_format == "words":
            suffix = PurePath(path).suffix.lower()
            return self._words(WordList(lines, suffix, self._given, self._remembered, source))
        if input_format == "jsonl":
            return read_json_lines(lines, source)
        if input_format == "abbadingo":
            return read_abbadingo(lines, source)
        if input_format == "brackets":
            return parse_trees(lines, self._options, source)
        if input_format == "json":
            return read_json_trees(lines, self._options, source)
        label = self._options.label or DEFAULT_LABEL
        self.reading = replace(self.reading, label=label)
        return read_conllu(lines, label, source, self._features_seen)

    def _words(self, words: WordList) -> Iterator[Item]:
        yield from words
        self.reading = words.reading
