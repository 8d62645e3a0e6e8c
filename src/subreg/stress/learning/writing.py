"""What the search found, in plain words and as a rule file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Any

from subreg.core.text.segmentation import characters
from subreg.stress.affixes import ATTRACTS, EFFECTS, REPELS, Affixes, affix_text
from subreg.stress.learning.candidates import DESTRESS, SUPERHEAVY, Choice, Feet, Rhythm
from subreg.stress.learning.main_stress import MainRules, all_shapes
from subreg.stress.learning.search import StressGrammar, StressSearch
from subreg.stress.syllables import POSITIONS
from subreg.stress.transcriptions import Division, Syllabifier
from subreg.stress.weighing import OTHER_THAN, Weighing

_FIRST_LINE = "# Learned by subreg."
_ON_EDITING = "# The description is only for readers. If you edit the rules, edit it to match."
_LENGTHS = {"1..2": "up to 2", "1..3": "up to 3", "4+": "4 or more", "5+": "5 or more"}
_WIDTH = 100


def rule_text(search: StressSearch, grammar: StressGrammar, affixes: Affixes) -> str:
    weighing = search.weighing(grammar)
    lines = [_FIRST_LINE, _ON_EDITING, 'description = """']
    lines += (_value(line)[1:-1] for line in wrap(sentences(search, grammar), _WIDTH))
    lines.append('"""')
    if grammar.weighs:
        lines.append(f"weights = {_value(weighing.names)}")
    tables = [
        ("[weighing]", _weighing_keys(weighing)),
        *(("[[rules]]", table) for table in _tables(grammar)),
        ("[endings]", _affix_keys(affixes.endings)),
        ("[beginnings]", _affix_keys(affixes.beginnings)),
    ]
    for heading, table in tables:
        if table:
            lines += ["", heading, *(f"{key} = {_value(value)}" for key, value in table.items())]
    return "\n".join(lines) + "\n"


def sentences(search: StressSearch, grammar: StressGrammar) -> str:
    said = [_rhythm_sentence(rule, "Stress") for rule in grammar.main.rhythms]
    said.append(f"Main stress {main_clause(grammar.main)}.")
    rhythms, weighing = _rhythms(grammar), search.weighing(grammar)
    if grammar.main.feet and DESTRESS not in rhythms[:1] and search.lexicon.has_secondary:
        said.append("The other feet have secondary stress.")
    said += (_rhythm_sentence(rule, "Secondary stress") for rule in rhythms if rule != DESTRESS)
    if grammar.weighs and weighing.conditions and not weighing.assumed:
        heavy, *above = (_listed(list(map(condition_phrase, row))) for row in weighing.conditions)
        heavy += "".join(f", and superheavy if it has {phrase}" for phrase in above)
        if weighing.ignore_final_consonant:
            heavy += ", not counting a word's last consonant"
        said.append(f"A syllable is heavy if it has {heavy}.")
        if digraphs := sorted(search.division.digraphs):
            said.append(f"Any {_listed(digraphs)} counts as one consonant.")
    if grammar.weights > 2:
        said.append("A superheavy syllable counts as heavy too.")
    return " ".join(said)


def affix_lines(affixes: Affixes) -> Iterator[str]:
    """A line for each effect that the endings have, and then the beginnings."""
    for table, written in ((affixes.endings, "-{}"), (affixes.beginnings, "{}-")):
        for effect in EFFECTS:
            texts = [written.format(affix_text(name)) for name in table if table[name] == effect]
            if texts:
                does = {ATTRACTS: "Stressed", REPELS: "Left out when the stress is placed"}
                heading = does.get(effect) or f"With the stress on {_place(Choice(effect))}"
                yield f"{heading}: {', '.join(texts)}"


def main_clause(rules: MainRules) -> str:
    places = []
    for choice in rules.needed():
        lengths = _LENGTHS.get(choice.syllables, choice.syllables)
        scope = f" in words of {lengths} syllables" if lengths else ""
        place = _place(choice) if rules.feet else _place(choice, "stressed syllable")
        places.append(f"on {place}{scope}")
    feet = f", after building {_feet_phrase(rules.feet)}" if rules.feet else ""
    return "falls " + ", else ".join(places) + feet


def condition_phrase(text: str) -> str:
    first, *others = text.split(" and ")
    if first.startswith("not "):
        denied = [
            part.removeprefix("not ").removeprefix(f"vowel {OTHER_THAN} ")
            for part in (first, *others)
        ]
        kinds = [
            word
            for part in denied
            for word in ([part.removesuffix(" vowel")] if part.endswith("vowel") else part.split())
        ]
        return f"a vowel that is not {_listed(kinds)}"
    if others:
        return " and ".join(map(condition_phrase, (first, *others)))
    part, _, sounds = text.partition(" ")
    if part in ("coda", "vowel") and sounds:
        other, _, listed = sounds.rpartition("than ")
        return f"{f'a {part} other than' if other else f'the {part}'} {_listed(listed.split())}"
    return "two consonants in its coda" if text == "two codas" else f"a {text}"


