"""The stress paper's Figures 6, 7 and 8, drawn from a sweep."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from subreg.core.errors import InputError
from subreg.core.symbols import printable, shortened
from subreg.experiments.analysis import Analysis
from subreg.experiments.regression import Regression
from subreg.formats.output import write_together
from subreg.report.analyses import grid_of, setting_name
from subreg.report.pictures.painting import image_of, with_fonts
from subreg.report.pictures.scenes import BLUE

_GRID = "#dddddd"
_MAX_LABELS = 300


def figures(analysis: Analysis) -> dict[str, Figure]:
    """Those of `heat-map`, `learning-curve` and `caterpillar` that the sweep has data for."""
    drawn = {}
    if len(grid_of(analysis)[2]) > 1:
        drawn["heat-map"] = _heat_map(analysis)
    if analysis.curves:
        drawn["learning-curve"] = _learning_curve(analysis)
    if analysis.regression:
        drawn["caterpillar"] = _caterpillar(analysis.regression)
    if analysis.missing:
        for figure in drawn.values():
            warning = f"Incomplete: {analysis.missing:,} runs are missing"
            if figure.legends:
                # The legend has the place below the plot.
                figure.suptitle(warning, color="#b00020")
            else:
                figure.supxlabel(warning, color="#b00020")
    return {name: with_fonts(figure) for name, figure in drawn.items()}


def save_figures(analysis: Analysis, folder: Path, image_format: str) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
    images = {
        folder / f"{name}.{image_format}": [image_of(figure, image_format, dpi=150)]
        for name, figure in figures(analysis).items()
    }
    if images:
        write_together(images)
    return list(images)


def _heat_map(analysis: Analysis) -> Figure:
    ks, ls, cells = grid_of(analysis)
    counts = [[cells[k, l].learned if (k, l) in cells else np.nan for l in ls] for k in ks]
    size = (min(2.6 + 0.5 * len(ls), 20), min(1.8 + 0.42 * len(ks), 20))
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    highest = max(np.nanmax(counts), 1)
    image = axes.imshow(counts, cmap="Blues", vmin=0, vmax=highest, origin="lower", aspect="auto")
    best = analysis.best and (analysis.best.k, analysis.best.l)
    for (k, l), tally in cells.items() if len(cells) <= 1_000 else ():
        axes.text(
            ls.index(l), ks.index(k), f"{tally.learned:,}", ha="center", va="center", fontsize=8,
            color="white" if tally.learned > 0.6 * highest else "black",
            fontweight="bold" if (k, l) == best else "normal",
        )  # fmt: skip
    axes.set_xticks(range(len(ls)), map(str, ls))
    axes.set_yticks(range(len(ks)), map(str, ks))
    title = f"Successes of {printable(next(iter(analysis.grid)).learner)} by setting"
    axes.set(xlabel="l (right context)", ylabel="k (left context)", title=title)
    figure.colorbar(image, label="Successful runs", ticks=MaxNLocator(integer=True))
    return figure


def _learning_curve(analysis: Analysis) -> Figure:
    figure = Figure(figsize=(5.4, 3.8 + 0.11 * len(analysis.curves)), layout="constrained")
    axes = figure.subplots()
    lines = [
        axes.plot(list(curve), [t.learned / t.runs for t in curve.values()], marker="o", ms=4)[0]
        for curve in analysis.curves.values()
    ]
    names = map(setting_name, analysis.curves)
    figure.legend(lines, names, frameon=False, ncols=2, loc="outside lower center")
    amount = "Words in the sample" if analysis.amount == "size" else "All words up to this length"
    axes.set(xlabel=amount, ylabel="Runs that learned the target", ylim=(-0.02, 1.02))
    axes.set_title("Successes by amount of data")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=_GRID)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _caterpillar(fit: Regression) -> Figure:
    intercepts = fit.effects["intercept"]
    targets = sorted(intercepts, key=lambda target: intercepts[target].estimate)
    rows, height = range(len(targets)), 1.8 + 0.135 * min(len(targets), _MAX_LABELS)
    figure = Figure(figsize=(10, height), layout="constrained")
    panels = figure.subplots(1, len(fit.effects), sharey=True)
    for axes, (term, effects) in zip(panels, fit.effects.items(), strict=True):
        estimates, errors = np.array([effects[target] for target in targets]).T
        axes.axvline(0, color="#888888", linewidth=0.8)
        axes.errorbar(estimates, rows, xerr=1.96 * errors, fmt="o", ms=2.5, lw=0.8, color=BLUE)
        axes.set(title=term, xlabel="Log odds", ylim=(-1, len(targets)))
        axes.grid(axis="y", color=_GRID, linewidth=0.4)
        axes.set_axisbelow(True)
    named = [shortened(target, 40) for target in targets] if len(targets) <= _MAX_LABELS else []
    panels[0].set_yticks(range(len(named)), named, fontsize=7)
    figure.suptitle("Random effects by target, with 95% intervals")
    return figure
