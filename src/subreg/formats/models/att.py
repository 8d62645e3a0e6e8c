"""AT&T text files, as OpenFst, HFST, foma and lttoolbox write them.

The tools agree neither on the columns nor on which label is empty, and a file does not say who
wrote it. So both are settled from the whole file, which is refused if it fits two readings.
"""

import math
import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.att_text import EMPTY_LABELS, EPSILON, att_lines, label_symbol
from subreg.automata.building import Arc, build_acceptor
from subreg.automata.probabilistic.distributions import NoDistribution, build_distribution
from subreg.automata.probabilistic.pushing import pushed_distribution
from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened

_WEIGHT = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)", re.I)
# An acceptor's arc as foma, HFST and subreg write it. To them `0` and `ε` are symbols.
_PAIRED_ARC = re.compile(r"[0-9]+\t[0-9]+\t([^\t]+)\t\1(\t-?[0-9]+\.[0-9]{6})? *")
# The probability of a larger weight would round to 0, and so become a ban.
_LARGEST_WEIGHT = 700
_WEIGHTED_ACCEPTOR = Option("weighted_acceptor", True)
_LTTOOLBOX_ARC = re.compile(r".*\t-?[0-9]+\.[0-9]{6}\t")
# Without the letters that linguists borrow, such as θ and σ.
_GREEK = re.compile("[ζηικνξοπρςτυψάέήίόύώ]")


class _Row(NamedTuple):
    number: int
    text: str
    fields: list[str]


def read_att(lines: Iterable[str], source: str, weighted_acceptor: bool = False) -> Acceptor:
    """An acceptor, or a transducer's output side. An infinite weight is a ban.

    Other weights are kept if they are the negated logs of a distribution over the words. If they
    are not, a note says so.
    """
    rows = _rows(list(lines), source)
    arc_rows = [row for row in rows if len(row.fields) > 2]
    column = 2 if weighted_acceptor else _label_column(arc_rows, source)
    arcs: list[Arc] = []
    weights: list[float] = []
    finals: dict[str, float] = {}
    for number, _, fields in rows:
        try:
            if fields[0].startswith("--"):
                raise InputError("`--` starts another machine. Save each in a file of its own.")
            if len(fields) > 5:
                raise InputError(f"a row has at most 5 fields, and this has {len(fields)}.")
            state = _state(fields[0])
            if len(fields) <= 2:
                # As in OpenFst, a state's last line holds.
                finals[state] = _weight(fields[1:])
            else:
                arc = state, label_symbol(fields[min(column, len(fields) - 1)]), _state(fields[1])
                if (weight := _weight(list(filter(None, fields[column + 1 :])))) < math.inf:
                    arcs.append(arc)
                    weights.append(weight)
        except InputError as error:
            raise error.at(located(source, number)) from None
    finals = {state: weight for state, weight in finals.items() if weight < math.inf}
    if empty := _other_empty_label(rows, arcs, column, source):
        arcs = [(start, None if symbol == empty else symbol, end) for start, symbol, end in arcs]
    states = [_state(row.fields[0]) for row in rows]
    # How foma and HFST, which always start at 0, print the empty language.
    if not arc_rows and _state("0") not in states:
        notes.warning("%s: there is no arc and no state 0, so the machine accepts nothing.", source)
        states = []
    if states and (any(weights) or any(finals.values())):
        try:
            return _distribution(arcs, weights, states[0], finals)
        except NoDistribution as error:
            notes.warning(
                "%s: the weights are not used. Read as negated natural logs, %s", source, error
            )
    return build_acceptor(arcs, states[:1], finals)


def _distribution(
    arcs: list[Arc], weights: list[float], start: str, finals: dict[str, float]
) -> Acceptor:
    if max(map(abs, [*weights, *finals.values()])) >= _LARGEST_WEIGHT:
        raise NoDistribution("some probabilities are too far from 1 to be held.")
    weighted = [(*arc, math.exp(-weight)) for arc, weight in zip(arcs, weights, strict=True)]
    stops: dict[Hashable, float] = {state: math.exp(-weight) for state, weight in finals.items()}
    with suppress(NoDistribution):
        return build_distribution(weighted, {start: 1.0}, stops)
    return pushed_distribution(weighted, start, stops)


def symbol_table_lines(lines: Iterable[str]) -> list[str]:
    """OpenFst's table for the `lines` that `att_lines` gave. It serves for inputs and outputs."""
    labels = {label for line in lines for label in line.split("\t")[2:4]} - {EPSILON}
    return [f"{label}\t{number}" for number, label in enumerate([EPSILON, *sorted(labels)])]


def syms_lines(acceptor: Acceptor) -> list[str]:
    return symbol_table_lines(att_lines(acceptor))


