"""The feet that a rule may build: a type by its name, or shapes with their heads marked."""

from collections.abc import Sequence

from subreg.core.errors import InputError
from subreg.core.limits import MAX_WINDOW
from subreg.core.symbols import shortened
from subreg.stress.rules import Foot
from subreg.stress.shapes import ANY, parse_kind, weight_kind
from subreg.stress.syllables import STRESS_MARKS, Weights

_TYPES = {
    "syllabic trochee": ["ˈσ σ"],
    "moraic trochee": ["ˈlight light", "ˈheavy"],
    "syllabic iamb": ["σ ˈσ"],
    "iamb": ["light ˈσ", "ˈheavy"],
    "dactyl": ["ˈσ σ σ"],
    "amphibrach": ["σ ˈσ σ"],
    "anapest": ["σ σ ˈσ"],
}
_ALIASES = {"moraic iamb": "iamb", "anapaest": "anapest"}


def parse_feet(texts: Sequence[str], weights: Weights, degenerate: bool) -> tuple[Foot, ...]:
    """`texts` are in order of preference. Degenerate feet come last, the longer first."""
    shapes = [shape for text in texts for shape in _shapes(text, weights)]
    feet = [
        _foot(variant, rank, weights)
        for rank, shape in enumerate(shapes)
        for variant in shape.split(" or ")
    ]
    longest = max(feet, key=lambda foot: len(foot.kinds))
    for size in range(max(len(longest.kinds) - 1, 1), 0, -1) if degenerate else ():
        feet.append(Foot((ANY,) * size, min(longest.head, size - 1), feet[-1].rank + 1))
    return tuple(feet)


def _shapes(text: str, weights: Weights) -> list[str]:
    words = " ".join(text.lower().split())
    name = _ALIASES.get(words.removesuffix("s"), words.removesuffix("s"))
    if weight_kind(weights, heavy=True):
        return _TYPES.get(name, [words])
    if "moraic" in words:
        raise InputError(
            f'`{shortened(text)}` needs heavy syllables. Add weights = ["L", "H"] at the top, '
            "or use syllabic feet."
        )
    return _TYPES.get("syllabic iamb" if name == "iamb" else name, [words])


def _foot(text: str, rank: int, weights: Weights) -> Foot:
    names = text.strip("()").split()
    heads = [place for place, name in enumerate(names) if name[0] in STRESS_MARKS]
    if len(heads) != 1 or len(names[heads[0]]) == 1 or len(names) > MAX_WINDOW:
        raise InputError(
            f"`{shortened(text)}` is not a foot. Choose from: {', '.join(_TYPES)}; or write up to "
            f"{MAX_WINDOW} syllables with ˈ before the head, as in `ˈH σ`."
        )
    names[heads[0]] = names[heads[0]][1:]
    return Foot(tuple(parse_kind(name, weights) for name in names), heads[0], rank)
