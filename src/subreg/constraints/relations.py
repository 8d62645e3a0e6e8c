"""The relations in which one position of a factor may stand to the next."""

from typing import Literal

from subreg.core.symbols import GAP, GAP_MARKS

Relation = Literal["dominance", "sibling", "precedence"]

RELATION_SIGNS: dict[Relation, str] = {"dominance": "◁", "sibling": "Y", "precedence": GAP}
# As they may be typed between the nodes of a tree, and between the symbols of a word.
OF_TREES: dict[str, Relation] = {
    "◁": "dominance",
    "over": "dominance",
    "Y": "sibling",
    "before": "sibling",
}
# Those that the path index knows, and that may stand with a variable or in a factor of three nodes.
ADJACENT = frozenset(["dominance", "sibling"])
OF_WORDS: dict[str, Relation] = dict.fromkeys(GAP_MARKS, "precedence")
