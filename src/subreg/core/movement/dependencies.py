"""The filler-gap dependencies of a tree, of either kind, and their paths as words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item, mothers_of
from subreg.core.limits import MAX_MOVEMENT_TREE_SIZE, MAX_SYMBOLS
from subreg.core.messages import Option, Sentence
from subreg.core.movement import traces
from subreg.core.movement.minimalist import Derivation, parsed_head
from subreg.core.reading import TRACE_MARK, ReaderHints, Reading
from subreg.core.symbols import counted

# As Minimalist lexicons name the licensees of movement to an argument's place.
ARGUMENT_LICENSEES = frozenset(
    ["nom", "acc", "dat", "gen", "erg", "abs", "obl", "case", "k", "epp", "subj", "obj"]
)
# What is counted beside the dependencies, by the feature that marks it in a treebank's tree.
OTHER_LINKS = (
    traces.UNPAIRED_GAP,
    traces.UNPAIRED_FILLER,
    traces.ARGUMENT_GAP,
    traces.DISPLACED_GAP,
)
DEPENDENCIES = "dependencies"
CENSUS = (DEPENDENCIES, *OTHER_LINKS)


class Dependency(NamedTuple):
    """Movement to a clause's edge, by its nodes. In a Minimalist tree the filler is the gap."""

    landing: int
    filler: int
    gap: int
    licensee: str


class Phrase(NamedTuple):
    """What a label says of a node, whatever part the node plays in movement."""

    category: str
    # The category is among them.
    features: frozenset[str]
    # As a symbol of a path.
    name: str
    # That of a Minimalist head.
    word: str = ""


@lru_cache(maxsize=MAX_SYMBOLS)
def penn_phrase(label: str) -> Phrase:
    parts = label.split(TRACE_MARK)
    kept = [part for part in parts if part not in traces.ROLES and traces.INDEX not in part]
    category, *others = list(filter(None, kept)) or [""]
    endings = (f.removeprefix(category) if f.startswith(category) else f"={f}" for f in others)
    return Phrase(category, frozenset([category, *others]) - {""}, category + "".join(endings))


@lru_cache(maxsize=MAX_SYMBOLS)
def minimalist_phrase(label: str, mark: str) -> Phrase:
    word, _, category, licensees = parsed_head(label, mark)
    cases = (f"{name}-" for name in licensees if name.lower() in ARGUMENT_LICENSEES)
    return Phrase(category, frozenset([f"{category}-", *cases]) - {"-"}, category or word, word)


