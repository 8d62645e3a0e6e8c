"""Observed and expected pairs as tables and as a heat map."""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from subreg.core.displays import Table
from subreg.core.symbols import printable, shortened
from subreg.experiments.cooccurrence import Cooccurrence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With more rows, a heat map's cells have no room for their numbers.
_MAX_NUMBERED_ROWS = 25


def cooccurrence_tables(found: Cooccurrence) -> Iterator[Table]:
    header = ["first \\ second", *found.labels]
    cells: dict[str, Callable[..., object]] = {
        f"Observed over expected, on {found.tier}": found.ratio,
        "Observed": lambda *pair: found.observed[pair],
        "Expected": lambda *pair: f"{found.expected[pair]:,.1f}",
    }
    for title, cell in cells.items():
        yield Table(title, header, [[a, *(cell(a, b) for b in found.labels)] for a in found.labels])


def cooccurrence_figure(found: Cooccurrence) -> "Figure":
    from matplotlib.figure import Figure

    from subreg.report.pictures.painting import with_fonts

    labels, side = found.labels, min(2.5 + 0.45 * len(found.labels), 20)
    ratios = [[math.nan if (r := found.ratio(a, b)) is None else r for b in labels] for a in labels]
    figure = Figure(figsize=(side + 1.2, side), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(ratios, cmap="RdBu", vmin=0, vmax=2)
    for y, row in enumerate(ratios if len(labels) <= _MAX_NUMBERED_ROWS else ()):
        for x, ratio in enumerate(row):
            colour = "white" if abs(ratio - 1) > 0.6 else "black"
            text = "" if math.isnan(ratio) else f"{ratio:.2f}"
            axes.text(x, y, text, ha="center", va="center", fontsize=8, color=colour)
    names = [shortened(printable(label), 40) for label in labels]
    rotation = 90 if max(map(len, names)) > 7 else 0
    axes.set_xticks(range(len(labels)), names, parse_math=False, rotation=rotation)
    axes.set_yticks(range(len(labels)), names, parse_math=False)
    axes.set(xlabel="second", ylabel="first")
    axes.set_title(f"On {shortened(printable(found.tier), 40)}", parse_math=False)
    figure.colorbar(image, label="Observed over expected", extend="max")
    return with_fonts(figure)
