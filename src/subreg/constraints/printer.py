"""Classes and constraints as text. Whatever is printed here, `parser` reads back equal."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from subreg.constraints.classes import (
    ANY_LABEL,
    Description,
    Domain,
    InContext,
    SymbolClass,
    Term,
    Variable,
)
from subreg.constraints.conditions import (
    GUARD_WORDS,
    ORDINALS,
    Agreement,
    Condition,
    Count,
    Guard,
    Instances,
    Movement,
    Pattern,
)
from subreg.constraints.pairs import side_text
from subreg.constraints.relations import OF_TREES, RELATION_SIGNS, Relation
from subreg.core.items import Kind
from subreg.core.symbols import END, START, braced, briefly_braced, json_line, quoted, spaced

ALPHA, NOT, EXCEPT = "α", "¬", "except"
# Bare, these features would be read as a part of the notation.
_RESERVED = re.compile(
    rf"^(-?[α@]|[¬!])|[,()|?◁]|^({'|'.join(map(re.escape, OF_TREES))}|on|under)$"
)


def constraint_text(
    statement: str, tier: frozenset[Any] | None, condition: Condition | None
) -> str:
    parts = [statement] if tier is None else [statement, "on", tier_text(tier)]
    if isinstance(condition, Instances) and condition.proviso:
        parts.append(condition.proviso)
    return " ".join(parts)


def statement_text(
    positions: Sequence[Any], relations: Sequence[Relation], kind: Kind, condition: Condition | None
) -> str:
    if isinstance(condition, Movement):
        return f"movement of {', '.join(condition.licensees)} in the order of each item's features"
    if isinstance(condition, Agreement):
        positions = [
            _with_variable(positions[0], Variable(ALPHA, False, condition.attribute)),
            _with_variable(positions[1], Variable(ALPHA, True, condition.other)),
        ]
    if not isinstance(condition, Count | Pattern):
        return "*" + factor_text(positions, relations, with_dominance=kind == "trees")
    mother, *others = texts = _position_texts(positions)
    if isinstance(condition, Count):
        return f"under {mother} {_bounds_text(condition)} {others[0]}"
    parts = (part if isinstance(part, str) else texts[part] for part in condition.parts)
    pattern = "".join(part if part in ")*+?" else " " + part for part in parts)
    return f"under {mother} match{pattern.replace('( ', '(') or ' ()'}"


def guard_text(guard: Guard) -> str:
    words = GUARD_WORDS[guard.required], ORDINALS[guard.position], RELATION_SIGNS["dominance"]
    return " ".join([*words, class_text(guard.daughter)])


def factor_text(
    positions: Sequence[Any], relations: Sequence[Relation], with_dominance: bool
) -> str:
    """In words there is one way to be next to each other, so it may go unwritten."""
    texts = _position_texts(positions)
    # Or the class would be read as the constraint's tier.
    if texts[-2:-1] == ["on"] and isinstance(positions[-1], frozenset):
        texts[-2] = '"on"'
    if with_dominance or set(relations) - {"dominance"}:
        signs = (f" {RELATION_SIGNS[relation]} " for relation in relations)
        return texts[0] + "".join(map(str.__add__, signs, texts[1:]))
    # As phonologists write it: [+back][-back].
    return ("" if all(text[0] == "[" for text in texts) else " ").join(texts)


def class_text(symbols: str | frozenset[Any]) -> str:
    if isinstance(symbols, str):
        return quoted(symbols)
    if not isinstance(symbols, SymbolClass):
        return braced(symbols)
    alone = symbols.description or (symbols.domain == "pairs" and len(symbols.terms) == 1)
    if alone and not symbols.excepted:
        return _term_text(symbols.terms[0], symbols.domain)
    return _union_text(symbols)


def tier_text(tier: frozenset[Any]) -> str:
    if not isinstance(tier, SymbolClass):
        return briefly_braced(tier)
    return class_text(tier) if tier.domain == "symbols" or tier == ANY_LABEL else _union_text(tier)


def members_text(factors: Iterable[Sequence[Any]]) -> str:
    """Some factors, with the members of each class in place of its description."""

    def spelled(position: Any) -> Any:
        if isinstance(position, frozenset):
            return frozenset(position) if len(position) > 1 else min(position)
        return position

    texts = (" ".join(_position_texts(list(map(spelled, factor)))) for factor in factors)
    return "that is, " + "; ".join(texts)


def members_gloss(positions: Sequence[Any]) -> str:
    """The same for one factor, if any of its classes is named by features. Else nothing."""
    classes = (position for position in positions if isinstance(position, SymbolClass))
    named = any(each.domain == "symbols" and not each.excepted for each in classes)
    return members_text([positions]) if named else ""


def _position_texts(positions: Sequence[Any]) -> list[str]:
    return [
        (END if place else START) if position is None else class_text(position)
        for place, position in enumerate(positions)
    ]


def _union_text(symbols: SymbolClass) -> str:
    if symbols.domain == "bundles":
        return "{" + ", ".join(map(_alternative_text, symbols.terms)) + "}"
    texts = [_term_text(term, symbols.domain) for term in symbols.terms]
    if symbols.excepted:
        texts += [EXCEPT, spaced(symbols.excepted)]
    return "{" + " ".join(texts) + "}"


def _alternative_text(term: Description) -> str:
    lone = len(term.has) == 1 and not (term.lacks or term.variables)
    return _feature_text(term.has[0]) if lone else _term_text(term, "bundles")


def _term_text(term: Term, domain: Domain) -> str:
    if isinstance(term, InContext):
        symbols = _side_text(term.symbols)
        return f"{symbols}/_{END}" if term.after is None else f"{symbols}/{_side_text(term.after)}_"
    if term == EXCEPT:
        return json_line(term)
    if not isinstance(term, Description):
        return side_text(term) if term is None or domain == "pairs" else quoted(term)
    written = _feature_text if domain == "bundles" else str
    texts = [*map(written, term.has), *(NOT + written(feature) for feature in term.lacks)]
    count = len(texts)
    for letter, negated, feature, followed_by in term.variables:
        sign = "-" if negated else ""
        texts.insert(len(texts) - min(followed_by, count), sign + letter + written(feature))
    return f"[{' '.join(texts)}]"


def _side_text(terms: tuple[Term, ...]) -> str:
    texts = [_term_text(term, "pairs") for term in terms]
    return texts[0] if len(texts) == 1 else "{" + " ".join(texts) + "}"


def _feature_text(feature: str) -> str:
    return json_line(feature) if _RESERVED.search(feature) else quoted(feature)


def _with_variable(position: SymbolClass, variable: Variable) -> SymbolClass:
    terms = [term._replace(variables=(variable,)) for term in position.terms]
    return SymbolClass.of(terms, terms, domain="bundles")


def _bounds_text(count: Count) -> str:
    if count.most is None:
        return f"at least {count.least}"
    if count.most == count.least:
        return f"exactly {count.least}"
    return f"{count.least} to {count.most}" if count.least else f"at most {count.most}"
