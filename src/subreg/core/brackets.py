r"""Bracket notation for trees: `(a (b) c)`.

A bracket or a space in a label is written `\uXXXX`. Quotes and plain backslashes could not serve,
since treebanks use both as words.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS, item_too_large
from subreg.core.reading import Reading
from subreg.core.symbols import normalised, shortened

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NEEDS_ESCAPE = re.compile(r"[\s()\x00-\x1f\x7f-\x9f\u202a-\u202e\ufeff]|\\(?=u[0-9a-fA-F]{4})")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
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


def parse_tree(text: str, reading: Reading, source: str = "tree") -> Item:
    """The one tree that `text` holds."""
    trees = list(parse_trees(text.split("\n"), reading, source))
    if len(trees) != 1:
        raise InputError(f"{source}: expected one bracketed tree, but found {len(trees)}.")
    return trees[0]


def parse_trees(lines: Iterable[str], reading: Reading, source: str) -> Iterator[Item]:
    """Each tree in `lines`. Between trees, a line that starts with `#` is a comment."""
    tree = _OpenTree(reading, source, 0)
    lines, ahead = iter(lines), deque[str]()
    for number in count(1):
        line = ahead.popleft() if ahead else next(lines, None)
        if line is None:
            break
        if not tree.brackets and line.lstrip().startswith("#"):
            continue
        if len(line) > MAX_ITEM_SIZE and not tree.brackets and _too_large([line], tree):
            raise item_too_large(located(source, number))
        for tokens in _tokens(line):
            while tokens:
                if not tree.brackets:
                    tree = _OpenTree(reading, source, number)
                tree.take(tokens, number)
                if not tree.brackets:
                    yield tree.finished()
        if tree.brackets and len(tree.labels) > _LARGE_TREE and not tree.measured:
            tree.measured = True
            if _too_large(_read_ahead(lines, ahead), tree):
                raise item_too_large(located(source, tree.line))
    if tree.brackets:
        raise tree.error("the tree that begins here is never closed. Add the missing `)`.")


def _read_ahead(lines: Iterator[str], ahead: deque[str]) -> Iterator[str]:
    """The text to come, many lines at a time. Those taken from `lines` are kept in `ahead`."""
    yield "\n" + "\n".join(ahead)
    while some := list(islice(lines, _LINES_AT_ONCE)):
        ahead += some
        yield "\n" + "\n".join(some)


def _too_large(texts: Iterable[str], tree: "_OpenTree") -> bool:
    """Whether the open tree, or else the next, is plainly past the limit. Quicker than parsing."""
    import numpy as np

    depth, nodes = len(tree.brackets), len(tree.labels) if tree.brackets else 0
    for whole in texts:
        if "(ID" in whole:
            return False
        for start in range(0, len(whole), _PIECE_LENGTH):
            # One character of overlap, to see whether a label begins at the start of the piece.
            piece = whole[start : start + _PIECE_LENGTH + 1] + " " * (
                start + _PIECE_LENGTH >= len(whole)
            )
            text = np.frombuffer(piece.encode(errors="replace"), np.uint8)
            opens, closes = text == ord("("), text == ord(")")
            depths = depth + np.cumsum(opens[:-1].astype(np.int8) - closes[:-1])
            closed = np.flatnonzero(closes[:-1] & (depths <= 0))
            gaps = opens | closes | (text <= ord(" "))
            before_label = (opens if tree.reading.drop_words else gaps)[:-1] & ~gaps[1:]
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

    def __init__(self, reading: Reading, source: str, line: int) -> None:
        self.reading, self.source, self.line = reading, source, line
        self.labels: list[str] = []
        self.depths: list[int] = []
        self.dropped: dict[int, list[str]] = {}
        # The node of each open bracket; -1 for an unlabelled outer one.
        self.brackets: list[int] = []
        self.outer = 0
        self.awaits_label = False
        self.name = ""
        self.in_name = False
        self.measured = False

    def error(self, cause: str) -> InputError:
        return InputError(f"{located(self.source, self.line)}: {cause}")

    def take(self, tokens: list[str], line: int) -> None:
        """Pop tokens until they run out or the tree is closed."""
        brackets = self.brackets
        if not brackets and tokens[-1][0] != "(":
            raise self.error(
                f"`{shortened(tokens[-1])}` stands outside any tree. "
                "Remove it, or add the missing `(`; a comment line starts with `#`."
            )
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
                self.in_name = False
                brackets.pop()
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

    def finished(self) -> Item:
        if not self.labels:
            raise self.error("these brackets hold no tree. Remove them.")
        if self.depths.count(0) > 1:
            raise self.error(
                "the unlabelled outer bracket holds several trees. Give it a label, such as ROOT."
            )
        forms = None
        if self.dropped:
            forms = tuple(" ".join(self.dropped.get(n, ())) for n in range(len(self.labels)))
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
        if self.in_name:
            raise self.error("this tree's ID holds a bracket. Close the ID after its text.")
        if label == "ID" and self.outer and len(self.brackets) == 1:
            self.in_name = True
            self.brackets.append(-1)
            return
        if self.reading.strip_tags and label[0] != "-":
            label = _FUNCTION_TAGS.sub("", label)
        self.depths.append(len(self.brackets) - self.outer)
        self.brackets.append(len(self.labels))
        self.labels.append(_unescaped(label))

    def _add_leaf(self, text: str) -> None:
        if self.in_name:
            self.name = f"{self.name} {text}".lstrip()
        elif self.reading.drop_words and self.brackets[-1] >= 0:
            self.dropped.setdefault(self.brackets[-1], []).append(text)
        else:
            self.depths.append(len(self.brackets) - self.outer)
            self.labels.append(text)
