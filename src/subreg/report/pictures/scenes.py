"""The few shapes that a picture is made of. Lengths are in pixels, and y grows downwards."""

import unicodedata
from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Literal, NamedTuple

from subreg.core.symbols import quoted, shortened
from subreg.report.pictures.fonts import text_width

Point = tuple[float, float]

INK, FAINT, RULE, PAPER = "#1c2430", "#687180", "#a9b1bd", "#ffffff"
BLUE, RED, AMBER, GREEN = "#1f5fa8", "#b3202c", "#8a5a00", "#1d6f42"
TINTS = {BLUE: "#e6effa", RED: "#fde9ea", AMBER: "#fdf1d6"}

_CAPTION_SIZE, _CAPTION_LINE = 14, 20
_LONGEST_CAPTION, LONGEST_LABEL = 400, 32


class Text(NamedTuple):
    # One point, halfway up the line.
    points: Sequence[Point]
    text: str
    size: float
    colour: str = INK
    centred: bool = True

    @property
    def baseline(self) -> Point:
        return self.points[0][0], self.points[0][1] + 0.35 * self.size


class Stroke(NamedTuple):
    # A curve is a start and then three points for each cubic Bézier segment.
    points: Sequence[Point]
    colour: str = RULE
    width: float = 1.2
    style: Literal["line", "dotted", "curve", "filled"] = "line"


class Box(NamedTuple):
    # The top left and bottom right corners.
    points: Sequence[Point]
    radius: float
    colour: str
    fill: str

    @classmethod
    def around(cls, centre: Point, size: Point, radius: float, colour: str, fill: str) -> "Box":
        (x, y), (width, height) = centre, size
        corners = (x - width / 2, y - height / 2), (x + width / 2, y + height / 2)
        return cls(corners, radius, colour, fill)


Shape = Text | Stroke | Box


class Scene(NamedTuple):
    width: float
    height: float
    # Later shapes cover earlier ones.
    shapes: Sequence[Shape]

    def moved(self, right: float, down: float) -> list[Shape]:
        return [
            shape._replace(points=[(x + right, y + down) for x, y in shape.points])
            for shape in self.shapes
        ]


def stacked(scenes: Iterable[Scene], gap: float) -> Scene:
    shapes: list[Shape] = []
    width = top = 0.0
    for scene in scenes:
        shapes += scene.moved(0, top)
        width, top = max(width, scene.width), top + scene.height + gap
    return Scene(width, top - gap, shapes)


def beside(left: Scene, right: Scene, gap: float) -> Scene:
    shapes = [*left.shapes, *right.moved(left.width + gap, 0)]
    return Scene(left.width + gap + right.width, max(left.height, right.height), shapes)


def caption(text: str, colour: str = INK, size: float = _CAPTION_SIZE) -> Scene:
    lines = wrap(shortened(text, _LONGEST_CAPTION), 72, break_on_hyphens=False)
    shapes = [
        Text([(0, (number + 0.5) * _CAPTION_LINE)], in_order(line), size, colour, centred=False)
        for number, line in enumerate(lines)
    ]
    width = max((text_width(line, size) for line in lines), default=0)
    return Scene(width, len(lines) * _CAPTION_LINE, shapes)


def label_of(symbol: str) -> str:
    return shortened(quoted(symbol), LONGEST_LABEL)


def in_order(symbols: str) -> str:
    """Spaced symbols that stay in their order, also in a script that runs from right to left."""
    if any(unicodedata.bidirectional(c) in ("R", "AL") for c in symbols):
        return "\N{LEFT-TO-RIGHT MARK}" + symbols.replace(" ", "\N{LEFT-TO-RIGHT MARK} ")
    return symbols
