"""Writing an acceptor as AT&T text, and what the labels of such text mean."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, pairwise, repeat, zip_longest

from subreg.automata.acceptor import Acceptor
from subreg.automata.transduction import Transducer
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.symbols import quoted, shortened

# The empty label of foma and HFST. A file that has it needs no `0` or `ε` to mean the same.
EPSILON = "@0@"
EMPTY_LABELS = frozenset([EPSILON, "@_EPSILON_SYMBOL_@", "<eps>", "<epsilon>", ""])
# Wildcards and flag diacritics: read as plain symbols, they would give another language.
_SPECIAL = re.compile(r"@_(IDENTITY|UNKNOWN|DEFAULT)_SYMBOL_@|@[PNRDCUE]\.[^@]+@")


def att_lines(acceptor: Acceptor, input_of: Callable[[str], str] = str) -> Iterator[str]:
    """Four columns, which every tool reads the same way. By default a symbol is its own input.

    A fifth has the negated natural log of the chance, if there is one.
    """
    probabilities = acceptor.probabilities
    acceptor = acceptor if probabilities else acceptor.with_one_start()
    labels = {symbol: _label(symbol) for symbol in acceptor.alphabet}
    inputs = {symbol: _label(input_of(symbol)) for symbol in acceptor.alphabet}
    if any(label != symbol for symbol, label in labels.items()):
        notes.warning(
            "AT&T text spells a space @_SPACE_@ and a tab @_TAB_@, as HFST does. foma knows "
            "neither: for it, replace @_SPACE_@ in the file by a space."
        )
    # A first, empty arc shows that `0` and `ε` are symbols. Alone, it is the empty language.
    nothing = not len(acceptor.targets) and not acceptor.final[0]
    shift = int(nothing or "0" in labels or "ε" in labels or acceptor.starts.tolist() != [0])
    entering, moving, stopping = (
        map(_weight_column, probabilities) if probabilities else [repeat("")] * 3
    )
    for state, weight in zip(acceptor.starts.tolist() if shift else [], entering, strict=False):
        yield f"0\t{state + 1}\t{EPSILON}\t{EPSILON}{weight}"
    for (source, symbol, target), weight in zip(acceptor.arcs(), moving, strict=False):
        yield f"{source + shift}\t{target + shift}\t{inputs[symbol]}\t{labels[symbol]}{weight}"
    for state, weight in zip(acceptor.finals(), stopping, strict=False):
        yield f"{state + shift}{weight}"


def transducer_lines(machine: Transducer) -> Iterator[str]:
    """An arc that reads or writes several symbols becomes several arcs."""
    acceptor = machine.acceptor.with_one_start()
    unused = count(acceptor.state_count)
    for source, name, target in acceptor.arcs():
        sides = (list(map(_label, side)) or [EPSILON] for side in machine.label_of(name))
        steps = list(zip_longest(*sides, fillvalue=EPSILON))
        states = [source, *islice(unused, len(steps) - 1), target]
        for (start, end), (read, written) in zip(pairwise(states), steps, strict=True):
            yield f"{start}\t{end}\t{read}\t{written}"
    yield from map(str, acceptor.finals())


def label_symbol(label: str) -> str | None:
    if _SPECIAL.fullmatch(label):
        raise InputError(
            f"`{shortened(label)}` is a wildcard or a flag diacritic. Expand it before exporting."
        )
    if label in EMPTY_LABELS:
        return None
    return label.replace("@_SPACE_@", " ").replace("@_TAB_@", "\t").replace("@_COLON_@", ":")


def _weight_column(probabilities: Iterable[float]) -> Iterator[str]:
    return (f"\t{abs(math.log(p)):.12g}" for p in probabilities if p)


def _label(symbol: str) -> str:
    label = symbol.replace(" ", "@_SPACE_@").replace("\t", "@_TAB_@")
    # HFST rewrites `@0@` even inside a longer label.
    reserved = EPSILON in label or _SPECIAL.fullmatch(label)
    if reserved or not label.isprintable() or label_symbol(label) != symbol:
        raise InputError(f"AT&T files cannot hold the symbol {quoted(symbol)}. Save as .json.")
    return label
