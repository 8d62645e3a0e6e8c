"""Words or trees from files, each read by the reader for its format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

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

    def __iter__(self) -> Iterator[Item]:
        formats = [self._format(path) for path in self._paths]
        self._note_unused_options(formats)
        for path, input_format in zip(self._paths, formats, strict=True):
            items = self._read(path, input_format)
            first = next(items, None)
            if first is None:
                raise InputError(
                    f"{source_name(path)}: there are no words or trees in it. The file is empty, "
                    "or nothing is left once blank rows, comments and the header are skipped."
                )
            self.first = self.first or first
            yield first
            yield from items
        if self._given.label and "conllu" in formats and self._remembered is None:
            require_features(self._given.label, self._features_seen)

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

    def _read(self, path: str, input_format: str) -> Iterator[Item]:
        lines, source = read_lines(path, self._options.encoding), source_name(path)
        if input_format == "words":
            suffix = PurePath(path).suffix.lower()
            return self._words(WordList(lines, suffix, self._given, self._remembered, source), path)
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

    def _words(self, words: WordList, path: str) -> Iterator[Item]:
        yield from words
        segment = words.reading.segment
        if segment and self.reading.segment not in (None, segment):
            raise InputError(
                f"{source_name(path)}: its words would be split by {segment}, but those of the "
                f"files before it by {self.reading.segment}. Write all alike, or add --segment."
            )
        self.reading = self.reading.over(words.reading)

    def _note_unused_options(self, formats: list[str]) -> None:
        used = {"encoding", "input_format"}.union(*(_OPTIONS_OF_FORMAT[f] for f in formats))
        for name in self._given.options():
            if name not in used and self._paths:
                notes.warning("%s has no effect on input of this format.", flag(name))
        # Remembering an unused --label would make a later .txt file pass for CoNLL-U.
        if "label" not in used:
            self.reading = replace(self.reading, label=(self._remembered or Reading()).label)
