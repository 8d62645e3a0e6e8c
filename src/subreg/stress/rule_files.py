"""Rule files: TOML in, a checked description out. See `docs/how-to/stress-systems.md`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

from subreg.core.errors import InputError, LimitExceeded, errors_in
from subreg.core.limits import MAX_COUNTED, MAX_RULE_TEXT, MAX_WEIGHTS, MAX_WINDOW
from subreg.core.symbols import normalised, shortened
from subreg.stress.affixes import read_affixes
from subreg.stress.choices import CHOICE_WORDS, in_short_words, parse_choices
from subreg.stress.feet import parse_feet
from subreg.stress.rules import (
    LEFT,
    RIGHT,
    SIDES,
    Context,
    Description,
    Footing,
    Minimum,
    Placement,
    Rule,
    Site,
    Window,
)
from subreg.stress.shapes import Shape, parse_shape
from subreg.stress.syllables import (
    MAIN,
    NUMBERED_WEIGHTS,
    SECONDARY,
    UNSTRESSED,
    USUAL_WEIGHTS,
    Weights,
)
from subreg.stress.weighing import read_weighing

Table = dict[str, Any]

_TOP_KEYS = (
    "description languages note weights moras minimum forbidden unattested stressless_words "
    "weighing endings beginnings rules"
).split()
_STRESS_OF_ACTION = {"main": MAIN, "secondary": SECONDARY, "destress": UNSTRESSED}
_SHARED_KEYS = ["within", "syllables", "optional"]
_LOOKING_AHEAD = ("exhaustive", "edges")
_KEYS_OF_ACTION = {
    "main": [*_SHARED_KEYS, "after", "before", "avoid_clash"],
    "secondary": [*_SHARED_KEYS, "after", "before", "avoid_clash"],
    "destress": [*_SHARED_KEYS, "after", "before"],
    "feet": [
        *_SHARED_KEYS,
        "from",
        "extrametrical",
        "degenerate",
        "iterative",
        *_LOOKING_AHEAD,
        "avoid_clash",
    ],
}
_RULE_KEYS = sorted({*_KEYS_OF_ACTION, *(key for keys in _KEYS_OF_ACTION.values() for key in keys)})
_EXTRAMETRICAL = ("final syllable", "initial syllable", "final foot")
# Words of the rules that may also name the weight at this place.
_WEIGHT_WORDS = {(0, "light"), (1, "heavy"), *enumerate(NUMBERED_WEIGHTS)}


def read_rules(lines: Iterable[str], source: str) -> Description:
    """The description, named after its file. Whether its rules can apply shows on compiling."""
    text = ""
    for line in lines:
        text += line + "\n"
        if len(text) > MAX_RULE_TEXT:
            raise LimitExceeded(
                f"{source}: a rule file has at most {MAX_RULE_TEXT:,} characters. "
                "Check that this is one."
            )
    try:
        table = tomllib.loads(normalised(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{source}: this is not TOML: {error}. Text needs straight double quotes, as in "
            'main = "penult", and each rule a [[rules]] line of its own.'
        ) from None
    with errors_in(source):
        return _description(table, source, text)


def _description(table: Table, source: str, text: str) -> Description:
    _require_known(table, _TOP_KEYS, _RULE_KEYS, "Put it under a [[rules]] line.")
    tables = table.get("rules")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise InputError(
            'there are no rules. Begin each with the line [[rules]], then say main = "initial".'
        )
    weights = _weights(table)
    with errors_in("weighing"):
        weighing = read_weighing(table.get("weighing", {}), weights.names)
    affixes = read_affixes(table.get("endings", {}), table.get("beginnings", {}))
    rules = []
    for number, rule in enumerate(tables, 1):
        with errors_in(f"rule {number}"):
            rules.append(_rule(rule, weights))
    return Description(
        PurePath(source).stem,
        " ".join(_text(table, "description").split()),
        tuple(_texts(table, "languages")),
        " ".join(_text(table, "note").split()),
        weights,
        tuple(rules),
        _minimum(table),
        _shapes(table, "forbidden", weights),
        _shapes(table, "unattested", weights),
        _switch(table, "stressless_words"),
        weighing,
        affixes,
        source,
        text,
    )


def _weights(table: Table) -> Weights:
    if "weights" not in table and "moras" not in table:
        return Weights(("σ",), (1,))
    names = _texts(table, "weights")
    taken = {*CHOICE_WORDS, *NUMBERED_WEIGHTS, "the"} - ({"σ"} if len(names) == 1 else set())
    for place, name in enumerate(names):
        word = name.lower()
        clashes = word in taken and (place, word) not in _WEIGHT_WORDS
        if clashes or not re.fullmatch(r"[^\W\d_ˈˌ][^\W_ˈˌ]*", name):
            raise InputError(
                f"weights: `{shortened(name)}` cannot name a weight. Give each a name of its own, "
                'of letters and digits, that the rules do not use otherwise: ["L", "H", "S"].'
            )
        taken.add(word)
    if not 1 <= len(names) <= MAX_WEIGHTS:
        raise InputError(f'weights takes 1 to {MAX_WEIGHTS} names, as in ["L", "H"].')
    usual = [USUAL_WEIGHTS.index(name) for name in map(str.upper, names) if name in USUAL_WEIGHTS]
    if usual != sorted(usual):
        raise _wrong(table, "weights", "names with the lightest first")
    moras = table.get("moras", [min(place + 1, 3) for place in range(len(names))])
    if not (
        isinstance(moras, list)
        and len(moras) == len(names)
        and all(type(count) is int and count > 0 for count in moras)
        and moras == sorted(moras)
    ):
        raise _wrong(table, "moras", "a number for each weight, lightest first, as in [1, 1, 2]")
    return Weights(tuple(names), tuple(moras))


def _shapes(table: Table, key: str, weights: Weights) -> tuple[Shape, ...]:
    texts = _texts(table, key)
    with errors_in(key):
        return tuple(parse_shape(text, weights) for text in texts)


def _minimum(table: Table) -> Minimum:
    match = re.fullmatch(r"(\d\d?) (syllable|mora)[se]?", _phrase(table, "minimum", "1 syllable"))
    if not match or not 1 <= int(match[1]) <= MAX_COUNTED:
        raise _wrong(table, "minimum", f'up to {MAX_COUNTED} syllables or moras, as in "2 moras"')
    return Minimum(int(match[1]), match[2] == "mora")


def _rule(table: Table, weights: Weights) -> Rule:
    _require_known(table, _RULE_KEYS, _TOP_KEYS, "Put it above the first [[rules]] line.")
    actions = [key for key in table if key in _KEYS_OF_ACTION]
    if len(actions) != 1:
        raise InputError(
            f"a rule has one of {', '.join(_KEYS_OF_ACTION)}, and this has "
            f"{' and '.join(actions) or 'none'}. Give each a [[rules]] line of its own."
        )
    (action,) = actions
    for key in table.keys() - {action, *_KEYS_OF_ACTION[action]}:
        hint = " To pass over an edge syllable, write nonfinal or noninitial in a choice."
        raise InputError(
            f"`{key}` cannot go with `{action}`, which takes: {', '.join(_KEYS_OF_ACTION[action])}."
            + (hint if key == "extrametrical" else "")
        )
    if not _texts(table, action):
        raise _wrong(table, action, "at least one text")
    return Rule(
        _footing(table, weights) if action == "feet" else _placement(table, action, weights),
        *_lengths(table),
        _switch(table, "optional"),
        _switch(table, "avoid_clash"),
    )


def _placement(table: Table, action: str, weights: Weights) -> Placement:
    texts = _texts(table, action)
    choices = [choice for text in texts for choice in parse_choices(text, weights)]
    if action == "main":
        choices += in_short_words(texts[-1])
        for choice in choices:
            if choice.pick == "every":
                raise InputError(
                    f"a word has one main stress, so `main` cannot be `{shortened(choice.text)}`. "
                    "Write leftmost, rightmost or any."
                )
    window = _window(table)
    contexts = (window.contexts() if window else ()) + tuple(
        Context(side, parse_shape(_text(table, key), weights))
        for key, side in (("after", LEFT), ("before", RIGHT))
        if key in table
    )
    return Placement(
        _STRESS_OF_ACTION[action],
        tuple(
            choice._replace(sites=tuple(Site(s.kind, s.contexts + contexts) for s in choice.sites))
            for choice in choices
        ),
    )


def _footing(table: Table, weights: Weights) -> Footing:
    feet = parse_feet(_texts(table, "feet"), weights, _switch(table, "degenerate"))
    if "from" not in table:
        raise InputError('feet need a direction. Add from = "left" or from = "right".')
    iterative = _switch(table, "iterative", default=True)
    exhaustive, edges = _switch(table, "exhaustive"), tuple(map(str.lower, _texts(table, "edges")))
    if len(set(edges).intersection(SIDES)) < len(edges):
        raise _wrong(table, "edges", '"left", "right", or both in a list')
    if not iterative and (exhaustive or edges):
        raise InputError("`exhaustive` and `edges` need several feet. Leave out `iterative`.")
    return Footing(
        feet,
        _one_of(table, "from", SIDES),
        _window(table),
        _one_of(table, "extrametrical", _EXTRAMETRICAL) if "extrametrical" in table else None,
        iterative,
        exhaustive,
        edges,
    )


def _window(table: Table) -> Window | None:
    if "within" not in table:
        return None
    phrase = _phrase(table, "within")
    if phrase in ("before main", "after main"):
        return Window(LEFT if phrase == "before main" else RIGHT)
    match = re.fullmatch(r"(first|last) (\d)(?: syllables?)?", phrase)
    if not match or not 1 <= int(match[2]) <= MAX_WINDOW:
        wanted = f'"first N" or "last N" for N up to {MAX_WINDOW}, "before main" or "after main"'
        raise _wrong(table, "within", wanted)
    return Window(LEFT if match[1] == "first" else RIGHT, int(match[2]))


def _lengths(table: Table) -> tuple[int, int | None]:
    written = "".join(str(table.get("syllables", "1+")).split())
    if match := re.fullmatch(r"(\d\d?)(?:(\+)|(?:\.\.|[-–])(\d\d?))?", written):
        shortest, longest = int(match[1]), int(match[3] or match[1])
        if 1 <= shortest <= longest <= MAX_COUNTED:
            return shortest, None if match[2] else longest
    raise _wrong(table, "syllables", f'lengths up to {MAX_COUNTED}, such as 3, "1..3" or "4+"')


def _require_known(table: Table, keys: Sequence[str], misplaced: Sequence[str], move: str) -> None:
    for key in table:
        if key in misplaced:
            raise InputError(f"`{key}` is in the wrong place. {move}")
        if key not in keys:
            close = get_close_matches(key.lower()[:100], [*keys, *misplaced], 1)
            advice = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(keys)}."
            raise InputError(f"there is no key `{shortened(key)}`. {advice}")


def _text(table: Table, key: str) -> str:
    if not isinstance(value := table.get(key, ""), str):
        raise _wrong(table, key, "text in quotes")
    return value


def _phrase(table: Table, key: str, default: str = "") -> str:
    return " ".join(str(table.get(key, default)).lower().split())


def _one_of(table: Table, key: str, values: Sequence[str]) -> str:
    if _phrase(table, key) not in values:
        raise _wrong(table, key, " or ".join(f'"{value}"' for value in values))
    return _phrase(table, key)


def _texts(table: Table, key: str) -> list[str]:
    value = table.get(key, [])
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and text.strip() for text in values):
        raise _wrong(table, key, "a text in quotes, or a list of them")
    return [text.strip() for text in values]


def _switch(table: Table, key: str, default: bool = False) -> bool:
    value = table.get(key, default)
    if not isinstance(value, bool):
        raise _wrong(table, key, "true or false, without quotes")
    return value


def _wrong(table: Table, key: str, wanted: str) -> InputError:
    return InputError(f"`{key}` takes {wanted}; not {shortened(repr(table[key]))}.")
