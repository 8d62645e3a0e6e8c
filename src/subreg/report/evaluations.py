"""Scores and cross-validations, as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from subreg.core.displays import Table
from subreg.core.symbols import counted
from subreg.experiments.evaluation import Correlations, CrossValidation, Scores
from subreg.report.tables import table_lines

_CORRELATIONS = ("pearson", "spearman", "kendall")
_POOLED = "Pooled within the groups:"


def scores_lines(scores: Scores) -> Iterator[str]:
    if scores.groups:
        rows = [{"group": name} | _score_cells(group) for name, group in scores.groups.items()]
        yield from (*_cell_lines("By group:", rows), "", _POOLED)
    good = ("Good accepted", scores.accepted_good, scores.good, "rejected")
    bad = ("Bad rejected", scores.rejected_bad, scores.bad, "accepted")
    for name, right, total, wrong in (good, bad):
        if total:
            yield (
                f"{name}: {_amount(right)} of {_amount(total)} ({_percent(right / total)}); "
                f"{_percent(1 - right / total)} wrongly {wrong}"
            )
    if scores.f1 is not None:
        yield f"F1: {scores.f1:.4f}"
    if scores.auc is not None:
        yield f"AUC: {scores.auc:.4f}"
    if scores.bits_per_symbol is not None:
        yield f"Bits per symbol of the good items: {scores.bits_per_symbol:.4f}"
    if scores.in_training is None:
        yield "In the training data: not known; name that data with --train"
    else:
        total = scores.good + scores.bad
        noun = "test item" if total == 1 else "test items"
        yield f"In the training data: {_amount(scores.in_training)} of {_amount(total)} {noun}"


def scores_json(scores: Scores) -> dict[str, Any]:
    shares = ("good_accepted", "bad_rejected", "f1", "auc", "bits_per_symbol")
    counts = ("unknown", "in_training", "good", "bad")
    figures = {name: getattr(scores, name) for name in shares + counts}
    groups = [{"group": name} | scores_json(group) for name, group in scores.groups.items()]
    return figures | {"groups": groups} if groups else figures


def correlations_json(found: Correlations) -> dict[str, Any]:
    names = (*_CORRELATIONS, "items", "ratings", "unknown")
    figures = {name: getattr(found, name) for name in names}
    groups = [{"group": name} | correlations_json(group) for name, group in found.groups.items()]
    return figures | {"groups": groups} if groups else figures


def correlation_lines(found: Correlations) -> Iterator[str]:
    if found.groups:
        rows = [{"group": name} | _correlation_cells(group) for name, group in found.groups.items()]
        yield from (*_cell_lines("By group:", rows), "", _POOLED)
    yield f"{counted(found.items, 'different item')}, from {counted(found.ratings, 'rating')}"
    if found.pearson is None:
        where = " in each group" if found.groups else ""
        yield f"No correlation: the scores, or the ratings, are all the same{where}."
        return
    for name in _CORRELATIONS:
        yield f"{name.title()}: {getattr(found, name):.4f}"
    if constant := sum(group.pearson is None for group in found.groups.values()):
        yield f"These leave out {counted(constant, 'group')} whose scores or ratings never vary."


def validation_lines(results: Sequence[CrossValidation], seed: int) -> Iterator[str]:
    first = results[0]
    bad = f" and {first.scores.bad:,} bad" if first.scores.bad else ""
    items = f"{first.scores.good:,} good{bad} items"
    title = f"{len(first.by_fold)}-fold cross-validation with seed {seed}, on {items}:"
    return _cell_lines(title, list(map(_cells, results)))


def validation_json(result: CrossValidation) -> dict[str, Any]:
    about = {"learner": result.learner, "size": result.size}
    return about | scores_json(result.scores) | {"by_fold": result.by_fold}


def _cell_lines(title: str, rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    return table_lines(Table(title, list(rows[0]), [list(row.values()) for row in rows]))


def _correlation_cells(found: Correlations) -> dict[str, Any]:
    cells = {name.title(): _figure(getattr(found, name)) for name in _CORRELATIONS}
    return {"items": found.items, "ratings": found.ratings, "unknown": found.unknown} | cells


def _score_cells(scores: Scores) -> dict[str, Any]:
    return {
        "good": _amount(scores.good),
        "accepted": "-" if scores.good_accepted is None else _percent(scores.good_accepted),
        "bad": _amount(scores.bad),
        "rejected": "-" if scores.bad_rejected is None else _percent(scores.bad_rejected),
        "F1": _figure(scores.f1),
        "AUC": _figure(scores.auc),
    }


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _cells(result: CrossValidation) -> dict[str, Any]:
    scores = result.scores
    cells = {
        "learner": result.learner,
        "trained on": result.size,
        "good accepted": _percent(scores.good_accepted or 0),
        "worst fold": _percent(min(result.by_fold)),
    }
    if scores.bad:
        cells |= {"bad rejected": _percent(scores.bad_rejected or 0), "F1": f"{scores.f1:.4f}"}
    return cells | {"unknown": round(scores.unknown), "in training": round(scores.in_training or 0)}


def _amount(count: float) -> str:
    return f"{count:,.2f}".rstrip("0").rstrip(".")


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    return f"{min(max(share, 0.0001), 0.9999) if 0 < share < 1 else share:.2%}"
