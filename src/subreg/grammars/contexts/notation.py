"""Symbols with their contexts, as they are shown and typed. See `docs/how-to/contexts.md`."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple, cast

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, NamedClass, Position, members
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import Token, class_values, read_tokens
from subreg.core.errors import InputError
from subreg.core.symbols import (
    END,
    END_MARKS,
    GAP_MARKS,
    START,
    START_MARKS,
    quoted,
    shortened,
    spaced,
)
from subreg.grammars.contexts.pairs import (
    QUOTED,
    named_pair,
    pair_name,
    require_few_symbols,
    side_text,
)
from subreg.grammars.grammar import TierGrammar

_TOKEN = re.compile(rf'{QUOTED}|(?<!\S)#.*|\[[^\[\]]*+\]|[{{}}/_]|"?[^\s{{}}/_]+')
_OPEN, _CLOSE, _SLASH, _BLANK, _ON = (Token(text, True) for text in ("{", "}", "/", "_", "on"))
_HOW = (
    "Write `b/a_` for b after a, `b/⋊_` for a first b, `b/_⋉` for a last one, and `b` for any. "
    'A symbol that holds / or _ goes in quotes: "N_1".'
)


class Pairs(NamedClass):
    """A set of pairs, written in the symbols that they are made of."""


def named_as(pairs: frozenset[str], name: str) -> Pairs:
    named = Pairs(pairs)
    named.name, named.values = name, {}
    return named


class Writer:
    """Names sets of pairs. Only the pairs that are `possible` need be told apart."""

    def __init__(self, possible: Iterable[str]) -> None:
        self._lefts = _lefts_by_right(possible)
        self._rights: dict[str | None, set[str | None]] = {}
        for right, lefts in self._lefts.items():
            for left in lefts if right else ():
                self._rights.setdefault(left, set()).add(right)

    def pairs(self, names: Collection[str], braced: bool = False) -> Pairs:
        lefts = _lefts_by_right(names)
        plain = [
            right for right in sorted(filter(None, lefts)) if lefts[right] == self._lefts.get(right)
        ]
        terms = (
            ["[]"]
            if len(plain) == len(self._lefts.keys() - {None}) > 2
            else list(map(side_text, plain))
        )
        # The contexts in which every symbol counts, if that spares naming several.
        anything = {
            left
            for left, rights in self._rights.items()
            if len(rights.difference(plain)) > 1 and all(left in lefts.get(r, ()) for r in rights)
        }
        terms += [f"[]/{_side(anything)}_"] if anything else []
        alike: dict[str, list[str]] = {}
        for right in sorted(filter(None, lefts.keys() - plain)):
            if rest := lefts[right] - anything:
                alike.setdefault(self._contexts(rest, right), []).append(right)
        terms += (f"{_side(rights)}/{before}_" for before, rights in alike.items())
        terms += [f"{self._contexts(lefts[None], None)}/_{END}"] if None in lefts else []
        lone = len(terms) == 1 and not braced
        return named_as(frozenset(names), terms[0] if lone else "{" + " ".join(terms) + "}")

    def constraint(self, plain: Constraint) -> Constraint:
        positions = [at and self.pairs(frozenset(members(at))) for at in plain.factor.positions]
        factor = Factor.of(positions, plain.factor.relation)
        return Constraint(factor, self.pairs(plain.tier, braced=True))

    def _contexts(self, lefts: set[str | None], right: str | None) -> str:
        if len(lefts - {None}) > 2 and lefts - {None} == self._lefts.get(right, set()) - {None}:
            return f"{{{START} []}}" if None in lefts else "[]"
        return _side(lefts)


def constraint_text(constraint: Constraint) -> str:
    return str(constraint) if needs_tier(constraint) else constraint.ban()


def needs_tier(constraint: Constraint) -> bool:
    """What may occur nowhere, or at no distance, is banned whatever the tier."""
    return len(constraint.factor.positions) > 1 and constraint.factor.relation != "precedence"


def _lefts_by_right(names: Iterable[str]) -> dict[str | None, set[str | None]]:
    lefts: dict[str | None, set[str | None]] = {}
    for left, right in map(named_pair, names):
        lefts.setdefault(right, set()).add(left)
    return lefts


def _side(symbols: Collection[str | None]) -> str:
    texts = list(map(side_text, sorted(symbols, key=lambda symbol: symbol or "")))
    return texts[0] if len(texts) == 1 else "{" + " ".join(texts) + "}"


class _Term(NamedTuple):
    """A token or a group in braces, perhaps with a context."""

    what: "Token | list[_Term]"
    after: "_Term | None" = None
    last: bool = False


class Reader:
    """Reads tiers and constraints over the alphabet of `header`."""

    def __init__(self, header: TierGrammar, features: FeatureTable | None = None) -> None:
        if header.kind != "words":
            raise InputError("contexts are for words. Remove the line `context: 2`.")
        require_few_symbols(len(header.alphabet))
        self._header, self._features = header, features or FeatureTable({})

    def tier(self, text: str) -> frozenset[str]:
        return self._pairs(_Term(_terms(text, is_tier=True)))

    def constraint(self, text: str, tier: frozenset[str] | None = None) -> Constraint:
        terms = _terms(text.strip().removeprefix("*"))
        if len(terms) > 2 and terms[-2] == _Term(_ON):
            terms, tier = terms[:-2], self._pairs(terms[-1])
        gaps = len(terms) % 2 and len(terms) > 1 and all(_is(t, GAP_MARKS) for t in terms[1::2])
        terms = terms[::2] if gaps else terms
        positions: list[Position] = [
            None
            if _is(term, START_MARKS if not place else END_MARKS * (place == len(terms) - 1))
            else self._pairs(term)
            for place, term in enumerate(terms)
        ]
        factor = Factor.of(positions, "precedence" if gaps else "dominance")
        if gaps or len(positions) < 2:
            return Constraint(factor, factor.symbols)
        if tier is None:
            raise InputError("this constraint has no tier. Add one after it, as in `on {a b/a_}`.")
        # A bare symbol, or a class in brackets, stands for as much of it as is on the tier.
        for place, (term, position) in enumerate(zip(terms, positions, strict=True)):
            for part in _parts(term) if position else ():
                own = self._pairs(part)
                if own.isdisjoint(tier) or (_is_spelled_out(part) and not own <= tier):
                    raise InputError(
                        f"the tier lacks {shortened(min(own - tier))}, so the constraint would "
                        "not ban it. Put the factor's own symbols on its tier."
                    )
            positions[place] = position and tier.intersection(position)
        return Constraint(Factor.of(positions), tier)

    def as_written(self, shown: Constraint) -> Constraint:
        """With all the pairs that its names stand for, also those that no word has."""
        read = self.constraint(constraint_text(shown))
        both = zip(read.factor.positions, shown.factor.positions, strict=True)
        positions = [own and named_as(frozenset(own), cast(Pairs, at).name) for own, at in both]
        tier = named_as(read.tier, cast(Pairs, shown.tier).name)
        return Constraint(Factor.of(positions, read.factor.relation), tier)

    def _pairs(self, term: _Term) -> frozenset[str]:
        lefts: Sequence[str | None] = [None, *self._header.alphabet]
        if term.last:
            pairs = product(self._symbols(_Term(term.what), edge=True), [None])
            return frozenset(map(pair_name, pairs))
        if term.after:
            lefts = self._symbols(term.after, edge=True)
        elif isinstance(term.what, list):
            return frozenset().union(*map(self._pairs, term.what))
        return frozenset(map(pair_name, product(lefts, self._symbols(_Term(term.what)))))

    def _symbols(self, term: _Term, edge: bool = False) -> list[str | None]:
        if term.after or term.last:
            raise InputError(f"a context is one symbol, and has no context of its own. {_HOW}")
        if isinstance(term.what, list):
            return [symbol for part in term.what for symbol in self._symbols(part, edge)]
        if edge and _is(term, START_MARKS):
            return [None]
        alphabet = self._header.alphabet
        if _is(term, ["[]"]):
            return list(alphabet)
        if (values := class_values(term.what, self._header)) is not None:
            return list(self._features.members(values, frozenset(alphabet)))
        if _is(term, START_MARKS + END_MARKS + GAP_MARKS):
            raise InputError(f"{term.what.text} cannot stand here. {_HOW}")
        if term.what.text not in alphabet:
            raise InputError(
                f"the alphabet has no {shortened(quoted(term.what.text))}. "
                f"It has: {spaced(alphabet)}. Put spaces between symbols, and ^ or $ for an edge."
            )
        return [term.what.text]


def _is(term: _Term, marks: Sequence[str]) -> bool:
    return any(term == _Term(Token(mark, True)) for mark in marks)


def _is_spelled_out(term: _Term) -> bool:
    sides = [*_parts(_Term(term.what)), *(_parts(term.after) if term.after else ())]
    tokens = [side.what for side in sides if isinstance(side.what, Token)]
    return bool(term.after or term.last) and not any(t.bare and t.text[0] == "[" for t in tokens)


def _parts(term: _Term) -> list[_Term]:
    if isinstance(term.what, list) and not (term.after or term.last):
        return [inner for part in term.what for inner in _parts(part)]
    return [term]


def _terms(text: str, is_tier: bool = False) -> list[_Term]:
    texts = _TOKEN.findall(text)
    if texts and texts[-1][0] == "#":
        before = text.removesuffix(texts.pop())
        after_tier = texts[-1:] == ["}"] and (is_tier or "on" in texts)
        if not (after_tier or before.endswith(("  ", "\t"))):
            raise InputError(
                "this # may be an edge, a symbol or a comment. Write the edges as ^ and $, and a "
                'symbol # as "#". Put two spaces before a comment.'
            )
    # Last first, so that the next one can be popped.
    tokens = [(read_tokens(text) or [Token(text, True)])[0] for text in reversed(texts)]

    def single(depth: int) -> _Term:
        if not tokens or tokens[-1] in (_CLOSE, _SLASH, _BLANK) or depth > 2:
            raise InputError(f"cannot read `{shortened(text.strip())}`. {_HOW}")
        if (token := tokens.pop()) != _OPEN:
            return _Term(token)
        parts = []
        while tokens and tokens[-1] != _CLOSE:
            parts.append(with_context(depth + 1))
        if not taken(_CLOSE):
            raise InputError("a `{` is never closed. Write a class of symbols as {a b c}.")
        return _Term(parts)

    def taken(token: Token) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def with_context(depth: int) -> _Term:
        term = single(depth)
        if not taken(_SLASH):
            return term
        if taken(_BLANK):
            if not _is(single(depth), END_MARKS):
                raise InputError(
                    "only the end of the word, ⋉ or $, can be a context on the right. For a before "
                    "b, write `b/a_`, which picks out the same two neighbours."
                )
            return term._replace(last=True)
        after = single(depth)
        if not taken(_BLANK):
            raise InputError(f"a context in `{shortened(text.strip())}` lacks its _. {_HOW}")
        return term._replace(after=after)

    terms = []
    while tokens:
        terms.append(with_context(0))
    return terms
