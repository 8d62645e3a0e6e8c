"""What the search found, in plain words and as a rule file."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Any

from subreg.stress.learning.candidates import DESTRESS, POSITIONS, WEIGHTS, Choice, Feet, Rhythm
from subreg.stress.learning.main_stress import ALL_SHAPES, MainRules
from subreg.stress.learning.search import StressGrammar, StressSearch
from subreg.stress.transcriptions import Syllabifier

_FIRST_LINE = "# Learned by subreg."
_ON_EDITING = "# The description is only for readers. If you edit the rules, edit it to match."
_LENGTHS = {"1..2": "up to 2", "1..3": "up to 3", "4+": "4 or more", "5+": "5 or more"}


def rule_text(search: StressSearch, grammar: StressGrammar) -> str:
    lines = [_FIRST_LINE, _ON_EDITING, 'description = """']
    lines += (_value(line)[1:-1] for line in wrap(sentences(search, grammar), 100))
    lines.append('"""')
    weighing = _division_keys(search.division)
    if grammar.weighs:
        lines.append(f"weights = {_value(WEIGHTS.names)}")
        heavy = list(search.criteria.conditions(grammar.criterion))
        weighing = {WEIGHTS.names[1]: heavy} | weighing
        if grammar.criterion.ignore_final_consonant:
            weighing["ignore_final_consonant"] = True
    tables = [("[weighing]", weighing)] if weighing else []
    for heading, table in tables + [("[[rules]]", table) for table in _tables(grammar)]:
        lines += ["", heading, *(f"{key} = {_value(value)}" for key, value in table.items())]
    return "\n".join(lines) + "\n"


def sentences(search: StressSearch, grammar: StressGrammar) -> str:
    said = [f"Main stress {main_clause(grammar.main)}."]
    rhythms = _rhythms(grammar)
    if grammar.main.feet and DESTRESS not in rhythms[:1] and search.lexicon.has_secondary:
        said.append("The other feet have secondary stress.")
    said += (_rhythm_sentence(rule) for rule in rhythms if rule != DESTRESS)
    if grammar.weighs:
        heavy = _listed(list(map(condition_phrase, search.criteria.conditions(grammar.criterion))))
        if grammar.criterion.ignore_final_consonant:
            heavy += ", not counting a word's last consonant"
        said.append(f"A syllable is heavy if it has {heavy}.")
        if digraphs := sorted(search.division.digraphs):
            said.append(f"Any {_listed(digraphs)} counts as one consonant.")
    return " ".join(said)


def main_clause(rules: MainRules) -> str:
    places = []
    for choice in rules.needed():
        lengths = _LENGTHS.get(choice.syllables, choice.syllables)
        scope = f" in words of {lengths} syllables" if lengths else ""
        places.append(f"on {_place(choice)}{scope}")
    feet = f", after building {_feet_phrase(rules.feet)}" if rules.feet else ""
    return "falls " + ", else ".join(places) + feet


def condition_phrase(text: str) -> str:
    part, _, sounds = text.partition(" ")
    if part in ("coda", "vowel") and sounds:
        other, _, listed = sounds.rpartition("than ")
        return f"{f'a {part} other than' if other else f'the {part}'} {_listed(listed.split())}"
    return "two consonants in its coda" if text == "two codas" else f"a {text}"


def _tables(grammar: StressGrammar) -> Iterator[dict[str, Any]]:
    if grammar.main.feet:
        yield grammar.main.feet.table()
    # A choice for some lengths is a rule of its own.
    for limited, choices in groupby(
        grammar.main.needed(), lambda choice: choice.syllables and choice
    ):
        texts = [choice.text for choice in choices]
        lengths = {"syllables": limited.syllables} if limited else {}
        yield {"main": texts[0] if len(texts) == 1 else texts} | lengths
    yield from (rule.table() for rule in _rhythms(grammar))


def _rhythms(grammar: StressGrammar) -> Sequence[Rhythm]:
    heads = grammar.main.heads(ALL_SHAPES)
    others = (heads & ~grammar.main.applied(ALL_SHAPES, heads)).any()
    return [rule for n, rule in enumerate(grammar.rhythms) if n or others or not rule.removes]


def _division_keys(division: Syllabifier) -> dict[str, Any]:
    names = ("diphthongs", "hiatus", "digraphs")
    keys = {name: " ".join(sorted(getattr(division, name))) for name in names}
    keys["onsets"] = "" if division.onsets == Syllabifier().onsets else division.onsets
    return {name: value for name, value in keys.items() if value}


def _place(choice: Choice) -> str:
    if choice.which in POSITIONS:
        syllable = f"the {choice.which}" + (" syllable" if POSITIONS[choice.which] >= -1 else "")
        return f"{syllable} if it is {choice.kind}" if choice.kind else syllable
    noun = "head of a foot" if choice.kind == "stressed" else f"{choice.kind} syllable".strip()
    article = "" if choice.which == "every" else "the"
    return " ".join(filter(None, [article, choice.which, choice.inner, noun]))


def _feet_phrase(feet: Feet) -> str:
    named = "ˈ" not in feet.feet[0]
    phrase = f"{feet.feet[0]}s" if named else "feet of the form " + " or else ".join(feet.feet)
    phrase += f" from the {feet.start}" + _window(feet.within)
    phrase += f", leaving out the {feet.extrametrical}" if feet.extrametrical else ""
    return f"{phrase}, with a short foot for what is left" if feet.degenerate else phrase


def _rhythm_sentence(rule: Rhythm) -> str:
    if isinstance(rule.action, Feet):
        where = f"the heads of {_feet_phrase(rule.action)}"
    else:
        where = _place(rule.action) + _window(rule.within)
    verb = "is taken off" if rule.removes else "falls on"
    clash = ", but not beside a stress" if rule.avoid_clash else ""
    return f"Secondary stress {verb} {where}{clash}."


def _window(within: str) -> str:
    return within and f" {within.split()[0]} the main stress"


def _listed(items: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _value(value: Any) -> str:
    """TOML writes these as JSON does."""
    return json.dumps(value, ensure_ascii=False)
