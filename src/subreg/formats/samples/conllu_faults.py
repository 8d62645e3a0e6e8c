"""CoNLL-U as it came, with each sentence's verdict in comments and its faults on their words."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from subreg.core.symbols import json_line, printable
from subreg.core.text.conllu import (
    COLUMNS,
    NO_VALUE,
    blocks,
    declared_columns,
    is_row,
    word_number,
)
from subreg.core.verdicts import UnknownSymbol, Verdict

_COMMENT, _MARK = "# subreg_", "SubregFault="


def with_faults(
    lines: Iterable[str], source: str, verdicts: Iterable[Verdict[Any]]
) -> Iterator[tuple[Verdict[Any] | None, str]]:
    """Each sentence with its blank line. What an earlier check noted in it is replaced."""
    columns: tuple[str, ...] = COLUMNS
    pending = blocks(lines, source)
    for verdict in verdicts:
        for first_line, block in pending:
            comments = [line for line in block if not is_row(line, columns)]
            columns = next(filter(None, map(declared_columns, comments)), columns)
            if first_line == verdict.item.line:
                yield verdict, "\n".join([*_noted(block, columns, verdict), ""])
                break
            if not any(is_row(line, columns) for line in block):
                yield None, "\n".join([*block, ""])


def _noted(block: list[str], columns: tuple[str, ...], verdict: Verdict[Any]) -> Iterator[str]:
    faults = _faults(verdict)
    yield from (line for line in block if not (is_row(line, columns) or line.startswith(_COMMENT)))
    yield f"{_COMMENT}verdict = {'accepted' if verdict.accepted else 'rejected'}"
    if verdict.score is not None:
        yield f"{_COMMENT}score = {json_line(verdict.score)}"
    marks: dict[int | None, list[str]] = {}
    for number, (text, words) in enumerate(faults, 1):
        yield f"{_COMMENT}fault_{number} = {printable(text)}"
        yield f"{_COMMENT}fault_{number}_words = {','.join(map(str, words)) or NO_VALUE}"
        for word in words:
            marks.setdefault(word, []).append(str(number))
    if verdict.more_violations:
        yield f"{_COMMENT}more_faults = yes"
    places = count(1)
    for fields in (line.split("\t") for line in block if is_row(line, columns)):
        word_id = word_number(fields[columns.index("id")]) if "id" in columns else next(places)
        if "misc" in columns:
            misc = columns.index("misc")
            fields[misc] = _with_mark(fields[misc], marks.get(word_id, []))
        yield "\t".join(fields)


def _faults(verdict: Verdict[Any]) -> list[tuple[str, list[int]]]:
    """Each with the numbers of its words."""
    item = verdict.item
    found = [(fault.brief(), fault.places) for fault in verdict.violations]
    for symbol in verdict.unknown:
        nodes = [node for node, label in enumerate(item.symbols) if label == symbol]
        found.append((str(UnknownSymbol(symbol)), nodes))
    numbers = item.numbers or ()
    return [(text, sorted({numbers[n] for n in at if n is not None})) for text, at in found]


def _with_mark(misc: str, faults: list[str]) -> str:
    if not faults and _MARK not in misc:
        return misc
    kept = [part for part in misc.strip().split("|") if part not in ("", NO_VALUE)]
    kept = [part for part in kept if not part.startswith(_MARK)]
    return "|".join([*kept, _MARK + ",".join(faults)] if faults else kept) or NO_VALUE
