"""Results as pandas data frames."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from subreg.api.models import as_model, names_a_model
from subreg.core.coded import Coded
from subreg.core.displays import Bounds, Explained, Record
from subreg.core.errors import InputError, SubregError, UnknownKeyword, checks_keywords, needs_extra
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.symbols import counted, shortened
from subreg.core.text.item_text import item_cell
from subreg.core.trees import Tree
from subreg.core.verdicts import Verdict
from subreg.experiments.analysis import Analysis
from subreg.experiments.cooccurrence import Cooccurrence
from subreg.experiments.evaluation import Correlations, CrossValidation, Scores
from subreg.experiments.tableaux import Match, Tableau
from subreg.formats.sheets.sweep_tables import Run
from subreg.grammars.grammar import Grammar
from subreg.languages.classification import Classification
from subreg.languages.diagnosis import Diagnosis
from subreg.report.analyses import analysis_records
from subreg.report.classes import classification_row, missing_rows
from subreg.report.evaluations import correlations_json, scores_json, validation_json
from subreg.report.stress import description_json
from subreg.stress.rules import Description

if TYPE_CHECKING:
    from pandas import DataFrame


@checks_keywords
def data_frame(result: Any, table: str | None = None, **options: Any) -> "DataFrame":
    """A row for each constraint, arc, verdict, run, sampled item or classification.

    For a grammar, `options` are those of its `listing`; without them, all constraints are listed.
    For an analysis, `table` is `by_setting` (the default), `by_size`, `by_target`, `regression` or
    `effects`. If rows are left out, a note says so, and so does the frame's `attrs["cut"]`.
    """
    try:
        import pandas
    except ImportError:
        raise SubregError(f"a data frame {needs_extra('pandas', 'notebook')}") from None
    if table is not None and not isinstance(result, Analysis):
        raise InputError("only an analysis has several tables. Leave out the table's name.")
    if names_a_model(result):
        result = as_model(result)
    for name in options.keys() - Bounds._fields:
        raise UnknownKeyword(name, Bounds._fields)
    if options and not isinstance(result, Grammar):
        raise InputError(f"only a grammar's constraints can be bounded. Leave out {min(options)}.")
    rows, cut = _rows(result, table, options)
    frame = pandas.DataFrame(rows)
    # Or a column of whole numbers with a gap in it would be one of floats.
    for name in frame.columns:
        if {type(row[name]) for row in rows} == {int, type(None)}:
            frame[name] = pandas.array([row[name] for row in rows], "Int64")
    frame.attrs["cut"] = cut
    if cut:
        notes.warning("The data frame is incomplete: %s.", cut)
    return frame


def _rows(
    result: Any, table: str | None, bounds: dict[str, Any]
) -> tuple[list[Record], str | None]:
    match result:
        case Model():
            display = result.display(Bounds(**bounds))
            return list(display.records()), display.cut
        case Explained():
            return result.records()
        case Analysis(missing=missing):
            cut = f"{counted(missing, 'run')} of the sweep not made" if missing else None
            return _analysis_rows(result, table or "by_setting"), cut
        case Diagnosis(missing=shown, missing_count=count):
            cut = f"only {len(shown):,} of {count:,} missing paths" if len(shown) < count else None
            return list(missing_rows(result)), cut
        case Cooccurrence() | Tableau():
            return list(result.records()), None
        case Scores(groups=groups) | Correlations(groups=groups) if groups:
            return _row(result)["groups"], None
        case Coded():
            return [_row(Item(word)) for word in result], None
    several = isinstance(result, Iterable) and not isinstance(result, str | Verdict | Run | Item)
    return [_row(value) for value in (result if several else [result])], None


def _analysis_rows(analysis: Analysis, table: str) -> list[Record]:
    tables = analysis_records(analysis)
    if table not in tables:
        why = f" No regression: {analysis.no_regression}." if analysis.no_regression else ""
        raise InputError(f"there is no table {table!r}. Choose from: {', '.join(tables)}.{why}")
    return tables[table]


def _row(value: object) -> Record:
    # It loads SciPy.
    from subreg.grammars.nonce import NoncePair

    match value:
        case Verdict():
            return value.record()
        case Run() | Match() | NoncePair():
            return value._asdict()
        case Tree():
            return _row(value.item())
        case Item():
            return {"item": item_cell(value), "size": len(value.symbols)}
        case Classification():
            return classification_row(value)
        case Scores():
            return scores_json(value)
        case Correlations():
            return correlations_json(value)
        case CrossValidation():
            return validation_json(value)
        case Description():
            return description_json(value)
    raise InputError(
        "data_frame takes a model, or what check, read, sample, explain, classify, diagnose, "
        "evaluate, cross_validate, sweep, analyze or stress_catalogue gives; "
        f"not {shortened(repr(value))}."
    )