def _tables(grammar: StressGrammar) -> Iterator[dict[str, Any]]:
    if grammar.main.feet:
        yield grammar.main.feet.table()
    yield from (rule.table() for rule in grammar.main.rhythms)
    # A choice for some lengths is a rule of its own.
    for limited, choices in groupby(
        grammar.main.needed(), lambda choice: choice.syllables and choice
    ):
        texts = [choice.text for choice in choices]
        lengths = {"syllables": limited.syllables} if limited else {}
        yield {"main": texts[0] if len(texts) == 1 else texts} | lengths
    yield from (rule.table() for rule in _rhythms(grammar))


def _rhythms(grammar: StressGrammar) -> Sequence[Rhythm]:
    shapes = all_shapes(grammar.main.weights)
    heads = grammar.main.heads(shapes)
    others = (heads & ~grammar.main.applied(shapes, heads)).any()
    return [rule for n, rule in enumerate(grammar.rhythms) if n or others or not rule.removes]


def _weighing_keys(weighing: Weighing) -> dict[str, Any]:
    division, conditions = weighing.division, () if weighing.assumed else weighing.conditions
    keys: dict[str, Any] = dict(zip(weighing.names[1:], conditions or (), strict=False))
    for name in ("diphthongs", "hiatus", "digraphs"):
        keys[name] = " ".join(sorted(getattr(division, name)))
    keys["onsets"] = "" if division.onsets == Syllabifier().onsets else division.onsets
    keys["divisions"] = sorted(map(_division_text, division.divisions))
    keys["ignore_final_consonant"] = weighing.ignore_final_consonant
    keys["ignore_length"] = weighing.mergers.length
    keys["merge"] = " ".join(sorted(map(">".join, weighing.mergers.vowels)))
    return {name: value for name, value in keys.items() if value}


def _division_text(division: Division) -> str:
    cut = len(division.consonants) - division.onset
    parts = (*division.consonants[:cut], ".", *division.consonants[cut:])
    return "".join(parts) if characters("".join(parts)) == parts else " ".join(parts)


def _affix_keys(table: Mapping[str, str]) -> dict[str, str]:
    ordered = sorted(table, key=lambda name: EFFECTS.index(table[name]))
    return {_value(affix_text(name)): table[name] for name in ordered}


def _place(choice: Choice, stressed: str = "head of a foot") -> str:
    kind = "superheavy" if choice.kind == SUPERHEAVY else choice.kind
    if choice.which in POSITIONS:
        syllable = f"the {choice.which}" + (" syllable" if POSITIONS[choice.which] >= -1 else "")
        return f"{syllable} if it is {kind}" if kind else syllable
    noun = stressed if kind == "stressed" else f"{kind} syllable".strip()
    article = "" if choice.which == "every" else "the"
    return " ".join(filter(None, [article, choice.which, choice.inner, noun]))


def _feet_phrase(feet: Feet) -> str:
    form = " or else ".join(f"({foot})" for foot in feet.feet)
    named = "ˈ" not in feet.feet[0]
    if feet.iterative:
        phrase = f"{feet.feet[0]}s" if named else f"feet of the form {form}"
    else:
        phrase = f"one {feet.feet[0]}" if named else f"one foot of the form {form}"
    phrase += f" from the {feet.start}" + _window(feet.within)
    remarks = {
        f"leaving out the {feet.extrametrical}": feet.extrametrical,
        "with a short foot for what is left": feet.degenerate,
        f"with one at the {' edge and if possible at the '.join(feet.edges)} edge": feet.edges,
        "footing as many syllables as they can": feet.exhaustive,
    }
    return ", ".join([phrase, *(remark for remark, holds in remarks.items() if holds)])


def _rhythm_sentence(rule: Rhythm, subject: str) -> str:
    if isinstance(rule.action, Feet):
        where = f"the head{'s' if rule.action.iterative else ''} of {_feet_phrase(rule.action)}"
    else:
        where = _place(rule.action) + _window(rule.within)
    for side, shape in (("after", rule.after), ("before", rule.before)):
        beside = "the main stress" if shape == ("ˈσ",) else f"[{' '.join(shape)}]"
        where += f" right {side} {beside}" if shape else ""
    verb = "is taken off" if rule.removes else "falls on"
    clash = ", but not beside a stress" if rule.avoid_clash else ""
    return f"{subject} {verb} {where}{clash}."


def _window(within: str) -> str:
    return within and f" {within.split()[0]} the main stress"


def _listed(items: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _value(value: Any) -> str:
    """TOML writes these as JSON does."""
    return json.dumps(value, ensure_ascii=False)
