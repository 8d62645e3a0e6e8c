"""The diagram of an automaton. Graphviz places the states and arcs, and never sees a symbol."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.automata.display import (
    Label,
    arrows,
    extent,
    labelled_arcs,
    start_probabilities,
    stop_probability,
)
from subreg.core.errors import LimitExceeded, SubregError
from subreg.core.limits import MAX_DRAWN_ARROWS, MAX_DRAWN_STATES
from subreg.core.symbols import json_line
from subreg.report.pictures.fonts import text_width
from subreg.report.pictures.picture import Picture
from subreg.report.pictures.scenes import (
    BLUE,
    FAINT,
    PAPER,
    TINTS,
    Box,
    Point,
    Scene,
    Shape,
    Stroke,
    Text,
    caption,
    in_order,
    label_of,
    stacked,
)

_RADIUS, _RING = 17, 3.5
_SIZE, _LINE = 12, 14
# Graphviz keeps no more room for a loop's label than its state takes.
_LABEL_WIDTH, _LOOP_WIDTH, _MAX_LINES = 90, 50, 8


def machine_picture(parts: Sequence[Acceptor]) -> Picture:
    _require_within(sum(part.state_count for part in parts), MAX_DRAWN_STATES, "states")
    labelled = [arrows(labelled_arcs(part)) for part in parts]
    _require_within(sum(map(len, labelled)), MAX_DRAWN_ARROWS, "arrows")
    scenes = list(map(_diagram, parts, labelled))
    if len(scenes) > 1:
        title = f"A word must be accepted by each of these {len(scenes)} machines."
        scenes.insert(0, caption(title))
    return Picture(stacked(scenes, 24), "; ".join(map(extent, parts)))


def _require_within(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise LimitExceeded(
            f"the automaton has {count:,} {noun}, over the limit of {limit:,} for a picture. "
            "Minimise it, or give Graphviz what `show --format dot` prints."
        )


def _diagram(part: Acceptor, symbols: dict[tuple[int, int], list[Label]]) -> Scene:
    if not part.state_count:
        return caption(extent(part), FAINT)
    labels: dict[tuple[int | str, int], list[str]] = {
        (source, target): _label_lines(listed, _LOOP_WIDTH if source == target else _LABEL_WIDTH)
        for (source, target), listed in symbols.items()
    }
    labels |= {(f"start{q}", q): [p] for q, p in start_probabilities(part).items() if p}
    graph = _laid_out(part, labels)
    width, height = map(float, graph.graph_attr["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return x, height - y

    shapes: list[Shape] = []
    for edge in graph.edges():
        # "e,x,y" is the arrowhead's tip, and the rest is a spline that ends at its base.
        tip, *spline = map(point, edge.attr["pos"].split())
        shapes += [Stroke(spline, FAINT, style="curve"), _arrowhead(spline[-1], tip)]
    for pair, lines in labels.items():
        x, y = point(graph.get_edge(*pair).attr["lp"])
        # Graphviz may lead another arc through a label, which then passes behind it.
        size = max(text_width(line, _SIZE) for line in lines) + 2, len(lines) * _LINE
        shapes.append(Box.around((x, y), size, 2, PAPER, PAPER))
        for number, line in enumerate(lines):
            middle = y + (number - (len(lines) - 1) / 2) * _LINE
            shapes.append(Text([(x, middle)], in_order(line), _SIZE))
    for state in range(part.state_count):
        shapes += _state(part, state, point(graph.get_node(state).attr["pos"]))
    return Scene(width, height, shapes)


def _laid_out(part: Acceptor, labels: dict[tuple[int | str, int], list[str]]) -> Any:
    try:
        from pygraphviz import AGraph
    except ImportError as error:
        raise SubregError(
            f"Graphviz cannot be loaded: {error}. A bare Linux system may lack glib, expat or X11; "
            "install them, or draw what `show --format dot` prints elsewhere."
        ) from None

    # The limits keep a tangled machine from taking minutes.
    graph = AGraph(directed=True, rankdir="LR", nodesep=0.22, ranksep=0.3, nslimit=5, mclimit=0.5)
    graph.node_attr.update(shape="circle", label="", fixedsize=True, width=2 * _RADIUS / 72)
    graph.edge_attr.update(arrowsize=0.8)
    for state in part.starts.tolist():
        graph.add_node(f"start{state}", shape="point", width=0.01)
        graph.add_edge(f"start{state}", state, weight=10)
    graph.add_nodes_from(range(part.state_count))
    for pair, lines in labels.items():
        width = max(text_width(line, _SIZE) for line in lines)
        # An empty table keeps the label's place, so Graphviz needs no fonts.
        size = f'width="{math.ceil(width) + 8}" height="{len(lines) * _LINE + 4}"'
        graph.add_edge(*pair, label=f'<<table border="0" {size}><tr><td></td></tr></table>>')
    graph.layout("dot")
    return graph


def _label_lines(symbols: list[Label], width: float) -> list[str]:
    first, *others = ((json_line(s) if s == "," else label_of(s)) + c for s, c in symbols)
    lines = [first]
    for done, label in enumerate(others, 1):
        if text_width(longer := f"{lines[-1]}, {label}", _SIZE) <= width:
            lines[-1] = longer
        elif len(lines) < _MAX_LINES:
            lines.append(label)
        else:
            return [*lines, f"… {len(symbols) - done:,} more"]
    return lines


def _arrowhead(base: Point, tip: Point) -> Stroke:
    x, y = base
    across, down = 0.38 * (y - tip[1]), 0.38 * (tip[0] - x)
    return Stroke([tip, (x + across, y + down), (x - across, y - down)], FAINT, style="filled")


def _state(part: Acceptor, number: int, centre: Point) -> Iterator[Shape]:
    final, (x, y) = bool(part.final[number]), centre
    for radius in (_RADIUS, _RADIUS - _RING) if final else (_RADIUS,):
        fill = TINTS[BLUE] if final else PAPER
        yield Box.around(centre, (2 * radius, 2 * radius), radius, BLUE, fill)
    if probability := stop_probability(part, number):
        yield Text([(x, y - 5)], str(number), 11)
        yield Text([(x, y + 5)], f"{float(probability):.2g}".removeprefix("0"), 9)
    else:
        yield Text([centre], str(number), 13)
