"""Pictures of words and trees: plain, on a tier, or with a fault marked."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, zip_longest
from types import MappingProxyType
from typing import NamedTuple

from subreg.constraints.bundles import attribute_of, implied_by
from subreg.constraints.projection import project_item
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item, tour
from subreg.core.limits import MAX_DRAWN_NODES
from subreg.core.symbols import END, GAP, START, braced, shortened, spaced
from subreg.core.text.item_text import item_text
from subreg.core.verdicts import Fault, Verdict
from subreg.matching.violations import Violation
from subreg.report.pictures.fonts import text_width
from subreg.report.pictures.picture import Picture
from subreg.report.pictures.scenes import (
    AMBER,
    BLUE,
    FAINT,
    GREEN,
    INK,
    LONGEST_LABEL,
    RED,
    TINTS,
    Box,
    Point,
    Scene,
    Shape,
    Stroke,
    Text,
    beside,
    caption,
    label_of,
    stacked,
)

_HEIGHT, _FORM_HEIGHT = 26, 15

_SIZE, _FORM_SIZE = 15, 11
_GAP, _RISE, _ARCH = 8, 30, 20
_SUBTREE_GAP, _BRANCH_HEIGHT = 16, 18

# For each level of a subtree, how far it reaches to the left and to the right.
_Outline = list[tuple[float, float]]

FAULTS_DRAWN = 3
_LONGEST_BUNDLE = 20

# Past this width, a tree's projection goes below it.
_WIDEST_PAIR = 1_000


class Node(NamedTuple):
    label: str
    # A colour that has a tint gives the node a box.
    colour: str = INK
    # The word that a node of a treebank carries.
    form: str = ""

    @property
    def box_width(self) -> float:
        return max(_HEIGHT, text_width(self.label, _SIZE) + 12)

    @property
    def width(self) -> float:
        return max(self.box_width, text_width(self.form, _FORM_SIZE))

    def shapes(self, centre: Point) -> list[Shape]:
        shapes: list[Shape] = [Text([centre], self.label, _SIZE, self.colour)]
        if tint := TINTS.get(self.colour):
            shapes.insert(0, Box.around(centre, (self.box_width, _HEIGHT), 6, self.colour, tint))
        if self.form:
            below = centre[0], centre[1] + (_HEIGHT + _FORM_HEIGHT) / 2
            shapes.append(Text([below], self.form, _FORM_SIZE, FAINT))
        return shapes


def _nodes_of(item: Item, colours: Mapping[int, str], otherwise: str = INK) -> list[Node]:
    forms = item.forms or [""] * len(item.symbols)
    return [
        Node(label_of(symbol), colours.get(place, otherwise), shortened(form, LONGEST_LABEL))
        for place, (symbol, form) in enumerate(zip(item.symbols, forms, strict=True))
    ]


def _word_scene(nodes: Sequence[Node]) -> Scene:
    xs, width = _centres(nodes)
    shapes = [s for node, x in zip(nodes, xs, strict=True) for s in node.shapes((x, _HEIGHT / 2))]
    return Scene(width, _HEIGHT, shapes)


def _tiered_word_scene(nodes: Sequence[Node], on_tier: Sequence[int], link: Sequence[int]) -> Scene:
    """The first and last nodes are the edges. Those in `link` are joined by red arches."""
    xs, width = _centres(nodes)
    top = _ARCH * 0.75 if len(link) > 1 else 0
    tier_y, word_y = top + _HEIGHT / 2, top + _HEIGHT * 1.5 + _RISE
    shapes: list[Shape] = []
    for left, right in pairwise(xs[place] for place in link):
        arch = [(left, top), (left, top - _ARCH), (right, top - _ARCH), (right, top)]
        shapes.append(Stroke(arch, RED, 2, "curve"))
    for place, (node, x) in enumerate(zip(nodes, xs, strict=True)):
        is_edge = place in (0, len(nodes) - 1)
        if is_edge or place in on_tier:
            shapes += node.shapes((x, tier_y))
        if place in on_tier:
            ends = [(x, tier_y + _HEIGHT / 2), (x, word_y - _HEIGHT / 2)]
            shapes.append(Stroke(ends, node.colour, style="dotted"))
            node = node._replace(colour=INK)
        if not is_edge:
            shapes += node.shapes((x, word_y))
    rows = [("tier", tier_y), ("word", word_y)]
    names = [Text([(0, y)], name, 11, FAINT, centred=False) for name, y in rows]
    return beside(Scene(30, 0, names), Scene(width, word_y + _HEIGHT / 2, shapes), _GAP)


def _centres(nodes: Sequence[Node]) -> tuple[list[float], float]:
    lefts = list(accumulate((node.width + _GAP for node in nodes), initial=0))
    return [(left + right - _GAP) / 2 for left, right in pairwise(lefts)], lefts[-1] - _GAP


def _tree_scene(nodes: Sequence[Node], depths: Sequence[int], link: Sequence[int] = ()) -> Scene:
    """Subtrees are as close as their outlines allow, and a parent is midway above them.

    `link` is a parent and its child, or two siblings, to be joined in red.
    """
    parents, offsets, outline = _placed(nodes, depths)
    left, right = min(left for left, _ in outline), max(right for _, right in outline)
    with_forms = {depth for node, depth in zip(nodes, depths, strict=True) if node.form}
    tops = [0.0]
    for depth, (start, end) in enumerate([*outline[1:], (0, 0)]):
        # Branches that spread far need more height to be told apart.
        branch = _BRANCH_HEIGHT + min((end - start) / 40, 24)
        tops.append(tops[-1] + _HEIGHT + (_FORM_HEIGHT if depth in with_forms else 0) + branch)
    xs: list[float] = []
    shapes: list[Shape] = []
    for place, (node, depth, parent) in enumerate(zip(nodes, depths, parents, strict=True)):
        xs.append(xs[parent] + offsets[place] if depth else -left)
        if depth:
            foot = tops[depth - 1] + _HEIGHT + (_FORM_HEIGHT if nodes[parent].form else 0)
            ends = [(xs[parent], foot), (xs[place], tops[depth])]
            shapes.append(
                Stroke(ends, RED, 2.5) if (parent, place) in pairwise(link) else Stroke(ends)
            )
        shapes += node.shapes((xs[place], tops[depth] + _HEIGHT / 2))
    for first, second in (pair for pair in pairwise(link) if depths[pair[0]] == depths[pair[1]]):
        y = tops[depths[first]] + _HEIGHT / 2
        start = xs[first] + nodes[first].box_width / 2
        end = xs[second] - nodes[second].box_width / 2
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
            overlaps = (r - l for (_, r), (l, _) in zip(below, outline, strict=False))
            offsets[child] = max((overlap + _SUBTREE_GAP for overlap in overlaps), default=0)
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


def item_picture(item: Item, tier: frozenset[str] | None = None) -> Picture:
    _require_drawable(item)
    if tier is None:
        return Picture(_plain(item, {}), item_text(item))
    title = f"on {braced(tier)}"
    return Picture(_titled(title, BLUE, _projected(item, tier, ())), f"{item_text(item)} {title}")


def fault_picture(verdict: Verdict[Fault]) -> Picture:
    """Its first fault, or else its unknown symbols, for a page that sets the caption itself."""
    _require_drawable(verdict.item)
    scene = _fault(verdict.violations[0]) if verdict.violations else _unknown(verdict)
    return Picture(scene, f"rejected: {item_text(verdict.item)}")


def verdict_picture(verdict: Verdict[Fault]) -> Picture:
    """The item once for its unknown symbols, and once for each of its first faults."""
    item = verdict.item
    _require_drawable(item)
    scenes = []
    if verdict.unknown:
        scenes.append(_titled(f"unknown: {spaced(verdict.unknown)}", AMBER, _unknown(verdict)))
    scenes += (_titled(f.brief(), RED, _fault(f)) for f in verdict.violations[:FAULTS_DRAWN])
    answer, colour = ("accepted", GREEN) if verdict.accepted else ("rejected", RED)
    if not scenes:
        scenes.append(_titled(answer, colour, _plain(item, {})))
    elif verdict.more_violations or len(verdict.violations) > FAULTS_DRAWN:
        scenes.append(caption("… and more violations", FAINT))
    return Picture(stacked(scenes, 24), f"{answer}: {item_text(item)}")


def _require_drawable(item: Item) -> None:
    if len(item.symbols) > MAX_DRAWN_NODES:
        raise LimitExceeded(
            f"{item.where} has {len(item.symbols):,} {'nodes' if item.depths else 'symbols'}, "
            f"over the limit of {MAX_DRAWN_NODES:,} for a picture. `check` explains it in text."
        )


def _titled(title: str, colour: str, scene: Scene) -> Scene:
    return stacked([caption(title, colour), scene], 10)


def _plain(item: Item, colours: dict[int, str]) -> Scene:
    nodes = _nodes_of(item, colours)
    if item.depths is not None:
        return _tree_scene(nodes, item.depths)
    return _word_scene(nodes) if nodes else caption(item_text(item), FAINT)


def _unknown(verdict: Verdict[Fault]) -> Scene:
    places = (n for n, symbol in enumerate(verdict.item.symbols) if symbol in verdict.unknown)
    return _plain(verdict.item, dict.fromkeys(places, AMBER))


def _fault(fault: Fault) -> Scene:
    item = fault.item
    if fault.tier is not None:
        return _projected(item, fault.tier, fault.places, _short_labels(fault))
    if not fault.places:
        return _plain(item, {})
    at = fault.places[0] or 0
    nodes = _nodes_of(item, dict.fromkeys(range(at, len(item.symbols)), FAINT) | {at: RED})
    return _word_scene([*nodes, Node(END, RED)] if at == len(nodes) else nodes)


def _short_labels(fault: Fault) -> Mapping[str, str]:
    """A bundle that is too long to draw keeps its first feature, and those in the constraint."""
    if not (isinstance(fault, Violation) and (mark := fault.mark)):
        return {}
    short, named = {}, fault.features
    for label in set(fault.item.symbols):
        if len(label) > _LONGEST_BUNDLE:
            first, *others = label.split(mark)
            kept = [f for f in others if not named.isdisjoint([f, attribute_of(f), *implied_by(f)])]
            short[label] = mark.join([first, *kept] if kept == others else [first, *kept, GAP])
    return short


def _projected(
    item: Item,
    tier: frozenset[str],
    at: Sequence[int | None],
    labels: Mapping[str, str] = MappingProxyType({}),
) -> Scene:
    """The item and its projection. `at` has the places at fault, as in a violation."""
    projection, kept = project_item(item, tier)
    marks = {place: RED for place in at if place is not None}
    shown = item._replace(symbols=[labels.get(symbol, symbol) for symbol in item.symbols])
    nodes = _nodes_of(shown, dict.fromkeys(kept, BLUE) | marks, FAINT)
    start = Node(START, RED if at and at[0] is None else FAINT)
    end = Node(END, RED if len(at) > 1 and at[-1] is None else FAINT)
    if item.depths is None or projection.depths is None:
        edges = (0, len(nodes) + 1)
        link = [edges[n > 0] if place is None else place + 1 for n, place in enumerate(at)]
        return _tiered_word_scene([start, *nodes, end], [place + 1 for place in kept], link)
    tier_nodes = [start, *(nodes[place] for place in kept)]
    depths = [0, *(depth + 1 for depth in projection.depths)]
    link = [0 if place is None else kept.index(place) + 1 for place in at]
    # Every leaf of the tier has ⋉ below it, but only one that is at fault needs to show it.
    if end.colour == RED:
        link[-1] = link[-2] + 1
        tier_nodes.insert(link[-1], end)
        depths.insert(link[-1], depths[link[-2]] + 1)
    if len(kept) == len(nodes):
        return _tree_scene(tier_nodes, depths, link)
    whole = stacked([caption("tree", FAINT, 11), _tree_scene(nodes, item.depths)], 4)
    on_tier = stacked([caption("tier", FAINT, 11), _tree_scene(tier_nodes, depths, link)], 4)
    if whole.width + on_tier.width > _WIDEST_PAIR:
        return stacked([on_tier, whole], 16)
    return beside(whole, on_tier, 48)
