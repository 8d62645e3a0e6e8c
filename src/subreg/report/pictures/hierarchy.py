"""The subregular hierarchy, with the classes that hold a language marked."""

from collections.abc import Sequence

from subreg.core.symbols import counted
from subreg.languages.classification import Classification
from subreg.languages.hierarchy.classes import HIERARCHY, SEARCHED, WITH_K
from subreg.report.pictures.fonts import text_width
from subreg.report.pictures.picture import Picture
from subreg.report.pictures.scenes import (
    AMBER,
    BLUE,
    FAINT,
    PAPER,
    RULE,
    TINTS,
    Box,
    Point,
    Scene,
    Shape,
    Stroke,
    Text,
    caption,
    stacked,
)

# By column and row, such that no line crosses a box.
_PLACES: dict[str, Point] = {
    "regular": (2.5, 0),
    "star_free": (2.5, 1),
    "mitsl": (0.5, 2),
    "tltt": (2.5, 2),
    "pt": (4, 2),
    "mtsl": (0, 3),
    "itsl": (1, 3),
    "tlt": (2, 3),
    "ltt": (3, 3),
    "sp": (4, 3),
    "tsl": (1, 4),
    "lt": (2.5, 4),
    "sl": (1, 5),
    "generalized_definite": (2.5, 5),
    "definite": (1, 6),
    "reverse_definite": (2.5, 6),
}
_COLUMN, _ROW, _HEIGHT, _WIDTH = 116, 70, 40, 96


def hierarchy_picture(results: Sequence[Classification]) -> Picture:
    """For one language, each class has its answer. For several, how many of them it holds."""
    centres = {
        name: (_WIDTH / 2 + column * _COLUMN, _HEIGHT / 2 + row * _ROW)
        for name, (column, row) in _PLACES.items()
    }
    shapes: list[Shape] = []
    for name, language_class in HIERARCHY.items():
        (x, y), holds = centres[name], any(found.holds(name) for found in results)
        for to_x, to_y in map(centres.__getitem__, language_class.within):
            ends = [(x, y - _HEIGHT / 2), (to_x, to_y + _HEIGHT / 2)]
            shapes.append(Stroke(ends, BLUE if holds else RULE))
    for name, centre in centres.items():
        shapes += _box(name, centre, results)
    width, height = (max(centre[axis] for centre in centres.values()) for axis in (0, 1))
    key = "Each class includes those that lines join to it from below."
    title = f"the classes of {counted(len(results), 'language')}"
    if len(results) == 1:
        key += " Dark boxes are the smallest that hold the language."
        title = "smallest classes: " + ", ".join(HIERARCHY[n].title for n in results[0].smallest)
    diagram = Scene(width + _WIDTH / 2, height + _HEIGHT / 2, shapes)
    return Picture(stacked([diagram, caption(key, FAINT, 12)], 14), title)


def _box(name: str, centre: Point, results: Sequence[Classification]) -> list[Shape]:
    answers, title = [found.holds(name) for found in results], HIERARCHY[name].title
    colour = BLUE if any(answers) else AMBER if None in answers else FAINT
    fill, ink = TINTS.get(colour, PAPER), colour
    if len(results) > 1:
        below = f"{answers.count(True):,} of {len(results):,}"
        if undecided := answers.count(None):
            below += f"; {undecided:,} open"
    else:
        below = _answer(results[0], name)
        fill, ink = (BLUE, PAPER) if name in results[0].smallest else (fill, ink)
    width = max(_WIDTH, text_width(title, 14) + 16, text_width(below, 11) + 8)
    x, y = centre
    return [
        Box.around(centre, (width, _HEIGHT), 6, colour, fill),
        Text([(x, y - 7)], title, 14, ink),
        Text([(x, y + 10)], below, 11, ink),
    ]


def _answer(found: Classification, name: str) -> str:
    if found.holds(name):
        sign = "≤" if name in found.gave_up else "="
        return f"k{sign}{getattr(found, name)}" if name in WITH_K else "yes"
    if name in found.gave_up:
        return "gave up"
    bounded = name in SEARCHED and found.star_free is not False
    return f"no, up to k={found.witnesses[name].k}" if bounded else "no"
