"""A symbol in a picture of a word or a tree."""

from collections.abc import Mapping
from typing import NamedTuple

from subreg.core.items import Item
from subreg.core.symbols import quoted, shortened
from subreg.report.pictures.fonts import text_width
from subreg.report.pictures.scenes import FAINT, INK, TINTS, Box, Point, Shape, Text

HEIGHT, FORM_HEIGHT = 26, 15

_SIZE, _FORM_SIZE = 15, 11
_LONGEST = 32


class Node(NamedTuple):
    label: str
    # A colour that has a tint gives the node a box.
    colour: str = INK
    # The word that a node of a treebank carries.
    form: str = ""

    @property
    def box_width(self) -> float:
        return max(HEIGHT, text_width(self.label, _SIZE) + 12)

    @property
    def width(self) -> float:
        return max(self.box_width, text_width(self.form, _FORM_SIZE))

    def shapes(self, centre: Point) -> list[Shape]:
        shapes: list[Shape] = [Text([centre], self.label, _SIZE, self.colour)]
        if tint := TINTS.get(self.colour):
            shapes.insert(0, Box.around(centre, (self.box_width, HEIGHT), 6, self.colour, tint))
        if self.form:
            below = centre[0], centre[1] + (HEIGHT + FORM_HEIGHT) / 2
            shapes.append(Text([below], self.form, _FORM_SIZE, FAINT))
        return shapes


def nodes_of(item: Item, colours: Mapping[int, str], otherwise: str = INK) -> list[Node]:
    forms = item.forms or [""] * len(item.symbols)
    return [
        Node(label_of(symbol), colours.get(place, otherwise), shortened(form, _LONGEST))
        for place, (symbol, form) in enumerate(zip(item.symbols, forms, strict=True))
    ]


def label_of(symbol: str) -> str:
    return shortened(quoted(symbol), _LONGEST)
