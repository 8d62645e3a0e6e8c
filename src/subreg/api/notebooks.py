"""Telling IPython how to display results, so that they need know nothing of pictures."""

import sys
from typing import Any

# By name, so that nothing is imported until one of them is displayed.
_DISPLAYED = (
    "core.trees.Tree", "core.verdicts.Fault", "core.verdicts.Verdict",
    "experiments.analysis.Analysis", "experiments.evaluation.Scores",
    "languages.classification.Classification", "languages.diagnosis.Diagnosis",
    "stress.system.StressSystem", "core.displays.Explained",
)  # fmt: skip


def register_displays() -> None:
    """Does nothing outside IPython."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell is not None:
        formatter = shell.display_formatter.formatters["text/html"]
        for name in _DISPLAYED:
            formatter.for_type_by_name(*f"subreg.{name}".rsplit(".", 1), _html)
        formatter.for_type_by_name("subreg.core.model", "Model", _model_html)


def _model_html(model: Any) -> str:
    from subreg.report.pages.cells import model_html

    return model_html(model)


def _html(result: object) -> str | None:
    from subreg.report.pages.cells import cell_html

    return cell_html(result)
