"""Reading constraints that may have a variable. See `docs/reference/model-files.md`."""

import re
from itertools import product
from typing import Any

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import position_text
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import OPEN, read_constraint, read_tier, read_tokens
from subreg.constraints.projection import as_tier
from subreg.constraints.schemas import CONDITIONS, Schema, instances_under
from subreg.core.errors import InputError
from subreg.core.symbols import shortened
from subreg.grammars.grammar import TierGrammar

# Quoted symbols and comments come first, so that nothing is found inside them.
_SKIPPED = r'"(?:[^"\\]|\\.)*+"|(?<!\S)#.*'
_CONDITION = re.compile(rf"{_SKIPPED}|\s({'|'.join(CONDITIONS)})(?!\S)")
_CLASS = re.compile(rf'{_SKIPPED}|(\[[^\[\]"]*+\])')
_VARIABLE = re.compile(r"(?<![^\s\[])([-−]?)([αβ@])(?=[^\s\]])")


def read_schema(
    text: str, tier: frozenset[str] | None, grammar: TierGrammar, features: FeatureTable
) -> Schema:
    """`text` is what follows the star, and `tier` the one in force if it names none."""
    for found in _CONDITION.finditer(text):
        if found[1] and not set(found[1].split()) <= set(grammar.alphabet):
            plain = read_schema(
                text[: found.start()] + text[found.end() :], tier, grammar, features
            )
            instances = [own for c in plain.instances for own in instances_under(found[1], c)]
            return Schema(f"{plain.name} {found[1]}", tuple(instances), True)
    classes = [own for own in _CLASS.findall(text) if own and own not in grammar.alphabet]
    letters = [letter for own in classes for _, letter in _VARIABLE.findall(own)]
    if not letters:
        return Schema.plain(read_constraint(text, tier, grammar, features))
    for letter in sorted(set(letters)):
        if letters.count(letter) == 1:
            raise InputError(f"{letter} must stand in two places, as in `*[αback][-αback]`.")
    different, instances, errors = sorted(set(letters)), [], []
    for signs in product("+-", repeat=len(different)):
        try:
            filled = _filled(text, classes, dict(zip(different, signs, strict=True)))
            instances.append(read_constraint(filled, tier, grammar, features))
        except InputError as error:
            # One value of the variable may leave a class without symbols.
            if "empty class" not in str(error):
                raise
            errors.append(error)
    if not instances:
        raise errors[0]
    if len({instance.tier for instance in instances}) > 1:
        raise InputError(f"`*{shortened(text.strip())}`: a tier cannot have a variable.")
    return Schema(_name(text, instances[0]), tuple(instances), True)


def _filled(text: str, classes: list[str], signs: dict[str, str]) -> str:
    def value(variable: re.Match[str]) -> str:
        return "+-"[(signs[variable[2]] == "-") != bool(variable[1])]

    return _CLASS.sub(lambda c: _VARIABLE.sub(value, c[0]) if c[1] in classes else c[0], text)


def _name(text: str, instance: Constraint) -> str:
    bare = re.sub(_SKIPPED, lambda found: found[0] * (found[0][0] == '"'), text)
    ban = re.sub(r"\son\s+[\[{].*", "", bare).strip()
    return f"*{ban} on {position_text(instance.tier)}"


def read_tiers(given: Any, grammar: TierGrammar, features: FeatureTable) -> list[frozenset[str]]:
    """A list has several tiers. Each is a set, or text: `a e i`, `[+syl]`, `{[+syl] h}`."""
    tiers = []
    for own in given if isinstance(given, list | tuple) else [given]:
        if isinstance(own, str) and "[" in own and own.strip() not in grammar.alphabet:
            tokens = read_tokens(own)
            braces = tokens[:1] != [OPEN] and len(tokens) > 1
            tiers.append(
                read_tier(read_tokens(f"{{{own}}}") if braces else tokens, grammar, features)
            )
        else:
            tiers.append(as_tier(own, grammar.alphabet))
            grammar.require_known(tiers[-1])
        if not tiers[-1]:
            raise InputError(f"the tier {shortened(str(own))} has no symbol of the data.")
    return tiers
