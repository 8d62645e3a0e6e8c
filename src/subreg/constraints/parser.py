"""Constraints and tiers as people type them. See `docs/reference/model-files.md`."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import (
    EXCEPT,
    RELATION_SIGNS,
    Factor,
    NamedClass,
    Position,
    Relation,
)
from subreg.constraints.features import FeatureTable, class_union
from subreg.core.errors import InputError
from subreg.core.symbols import (
    END_MARKS,
    GAP_MARKS,
    START_MARKS,
    as_symbol,
    braced,
    normalised,
    shortened,
)
from subreg.core.text.segmentation import characters
from subreg.grammars.grammar import TierGrammar

# A natural class: [+back -low], or [] for any symbol.
_CLASS = re.compile(r'\[\s*+(?:[+−-][^\s\[\]{}"]++\s*+)*+\]')
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*+"|#.*|[{{}}]|{_CLASS.pattern}(?![^\s\[{{}}])|[^\s{{}}]+')
_RELATIONS: dict[str, Relation] = {
    **{sign: relation for relation, sign in RELATION_SIGNS.items() if sign not in GAP_MARKS},
    "over": "dominance",
    "before": "sibling",
}
_HASH_ADVICE = (
    'Write the start edge as ^, the end as $, and a symbol # as "#". '
    "If it is a comment, put it on a line of its own."
)


def parse_constraint(
    text: str, grammar: TierGrammar, features: FeatureTable | None = None
) -> Constraint:
    """A constraint as `check` prints it: `*a d on {a c d}`."""
    return read_constraint(
        text.strip().removeprefix("*"), None, grammar, features or FeatureTable({})
    )


class Token(NamedTuple):
    text: str
    bare: bool


OPEN, _CLOSE, _ON, _EXCEPT = (Token(text, True) for text in ("{", "}", "on", EXCEPT))


def read_tokens(text: str) -> list[Token]:
    tokens = []
    for token in _TOKEN.findall(text):
        if token[0] == '"':
            try:
                tokens.append(Token(as_symbol(json.loads(token)), False))
            except json.JSONDecodeError:
                raise InputError(
                    f"`{shortened(token)}` is not a quoted symbol. Close the quote, and write a "
                    'quote or a backslash inside it as \\" or \\\\.'
                ) from None
        elif token[0] != "#":
            tokens.append(Token(as_symbol(token), True))
    return tokens


class _Comment(NamedTuple):
    """What follows a bare `#`, which a linguist may have meant as an edge or a symbol."""

    # Up to the next `#`.
    words: list[str]
    # Whether it has more space before the `#` than after, as nothing within a line would.
    set_apart: bool


def _comment(text: str) -> _Comment | None:
    last = "".join(_TOKEN.findall(text)[-1:])
    if not last.startswith("#"):
        return None
    before, after = text.removesuffix(last), last.lstrip("#")
    words = [normalised(word) for word in _TOKEN.findall(after) if word[0] != "#"]
    return _Comment(words, before.endswith(("  ", "\t")) and not after.startswith(("  ", "\t")))


def _goes_on_after_hash(text: str, groups: list[list[Token]], grammar: TierGrammar) -> bool:
    """Whether a constraint that has no tier yet may have its `#` within it."""
    if not (comment := _comment(text)):
        return False
    if not groups or (groups[-1][0] == OPEN and groups[-1][-1] != _CLOSE):
        return True
    if grammar.kind == "trees":
        return len(groups) < 3
    if len(groups) > 1 and groups[-1][0].bare and groups[-1][0].text in END_MARKS:
        return False
    words = comment.words
    if not words or (words[0] == "on" and "".join(words[1:2]).startswith(("{", "["))):
        return True
    known = {"{", "}", "on", EXCEPT, *END_MARKS, *GAP_MARKS, *grammar.alphabet}
    return not comment.set_apart and all(
        word.strip('"') in known or _CLASS.fullmatch(word) for word in words
    )


def lists_hash(text: str) -> bool:
    """Whether a list of symbols seems to go on past its `#`."""
    if not (comment := _comment(text)):
        return False
    single = sum(len(characters(word)) == 1 for word in comment.words)
    return not comment.words or (not comment.set_apart and 2 * single > len(comment.words))


def token_symbols(tokens: list[Token]) -> list[str]:
    for text, bare in tokens:
        if bare and (text in ("{", "}") or text in START_MARKS + END_MARKS):
            raise InputError(f'{text} cannot stand here. If it is a symbol, write "{text}".')
    return [token.text for token in tokens]


def class_values(token: Token, grammar: TierGrammar) -> list[str] | None:
    """The feature values of a token such as `[+back -low]`, unless that is a symbol."""
    if not token.bare or not _CLASS.fullmatch(token.text) or token.text in grammar.alphabet:
        return None
    return [value[0].replace("−", "-") + value[1:] for value in token.text[1:-1].split()]


def _member(
    token: Token, within: Iterable[str], grammar: TierGrammar, features: FeatureTable
) -> str | NamedClass:
    values = class_values(token, grammar)
    return (
        token_symbols([token])[0] if values is None else features.members(values, frozenset(within))
    )


def _braced(tokens: list[Token], member: Callable[[Token], str | NamedClass]) -> frozenset[str]:
    """What stands in braces: symbols and classes together, or one class `except` some symbols."""
    parts = list(map(member, tokens))
    if tokens[1:2] != [_EXCEPT] or not isinstance(whole := parts[0], NamedClass):
        return class_union(parts)
    excepted = frozenset(token_symbols(tokens[2:]))
    if not excepted or not excepted <= whole:
        raise InputError(
            f"after `{EXCEPT}`, list some of the symbols of {whole.name}: {braced(whole)}."
        )
    return whole.without(excepted)


def read_tier(tokens: list[Token], grammar: TierGrammar, features: FeatureTable) -> frozenset[str]:
    if len(tokens) == 1 and (values := class_values(tokens[0], grammar)) is not None:
        return features.members(values, frozenset(grammar.alphabet))
    if tokens[:1] != [OPEN] or tokens[-1] != _CLOSE:
        raise InputError(
            "write a tier in braces, with spaces between its symbols: {a b c}. The edges are on "
            'every tier, and a bare # starts a comment; as a symbol, it is "#".'
        )
    tier = _braced(
        tokens[1:-1], partial(_member, within=grammar.alphabet, grammar=grammar, features=features)
    )
    if any(s.endswith(",") and s not in grammar.alphabet for s in tier):
        raise InputError("put spaces between a tier's symbols, and no commas: {a b c}.")
    grammar.require_known(tier)
    return tier


def read_constraint(
    text: str, tier: frozenset[str] | None, grammar: TierGrammar, features: FeatureTable
) -> Constraint:
    groups = grouped(read_tokens(text))
    if (len(groups) > 2 and groups[-2] == [_ON]) and (
        groups[-1][0] == OPEN or class_values(groups[-1][0], grammar) is not None
    ):
        groups, tier = groups[:-2], read_tier(groups[-1], grammar, features)
    elif _goes_on_after_hash(text, groups, grammar):
        raise InputError(f"this # may be an edge, a symbol or a comment. {_HASH_ADVICE}")
    marks = [group[0].text if group[0].bare else "" for group in groups[1::2]]
    relation: Relation = "dominance"
    if grammar.kind == "trees":
        if len(groups) != 3 or marks[0] not in _RELATIONS:
            raise InputError(
                "a constraint on trees is `*a ◁ b` or `*a Y b` (or `*a over b`, `*a before b`)."
            )
        groups, relation = groups[::2], _RELATIONS[marks[0]]
    elif len(groups) % 2 and marks and set(marks) <= set(GAP_MARKS):
        groups, relation = groups[::2], "precedence"
        tier = frozenset(grammar.alphabet) if tier is None else tier
    member = partial(_member, within=tier or grammar.alphabet, grammar=grammar, features=features)
    positions = [_position(group, n, len(groups), member) for n, group in enumerate(groups)]
    factor = Factor.of(positions, relation)
    try:
        grammar.require_known(factor.symbols)
    except InputError as error:
        if any("#" in symbol for symbol in set(factor.symbols).difference(grammar.alphabet)):
            raise InputError(f"{error.with_flags}. {_HASH_ADVICE}") from None
        if grammar.kind == "trees":
            raise
        raise InputError(
            f"{error.with_flags}. A constraint on words is symbols with spaces between, such "
            "as `*a b`, `*⋊ a b` or, at any distance, `*a … b`."
        ) from None
    if tier is None:
        raise InputError("this constraint has no tier. Add one after it, as in `on {a b c}`.")
    return Constraint(factor, tier, grammar.kind)


def grouped(tokens: list[Token]) -> list[list[Token]]:
    """Each token by itself, but those from a `{` to its `}` together."""
    groups: list[list[Token]] = []
    for token in tokens:
        if groups and groups[-1][0] == OPEN and groups[-1][-1] != _CLOSE:
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def _position(
    group: list[Token], place: int, width: int, member: Callable[[Token], str | NamedClass]
) -> Position:
    if group[0] == OPEN:
        if group[-1] != _CLOSE:
            raise InputError("a `{` is never closed. Write a class of symbols as {a b c}.")
        symbols = _braced(group[1:-1], member)
        return (
            symbols if isinstance(symbols, NamedClass) and symbols.excepted else frozenset(symbols)
        )
    edges = START_MARKS if place == 0 else END_MARKS if place == width - 1 else ()
    return None if group[0].bare and group[0].text in edges else member(group[0])
