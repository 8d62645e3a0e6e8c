"""An acceptor in the language of Graphviz."""

from collections.abc import Iterator

from subreg.automata.acceptor import Acceptor
from subreg.automata.display import arrows, labelled_arcs, start_probabilities, stop_probability
from subreg.core.symbols import printable

# Graphviz reads backslash escapes and HTML entities in a label.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot_lines(part: Acceptor) -> Iterator[str]:
    yield "digraph {"
    yield "  rankdir=LR; node [shape=circle];"
    for state, probability in start_probabilities(part).items():
        label = f' [label="{probability}"]' if probability else ""
        yield f"  start{state} [shape=point]; start{state} -> {state}{label};"
    for state in part.finals():
        label = f', label="{state}\\n{stop_probability(part, state)}"' if part.probabilities else ""
        yield f"  {state} [shape=doublecircle{label}];"
    for (source, target), symbols in arrows(labelled_arcs(part)).items():
        label = "\\n".join(
            printable(s).translate(_DOT_ESCAPES) + probability for s, probability in symbols
        )
        yield f'  {source} -> {target} [label="{label}"];'
    yield "}"
