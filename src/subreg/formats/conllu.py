"""CoNLL-U dependency trees (https://universaldependencies.org/format.html).

Whatever holds one clear tree is read, valid or not. Anything else is an error with its line.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import itemgetter
from sys import intern

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.limits import MAX_ITEM_SIZE, item_too_large
from subreg.core.log import notes
from subreg.core.symbols import normalised, shortened

DEFAULT_LABEL = "upos"

_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_ID, _FORM, _FEATS, _HEAD, _DEPREL = 0, 1, 5, 6, 7
_LABEL_COLUMNS = ("upos", "xpos", "deprel", "form", "lemma", "feats")
_NO_VALUE = "_"
_NOT_A_NODE = re.compile(r"[0-9]+[-.][0-9]+")
_METADATA = re.compile(r"#\s*(sent_id|global\.columns)\s*=(.*)")


def read_conllu(
    lines: Iterable[str], label: str, source: str, features_seen: set[str]
) -> Iterator[Item]:
    """Each sentence. The features of `label` that some word has go into `features_seen`."""
    parts = [_label_part(name, features_seen) for name in _label_names(label)]
    for first_line, block in _blocks(lines, source):
        sentence = _Sentence(source, first_line)
        for number, line in enumerate(block, first_line):
            if line[0] == "#":
                sentence.add_comment(line, number)
            else:
                sentence.add_row(normalised(line).split("\t"), number, parts)
        if sentence.lines:
            yield sentence.tree()
        else:
            notes.warning("%s: skipped a block that has no words.", located(source, first_line))


def require_features(label: str, features_seen: set[str]) -> None:
    """A misspelt label would otherwise be a feature that is `_` on every word."""
    for name in _label_names(label):
        if name not in (*_LABEL_COLUMNS, "udeprel", *features_seen):
            raise InputError(
                f"--label {shortened(label)}: no word has a feature `{shortened(name)}`. Use upos, "
                "xpos, deprel, udeprel or a feature such as Case, or several joined by +."
            )


def _blocks(lines: Iterable[str], source: str) -> Iterator[tuple[int, list[str]]]:
    """The runs of lines that are not blank. One past the limit is refused before it is parsed."""
    block: list[str] = []
    rows = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if line and not line.isspace():
            block.append(line)
            rows += line[0] != "#"
            if rows > MAX_ITEM_SIZE:
                raise item_too_large(located(source, number + 1 - len(block)))
        elif block:
            yield number - len(block), block
            block, rows = [], 0


def _label_names(label: str) -> list[str]:
    return [name.strip().lower() for name in label.split("+")]


def _label_part(name: str, features_seen: set[str]) -> Callable[[list[str]], str]:
    if name in _LABEL_COLUMNS:
        return itemgetter(_COLUMNS.index(name))
    if name == "udeprel":
        return lambda fields: fields[_DEPREL].partition(":")[0]

    def feature(fields: list[str]) -> str:
        for pair in fields[_FEATS].split("|"):
            key, _, value = pair.partition("=")
            if value and key.strip().lower() == name:
                features_seen.add(name)
                return value
        return _NO_VALUE

    return feature


def _number(text: str) -> int | None:
    text = text.strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


class _Sentence:
    def __init__(self, source: str, first_line: int) -> None:
        self.source, self.first_line = source, first_line
        self.name = ""
        # By word number.
        self.lines: dict[int, int] = {}
        self.words: dict[int, tuple[str, str, int]] = {}

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{located(self.source, line)}: {cause}")

    def add_comment(self, text: str, line: int) -> None:
        if not (match := _METADATA.match(text)):
            return
        if match[1] == "sent_id":
            self.name = match[2].strip()
        elif tuple(match[2].lower().split()[: _DEPREL + 1]) != _COLUMNS[: _DEPREL + 1]:
            raise self.error(line, "these are not the standard columns. Save as plain CoNLL-U.")

    def add_row(
        self, fields: list[str], line: int, parts: list[Callable[[list[str]], str]]
    ) -> None:
        if len(fields) < len(_COLUMNS):
            raise self.error(
                line,
                f"a CoNLL-U row has 10 fields with tabs between them, and this has {len(fields)}. "
                "Check that the file is whole and that its tabs have not become spaces.",
            )
        number, head = _number(fields[_ID]), _number(fields[_HEAD])
        if not number:
            if _NOT_A_NODE.fullmatch(fields[_ID].strip()):
                return
            raise self.error(
                line, f"the ID `{shortened(fields[_ID])}` is not a word's number. Count from 1."
            )
        if number in self.lines:
            raise self.error(
                line,
                f"the ID {number} was used on line {self.lines[number]}. "
                "Renumber the word, or put a blank line between the sentences.",
            )
        if head is None:
            raise self.error(
                line,
                f"the HEAD `{shortened(fields[_HEAD])}` is not a number. "
                "Give the ID of the word's head, or 0 for the root.",
            )
        label = "+".join([part(fields).strip() or _NO_VALUE for part in parts])
        self.lines[number] = line
        self.words[number] = (intern(label), fields[_FORM].strip(), head)

    def tree(self) -> Item:
        children: dict[int, list[int]] = {}
        for number in sorted(self.words, reverse=True):
            head = self.words[number][2]
            if head and head not in self.words:
                raise self.error(
                    self.lines[number], f"the HEAD {head} is no word of this sentence. Correct it."
                )
            children.setdefault(head, []).append(number)
        if len(roots := children.get(0, [])) > 1:
            raise self.error(
                self.lines[roots[-2]],
                f"a second root; the first is on line {self.lines[roots[-1]]}. "
                "Attach one to the other, or split the sentence.",
            )
        numbers, depths = [], []
        pending = [(root, 0) for root in roots]
        while pending:
            number, depth = pending.pop()
            numbers.append(number)
            depths.append(depth)
            if number in children:
                pending += [(child, depth + 1) for child in children[number]]
        if len(numbers) < len(self.words):
            raise self._cycle(min(self.words.keys() - numbers))
        if max(numbers) != len(numbers):
            where = located(self.source, self.first_line)
            notes.warning("%s: the word IDs have a gap; a row may be missing.", where)
        labels, forms, _ = zip(*map(self.words.__getitem__, numbers), strict=True)
        where_from = (self.source, self.first_line, self.name)
        return Item(labels, tuple(depths), *where_from, forms, tuple(numbers))

    def _cycle(self, number: int) -> InputError:
        passed = set()
        while number not in passed:
            passed.add(number)
            number = self.words[number][2]
        return self.error(
            self.lines[number],
            f"the heads form a cycle through word {number}, which never reaches a root. "
            "Correct its HEAD.",
        )
