"""The layout of a word, and of its tier above it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from subreg.report.pictures.nodes import HEIGHT, Node
from subreg.report.pictures.scenes import (
    FAINT,
    INK,
    RED,
    Scene,
    Shape,
    Stroke,
    Text,
    beside,
)

_GAP, _RISE, _ARCH = 8, 30, 20


def word_scene(nodes: Sequence[Node]) -> Scene:
    xs, width = _centres(nodes)
    shapes = [s for node, x in zip(nodes, xs, strict=True) for s in node.shapes((x, HEIGHT / 2))]
    return Scene(width, HEIGHT, shapes)


def tiered_word_scene(nodes: Sequence[Node], on_tier: Sequence[int], link: Sequence[int]) -> Scene:
    """The first and last nodes are the edges. Those in `link` are joined by red arches."""
    xs, width = _centres(nodes)
    top = _ARCH * 0.75 * (len(link) > 1)
    tier_y, word_y = top + HEIGHT / 2, top + HEIGHT * 1.5 + _RISE
    shapes: list[Shape] = []
    for left, right in pairwise(xs[place] for place in link):
        arch = [(left, top), (left, top - _ARCH), (right, top - _ARCH), (right, top)]
        shapes.append(Stroke(arch, RED, 2, "curve"))
    for place, (node, x) in enumerate(zip(nodes, xs, strict=True)):
        is_edge = place in (0, len(nodes) - 1)
        if is_edge or place in on_tier:
            shapes += node.shapes((x, tier_y))
        if place in on_tier:
            ends = [(x, tier_y + HEIGHT / 2), (x, word_y - HEIGHT / 2)]
            shapes.append(Stroke(ends, node.colour, style="dotted"))
            node = node._replace(colour=INK)
        if not is_edge:
            shapes += node.shapes((x, word_y))
    rows = [("tier", tier_y), ("word", word_y)]
    names = [Text([(0, y)], name, 11, FAINT, centred=False) for name, y in rows]
    return beside(Scene(30, 0, names), Scene(width, word_y + HEIGHT / 2, shapes), _GAP)


def _centres(nodes: Sequence[Node]) -> tuple[list[float], float]:
    lefts = list(accumulate((node.width + _GAP for node in nodes), initial=0))
    return [(left + right - _GAP) / 2 for left, right in pairwise(lefts)], lefts[-1] - _GAP
