"""Transducers, and the symbols such as `w0.s2` in which an acceptor pairs inputs with outputs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.building import build_acceptor
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_VARIANTS
from subreg.core.symbols import shortened

# Its symbols may be of any type that can be sorted.
Word = tuple[Any, ...]
# How many symbols of the input have been read, and the state.
_Configuration = tuple[int, int]

# Regular expressions for what `syllable_symbol` writes.
STRESS_SUFFIX = r"\.s[012]"
SYLLABLE_SYMBOL = rf"w\d{STRESS_SUFFIX}"


class Label(NamedTuple):
    """What an arc reads and what it writes. Either may be empty, or have several symbols."""

    input: Word
    output: Word


def syllable_symbol(weight: int, stress: int) -> str:
    return f"w{weight}.s{stress}"


def input_of(symbol: str) -> str:
    """What stands before the last dot, or after a stress mark. Any other symbol is its own input.

    >>> input_of("w0.s2"), input_of("ˈH"), input_of("a")
    ('w0', 'H', 'a')
    """
    return symbol.rpartition(".")[0] or symbol.lstrip("ˈˌ") or symbol


def pair_label(symbol: str) -> Label:
    """The label of a symbol such as `w0.s2`: it reads its input, and writes the whole symbol."""
    return Label((input_of(symbol),), (symbol,))


def numbered_inputs(alphabet: Sequence[str]) -> list[int]:
    """For each symbol, the rank of its input among all the inputs. Weights go lightest first."""
    inputs = [pair_label(symbol).input for symbol in alphabet]
    ordered = sorted(set(inputs), key=lambda word: (word != ("L",), word))
    ranks = {word: rank for rank, word in enumerate(ordered)}
    return [ranks[word] for word in inputs]


@dataclass(frozen=True, eq=False, repr=False)
class Transducer:
    """An acceptor, and the label that each of its symbols stands for. It may be nondeterministic.

    >>> arcs = [(0, "a", "a", 0), (0, "h", "", 0), (0, "x", "ks", 0), (0, "", "e", 1)]
    >>> ["".join(output) for output in Transducer.from_arcs(arcs, [0], [0, 1]).apply("hax")]
    ['aks', 'akse']
    """

    acceptor: Acceptor
    label_of: Callable[[str], Label] = pair_label

    @classmethod
    def from_arcs(
        cls,
        arcs: Iterable[tuple[Hashable, Sequence[Any], Sequence[Any], Hashable]],
        starts: Iterable[Hashable],
        finals: Iterable[Hashable],
    ) -> "Transducer":
        """An arc is (source, input word, output word, target). Dead states are trimmed."""
        symbols: dict[Label, str] = {}
        encoded = []
        for source, read, written, target in arcs:
            symbol = symbols.setdefault(Label(tuple(read), tuple(written)), str(len(symbols)))
            encoded.append((source, symbol, target))
        labels = {symbol: label for label, symbol in symbols.items()}
        return cls(build_acceptor(encoded, starts, finals), labels.__getitem__)

    def apply(self, word: Sequence[Any]) -> list[Word]:
        """The word's different outputs, sorted. Over `MAX_VARIANTS`, it raises `LimitExceeded`.

        The outputs are built from their ends, so no work is spent on paths that fail.
        """
        incoming = self._incoming_arcs(tuple(word))
        # By position, states with what may be written from there on.
        pending: list[list[tuple[int, Word]]] = [[] for _ in range(len(word) + 1)]
        final = self.acceptor.final
        pending[-1] = [(state, ()) for end, state in incoming if end == len(word) and final[state]]
        for position in reversed(range(len(pending))):
            suffixes: dict[int, set[Word]] = defaultdict(set)
            for state, suffix in pending[position]:
                if suffix not in suffixes[state]:
                    suffixes[state].add(suffix)
                    if len(suffixes[state]) > MAX_VARIANTS:
                        raise _too_many_outputs(word)
                    for (before, source), written in incoming[position, state]:
                        pending[before].append((source, written + suffix))
            pending.pop()
        outputs = {output for state in self.acceptor.starts.tolist() for output in suffixes[state]}
        if len(outputs) > MAX_VARIANTS:
            raise _too_many_outputs(word)
        return sorted(outputs)

    def _incoming_arcs(self, word: Word) -> dict[_Configuration, list[tuple[_Configuration, Word]]]:
        """For each configuration that the word reaches, those just before it and their outputs."""
        reached = [(0, state) for state in self.acceptor.starts.tolist()]
        incoming: dict[_Configuration, list[Any]] = {start: [] for start in reached}
        for source in reached:
            position, state = source
            for length, arcs in self._arcs[state].items():
                end = position + length
                for written, target in arcs.get(word[position:end], ()):
                    if (end, target) not in incoming:
                        incoming[end, target] = []
                        reached.append((end, target))
                    incoming[end, target].append((source, written))
        return incoming

    @cached_property
    def _arcs(self) -> list[dict[int, dict[Word, list[tuple[Word, int]]]]]:
        """By source, length of the input, and input: the outputs and targets."""
        arcs: list[dict[int, Any]] = [{} for _ in self.acceptor.final]
        for source, symbol, target in self.acceptor.arcs():
            read, written = self.label_of(symbol)
            arcs[source].setdefault(len(read), {}).setdefault(read, []).append((written, target))
        return arcs


def _too_many_outputs(word: Sequence[Any]) -> LimitExceeded:
    return LimitExceeded(
        f"`{shortened(' '.join(map(str, word)))}` has over {MAX_VARIANTS:,} forms, which is "
        "the limit. Try a shorter word."
    )