class TreeMovement:
    """A tree that was read with its traces, or a Minimalist tree."""

    def __init__(self, item: Item, reading: Reading) -> None:
        self.item, self._mark = item, reading.bundle_mark or TRACE_MARK
        self.is_minimalist = not reading.traces or traces.is_minimalist(item.symbols[0])
        self.dependencies: list[Dependency] = []
        # How many of each of the `OTHER_LINKS` it has.
        self.other_links: Counter[str] = Counter()
        if self.is_minimalist:
            self._derive()
        else:
            self._follow_indices()
        self.dependencies.sort()
        if self.dependencies and len(item.symbols) > MAX_MOVEMENT_TREE_SIZE:
            raise LimitExceeded(
                f"{item.where}: a tree with movement is over the limit of "
                f"{MAX_MOVEMENT_TREE_SIZE:,} nodes. Check that each sentence is a tree of its own."
            )

    @cached_property
    def mothers(self) -> list[int]:
        return mothers_of(self.item.depths or ())

    @cached_property
    def phrases(self) -> list[Phrase]:
        if self.is_minimalist:
            return [minimalist_phrase(label, self._mark) for label in self.item.symbols]
        return list(map(penn_phrase, self.item.symbols))

    def sentence(self) -> str:
        if self.is_minimalist:
            return " ".join(Derivation(self.item, self._mark).spoken())
        return self.item.sentence()

    def has_daughters(self, node: int) -> bool:
        depths = self.item.depths or ()
        return node + 1 < len(depths) and depths[node + 1] > depths[node]

    def obstacles(self, node: int, licensee: str) -> frozenset[str]:
        """The features by which a node might block a dependency that passes it."""
        if not self.is_minimalist:
            return penn_phrase(self.item.symbols[node]).features
        head = parsed_head(self.item.symbols[node], self._mark)
        if licensee in head.positive:
            return frozenset([f"{licensee}+"])
        return (self.phrases[node].features | {head.word}) - {""}

    def path(self, dependency: Dependency) -> tuple[str, ...]:
        """The clause of the filler, each phrase on the way down, and the gap."""
        top = dependency.landing if self.is_minimalist else self.mothers[dependency.landing]
        nodes = [dependency.gap]
        while nodes[-1] > top:
            nodes.append(self.mothers[nodes[-1]])
        return tuple(filter(None, (self._name(node, top) for node in reversed(nodes))))

    def _name(self, node: int, top: int) -> str:
        """A Minimalist head of the landing site's category is a complementiser, with its word."""
        category, _, name, word = self.phrases[node]
        if self.is_minimalist and node != top and category == self.phrases[top].category:
            return f"{name}={word or 0}"
        return name

    def _derive(self) -> None:
        derivation = Derivation(self.item, self._mark)
        for head, mover, licensee in derivation.attachments:
            if licensee.lower() in ARGUMENT_LICENSEES:
                self.other_links[traces.ARGUMENT_GAP] += 1
            elif licensee:
                self.dependencies.append(Dependency(head, mover, mover, licensee))
        for licensees in derivation.stranded.values():
            for_case = ARGUMENT_LICENSEES.issuperset(map(str.lower, licensees))
            self.other_links[traces.ARGUMENT_GAP if for_case else traces.UNPAIRED_GAP] += 1
        self.other_links[traces.UNPAIRED_FILLER] = len(derivation.unfilled)

    def _follow_indices(self) -> None:
        fillers, gaps = {}, []
        for node, roles in enumerate(map(_roles, self.item.symbols)):
            for role, index in roles:
                if role == traces.FILLER:
                    fillers[index] = node
                elif role == traces.MOVER:
                    gaps.append((node, index))
                else:
                    self.other_links[role] += 1
        for gap, index in gaps:
            landing = filler = fillers.get(index, -1)
            while landing >= 0 and not self.item.symbols[landing].startswith(traces.LANDING):
                landing = self.mothers[landing]
            # A tree that was edited after it was read may have lost either.
            if 0 < landing < gap:
                self.dependencies.append(Dependency(landing, filler, gap, traces.LICENSEE))
            else:
                self.other_links[traces.UNPAIRED_GAP] += 1


def hints_for_movement(given: Reading) -> ReaderHints:
    """Trees whose labels are split by a mark are Minimalist. Others are read with their traces."""
    return ReaderHints(Reading(traces=None if given.split_labels else True), "trees")


def movement_in(items: Iterable[Item], reading: Reading) -> Iterator[TreeMovement]:
    if not reading.bundle_mark:
        cause = "movement is found by traces, or by the features of Minimalist labels. %s."
        raise InputError(Sentence(cause, Sentence("Leave out %s", Option("traces", False))))
    for item in items:
        if item.depths is None:
            raise InputError(f"{item.where}: this is a word, and only trees have fillers and gaps.")
        yield TreeMovement(item, reading)


def no_dependencies(census: Counter[str]) -> InputError:
    found = f" {census_text(census)}" if census.total() else ""
    return InputError(
        f"no filler is paired with a gap in these trees.{found}",
        Sentence(
            "That takes brackets with co-indexed traces, such as (WHNP-1 who) and (NP *T*-1), or "
            "Minimalist trees, with labels such as who::D-:wh-. If the root of those has no `::`, "
            "add %s.",
            Option("split_labels", TRACE_MARK),
        ),
    )


def census_text(census: Mapping[str, int]) -> str:
    paired, gaps, fillers, arguments, displaced = (census.get(name, 0) for name in CENSUS)
    return (
        f"Paired {counted(paired, 'gap')} with a filler at a clause's edge. "
        f"Could not pair {counted(gaps, 'gap')} and {counted(fillers, 'filler')}. "
        f"Set aside {arguments:,} of raising, passive or control, "
        f"and {displaced:,} of extraposition and the like."
    )


@lru_cache(maxsize=MAX_SYMBOLS)
def _roles(label: str) -> tuple[tuple[str, str], ...]:
    """Each with the index that follows it. A gap may also be the filler of another."""
    return tuple(
        (role, following)
        for role, following in pairwise([*label.split(TRACE_MARK), ""])
        if role in OTHER_LINKS or following.startswith(traces.INDEX)
    )
