r"""Bracket notation for trees: `(a (b) c)`.

A bracket or a space in a label is written `\uXXXX`. Quotes and plain backslashes could not serve,
since treebanks use both as words. NLTK's `\(` and `\)` are read too, where they cannot be that.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, islice

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS, item_too_large
from subreg.core.movement.traces import is_minimalist
from subreg.core.reading import Reading
from subreg.core.symbols import normalised, shortened
from subreg.core.text.treebank_marks import (
    METADATA_LABELS,
    OPEN_CLASS,
    TreeNotes,
    is_empty_category,
    without_comments,
)

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NEEDS_ESCAPE = re.compile(
    r"[\s()\x00-\x1f\x7f-\x9f\u202a-\u202e\ufeff]|\\(?=u[0-9a-fA-F]{4})|^/(?=~?\*)"
)
# A `\(` with the rest of its label, and a `\)` in the middle of one.
_NLTK_ESCAPES = re.compile(r"\\\((?:\\[()]|[^\s()])*|\\\)(?=[^\s()])")
_BRACKET_ESCAPES = str.maketrans({"(": r"\u0028", ")": r"\u0029"})
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
# The Chinese Treebank has lines such as `<S ID=1>` and `<DATE>1997</DATE>` between its trees.
_MARKUP_LINE = re.compile(r"\s*</?[A-Za-z][^<>]*>([^<>()]*</?[A-Za-z][^<>]*>)*\s*")
_PIECE_LENGTH = 1 << 18
# A tree that spans lines is measured before more than so many of its nodes are parsed.
_LARGE_TREE, _LINES_AT_ONCE = 200_000, 10_000


def node_texts(labels: Iterable[str], depths: Sequence[int]) -> Iterator[str]:
    """For each node, its opening bracket, its label and the brackets that close after it."""
    for label, depth, following in zip(labels, depths, [*depths[1:], 0], strict=False):
        yield "(" + label + ")" * (depth + 1 - following)


def escaped(label: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", label)


def bracketed(labels: Iterable[str], depths: Sequence[int]) -> str:
    return " ".join(node_texts(map(escaped, labels), depths))


def parse_tree(
    text: str, reading: Reading, source: str = "tree", remarks: TreeNotes | None = None
) -> Item:
    """The one tree that `text` holds. The trees of a file may share `remarks`."""
    read = partial(_trees, remarks=remarks) if remarks else parse_trees
    trees = list(read(text.split("\n"), reading, source))
    if len(trees) != 1:
        raise InputError(f"{source}: expected one bracketed tree, but found {len(trees)}.")
    return trees[0]


def without_surplus_brackets(text: str, remarks: TreeNotes) -> str:
    """The text of one tree in a file, which may close more brackets than it opens."""
    surplus = -_depth_after(text)
    if surplus <= 0 or "\\" in text or not text.rstrip().endswith(")" * surplus):
        return text
    # If they were meant to stand anywhere else, what is left would not be one tree.
    remarks.skipped["surplus closing bracket"] += surplus
    return text.rstrip()[:-surplus]


def _depth_after(text: str) -> int:
    return text.count("(") - text.count(")")


def parse_trees(
    lines: Iterable[str], reading: Reading, source: str, leaves: set[str] | None = None
) -> Iterator[Item]:
    """Each tree in `lines`. Bare leaves that became labels go into `leaves`, until it is large."""
    remarks = TreeNotes(leaves)
    yield from _trees(lines, reading, source, remarks)
    remarks.report(source)


def _trees(
    lines: Iterable[str], reading: Reading, source: str, remarks: TreeNotes
) -> Iterator[Item]:
    tree = _OpenTree(reading, source, 0, remarks)
    lines, ahead = without_comments(lines, source, remarks), deque[str]()
    backslash_line = 0
    for number in count(1):
        line = ahead.popleft() if ahead else next(lines, None)
        if line is None:
            break
        if not tree.brackets and (start := line.lstrip()).startswith(("#", "//", "*x*")):
            if start[0] != "#":
                remarks.skipped["comment" if start[0] == "/" else "banner line"] += 1
            continue
        if not tree.brackets and _MARKUP_LINE.fullmatch(line):
            remarks.skipped["markup line"] += 1
            continue
        if "\\" in line:
            line = _with_our_escapes(line, len(tree.brackets))
            backslash_line = number if "\\)" in line else backslash_line
        if len(line) > MAX_ITEM_SIZE and not tree.brackets and _too_large([line], tree):
            raise item_too_large(located(source, number))
        for tokens in _tokens(line):
            while tokens:
                if not tree.brackets:
                    if _is_stray(tokens, line) and tree.line < number:
                        remarks.skipped["stray word"] += 1
                        break
                    if tokens[-1][0] != "(":
                        raise _outside(tokens[-1], located(source, number), backslash_line)
                    tree = _OpenTree(reading, source, number, remarks)
                tree.take(tokens, number)
                if not tree.brackets and (item := tree.finished()):
                    yield item
        if tree.brackets and len(tree.labels) > _LARGE_TREE and not tree.measured:
            tree.measured = True
            if _too_large(_read_ahead(lines, ahead), tree):
                raise item_too_large(located(source, tree.line))
    if tree.brackets:
        raise tree.error("the tree that begins here is never closed. Add the missing `)`.")


def _with_our_escapes(line: str, depth: int) -> str:
    r"""NLTK keeps the backslash in the label. `(SYM \)` is a whole node, if the brackets allow."""
    line = _NLTK_ESCAPES.sub(lambda match: match[0].translate(_BRACKET_ESCAPES), line)
    if -_depth_after(line) - depth == line.count(r"\)"):
        return line.replace(r"\)", r"\\u0029")
    return line


def _is_stray(tokens: list[str], line: str) -> bool:
    """Whether all that is left of a line is some letters, stuck to a tree's last bracket."""
    return len(tokens) == 1 and tokens[0].isalnum() and line.rstrip().endswith("))" + tokens[0])


