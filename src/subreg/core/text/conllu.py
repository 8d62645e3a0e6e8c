"""CoNLL-U dependency trees (https://universaldependencies.org/format.html), and CoNLL-U Plus.

Whatever holds one clear tree is read, valid or not. Anything else is an error with its line.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from sys import intern

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.limits import MAX_ITEM_SIZE, item_too_large
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ALL_LABEL, ALL_MARK, SIDE
from subreg.core.symbols import normalised, shortened

DEFAULT_LABEL = "upos"

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_LABEL_COLUMNS = ("upos", "xpos", "deprel", "form", "lemma", "feats")
NO_VALUE = "_"
_NOT_A_NODE = re.compile(r"[0-9]+[-.][0-9]+")
_NAME = re.compile(r"#\s*sent_id\s*=(.*)")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_NAME_A_COLUMN = Sentence("Name one of its columns with %s.", Option("label"))


def read_conllu(
    lines: Iterable[str], label: str, source: str, features_seen: set[str]
) -> Iterator[Item]:
    """Each sentence. The features of `label` that some word has go into `features_seen`."""
    layout = _Layout(COLUMNS, label, features_seen, source)
    for first_line, block in blocks(lines, source):
        sentence = _DependencyTree(source, first_line)
        for number, line in enumerate(block, first_line):
            if is_row(line, layout.columns):
                sentence.add_row(normalised(line).split("\t"), number, layout)
            elif match := _NAME.match(line):
                sentence.name = match[1].strip()
            elif (columns := declared_columns(line)) is not None:
                layout = _Layout(columns, label, features_seen, located(source, number))
        if sentence.lines:
            yield sentence.item()
        elif not any(map(_DECLARATION.match, block)):
            notes.warning("%s: skipped a block that has no words.", located(source, first_line))


def read_rows(rows: Iterable[list[str]], label: str, source: str, features_seen: set[str]) -> Item:
    """One sentence whose words are already cut into the usual fields."""
    layout, sentence = _Layout(COLUMNS, label, features_seen, source), _DependencyTree(source, 1)
    for number, fields in enumerate(rows, 1):
        if number > MAX_ITEM_SIZE:
            raise item_too_large(source)
        sentence.add_row(list(map(normalised, fields)), number, layout)
    if not sentence.lines:
        raise InputError(f"{source}: this sentence has no words.")
    return sentence.item()


def declared_columns(comment: str) -> tuple[str, ...] | None:
    match = _DECLARATION.match(comment)
    return tuple(match[1].lower().split()) if match else None


def is_row(line: str, columns: tuple[str, ...]) -> bool:
    """Where the first column is not the ID, a word such as `#` may begin a line."""
    return line[0] != "#" or (columns[0] != "id" and line.count("\t") == len(columns) - 1 > 0)


def require_features(label: str, features_seen: set[str]) -> None:
    """A misspelt label would otherwise be a feature that is `_` on every word."""
    for name in _label_names(label):
        if name not in (*_LABEL_COLUMNS, "udeprel", ALL_LABEL, *features_seen):
            raise InputError(
                Sentence(
                    "%s: no word has a feature `%s`.",
                    Option("label", shortened(label)),
                    shortened(name),
                ),
                "Use all, upos, xpos, deprel, udeprel or a feature such as Case, or several "
                "joined by +.",
            )


def blocks(lines: Iterable[str], source: str) -> Iterator[tuple[int, list[str]]]:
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


class _Layout:
    """Where a row has its ID, its head, its form and each part of its label."""

    def __init__(
        self, columns: tuple[str, ...], label: str, features_seen: set[str], where: str
    ) -> None:
        self.columns, self._where, self._features_seen = columns, where, features_seen
        self.id = columns.index("id") if "id" in columns else None
        self.head = self._place("head", "Use a file with dependency trees.")
        self.form = self._part("form") if "form" in columns else lambda fields: NO_VALUE
        self.parts = list(map(self._part, names := _label_names(label)))
        self.has_side = ALL_LABEL in names
        if self.has_side and len(names) > 1:
            raise InputError(
                Sentence("%s stands alone. Leave out the rest.", Option("label", "all"))
            )

    def _place(self, column: str, advice: str | Sentence = _NAME_A_COLUMN) -> int:
        if column not in self.columns:
            raise InputError(f"{self._where}: this file has no {column.upper()} column.", advice)
        return self.columns.index(column)

    def _part(self, name: str) -> Callable[[list[str]], str]:
        if name in _LABEL_COLUMNS or (name in self.columns and name not in COLUMNS):
            place = self._place(name)
            self._features_seen.add(name)
            if name in ("form", "lemma"):
                # A word may be a space.
                return lambda fields: fields[place].strip() or fields[place]
            return lambda fields: fields[place].strip()
        if name == ALL_LABEL:
            places = [self._place(column) for column in ("upos", "deprel", "feats")]
            return lambda fields: _bundle(*(fields[place] for place in places))
        if name == "udeprel":
            place = self._place("deprel")
            return lambda fields: fields[place].partition(":")[0].strip()
        place = self._place("feats")

        def feature(fields: list[str]) -> str:
            for pair in fields[place].split("|"):
                key, _, value = pair.partition("=")
                if value and key.strip().lower() == name:
                    self._features_seen.add(name)
                    return value.strip()
            return NO_VALUE

        return feature


def _bundle(upos: str, relation: str, features: str) -> str:
    """The features are put in order, so that equal bundles are one label."""
    in_order = sorted(map(str.strip, features.split("|")), key=str.lower)
    parts = [upos.strip(), relation.strip(), *in_order]
    return ALL_MARK.join(part for part in parts if part not in ("", NO_VALUE))


def word_number(text: str) -> int | None:
    text = text.strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


class _DependencyTree:
    def __init__(self, source: str, first_line: int) -> None:
        self.source, self.first_line = source, first_line
        self.name = ""
        # By word number.
        self.lines: dict[int, int] = {}
        self.words: dict[int, tuple[str, str, int]] = {}

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{located(self.source, line)}: {cause}")

    def add_row(self, fields: list[str], line: int, layout: _Layout) -> None:
        if len(fields) < len(layout.columns):
            raise self.error(
                line,
                f"a row has {len(layout.columns)} fields with tabs between them, and this has "
                f"{len(fields)}. Check that the file is whole and that its tabs have not become "
                "spaces. Other columns must be named in a first line, `# global.columns = …`.",
            )
        id_text = str(len(self.lines) + 1) if layout.id is None else fields[layout.id]
        number, head = word_number(id_text), word_number(fields[layout.head])
        if not number:
            if _NOT_A_NODE.fullmatch(id_text.strip()):
                return
            raise self.error(
                line, f"the ID `{shortened(id_text)}` is not a word's number. Count from 1."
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
                f"the HEAD `{shortened(fields[layout.head])}` is not a number. "
                "Give the ID of the word's head, or 0 for the root.",
            )
        label = "+".join([part(fields) or NO_VALUE for part in layout.parts])
        if layout.has_side and head:
            label += f"{ALL_MARK}{SIDE}={'Left' if number < head else 'Right'}"
        self.lines[number] = line
        self.words[number] = (intern(label), layout.form(fields), head)

    def item(self) -> Item:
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
        origin = (self.source, self.first_line, self.name)
        return Item(labels, tuple(depths), *origin, forms, tuple(numbers))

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
