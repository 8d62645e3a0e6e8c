"""The relations in which one position of a factor may stand to the next."""

from typing import Literal

from subreg.core.symbols import GAP, GAP_MARKS

# A `sibling` is the very next sister, and `sisterhood` holds in either order and at any distance.
Relation = Literal["dominance", "sibling", "sisterhood", "precedence"]

RELATION_SIGNS: dict[Relation, str] = {
    "dominance": "◁",
    "sibling": "Y",
    "sisterhood": "↔",
    "precedence": GAP,
}
# As they may be typed between the nodes of a tree, and between the symbols of a word.
OF_TREES: dict[str, Relation] = {
    "◁": "dominance",
    "over": "dominance",
    "Y": "sibling",
    "before": "sibling",
    "↔": "sisterhood",
    "beside": "sisterhood",
}
# Those that the path index knows, and that may stand in a factor of three nodes.
ADJACENT = frozenset(["dominance", "sibling"])
OF_WORDS: dict[str, Relation] = dict.fromkeys(GAP_MARKS, "precedence")
