"""An automaton inside a saved model."""

from typing import Any

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.core.reading import Reading
from subreg.formats.saved_fields import numbers, require, training_from_fields

_MOST_PARTS = 8


def automaton_fields(model: Automaton) -> dict[str, Any]:
    parts = [
        {
            "states": part.state_count,
            "starts": part.starts.tolist(),
            "finals": part.finals(),
            "sources": part.sources.tolist(),
            "symbols": (part.symbols + 1).tolist(),
            "targets": part.targets.tolist(),
        }
        for part in model.parts
    ]
    return {"parts": parts} | ({"training": model.training._asdict()} if model.training else {})


def automaton_from_fields(
    saved: dict[str, Any], alphabet: tuple[str, ...], reading: Reading
) -> Automaton:
    require(saved["items"] == "words", "items")
    require(0 < len(saved["parts"]) <= _MOST_PARTS, "parts")
    training = None
    if "training" in saved:
        training = training_from_fields(saved["training"], len(alphabet))
    return Automaton([_part(part, alphabet) for part in saved["parts"]], reading, training)


def _part(saved: dict[str, Any], alphabet: tuple[str, ...]) -> Acceptor:
    states, arcs = saved["states"], len(saved["sources"])
    # Each state of a trimmed machine is a start or a target.
    require(type(states) is int and 0 <= states <= arcs + len(saved["starts"]), "states")
    starts, finals = (numbers(saved, name, 0, states - 1) for name in ("starts", "finals"))
    sources, targets = (
        numbers(saved, name, 0, states - 1, arcs) for name in ("sources", "targets")
    )
    symbols = numbers(saved, "symbols", 1, len(alphabet), arcs) - 1
    final = np.zeros(states, np.bool_)
    final[finals] = True
    return Acceptor.of(alphabet, starts.tolist(), final, sources, symbols, targets).trimmed()
