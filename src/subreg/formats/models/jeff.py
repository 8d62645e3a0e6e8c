"""Jeffrey Heinz's format: start states `!` lines of `source,target,label` `!` final states."""

import re
from collections.abc import Iterable, Iterator

from subreg.automata.acceptor import Acceptor
from subreg.automata.building import Arc, build_acceptor
from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.symbols import quoted, shortened

_LAYOUT = "A Jeff file is start states, `!`, lines of source,target,label, `!` and final states."


def read_jeff(lines: Iterable[str], source: str) -> Acceptor:
    text = "\n".join(lines)
    sections = text.split("!")
    if len(sections) != 3:
        cause = f"it has {len(sections) - 1} `!`, not 2" if text.strip() else "the file is empty"
        raise InputError(f"{source}: {cause}. {_LAYOUT}")
    first_line = sections[0].count("\n") + 1
    arcs: list[Arc] = []
    for number, line in enumerate(sections[1].split("\n"), first_line):
        fields = [field.strip() for field in line.split(",")]
        if len(fields) == 3 and all(fields):
            start, end = _states(" ".join(fields[:2]), source, number, count=2)
            arcs.append((start, fields[2], end))
        elif any(fields):
            raise InputError(
                f"{located(source, number)}: cannot read `{shortened(line)}`. {_LAYOUT}"
            )
    starts, finals = _states(sections[0], source, 1), _states(sections[2], source, number)
    return build_acceptor(arcs, starts, finals)


def jeff_lines(acceptor: Acceptor) -> Iterator[str]:
    for symbol in acceptor.alphabet:
        if "," in symbol or "!" in symbol or symbol != symbol.strip() or not symbol.isprintable():
            raise InputError(f"Jeff files cannot hold the symbol {quoted(symbol)}. Save as .json.")
    if acceptor.probabilities:
        notes.warning("A Jeff file holds no probabilities. To keep them, save as .json or .att.")
    arcs = [f"{source},{target},{symbol}" for source, symbol, target in acceptor.arcs()] or [""]
    arcs[-1] += "!"
    yield ",".join(map(str, acceptor.starts.tolist())) + "!"
    yield from arcs
    yield ",".join(map(str, acceptor.finals()))


def _states(text: str, source: str, line: int, count: int | None = None) -> list[str]:
    names = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]+", name) for name in names) or count not in (None, len(names)):
        raise InputError(
            f"{located(source, line)}: `{shortened(text.strip())}` should be numbers of states. "
            f"{_LAYOUT}"
        )
    return [name.lstrip("0") for name in names]
