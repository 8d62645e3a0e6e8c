"""The analysis of a sweep, as text and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from subreg.core.symbols import counted, printable
from subreg.study.analysis import Analysis, Tally
from subreg.study.plan import Setting
from subreg.study.regression import TERMS, Regression


def setting_name(setting: Setting) -> str:
    contexts = [f" {name}={n}" for name, n in zip("kl", setting[1:], strict=True) if n is not None]
    return printable(setting.learner) + "".join(contexts)


def grid_of(analysis: Analysis) -> tuple[list[int], list[int], dict[tuple[int, int], Tally]]:
    """The values of k, those of l, and the tallies of `kl`."""
    cells = {
        (s.k, s.l): tally
        for s, tally in analysis.by_setting.items()
        if s.learner == "kl" and s.k is not None and s.l is not None
    }
    return sorted({k for k, _ in cells}), sorted({l for _, l in cells}), cells


def analysis_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.missing:
        yield f"INCOMPLETE: {counted(analysis.missing, 'run')} of the sweep not in this table."
    if analysis.pruned_runs:
        names = ", ".join(f"k={s.k} l={s.l}" for s in analysis.pruned_settings)
        yield f"Pruned {counted(analysis.pruned_runs, 'run')}, where nothing is learned: {names}."
    yield f"In all: {_tally_text(analysis.overall)}"
    for setting in analysis.curves:
        best = " (the best setting)" * (setting == analysis.best)
        yield f"{setting_name(setting)}{best}: {_tally_text(analysis.by_setting[setting])}"
    ks, ls, cells = grid_of(analysis)
    rows: Iterable[list[Any]]
    if len(cells) > 1:
        yield "\nSuccesses of kl by setting"
        rows = ([k, *(cells[k, l].learned if (k, l) in cells else "" for l in ls)] for k in ks)
        yield from _table(["k \\ l", *ls], rows)
    for setting, curve in analysis.curves.items():
        yield f"\nSuccesses of {setting_name(setting)} by {analysis.amount}"
        graded = any(tally.target_accepted is not None for tally in curve.values())
        header = [
            analysis.amount,
            "learned",
            "runs",
            *["target accepted", "learned wrong"] * graded,
        ]
        rows = ([n, t.learned, t.runs, *_scores(t)][: len(header)] for n, t in curve.items())
        yield from _table(header, rows)
    for learner, tallies in analysis.by_target.items():
        yield f"\nSuccesses of {printable(learner)} by target"
        header = ["target", "learned", "runs", "least size", "least length"]
        header = header[: 4 + (analysis.amount == "length")]
        rows = (
            [printable(name), t.learned, t.runs, t.least_size, t.least_length][: len(header)]
            for name, t in tallies.items()
        )
        yield from _table(header, rows)
    if analysis.regression:
        yield from _regression_lines(analysis.regression)
    else:
        yield f"\nNo regression: {analysis.no_regression}."


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    best, fit = analysis.best, analysis.regression
    return {
        "best": best and {"k": best.k, "l": best.l},
        "coefficients": fit and {name: term.estimate for name, term in fit.terms.items()},
        **analysis.overall._asdict(),
        "missing_runs": analysis.missing,
        "pruned_runs": analysis.pruned_runs,
        "pruned_settings": [{"k": s.k, "l": s.l} for s in analysis.pruned_settings],
        "by_setting": [s._asdict() | t._asdict() for s, t in analysis.by_setting.items()],
        "by_size": [
            setting._asdict() | {analysis.amount: amount} | tally._asdict()
            for setting, curve in analysis.curves.items()
            for amount, tally in curve.items()
        ],
        "by_target": [
            {"learner": learner, "target": target} | tally._asdict()
            for learner, tallies in analysis.by_target.items()
            for target, tally in tallies.items()
        ],
        "regression": fit and _regression_json(fit),
        "no_regression": analysis.no_regression,
    }


def _tally_text(tally: Tally) -> str:
    failures = [
        (tally.over, "overgeneralised"),
        (tally.under, "undergeneralised"),
        (tally.gave_up, "gave up"),
    ]
    return (
        f"{tally.learned:,} of {counted(tally.runs, 'run')} learned "
        f"({tally.learned / tally.runs:.1%}), {tally.targets_learned:,} of "
        f"{counted(tally.targets, 'target')}"
        + "".join(f"; {count:,} {what}" for count, what in failures if count)
        + "."
    )


def _scores(tally: Tally) -> list[str]:
    return ["" if s is None else f"{s:.1%}" for s in (tally.target_accepted, tally.learned_wrong)]


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _odds(ratio: float) -> str:
    return f"{ratio:,.2f}:1" if ratio >= 1 else f"1:{1 / max(ratio, 1e-300):,.2f}"


def _regression_lines(fit: Regression) -> Iterator[str]:
    yield "\nRandom effects by target"
    targets = fit.effects["intercept"]
    effects = ([printable(t), *(fit.effects[n][t].estimate for n in TERMS)] for t in targets)
    yield from _table(["target", *TERMS], effects)
    yield f"\nMixed-effects logistic regression on {counted(fit.runs, 'run')} of kl"
    yield "data is the centred log of the size, and learner marks the best setting."
    yield "Each term has a random effect by target; the slopes are uncorrelated."
    terms = (
        [name, t.estimate, t.standard_error, _odds(t.odds_ratio), _p(t.p), t.spread]
        for name, t in fit.terms.items()
    )
    yield from _table(["term", "estimate", "std. error", "odds ratio", "p", "spread"], terms)
    yield "\nLikelihood-ratio tests, adding each predictor with its random slope"
    steps = ([name, step.chi_squared, 2, _p(step.p)] for name, step in fit.steps.items())
    yield from _table(["added", "chi-squared", "df", "p"], steps)


def _regression_json(fit: Regression) -> dict[str, Any]:
    return {
        "runs": fit.runs,
        "slopes": "uncorrelated",
        "terms": {
            name: term._asdict() | {"odds_ratio": term.odds_ratio, "p": term.p}
            for name, term in fit.terms.items()
        },
        "tests": {name: s._asdict() | {"df": 2, "p": s.p} for name, s in fit.steps.items()},
        "effects": {
            name: {target: effect._asdict() for target, effect in effects.items()}
            for name, effects in fit.effects.items()
        },
    }


def _table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The first column is set left, and the others right."""
    texts = [list(map(_cell_text, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for name, *cells in texts:
        aligned = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield "  ".join(["", name.ljust(widths[0]), *aligned]).rstrip()


def _cell_text(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "" if value is None else str(value)
