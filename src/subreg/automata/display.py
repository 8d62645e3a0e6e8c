"""An automaton's states and arcs, as text, JSON and tables."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, repeat

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import Parts, determinised
from subreg.core.displays import Bounds, Display, Record, Table
from subreg.core.errors import LimitExceeded
from subreg.core.messages import Sentence
from subreg.core.symbols import counted, json_line, quoted, spaced, spreadsheet_text

# A symbol, and what follows it in a label: its chance, if the machine has probabilities.
Label = tuple[str, str]
_Arc = tuple[int, Label, int]


class MachineDisplay(Display):
    """The limit bounds the arcs of text and tables. The forms for programs are whole."""

    subtitle = "An automaton"
    parts: Parts

    def __init__(self, parts: Parts, bounds: Bounds) -> None:
        bounds.require_no_tiers()
        self.parts, self._bounds = parts, bounds

    def tables(self) -> list[Table]:
        return [_table(part, self._bounds.limit) for part in self.parts]

    def lines(self, format_name: str) -> Iterable[str]:
        if format_name == "tsv":
            return _tsv_lines(one_part(self.parts, self._bounds.max_states))
        return self._text_lines() if format_name == "text" else [json_line(self._as_json())]

    def records(self) -> Iterator[Record]:
        for number, part in enumerate(self.parts):
            starts = set(part.starts.tolist())
            for arc, (source, symbol, target) in enumerate(part.arcs()):
                yield {
                    "part": number,
                    "source": source,
                    "symbol": symbol,
                    "target": target,
                    "source_is_start": source in starts,
                    "target_is_final": bool(part.final[target]),
                } | (
                    {"probability": float(part.probabilities.arcs[arc])}
                    if part.probabilities
                    else {}
                )

    def facts(self) -> dict[str, int]:
        return {
            "state": sum(part.state_count for part in self.parts),
            "arc": sum(len(part.targets) for part in self.parts),
        }

    def _text_lines(self) -> Iterator[str]:
        yield f"alphabet: {spaced(self.parts[0].alphabet)}"
        if len(self.parts) > 1:
            yield f"A word must be accepted by each of these {len(self.parts)} machines."
        for part in self.parts:
            yield extent(part)
            yield from state_lines(part, self._bounds.limit)

    def _as_json(self) -> Record:
        parts: list[Record] = [
            {
                "states": part.state_count,
                "deterministic": part.deterministic,
                "starts": part.starts.tolist(),
                "finals": part.finals(),
                "arcs": list(part.arcs()),
            }
            for part in self.parts
        ]
        if probabilities := self.parts[0].probabilities:
            parts[0]["chances"] = {
                name: values.tolist() for name, values in probabilities._asdict().items()
            }
        return {"alphabet": self.parts[0].alphabet, "parts": parts}


def one_part(parts: Parts, max_states: int) -> Acceptor:
    try:
        return parts[0] if len(parts) == 1 else determinised(parts, max_states)
    except LimitExceeded as error:
        cause, *advice = error.sentences
        raise LimitExceeded(
            Sentence("this format holds one machine, and intersecting the model's parts %s", cause),
            *advice,
            "The formats text and json keep the parts apart.",
        ) from None


def extent(part: Acceptor) -> str:
    if not part.state_count:
        return "no states: it accepts nothing"
    kind = "deterministic" if part.deterministic else "nondeterministic"
    kind += ", with probabilities" if part.probabilities else ""
    return f"{counted(part.state_count, 'state')} and {counted(len(part.targets), 'arc')}, {kind}"


def state_lines(part: Acceptor, limit: int | None) -> Iterator[str]:
    """A line for each state, with its first arcs, until `limit` arcs have been shown."""
    for name, arcs in _states(part, limit):
        moves = [f"{quoted(symbol)}{chance} → {target}" for _, (symbol, chance), target in arcs]
        yield f"  {name}:  {'   '.join(moves)}" if moves else f"  {name}"
    if cut := _cut(part, limit):
        yield f"  incomplete: cut short, {cut}"


def _table(part: Acceptor, limit: int | None) -> Table:
    """A row for each pair of states that the first `limit` arcs join."""
    rows = []
    for name, arcs in _states(part, limit):
        moves = [
            [" ".join(quoted(symbol) + chance for symbol, chance in labels), str(to)]
            for (_, to), labels in arrows(arcs).items()
        ]
        rows += [["" if n else name, *move] for n, move in enumerate(moves or [["", ""]])]
    return Table(extent(part), ["State", "Symbols", "Next state"], rows, cut=_cut(part, limit))


def labelled_arcs(part: Acceptor) -> Iterator[_Arc]:
    probabilities = (
        map(" ({:.3g})".format, part.probabilities.arcs) if part.probabilities else repeat("")
    )
    return (
        (p, (symbol, c), q) for (p, symbol, q), c in zip(part.arcs(), probabilities, strict=False)
    )


def start_probabilities(part: Acceptor) -> dict[int, str]:
    """Each start, with its chance if there are several that have one."""
    several = part.probabilities and len(part.starts) > 1
    probabilities = (
        map("{:.3g}".format, part.probabilities.starts)
        if part.probabilities and several
        else repeat("")
    )
    return dict(zip(part.starts.tolist(), probabilities, strict=False))


def stop_probability(part: Acceptor, state: int) -> str:
    return (
        f"{part.probabilities.stops[state]:.3g}" if part.probabilities and part.final[state] else ""
    )


def arrows(arcs: Iterable[_Arc]) -> dict[tuple[int, int], list[Label]]:
    """The symbols that lead from one state to another."""
    symbols: dict[tuple[int, int], list[Label]] = {}
    for source, symbol, target in arcs:
        symbols.setdefault((source, target), []).append(symbol)
    return symbols


def _states(part: Acceptor, limit: int | None) -> Iterator[tuple[str, list[_Arc]]]:
    arcs = islice(labelled_arcs(part), limit)
    by_source = {source: list(group) for source, group in groupby(arcs, lambda arc: arc[0])}
    starts = start_probabilities(part)
    for state in range(max(by_source, default=-1) + 1 if _cut(part, limit) else part.state_count):
        roles = [f"start {starts[state]}".strip()] if state in starts else []
        if part.final[state]:
            roles.append(f"final {stop_probability(part, state)}".strip())
        yield f"{state} ({', '.join(roles)})" if roles else str(state), by_source.get(state, [])


def _cut(part: Acceptor, limit: int | None) -> str | None:
    if limit is None or limit >= len(part.targets):
        return None
    return f"only the first {limit:,} of {len(part.targets):,} arcs"


def _tsv_lines(part: Acceptor) -> Iterable[str]:
    if not part.probabilities:
        return _plain_tsv_lines(part)
    starts, arcs, stops = (values.tolist() for values in part.probabilities)
    column = chain(["probability"], starts, arcs, filter(None, stops))
    return (f"{line}\t{cell}" for line, cell in zip(_plain_tsv_lines(part), column, strict=True))


def _plain_tsv_lines(part: Acceptor) -> Iterator[str]:
    yield "kind\tstate\tsymbol\ttarget"
    yield from (f"start\t{state}\t\t" for state in part.starts.tolist())
    for source, symbol, target in part.arcs():
        text = quoted(symbol)
        # A spreadsheet would strip a leading quote, and might find a formula behind it.
        cell = "'" + text if text[0] == '"' else spreadsheet_text(text)
        yield f"arc\t{source}\t{cell}\t{target}"
    yield from (f"final\t{state}\t\t" for state in part.finals())
