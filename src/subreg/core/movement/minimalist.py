"""What moves where in a Minimalist dependency tree, and so in which order its words are spoken."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from subreg.core.items import Item, mothers_of
from subreg.core.limits import MAX_SYMBOLS


class Head(NamedTuple):
    """A label such as `which::N+:D-:wh-`. The names of its features have no signs."""

    word: str
    positive: tuple[str, ...]
    category: str
    licensees: tuple[str, ...]


class Attachment(NamedTuple):
    """A phrase that joins a head's, as its argument or by movement."""

    head: int
    phrase: int
    # The name of the features that were checked; "" for an argument.
    licensee: str


@lru_cache(maxsize=MAX_SYMBOLS)
def parsed_head(label: str, mark: str) -> Head:
    """The word comes first, and may end in a sign, as a prefix does."""
    word, doubled, rest = label.partition(mark * 2)
    if not doubled:
        word, _, rest = label.partition(mark)
        if word.endswith(("+", "-")):
            word, rest = "", label
    features = [feature.strip() for feature in rest.split(mark)]
    positive = tuple(feature[:-1] for feature in features if feature.endswith("+"))
    category, *licensees = [feature[:-1] for feature in features if feature.endswith("-")] or [""]
    return Head(word.strip(), positive, category, tuple(licensees))


class Derivation:
    """It checks what it can, so a tree that is not well formed has one too."""

    def __init__(self, item: Item, mark: str) -> None:
        self.heads = [parsed_head(label, mark) for label in item.symbols]
        # Those of one head are in the order in which they join it.
        self.attachments: list[Attachment] = []
        # The nodes with a licensor that no mover checks.
        self.unfilled: list[int] = []
        self._arguments: defaultdict[int, list[int]] = defaultdict(list)
        for node, mother in enumerate(mothers_of(item.depths or ())):
            self._arguments[mother].append(node)
        # For each finished phrase: its movers, with the licensees that each has left.
        self._movers: dict[int, dict[int, list[str]]] = {}
        for node in reversed(range(len(self.heads))):
            self._movers[node] = self._checked(node)
        # Each mover that has not landed, with those licensees.
        self.stranded = self._movers[0]

    def _checked(self, node: int) -> dict[int, list[str]]:
        head, arguments = self.heads[node], self._arguments[node]
        movers: dict[int, list[str]] = {}
        for name in head.positive:
            if arguments and self.heads[arguments[-1]].category == name:
                movers = self._selected(node, movers)
                continue
            # Simplified trees have no features for selection.
            while arguments and not any(name in left for left in movers.values()):
                movers = self._selected(node, movers)
            # Some trees list an item's licensees in no order.
            waiting = [mover for mover, left in movers.items() if left[0] == name]
            waiting = waiting or [mover for mover, left in movers.items() if name in left]
            if not waiting:
                self.unfilled.append(node)
                continue
            mover = min(waiting)
            self.attachments.append(Attachment(node, mover, name))
            movers[mover].remove(name)
            if not movers[mover]:
                del movers[mover]
        while arguments:
            movers = self._selected(node, movers)
        if head.licensees:
            movers[node] = list(head.licensees)
        return movers

    def _selected(self, node: int, movers: dict[int, list[str]]) -> dict[int, list[str]]:
        """The movers, once the head has taken its next argument, which is its last daughter."""
        argument = self._arguments[node].pop()
        self.attachments.append(Attachment(node, argument, ""))
        fewer, more = sorted([movers, self._movers.pop(argument)], key=len)
        more.update(fewer)
        return more

    def spoken(self) -> list[str]:
        """A head's first argument follows it. Each later one, and each mover, goes in front."""
        last = {each.phrase: each for each in self.attachments}
        complements, specifiers, begun = {}, defaultdict(list), set()
        for each in self.attachments:
            if last[each.phrase] is each:
                if each.head in begun:
                    specifiers[each.head].append(each.phrase)
                else:
                    complements[each.head] = each.phrase
            begun.add(each.head)
        words, pending = [], [(0, False)]
        while pending:
            node, is_opened = pending.pop()
            if not is_opened:
                pending += [(node, True), *((phrase, False) for phrase in specifiers[node])]
                continue
            words.append(self.heads[node].word)
            if node in complements:
                pending.append((complements[node], False))
        return list(filter(None, words))
