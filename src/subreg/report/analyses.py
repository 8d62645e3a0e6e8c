"""The analysis of a sweep, as text, as tables and as JSON."""

from collections.abc import Iterator
from typing import Any

from subreg.core.displays import Record, Table
from subreg.core.symbols import counted, printable
from subreg.experiments.analysis import Analysis, Tally
from subreg.experiments.plan import Setting
from subreg.experiments.regression import TERMS, Regression
from subreg.report.tables import table_lines


def setting_name(setting: Setting) -> str:
    return printable(setting.learner) + "".join(f" {k}={n}" for k, n in setting.contexts().items())


def grid_of(analysis: Analysis) -> tuple[list[int], list[int], dict[tuple[int, int], Tally]]:
    """The values of k, those of l, and the tallies of `kl`."""
    cells = {(s.k or 0, s.l or 0): tally for s, tally in analysis.grid.items()}
    return sorted({k for k, _ in cells}), sorted({l for _, l in cells}), cells


def analysis_lines(analysis: Analysis) -> Iterator[str]:
    yield from overview_lines(analysis)
    tables = [*_grid_tables(analysis), *curve_tables(analysis), *_target_tables(analysis)]
    for table in tables + regression_tables(analysis.regression):
        yield from ("", *table_lines(table))
    if not analysis.regression:
        yield f"\nNo regression: {analysis.no_regression}."


def overview_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.missing:
        yield f"INCOMPLETE: {counted(analysis.missing, 'run')} of the sweep not in this table."
    if analysis.pruned_runs:
        names = ", ".join(f"k={s.k} l={s.l}" for s in analysis.pruned_settings)
        yield f"Pruned {counted(analysis.pruned_runs, 'run')}, where nothing is learned: {names}."
    yield f"In all: {_tally_text(analysis.overall)}"
    several = len(analysis.by_target) > 1
    for setting in analysis.curves:
        among = f" of {printable(setting.learner)}" if several else ""
        best = f" (the best setting{among})" if setting == analysis.best else ""
        yield f"{setting_name(setting)}{best}: {_tally_text(analysis.by_setting[setting])}"
    if len(winners := best_settings(analysis)) > 1 or (winners and several):
        tie = ", in a tie" if len(winners) > 1 else ""
        yield f"Best of all{tie}: {', '.join(map(setting_name, winners))}."


def best_settings(analysis: Analysis) -> list[Setting]:
    """Those of any learner with the largest share of successes; none if nothing was learned."""
    shares = {s: t.learned / t.runs for s, t in analysis.by_setting.items() if t.learned}
    best = max(shares.values(), default=None)
    return [setting for setting, share in shares.items() if share == best]


def curve_tables(analysis: Analysis) -> Iterator[Table]:
    for setting, curve in analysis.curves.items():
        graded = any(tally.target_accepted is not None for tally in curve.values())
        header = [analysis.amount, "learned", "runs"]
        if graded:
            header += ["target accepted", "learned wrong"]
        rows = [[n, t.learned, t.runs, *_scores(t)][: len(header)] for n, t in curve.items()]
        if any(tally.divergence is not None for tally in curve.values()):
            header.append("divergence")
            for row, tally in zip(rows, curve.values(), strict=True):
                row.append("" if tally.divergence is None else f"{tally.divergence:.3g} bits")
        yield Table(f"Successes of {setting_name(setting)} by {analysis.amount}", header, rows)


def regression_tables(fit: Regression | None) -> list[Table]:
    """The random effects, the terms, and the tests."""
    if fit is None:
        return []
    targets = fit.effects["intercept"]
    effects = [[printable(t), *(fit.effects[n][t].estimate for n in TERMS)] for t in targets]
    terms = [
        [name, t.estimate, t.standard_error, _odds(t.odds_ratio), _p(t.p), t.spread]
        for name, t in fit.terms.items()
    ]
    return [
        Table("Random effects by target", ["target", *TERMS], effects),
        Table(
            f"Mixed-effects logistic regression on {counted(fit.runs, 'run')}",
            ["term", "estimate", "std. error", "odds ratio", "p", "spread"],
            terms,
            notes=[
                "data is the centred log of the size, and learner marks the best k and l.",
                "Each term has a random effect by target; the slopes are uncorrelated.",
            ],
        ),
        Table(
            "Likelihood-ratio tests, adding each predictor with its random slope",
            ["added", "chi-squared", "df", "p"],
            [[name, step.chi_squared, step.df, _p(step.p)] for name, step in fit.steps.items()],
        ),
    ]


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


def analysis_records(analysis: Analysis) -> dict[str, list[Record]]:
    everything = analysis_json(analysis)
    tables = {name: everything[name] for name in ("by_setting", "by_size", "by_target")}
    if fit := everything["regression"]:
        tables["regression"] = [{"term": name} | term for name, term in fit["terms"].items()]
        tables["effects"] = [
            {"term": name, "target": target} | effect
            for name, effects in fit["effects"].items()
            for target, effect in effects.items()
        ]
    return tables


def _tally_text(tally: Tally) -> str:
    failures = {"overgeneralised": tally.over, "undergeneralised": tally.under}
    failures["gave up"] = tally.gave_up
    return (
        f"{tally.learned:,} of {counted(tally.runs, 'run')} learned "
        f"({tally.learned / tally.runs:.1%}), {tally.targets_learned:,} of "
        f"{counted(tally.targets, 'target')}"
        + "".join(f"; {count:,} {what}" for what, count in failures.items() if count)
        + "."
    )


def _scores(tally: Tally) -> list[str]:
    return ["" if s is None else f"{s:.1%}" for s in (tally.target_accepted, tally.learned_wrong)]


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _odds(ratio: float) -> str:
    return f"{ratio:,.2f}:1" if ratio >= 1 else f"1:{1 / max(ratio, 1e-300):,.2f}"


def _grid_tables(analysis: Analysis) -> Iterator[Table]:
    ks, ls, cells = grid_of(analysis)
    if len(cells) > 1:
        rows = [[k, *(cells[k, l].learned if (k, l) in cells else "" for l in ls)] for k in ks]
        name = printable(next(iter(analysis.grid)).learner)
        yield Table(f"Successes of {name} by setting", ["k \\ l", *ls], rows)


def _target_tables(analysis: Analysis) -> Iterator[Table]:
    header = ["target", "learned", "runs", "least size"]
    if analysis.amount == "length":
        header.append("least length")
    for learner, tallies in analysis.by_target.items():
        rows = [
            [printable(name), t.learned, t.runs, t.least_size, t.least_length][: len(header)]
            for name, t in tallies.items()
        ]
        yield Table(f"Successes of {printable(learner)} by target", header, rows)


def _regression_json(fit: Regression) -> dict[str, Any]:
    return {
        "runs": fit.runs,
        "slopes": "uncorrelated",
        "terms": {name: term._asdict() for name, term in fit.terms.items()},
        "tests": {name: step._asdict() for name, step in fit.steps.items()},
        "effects": {
            name: {target: effect._asdict() for target, effect in effects.items()}
            for name, effects in fit.effects.items()
        },
    }
