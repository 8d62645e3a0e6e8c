"""What the sample leaves undecided: formulas that fit as well, and words that would decide."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from subreg.automata.equivalence import compare_parts
from subreg.automata.transitions import Transitions
from subreg.automata.walks import labels_to, shortest_ways
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.formulas.automata import compiled
from subreg.formulas.fit import Rival
from subreg.formulas.logic import IFF, Compound, Expression, Leaf, subformulas, value
from subreg.formulas.printer import formula_text
from subreg.learners.formula.assembly import Assembly, shortened, without_iff
from subreg.learners.formula.beam import best_atoms
from subreg.learners.formula.descriptions import Descriptions
from subreg.learners.formula.size_principle import MAX_STATES

# So many are listed, out of so many that are tried. None is over so many nats (10 bits) longer.
_LISTED, _TRIED, _MARGIN = 3, 20, 7.0


def rivals_of(formula: Expression, others: Iterable[Expression], assembly: Assembly) -> list[Rival]:
    """Each has no more errors and another language. The `others` may be of any length."""
    descriptions, length, errors = assembly.descriptions, assembly.length(formula), assembly.errors
    near = [*shortened(formula), *without_iff(formula), *_with_another_atom(formula, assembly)]
    near = [each for each in near if assembly.length(each) <= length + _MARGIN]
    fitting = [each for each in dict.fromkeys([*others, *near]) if errors(each) <= errors(formula)]
    different, rivals = [descriptions.spelled(formula)], list[Rival]()
    for candidate in sorted(fitting, key=assembly.length)[:_TRIED]:
        rival, alphabet = descriptions.spelled(candidate), descriptions.alphabet
        with suppress(LimitExceeded):
            word, *more = (_deciding_word(rival, other, alphabet) for other in different)
            if word is not None and None not in more:
                coded = Coded.spelled(alphabet, [word])
                accepts = bool(value(rival, lambda atom: atom.holds(coded)[0], True))  # noqa: B023
                extra_bits = round((assembly.length(candidate) - length) / math.log(2), 1)
                rivals.append(Rival(formula_text(rival, len(alphabet)), extra_bits, word, accepts))
                different.append(rival)
        if len(rivals) == _LISTED:
            break
    return rivals


def has_language(formula: Expression, machine: Transitions, descriptions: Descriptions) -> bool:
    alphabet = descriptions.alphabet
    with suppress(LimitExceeded):
        sides = compiled(descriptions.spelled(formula), alphabet, MAX_STATES), machine
        one, other = ([side.acceptor(alphabet).trimmed()] for side in sides)
        return compare_parts(one, other, MAX_STATES).equivalent
    return False


def _with_another_atom(formula: Expression, assembly: Assembly) -> Iterator[Expression]:
    """The search starts afresh, since a confound need not look like the test that it mimics."""
    for part, context in subformulas(formula):
        if not isinstance(part, Leaf):
            continue
        for negated in (False, True):
            starts = [part.atom] if negated == part.negated else []
            found = best_atoms(assembly.edits, assembly.fit_in(context, negated), starts)
            yield from (context(Leaf(atom, negated)) for _, atom in found[:_TRIED])


def _deciding_word(
    one: Expression, other: Expression, alphabet: tuple[str, ...]
) -> tuple[str, ...] | None:
    """A shortest one on which they disagree. It is empty only if no other will do."""
    agreement = compiled(Compound(IFF, (one, other)), alphabet, MAX_STATES)
    firsts = np.sort(np.unique(agreement.columns, return_index=True)[1])
    symbols = [alphabet[code] for code in firsts]
    rows = agreement.targets[:, agreement.columns[firsts]].tolist()
    # A copy of the start, to which no word comes back.
    rows.append(rows[0])
    start = len(rows) - 1
    ways = shortest_ways([start], lambda state: zip(symbols, rows[state], strict=True))
    for state in ways:
        if state != start and not agreement.final[state]:
            return tuple(labels_to(state, ways))
    return None if agreement.final[0] else ()
