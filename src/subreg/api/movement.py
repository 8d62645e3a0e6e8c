"""The filler-gap paths of trees, and the order in which a tree's words are spoken."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from subreg.api.data import Data, as_sample
from subreg.core.coercion import ItemLike, as_item
from subreg.core.errors import InputError, checks_keywords
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.movement.dependencies import (
    DEPENDENCIES,
    census_text,
    hints_for_movement,
    movement_in,
    no_dependencies,
)
from subreg.core.movement.minimalist import Derivation
from subreg.core.reading import TRACE_MARK, Reading
from subreg.core.symbols import shortened


class GapPath(NamedTuple):
    """A filler-gap dependency."""

    # The clause of the filler, each phrase on the way down, and the gap.
    labels: tuple[str, ...]
    # The filler's words; for a Minimalist tree, its head.
    filler: str
    sentence: str
    item: Item


@checks_keywords
def gap_paths(data: Data, **options: Any) -> list[GapPath]:
    """Each filler-gap dependency of a treebank with traces, or of Minimalist trees.

    `options` are those of `read`. The `labels` of the paths are words for any learner.

    >>> gap_paths(["(SBARQ (WHNP-1 who) (SQ (NP-SBJ *T*-1) (VP left)))"])[0].labels
    ('SBARQ', 'SQ', 'NP-SBJ')
    """
    return list(each_gap_path(data, Reading.of(options)))


def each_gap_path(data: Data, given: Reading) -> Iterator[GapPath]:
    sample = as_sample(data, given)
    sample, census = sample.knowing(hints_for_movement(sample.reading)), Counter[str]()
    for tree in movement_in(sample, sample.reading):
        census.update(tree.other_links, **{DEPENDENCIES: len(tree.dependencies)})
        sentence = tree.sentence() if tree.dependencies else ""
        for each in tree.dependencies:
            filler = tree.item.words_under(each.filler) or tree.phrases[each.filler].word
            yield GapPath(tree.path(each), filler, sentence, tree.item)
    if not census[DEPENDENCIES]:
        raise no_dependencies(census)
    notes.info("%s", census_text(census))


@checks_keywords
def spoken(tree: ItemLike, *, split_labels: str = TRACE_MARK) -> str:
    """The words of a Minimalist dependency tree, in the order in which they are spoken.

    A head's first argument follows it, and any other goes before it. A mover is spoken in front of
    the head at which it lands last.

    >>> spoken("(did::V+:wh+:C- (see::D+:D+:V- (you::D-) (who::D-:wh-)))")
    'who did you see'
    """
    item = as_item(tree, kind="trees")
    derivation = Derivation(item, split_labels) if item.depths else None
    if derivation is None or not any(head.category for head in derivation.heads):
        raise InputError(
            f"only a Minimalist tree has a spoken order, and `{shortened(' '.join(item.symbols))}` "
            f"has no label such as {split_labels.join(['who', '', 'D-', 'wh-'])}."
        )
    return " ".join(derivation.spoken())
