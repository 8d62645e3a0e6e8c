"""Checks on the fields of a saved model. All is checked on loading: kernels check no bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.model import Training

LARGEST_COUNT = 2**53


def require(condition: Any, field: str) -> None:
    if not condition:
        raise ValueError(f"its `{field}` is not valid")


def numbers(
    saved: dict[str, Any], field: str, low: int, high: int, length: int | None = None
) -> NDArray[np.int64]:
    """A field that must be an array of whole numbers from `low` to `high`."""
    found = np.array(saved[field])
    require(found.ndim == 1 and length in (None, len(found)), field)
    if len(found):
        require(found.dtype.kind == "i" and low <= found.min() <= found.max() <= high, field)
    return found.astype(np.int64, copy=False)


def training_from_fields(saved: dict[str, Any], symbol_count: int) -> Training:
    training = Training(**saved)
    values = [training.item_count, *training.settings.values()]
    require(type(training.learner) is str and set(map(type, values)) == {int}, "training")
    counts = numbers(saved, "frequencies", 1, LARGEST_COUNT, symbol_count)
    return training._replace(frequencies=tuple(counts.tolist()))