def _outside(token: str, where: str, backslash_line: int) -> InputError:
    step = "Remove it, or add the missing `(`; a comment line starts with `#`."
    if backslash_line:
        step += rf" If `\)` on line {backslash_line} is part of a label, write it `\u0029`."
    return InputError(f"{where}: `{shortened(token)}` stands outside any tree. {step}")


def _read_ahead(lines: Iterator[str], ahead: deque[str]) -> Iterator[str]:
    """The text to come, many lines at a time. Those taken from `lines` are kept in `ahead`."""
    yield "\n" + "\n".join(ahead)
    while block := list(islice(lines, _LINES_AT_ONCE)):
        ahead += block
        yield "\n" + "\n".join(block)


def _too_large(texts: Iterable[str], tree: "_OpenTree") -> bool:
    """Whether the open tree, or else the next, is plainly past the limit. Quicker than parsing."""
    import numpy as np

    depth, nodes = len(tree.brackets), len(tree.labels) if tree.brackets else 0
    for whole in texts:
        if "(ID" in whole:
            return False
        for start in range(0, len(whole), _PIECE_LENGTH):
            # One character of overlap, to see whether a label begins at the start of the piece.
            end = start + _PIECE_LENGTH
            piece = whole[start:end] + (whole[end : end + 1] or " ")
            text = np.frombuffer(piece.encode(errors="replace"), np.uint8)
            opens, closes = text == ord("("), text == ord(")")
            depths = depth + np.cumsum(opens[:-1].astype(np.int8) - closes[:-1])
            closed = np.flatnonzero(closes[:-1] & (depths <= 0))
            gaps = opens | closes | (text <= ord(" "))
            before_label = (opens if tree.drops_words else gaps)[:-1] & ~gaps[1:]
            nodes += int(before_label[: closed[0] if len(closed) else None].sum())
            if len(closed) or nodes > MAX_ITEM_SIZE:
                return nodes > MAX_ITEM_SIZE
            depth = int(depths[-1])
    return False


def _tokens(line: str) -> Iterator[list[str]]:
    """`(label`, `(`, `)` and bare leaves, last first, a piece of the line at a time."""
    start = 0
    while start < len(line):
        end = line.find("(", start + _PIECE_LENGTH)
        end = len(line) if end < 0 else end
        yield line[start:end].replace("(", " (").replace(")", " ) ").split()[::-1]
        start = end


@lru_cache(maxsize=2 * MAX_SYMBOLS)
def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = int(match[1], 16)
        return match[0] if 0xD800 <= code <= 0xDFFF else chr(code)

    # NFC comes second, or an accent after an escape would merge with its last digit.
    return normalised(_ESCAPE.sub(character, text) if "\\" in text else text)


