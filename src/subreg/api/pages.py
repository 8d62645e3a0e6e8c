"""The HTML page of a model or a sweep."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from subreg.api import sampling
from subreg.api.data import Data, as_sample
from subreg.api.learner_key import learner_key
from subreg.api.models import REGEX, AnyModel, FileName, load
from subreg.api.stress import names_a_stress_system, stress_system
from subreg.api.studies import analyze
from subreg.automata.automaton import Automaton
from subreg.core.abilities import WeighsLabels
from subreg.core.displays import Bounds
from subreg.core.errors import InputError, SubregError, checks_keywords
from subreg.core.items import Item
from subreg.core.limits import (
    DEFAULT_BUDGET,
    DEFAULT_LISTED,
    DEFAULT_PAGE_ITEMS,
    DEFAULT_PAGE_LISTED,
)
from subreg.core.log import notes
from subreg.core.messages import Option
from subreg.core.model import Model
from subreg.core.reading import Reading
from subreg.core.samples import Sample
from subreg.core.symbols import shortened
from subreg.core.trees import Tree
from subreg.experiments.analysis import Analysis
from subreg.formats.inputs import guarding_inputs
from subreg.formats.models.saved_models import model_disclosure
from subreg.formats.output import require_output, write_atomically
from subreg.formats.sheets.sweep_tables import Run, read_runs
from subreg.formats.table import REWRITE_RULES
from subreg.formats.text import suffix_of
from subreg.index.withheld import WHERE_EXAMPLES_ARE
from subreg.report.pages.models import Request, checked_items, model_page, withheld_page
from subreg.report.pictures.items import FAULTS_DRAWN
from subreg.report.syllables import named_acceptor, named_verdicts
from subreg.stress.system import StressSystem

_EXAMPLES = 3

Subject = AnyModel | StressSystem | Analysis | list[Run] | FileName


@checks_keywords
@guarding_inputs()
def write_report(
    subject: Subject,
    path: FileName,
    *,
    check: Data | None = None,
    title: str | None = None,
    limit: int | None = DEFAULT_PAGE_LISTED,
    max_tier: int | None = None,
    symbols: Iterable[str] = (),
    budget: int = DEFAULT_BUDGET,
    evidence: bool = False,
    items: int = DEFAULT_PAGE_ITEMS,
    prune: bool = True,
    weighted_acceptor: bool = False,
) -> None:
    """Write one HTML page, which works offline, on a model or a sweep, or on the file of one.

    The page of a `.rules` file has the rules, and their derivations of the forms in `check`.

    A grammar's page lists its constraints within the bounds that `show` takes and, if `evidence`,
    the training items behind them. `check` is data for the model to judge, of which the first
    `items` rejected ones are drawn. The page says what it leaves out, and what items it holds. A
    model that would give its sample away is shown only if `evidence`.
    """
    path, sample = Path(path), None if check is None else as_sample(check, Reading())
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a page's name ends in .html. Rename it.")
    require_output(path)
    if isinstance(subject, str | os.PathLike) and suffix_of(str(subject)) in REWRITE_RULES.suffixes:
        write_atomically(path, [_rules_page(subject, sample, title or Path(subject).name)])
        return
    source = "MODEL"
    if isinstance(subject, str | os.PathLike):
        name = os.fspath(subject)
        source = name if name.startswith(REGEX) else Path(name).name
        title = title or shortened(source, 100)
        subject = _opened(name, weighted_acceptor)
    title, system = title or path.stem, None
    if isinstance(subject, StressSystem):
        system, subject = subject, subject.automaton()
    bounds = Bounds(limit, max_tier, symbols, budget)
    if not isinstance(subject, Model):
        bounds.require_no_tiers()
        if sample is not None:
            raise InputError("a sweep judges no items. Leave out the data, or name a model.")
        write_atomically(path, [_sweep_page(subject, title, prune)])
        return
    checked = None
    if sample is not None:
        verdicts = subject.check(sample, FAULTS_DRAWN)
        if system:
            verdicts = named_verdicts(system, verdicts)
        checked = checked_items(verdicts, items, subject.reading.bundle_mark)
    disclosure, training = model_disclosure(subject), subject.training
    learner = learner_key([training.learner], training.settings) if training else {}
    if disclosure and not evidence:
        notes.warning(
            "What was learned is withheld from the page, since %s. To show it, add %s.",
            disclosure,
            Option("evidence", True),
        )
        write_atomically(path, [withheld_page(subject, title, disclosure, checked, learner)])
        return
    shown = Automaton([named_acceptor(system)]) if system else subject
    display = shown.display(bounds)
    if display.parts:
        display = shown.display(bounds._replace(limit=DEFAULT_LISTED))
    if display.cut:
        notes.warning("The page's listing is cut short: %s.", display.cut)
    if evidence and subject.lacks_examples:
        notes.warning(
            "The page cannot show some training items, since the model lacks them. %s",
            WHERE_EXAMPLES_ARE,
        )
    unasked = limit in (None, DEFAULT_PAGE_LISTED) and max_tier is None and not symbols
    examples = _examples(subject)
    request = Request(
        title, source, system, checked, evidence, unasked, examples, disclosure, learner
    )
    write_atomically(path, [model_page(subject, display, request)])


def _rules_page(name: FileName, sample: Sample | None, title: str) -> str:
    from subreg.api.alternations import load_rules
    from subreg.report.derivations import derivations_page

    rules = load_rules(name)
    forms = () if sample is None else (tuple(item.symbols) for item in sample.knowing(rules.known))
    return derivations_page(rules.derive(forms), rules, title)


def _examples(model: Model[Any]) -> list[Item]:
    """A lexicon is written to be sampled, and its trees say more than its constraints."""
    if not isinstance(model, WeighsLabels):
        return []
    try:
        trees = cast(list[Tree], sampling.sample(model, n=_EXAMPLES, seed=0))
    except SubregError as error:
        notes.warning("The page has no example trees: %s", error)
        return []
    return [tree.item() for tree in trees]


def _opened(name: str, weighted_acceptor: bool) -> AnyModel | StressSystem | Path:
    if not name.startswith(REGEX):
        if Path(name).suffix.lower() in (".csv", ".tsv"):
            return Path(name)
        if names_a_stress_system(name):
            return stress_system(name)
    return load(name, weighted_acceptor=weighted_acceptor)


def _sweep_page(sweep: Analysis | list[Run] | FileName, title: str, prune: bool) -> str:
    from subreg.report.pages.sweeps import sweep_page

    runs = isinstance(sweep, list) and all(isinstance(run, Run) for run in sweep)
    if not (runs or isinstance(sweep, Analysis | Path)):
        raise InputError(f"a report is on a model or a sweep, not {shortened(repr(sweep))}.")
    analysis = sweep if isinstance(sweep, Analysis) else analyze(sweep, prune=prune)
    # A label is a learner's name, and perhaps its settings.
    key = learner_key((label.partition(" ")[0] for label in analysis.by_target), ("k", "l"))
    if isinstance(sweep, Analysis | list):
        return sweep_page(analysis, sweep if isinstance(sweep, list) else [], title, key)
    return sweep_page(analysis, read_runs(str(sweep)), title, key)
