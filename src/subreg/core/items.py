"""The one flat form in which readers, learners and models pass words and trees around."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, Literal, NamedTuple

from subreg.core.errors import InputError, located
from subreg.core.messages import Option, Sentence

Kind = Literal["words", "trees"]
FINGERPRINT_BYTES = 6


class Item(NamedTuple):
    """A word or a tree, with where it came from.

    A tree's nodes are in preorder, each with its depth, so nothing recurses however deep it is.
    """

    # A string stands for its code points.
    symbols: Sequence[str]
    # None for a word.
    depths: Sequence[int] | None = None
    source: str = ""
    # The line on which the item begins; without a source, its number among the items.
    line: int = 0
    # A treebank's sentence id.
    name: str = ""
    # For each node, the word form that it carries, or "".
    forms: Sequence[str] | None = None
    # For each node of a dependency tree, its word's number in the sentence.
    numbers: Sequence[int] | None = None
    # How many times it occurs, by its row's count. It may be a fraction.
    weight: float = 1

    @property
    def kind(self) -> Kind:
        return "words" if self.depths is None else "trees"

    def whole_count(self, counter: str) -> int:
        """The weight, for a `counter` that takes it for a number of observations."""
        if self.weight % 1:
            raise InputError(
                f"{self.where}: the count {self.weight:g} is not a whole number, and {counter} "
                "needs to know how many times each item was seen.",
                Sentence(
                    "Multiply the counts back by the size of their corpus and round them, or "
                    "use %s.",
                    Option("learner", "weighted"),
                ),
            )
        return int(self.weight)

    @property
    def where(self) -> str:
        if self.source:
            return located(self.source, self.line)
        return f"item {self.line}" if self.line else "the item"

    def without_folders(self) -> "Item":
        """Models and pages get passed around, so they name files but not where those are kept."""
        source = self.source.replace("\\", "/").rpartition("/")[2]
        return Item(tuple(self.symbols), self.depths, source, *self[3:-1])

    def words_under(self, node: int) -> str:
        """The node's word form; for a phrase, the forms below it."""
        if self.forms is None or self.depths is None:
            return ""
        if self.numbers is not None:
            return self.forms[node]
        end = node + 1
        while end < len(self.depths) and self.depths[end] > self.depths[node]:
            end += 1
        return " ".join(filter(None, self.forms[node:end]))

    def sentence(self) -> str:
        """The word forms in their order, or "" if the item has none."""
        if self.forms is None or self.numbers is None:
            return self.words_under(0)
        return " ".join(form for _, form in sorted(zip(self.numbers, self.forms, strict=True)))


class WordItems(Sequence[Item]):
    """Words that become items only when asked for, which takes longer than some learners do."""

    def __init__(
        self,
        words: Sequence[Sequence[str]],
        source: str,
        lines: Sequence[int],
        weights: Sequence[float] | None = None,
    ) -> None:
        self.words, self.source, self.lines, self.weights = words, source, lines, weights

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, place: Any) -> Item:  # type: ignore[override]
        weight = self.weights[place] if self.weights else 1
        return Item(self.words[place], None, self.source, self.lines[place], weight=weight)

    def __iter__(self) -> Iterator[Item]:
        blank = [repeat(default) for default in Item(())[4:-1]]
        weights = self.weights or repeat(1)
        fields = zip(self.words, repeat(None), repeat(self.source), self.lines, *blank, weights)
        # Much quicker than the constructor of a named tuple.
        return map(tuple.__new__, repeat(Item), fields)


def tour(depths: Sequence[int]) -> Iterator[tuple[int, bool]]:
    """Walk around a tree: each node with True as it is entered, and with False as it is left."""
    entered: list[int] = []
    for node, depth in enumerate(depths):
        while len(entered) > depth:
            yield entered.pop(), False
        entered.append(node)
        yield node, True
    for node in reversed(entered):
        yield node, False


def mothers_of(depths: Sequence[int]) -> list[int]:
    """For each node of a tree; -1 for the root."""
    mothers, last_at = [], {-1: -1}
    for node, depth in enumerate(depths):
        mothers.append(last_at[depth - 1])
        last_at[depth] = node
    return mothers


def fingerprint(item: Item) -> int:
    """The same for equal words or trees, wherever they were read."""
    text = json.dumps([list(item.symbols), list(map(int, item.depths or ()))])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=FINGERPRINT_BYTES).digest())