class _OpenTree:
    """A tree whose closing bracket has not been read yet."""

    def __init__(self, reading: Reading, source: str, line: int, remarks: TreeNotes) -> None:
        self.reading, self.source, self.line, self.remarks = reading, source, line, remarks
        self.labels: list[str] = []
        self.depths: list[int] = []
        self.dropped: dict[int, list[str]] = {}
        # The node of each open bracket; -1 for an unlabelled outer one.
        self.brackets: list[int] = []
        self.outer = 0
        self.awaits_label = False
        self.name = ""
        # The label of the open child of the outer bracket, if that child is no part of the tree.
        self.aside = ""
        self.has_metadata = False
        self.measured = False
        self.drops_words = reading.drop_words or reading.traces

    def error(self, cause: str) -> InputError:
        return InputError(f"{located(self.source, self.line)}: {cause}")

    def take(self, tokens: list[str], line: int) -> None:
        """Pop tokens until they run out or the tree is closed."""
        brackets = self.brackets
        while tokens:
            token = tokens.pop()
            if self.awaits_label:
                self.awaits_label = False
                brackets.pop()
                if token[0] in "()":
                    self._open_unlabelled(line)
                else:
                    token = "(" + token
            if token == ")":
                brackets.pop()
                if len(brackets) <= 1:
                    self.aside = ""
                    if not brackets:
                        break
            elif token == "(":
                self.awaits_label = True
                brackets.append(-1)
            elif token[0] == "(":
                self._open(token[1:])
            else:
                self._add_leaf(_unescaped(token))
        if len(self.labels) > MAX_ITEM_SIZE:
            raise item_too_large(located(self.source, self.line))

    def finished(self) -> Item | None:
        if not self.labels:
            if self.has_metadata:
                return None
            raise self.error("these brackets hold no tree. Remove them.")
        if self.depths.count(0) > 1 or -1 in self.dropped:
            self.remarks.rooted += 1
            self.labels = ["ROOT", *self.labels]
            self.depths = [0, *(depth + 1 for depth in self.depths)]
            self.dropped = {node + 1: words for node, words in self.dropped.items()}
        forms = None
        if self.dropped:
            by_node = [""] * len(self.labels)
            for node, words in self.dropped.items():
                by_node[node] = " ".join(words)
            forms = tuple(by_node)
        labels, depths = tuple(self.labels), tuple(self.depths)
        return Item(labels, depths, self.source, self.line, self.name, forms)

    def _open_unlabelled(self, line: int) -> None:
        if self.brackets:
            raise self.error(
                f"the tree that begins here has a bracket with no label on line {line}. "
                "Label it or, if a new tree starts there, add the missing `)` to this one."
            )
        self.outer = 1
        self.brackets.append(-1)

    def _open(self, label: str) -> None:
        if self.aside == "ID":
            raise self.error("this tree's ID holds a bracket. Close the ID after its text.")
        if self.outer and len(self.brackets) == 1 and (label == "ID" or label in METADATA_LABELS):
            self.aside = label
            if label != "ID":
                self.has_metadata = True
                self.remarks.skipped[f"{label} node"] += 1
        if self.aside:
            self.brackets.append(-1)
            return
        if self.reading.strip_tags and label[0] != "-":
            label = _FUNCTION_TAGS.sub("", label)
        if not self.labels and is_minimalist(label):
            # It has no traces, and its bare leaves are heads.
            self.drops_words = self.reading.drop_words
        self.depths.append(len(self.brackets) - self.outer)
        self.brackets.append(len(self.labels))
        self.labels.append(_unescaped(label))

    def _add_leaf(self, text: str) -> None:
        if self.aside:
            if self.aside == "ID":
                self.name = f"{self.name} {text}".lstrip()
        elif self.drops_words:
            node = self.brackets[-1]
            self.dropped.setdefault(node, []).append(text)
            if node >= 0 and not self.reading.traces and is_empty_category(text, self.labels[node]):
                self.remarks.empty_categories[text] += 1
        else:
            self.depths.append(len(self.brackets) - self.outer)
            self.labels.append(text)
            if len(self.remarks.leaves) < OPEN_CLASS:
                self.remarks.leaves.add(text)
