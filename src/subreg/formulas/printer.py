"""Formulas as text, which `parser` reads back equal, and as English sentences."""

import re
from typing import Any

from subreg.constraints.printer import class_text, factor_text
from subreg.core.symbols import GAP, json_line
from subreg.formulas.atoms import Atom, Times
from subreg.formulas.logic import AND, IFF, OR, Expression, Leaf

QUOTED = r'"(?:[^"\\]|\\.)*+"'
# A quoted symbol, a list of features, or a bare symbol.
_TOKEN = re.compile(rf"{QUOTED}|\[[^\]]*\]|([^\s{{}}]+)")
_IN_ENGLISH = {AND: ("both", "and"), OR: ("either", "or"), IFF: ("", "exactly if")}


def formula_text(expression: Expression, alphabet_size: int, inner: bool = False) -> str:
    if isinstance(expression, Leaf):
        return _leaf_text(expression, alphabet_size)
    if not expression.parts:
        return "true" if expression.connective == AND else "false"
    texts = (formula_text(part, alphabet_size, inner=True) for part in expression.parts)
    text = f" {expression.connective} ".join(texts)
    return f"({text})" if inner else text


def atom_text(atom: Atom, alphabet_size: int) -> str:
    """Without its count."""
    text = f" {GAP} ".join(map(_block_text, atom.blocks()))
    if len(atom.tier) < alphabet_size:
        text += f" on {class_text(atom.tier)}"
    return f"⟨{_TOKEN.sub(_without_bare_bracket, text)}⟩"


def sentence(expression: Expression, alphabet_size: int) -> str:
    if not (isinstance(expression, Leaf) or expression.parts):
        return "Every word is good." if expression.connective == AND else "No word is good."
    return f"A word is good if {clause(expression, alphabet_size)}."


def _leaf_text(leaf: Leaf, alphabet_size: int) -> str:
    times, text = leaf.atom.times, atom_text(leaf.atom, alphabet_size)
    if times.modulus:
        text = f"{times.number} mod {times.modulus} {text}"
    elif times.exactly:
        text = f"exactly {times.number} {text}"
    elif times.number > 1:
        bound = f"at most {times.number - 1}" if leaf.negated else f"at least {times.number}"
        return f"{bound} {text}"
    return f"not {text}" if leaf.negated else text


def _block_text(block: list[Any]) -> str:
    return factor_text(block, ["dominance"], with_dominance=False)


def _without_bare_bracket(token: re.Match[str]) -> str:
    return json_line(token[0]) if token[1] and "⟩" in token[1] else token[0]


def clause(expression: Expression, alphabet_size: int, inner: bool = False) -> str:
    if isinstance(expression, Leaf):
        return _said(expression, alphabet_size)
    if not expression.parts:
        return "it is any word at all" if expression.connective == AND else "it is no word at all"
    opening, word = _IN_ENGLISH[expression.connective]
    clauses = [clause(part, alphabet_size, inner=True) for part in expression.parts]
    if not inner:
        nested = not all(isinstance(part, Leaf) for part in expression.parts)
        return f"{';' if nested else ','} {word} ".join(clauses)
    text = f" {word} ".join(clauses)
    is_flat_pair = len(clauses) == 2 and all(isinstance(p, Leaf) for p in expression.parts)
    return f"{opening} {text}" if opening and is_flat_pair else f"({text})"


def _said(leaf: Leaf, alphabet_size: int) -> str:
    atom: Atom = leaf.atom
    positions = atom.factor.positions
    subject = "it" if len(atom.tier) == alphabet_size else f"its tier {class_text(atom.tier)}"
    blocks = [[p for p in block if p is not None] for block in atom.blocks()]
    if blocks == [[]]:
        return f"{subject} is {'not ' if leaf.negated else ''}empty"
    texts = [f"“{_block_text(block)}”" for block in blocks]
    first, last = positions[0] is None, positions[-1] is None
    if first and last and len(texts) == 1:
        texts[0] += " and nothing else"
    else:
        texts[0] += " at the start" if first else ""
        texts[-1] += " at the end" if last else ""
    factor = " and later ".join(texts) if len(texts) < 3 else f"{', '.join(texts)} in that order"
    if atom.times == Times():
        return f"{subject} {'does not have' if leaf.negated else 'has'} {factor}"
    return f"{subject} has {factor} {_how_often(atom.times, leaf.negated)}"


def _how_often(times: Times, negated: bool) -> str:
    number, exactly, modulus = times
    if modulus == 2:
        return f"an {'even' if number == negated else 'odd'} number of times"
    if modulus:
        wanted = f"{number} more than a multiple" if number else "a multiple"
        return f"a number of times that is {'not ' if negated else ''}{wanted} of {modulus}"
    if exactly:
        return f"{'other than' if negated else 'exactly'} {times_text(number)}"
    return f"at most {times_text(number - 1)}" if negated else f"at least {times_text(number)}"


def times_text(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
