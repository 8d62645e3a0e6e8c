"""The phrases that say where a stress falls, such as `heavy penult` or `rightmost nonfinal H`."""

from difflib import get_close_matches

from subreg.core.errors import InputError
from subreg.core.symbols import shortened
from subreg.stress.rules import LEFT, RIGHT, Choice, Context, Site, room
from subreg.stress.shapes import ANY, AT_EDGE, KIND_WORDS, kind_of, parse_kind, shape_of
from subreg.stress.syllables import Weights

_PICKS = ("leftmost", "rightmost", "every", "any")
# Each position's edge, and how many syllables stand between.
_POSITIONS = {
    name: (side, between)
    for side, rows in {
        LEFT: ["initial first", "second peninitial", "third", "fourth"],
        RIGHT: [
            "final last ultima",
            "penult penultimate",
            "antepenult antepenultimate",
            "preantepenult preantepenultimate",
        ],
    }.items()
    for between, row in enumerate(rows)
    for name in row.split()
}
_INNER = {"noninitial": room(LEFT, 1), "nonfinal": room(RIGHT, 1)}
CHOICE_WORDS = (*_PICKS, *_POSITIONS, *_INNER, *KIND_WORDS, "heaviest", "or")
_EXAMPLES = "Write choices like `initial`, `heavy penult` or `rightmost nonfinal stressed`."


def parse_choices(text: str, weights: Weights) -> list[Choice]:
    """One choice; or for `heaviest`, one for each weight from the top down."""
    phrases = [phrase.split() for phrase in _plain(text).split(" or ")]
    words = [word for phrase in phrases for word in phrase]
    sites = tuple(_site(phrase, weights, text) for phrase in phrases)
    if any(sum(w in _PICKS or w in _POSITIONS for w in phrase) != 1 for phrase in phrases):
        raise InputError(
            f"`{shortened(text)}` must say which syllable in one word: a position such as initial "
            f"or penult, or one of {', '.join(_PICKS)}."
        )
    picks = [word for word in words if word in _PICKS]
    if picks and len(phrases) > 1:
        raise InputError(
            f"in `{shortened(text)}`, `or` is free variation between positions, and cannot go "
            f"with `{picks[0]}`. For an order of preference write a list; for two weights, H/S."
        )
    if "heaviest" not in words:
        return [Choice(text, picks[0] if picks else "any", sites)]
    if not picks or len(weights.names) == 1:
        raise InputError(
            f"in `{shortened(text)}`, `heaviest` needs several weights, and leftmost or rightmost "
            "to settle a tie."
        )
    return [
        Choice(text, picks[0], (sites[0]._replace(kind=sites[0].kind & kind_of([weight])),))
        for weight in reversed(range(len(weights.names)))
    ]


def in_short_words(text: str) -> list[Choice]:
    """For a bare position, the nearest syllable of a word that is too short to have it."""
    words = [word for word in _plain(text).split() if word != "syllable"]
    if len(words) != 1 or not _POSITIONS.get(words[0], (LEFT, 0))[1]:
        return []
    side, between = _POSITIONS[words[0]]
    contexts = room(side, between, False), room(LEFT if side == RIGHT else RIGHT, 1, False)
    return [Choice(text, "any", (Site(ANY, contexts),))]


def _plain(text: str) -> str:
    words = text.lower().replace("non-", "non").split()
    return " ".join(word for word in words if word != "the")


def _site(words: list[str], weights: Weights, text: str) -> Site:
    kind, contexts = ANY, []
    for word in words:
        if word in _POSITIONS:
            side, between = _POSITIONS[word]
            contexts.append(Context(side, shape_of(AT_EDGE)).beyond(between))
        elif word in _INNER:
            contexts.append(_INNER[word])
        elif word not in (*_PICKS, "heaviest"):
            try:
                kind &= parse_kind(word, weights)
            except InputError:
                if word in KIND_WORDS or len(word) < 4 or "/" in word:
                    raise
                close = get_close_matches(word, CHOICE_WORDS, 1)
                raise InputError(
                    f"`{shortened(word)}` in `{shortened(text)}` is not a position or a weight. "
                    + (f"Did you mean `{close[0]}`?" if close else _EXAMPLES)
                ) from None
    return Site(kind, tuple(contexts))
