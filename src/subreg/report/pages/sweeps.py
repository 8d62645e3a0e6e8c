"""The page of a sweep."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text

from subreg.core.displays import Table
from subreg.core.symbols import printable
from subreg.experiments.analysis import Analysis, Tally
from subreg.experiments.plan import Setting
from subreg.formats.sheets.sweep_tables import Run
from subreg.report.analyses import (
    best_settings,
    curve_tables,
    overview_lines,
    regression_tables,
    setting_name,
)
from subreg.report.pages.rendering import render
from subreg.report.pictures.painting import image_of
from subreg.report.plots import figures
from subreg.stress import catalogue

_MAX_TARGETS = 2_000
# In pixels: a plot shrinks until its smallest type is this size, and then scrolls.
_SMALLEST_TYPE = 8.5


def sweep_page(analysis: Analysis, runs: Iterable[Run], title: str, key: Mapping[str, str]) -> str:
    """Without the `runs`, it cannot tell what one setting of a learner made of each target.

    `key` explains the names of its learners and their settings.
    """
    overall = analysis.overall
    facts = {
        "runs after pruning" if analysis.pruned_runs else "runs": f"{overall.runs:,}",
        "of them learned the target": f"{overall.learned / overall.runs:.1%}",
        "targets learned": f"{overall.targets_learned:,} of {overall.targets:,}",
    }
    winners = best_settings(analysis)
    if winners:
        tie = f", tied with {len(winners) - 1:,} more" if len(winners) > 1 else ""
        facts[f"the best setting of all{tie}"] = setting_name(winners[0])
    targets = sorted({target for tallies in analysis.by_target.values() for target in tallies})
    by_best = _sufficient_amounts(winners[0], runs, analysis.amount) if winners else {}
    rows = [
        {
            "name": printable(target),
            "languages": _languages(target),
            "best": _best_text(by_best, target, analysis.amount),
            "cells": [_cell(by.get(target), analysis.amount) for by in analysis.by_target.values()],
        }
        for target in targets[:_MAX_TARGETS]
    ]
    return render(
        "sweep.html",
        title=printable(title),
        subtitle="A learning study",
        facts=facts,
        analysis=analysis,
        key=key,
        overview=list(overview_lines(analysis)),
        plots={name: _plot(figure) for name, figure in figures(analysis).items()},
        best=setting_name(winners[0]) if by_best else None,
        settings=_settings_table(analysis),
        curves=curve_tables(analysis),
        regression=regression_tables(analysis.regression),
        learners=list(map(printable, analysis.by_target)),
        rows=rows,
        target_count=len(targets),
    )


def _plot(figure: Figure) -> dict[str, Any]:
    image = b64encode(image_of(figure, "svg", 96)).decode()
    points = min(float(text.get_fontsize()) for text in figure.findobj(Text) if text.get_text())
    return {
        "image": image,
        "least_width": round(figure.get_figwidth() * 72 * _SMALLEST_TYPE / points),
    }


def _settings_table(analysis: Analysis) -> Table:
    ranked = sorted(analysis.by_setting.items(), key=lambda pair: -pair[1].learned / pair[1].runs)
    rows = [
        [
            setting_name(s),
            f"{t.learned / t.runs:.1%}",
            t.runs,
            f"{t.targets_learned:,} of {t.targets:,}",
        ]
        for s, t in ranked
    ]
    return Table("All settings, best first", ["Setting", "Learned", "Runs", "Targets"], rows)


def _languages(target: str) -> str:
    """Those of the built-in stress system that has the target's name."""
    name = target.removeprefix("stress:").removeprefix("heinz:")
    return "; ".join(catalogue.find(name).languages) if name in catalogue.names() else ""


def _sufficient_amounts(setting: Setting, runs: Iterable[Run], amount: str) -> dict[str, list[Any]]:
    """For each target that the setting tried, the sizes or lengths from which it learned that."""
    amounts: dict[str, list[Any]] = {}
    for run in runs:
        if (run.learner.lower(), run.k, run.l) == setting:
            sufficient = amounts.setdefault(run.target, [])
            if run.outcome.lower() == "learned":
                sufficient.append(getattr(run, amount))
    return amounts


def _best_text(amounts: dict[str, list[Any]], target: str, amount: str) -> str:
    if not amounts.get(target):
        return "not learned" if target in amounts else "not tried"
    known = [n for n in amounts[target] if n is not None]
    return f"learned from {amount} {min(known):,}" if known else "learned"


def _cell(tally: Tally | None, amount: str) -> dict[str, Any] | None:
    if tally is None:
        return None
    least = tally.least_length if amount == "length" else tally.least_size
    notes = [f"from {amount} {least:,}"] if least is not None else []
    if tally.gave_up:
        notes.append(f"{tally.gave_up:,} gave up")
    text = f"{tally.learned:,} of {tally.runs:,}"
    return {"share": tally.learned / tally.runs, "text": text, "note": "; ".join(notes)}
