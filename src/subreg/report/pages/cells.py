"""What a notebook's cell displays for each kind of result."""

from collections.abc import Iterable
from typing import Any

from subreg.core.displays import Bounds, Explained
from subreg.core.limits import PREVIEW_BUDGET
from subreg.core.model import Model
from subreg.core.text.item_text import item_text
from subreg.core.trees import Tree
from subreg.core.verdicts import Fault, Verdict
from subreg.experiments.analysis import Analysis
from subreg.experiments.evaluation import Scores
from subreg.languages.classification import Classification
from subreg.languages.diagnosis import Diagnosis
from subreg.report.analyses import overview_lines, regression_tables
from subreg.report.classes import classification_lines, diagnosis_lines
from subreg.report.evaluations import scores_lines
from subreg.report.pages.rendering import Drawn, drawn, render
from subreg.report.pictures.hierarchy import hierarchy_picture
from subreg.report.pictures.items import item_picture, verdict_picture
from subreg.report.pictures.machines import machine_picture
from subreg.report.stress import description_lines
from subreg.report.syllables import example_table, named_acceptor, whole_description
from subreg.report.verdicts import verdict_lines
from subreg.stress.system import StressSystem

_MAX_ROWS = 20


def model_html(model: Model[Any]) -> str:
    display = model.display(Bounds(_MAX_ROWS, budget=PREVIEW_BUDGET))
    diagram = drawn(machine_picture, display.parts) if display.parts else None
    tables = [] if diagram and diagram.picture else display.tables()
    return _html(diagram, title=repr(model).strip("<>"), tables=tables)


def cell_html(result: object) -> str | None:
    """None for what is best shown by its `repr`."""
    match result:
        case StressSystem():
            diagram = drawn(machine_picture, [named_acceptor(result)])
            lines = description_lines(whole_description(result))
            return _html(diagram, lines, tables=[example_table(result)])
        case Tree():
            found = drawn(item_picture, result.item())
            return _html(found, [] if found.picture else [item_text(result.item())])
        case Verdict():
            found = drawn(verdict_picture, result)
            return _html(found, [] if found.picture else verdict_lines(result))
        case Fault():
            return cell_html(Verdict(result.item, (result,)))
        case Explained():
            return _html(lines=result.lines())
        case Scores():
            return _html(lines=scores_lines(result))
        case Classification():
            return _html(drawn(hierarchy_picture, [result]), classification_lines(result))
        case Diagnosis():
            return _html(lines=diagnosis_lines(result))
        case Analysis(regression=fit):
            return _html(lines=overview_lines(result), tables=regression_tables(fit)[1:])
    return None


def _html(drawn: Drawn | None = None, lines: Iterable[str] = (), **parts: Any) -> str:
    parts = {"title": "", "tables": ()} | parts
    return render("cell.html", text="\n".join(lines), drawn=drawn, **parts)
