"""The layout of a tree: subtrees as close as their outlines allow, a parent midway above them."""

from collections.abc import Sequence
from itertools import zip_longest

from subreg.core.items import tour
from subreg.report.pictures.nodes import FORM_HEIGHT, HEIGHT, Node
from subreg.report.pictures.scenes import RED, Scene, Shape, Stroke

_GAP, _BRANCH_HEIGHT = 16, 18

# For each level of a subtree, how far it reaches to the left and to the right.
_Outline = list[tuple[float, float]]


def tree_scene(nodes: Sequence[Node], depths: Sequence[int], link: Sequence[int] = ()) -> Scene:
    """`link` is a parent and its child, or two siblings, to be joined in red."""
    parents, offsets, outline = _placed(nodes, depths)
    left, right = min(left for left, _ in outline), max(right for _, right in outline)
    with_forms = {depth for node, depth in zip(nodes, depths, strict=True) if node.form}
    tops = [0.0]
    for depth, (start, end) in enumerate([*outline[1:], (0, 0)]):
        # Branches that spread far need more height to be told apart.
        branch = _BRANCH_HEIGHT + min((end - start) / 40, 24)
        tops.append(tops[-1] + HEIGHT + FORM_HEIGHT * (depth in with_forms) + branch)
    xs: list[float] = []
    shapes: list[Shape] = []
    for place, (node, depth, parent) in enumerate(zip(nodes, depths, parents, strict=True)):
        xs.append(xs[parent] + offsets[place] if depth else -left)
        if depth:
            foot = tops[depth - 1] + HEIGHT + FORM_HEIGHT * bool(nodes[parent].form)
            ends = [(xs[parent], foot), (xs[place], tops[depth])]
            shapes.append(Stroke(ends, RED, 2.5) if [*link] == [parent, place] else Stroke(ends))
        shapes += node.shapes((xs[place], tops[depth] + HEIGHT / 2))
    if link and depths[link[0]] == depths[link[1]]:
        first, second = link
        y = tops[depths[first]] + HEIGHT / 2
        start, end = (
            xs[first] + nodes[first].box_width / 2,
            xs[second] - nodes[second].box_width / 2,
        )
        shapes.append(Stroke([(start, y), (end, y)], RED, 2.5))
    return Scene(right - left, tops[-1] - _BRANCH_HEIGHT, shapes)


def _placed(
    nodes: Sequence[Node], depths: Sequence[int]
) -> tuple[list[int], list[float], _Outline]:
    """Each node's parent, how far it is to the right of that, and the whole tree's outline."""
    parents, offsets = [0] * len(nodes), [0.0] * len(nodes)
    pending: list[list[tuple[int, _Outline]]] = [[]]
    for node, entering in tour(depths):
        if entering:
            pending.append([])
            continue
        children = pending.pop()
        below: _Outline = []
        for child, outline in children:
            overlaps = (r + _GAP - l for (_, r), (l, _) in zip(below, outline, strict=False))
            offsets[child] = max(overlaps, default=0)
            levels = zip_longest(below, _shifted(outline, offsets[child]))
            below = [((old or new)[0], (new or old)[1]) for old, new in levels]
        middle = offsets[children[-1][0]] / 2 if children else 0
        for child, _ in children:
            parents[child], offsets[child] = node, offsets[child] - middle
        half = nodes[node].width / 2
        pending[-1].append((node, [(-half, half), *_shifted(below, -middle)]))
    return parents, offsets, pending[0][0][1]


def _shifted(outline: _Outline, shift: float) -> _Outline:
    return [(left + shift, right + shift) for left, right in outline]