def _rows(lines: list[str], source: str) -> list[_Row]:
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if lines and not numbered:
        raise InputError(f"{source}: the file is empty. An AT&T file has an arc or a state a line.")
    # A spreadsheet fills every row with tabs, also that of a final state.
    filled = all(line.count("\t") > 1 for _, line in numbered)
    return [_Row(number, line, _fields(line, filled)) for number, line in numbered]


def _fields(line: str, filled: bool) -> list[str]:
    line = line.lstrip()
    if "\t" not in line.rstrip() or " " in line.partition("\t")[0].rstrip():
        return line.split()
    # Between tabs, a label can be a space, or nothing at all.
    fields = [field.strip(" ") or field for field in line.split("\t")]
    if not fields[1]:
        fields = list(filter(None, fields))
    empty_arc = len(fields) > 3 and fields[1].isdigit() and not filled
    if not any(fields[2:]) and not empty_arc:
        return fields[:2]
    return fields[:4] + [field for field in fields[4:] if field.strip()]


def _label_column(arcs: list[_Row], source: str) -> int:
    """3 for a transducer, and 2 for an acceptor, whose fourth column holds weights if anything."""
    pairs = [row.fields[2:] for row in arcs if len(row.fields) > 3 and row.fields[3]]
    if any(len(row.fields) > 4 for row in arcs):
        return 3
    if not pairs:
        if any(len(row.fields) == 4 for row in arcs):
            notes.warning("%s: the fourth column is empty, so the third was read.", source)
        return 2
    if all(a == b for a, b in pairs) or not all(_WEIGHT.fullmatch(b) for _, b in pairs):
        return 3
    # OpenFst leaves out a weight of 0, but never an output.
    if any(len(row.fields) == 3 for row in arcs) or not all(b.isdigit() for _, b in pairs):
        notes.warning("%s: the fourth column was read as weights.", source)
        return 2
    if not all(a.isdigit() for a, _ in pairs):
        raise InputError(
            f"{source}: the numbers in the fourth column may be weights or output symbols.",
            Sentence("For weights, add %s.", _WEIGHTED_ACCEPTOR),
            "For symbols, end the file with the line `0 0 @0@ @0@`.",
        )
    notes.warning(
        "%s: the fourth column was read as output symbols. If it holds weights, add %s.",
        source,
        _WEIGHTED_ACCEPTOR,
    )
    return 3


def _other_empty_label(rows: list[_Row], arcs: list[Arc], column: int, source: str) -> str | None:
    """`0` is empty to OpenFst without a symbol table, and `ε` to lttoolbox. Else they are not."""
    arc_rows = [row for row in rows if len(row.fields) > 2]
    labels = {label for row in arc_rows for label in row.fields[2 : column + 1]}
    label = "0" if all(map(str.isdigit, labels)) else "ε"
    if not any(symbol == label for _, symbol, _ in arcs):
        return None
    if label == "ε" and all(_LTTOOLBOX_ARC.fullmatch(row.text) for row in arc_rows):
        return label
    if EPSILON in labels:
        return None
    if labels & EMPTY_LABELS - {""} or any(map(_GREEK.fullmatch, labels)):
        notes.warning("%s: `ε` was read as a symbol. For an empty arc, write @0@.", source)
        return None
    doubtful = False
    if label == "0":
        doubtful = all(_PAIRED_ARC.fullmatch(row.text) for row in arc_rows)
        # Only OpenFst puts a final state with no weight among the arcs.
        doubtful &= not any(len(row.fields) == 1 for row in rows[: len(arc_rows)])
        # An alphabet of one symbol, or an empty loop, would have little point.
        doubtful |= labels <= {"0", "1"} or any(s == label and p == q for p, s, q in arcs)
    as_symbol = f"If it is a symbol, end the file with the line `0 0{' @0@' * (column - 1)}`."
    if doubtful:
        raise InputError(
            f"{source}: the label `{label}` may be a symbol or mark an empty arc. {as_symbol} "
            "If it is empty, write @0@ in its place, or run fstrmepsilon before fstprint."
        )
    notes.warning("%s: the label `%s` was read as an empty arc. %s", source, label, as_symbol)
    return label


def _state(text: str) -> str:
    if not (text.isascii() and text.isdigit()):
        raise InputError(
            f"`{shortened(text)}` is not a state's number. A row is source, target and symbol, "
            "with tabs between, or a final state."
        )
    return text.lstrip("0")


def _weight(weights: list[str]) -> float:
    """To OpenFst, an infinite weight is an arc that is not there, or a state that is not final."""
    if len(weights) > 1 or not all(map(_WEIGHT.fullmatch, weights)):
        raise InputError(
            f"`{shortened(' '.join(weights))}` should be a weight. A row is source, target, input, "
            "output and weight, or a final state and its weight; check that none is missing."
        )
    return float(weights[0]) if weights else 0.0
