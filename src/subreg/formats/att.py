"""AT&T text files, as OpenFst, HFST, foma and lttoolbox write them."""

import re
from collections.abc import Callable, Iterable, Iterator

from subreg.automata.acceptor import Acceptor
from subreg.automata.building import Arc, build_acceptor
from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.symbols import quoted, shortened

_EMPTY = ("@0@", "<eps>", "@_EPSILON_SYMBOL_@")
_ESCAPES = {"@_SPACE_@": " ", "@_TAB_@": "\t"}
# Wildcards and flag diacritics: read as plain symbols, they would give another language.
_SPECIAL = re.compile(r"@_(IDENTITY|UNKNOWN)_SYMBOL_@|@[PNRDCU]\.[^@]+@")
# OpenFst gives this final weight to a state that is not final.
_NOT_FINAL = "Infinity"


def read_att(lines: Iterable[str], source: str, weighted_acceptor: bool = False) -> Acceptor:
    """An acceptor, or a transducer's output side. Weights are ignored."""
    arcs: list[Arc] = []
    starts: list[str] = []
    finals: list[str] = []
    outputs_like_weights = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = _fields(line)
        try:
            if fields[0].startswith("--"):
                raise InputError("`--` starts another machine. Save each in a file of its own.")
            if len(fields) > 5:
                raise InputError(f"a row has at most 5 fields, and this has {len(fields)}.")
            state = _state(fields[0])
            if len(fields) <= 2:
                _require_weights(fields[1:])
                finals += [state] * (fields[-1] != _NOT_FINAL)
            else:
                output = 2 if len(fields) == 3 or weighted_acceptor else 3
                _require_weights(fields[output + 1 :])
                arcs.append((state, _symbol(fields[output]), _state(fields[1])))
                if len(fields) == 4 and output == 3:
                    outputs_like_weights.append(_is_number(fields[3]) and not _is_number(fields[2]))
        except InputError as error:
            raise InputError(f"{located(source, number)}: {error}") from None
        starts = starts or [state]
    if not starts:
        raise InputError(f"{source}: the file is empty. An AT&T file has an arc or a state a line.")
    if outputs_like_weights and all(outputs_like_weights):
        notes.warning(
            "%s: the fourth column was read as output symbols. If it holds weights, add "
            "--weighted-acceptor.", source,
        )  # fmt: skip
    return build_acceptor(arcs, starts, finals)


def att_lines(acceptor: Acceptor, input_of: Callable[[str], str] = str) -> Iterator[str]:
    """Four columns, which every tool reads the same way. By default a symbol is its own input."""
    acceptor = acceptor.with_one_start()
    labels = {symbol: _label(symbol) for symbol in acceptor.alphabet}
    inputs = {symbol: _label(input_of(symbol)) for symbol in acceptor.alphabet}
    if not len(acceptor.targets) and not acceptor.final[0]:
        yield f"0\t{_NOT_FINAL}"
    for source, symbol, target in acceptor.arcs():
        yield f"{source}\t{target}\t{inputs[symbol]}\t{labels[symbol]}"
    yield from map(str, acceptor.finals())


def _fields(line: str) -> list[str]:
    if "\t" not in line or " " in line.strip().partition("\t")[0]:
        return line.split()
    # Between tabs, a space can be a symbol.
    fields = [field.strip(" ") or field for field in line.lstrip().split("\t") if field]
    while fields[-1].isspace() and not (len(fields) in (3, 4) and fields[2] == fields[-1] == " "):
        fields.pop()
    return fields


def _state(text: str) -> str:
    if not (text.isascii() and text.isdigit()):
        raise InputError(
            f"`{shortened(text)}` is not a state's number. A row is source, target and symbol, "
            "with tabs between, or a final state."
        )
    return text.lstrip("0")


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _require_weights(fields: list[str]) -> None:
    if len(fields) > 1 or not all(map(_is_number, fields)):
        raise InputError(
            f"`{shortened(' '.join(fields))}` should be a weight. A row is source, target, input, "
            "output and weight, or a final state and its weight; check that none is missing."
        )


def _symbol(label: str) -> str | None:
    if _SPECIAL.fullmatch(label):
        raise InputError(
            f"`{shortened(label)}` is a wildcard or a flag diacritic. Expand it before exporting."
        )
    for escape, character in _ESCAPES.items():
        label = label.replace(escape, character)
    return None if label in _EMPTY else label


def _label(symbol: str) -> str:
    label = symbol
    for escape, character in _ESCAPES.items():
        label = label.replace(character, escape)
    if not label.isprintable() or _SPECIAL.fullmatch(label) or _symbol(label) != symbol:
        raise InputError(f"AT&T files cannot hold the symbol {quoted(symbol)}. Save as .json.")
    return label
