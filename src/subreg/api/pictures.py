"""Pictures of items, verdicts and automata."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import Any, cast

from subreg.api.models import FileName, ModelLike, as_model, names_a_model
from subreg.api.stress import names_a_stress_system, stress_system
from subreg.automata.automaton import Automaton
from subreg.constraints.projection import as_tier
from subreg.core.coercion import ItemLike
from subreg.core.errors import InputError, checks_keywords
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.reading import Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.symbols import braced
from subreg.core.verdicts import Fault, Verdict
from subreg.experiments.analysis import Analysis
from subreg.formats.inputs import guarding_inputs
from subreg.languages.classification import Classification
from subreg.languages.conversion import automaton_of
from subreg.report.pictures.hierarchy import hierarchy_picture
from subreg.report.pictures.items import item_picture, verdict_picture
from subreg.report.pictures.machines import machine_picture
from subreg.report.pictures.picture import Picture, require_picture_output
from subreg.report.syllables import named_acceptor
from subreg.stress.system import StressSystem


@checks_keywords
@guarding_inputs()
def draw(
    subject: ItemLike | Verdict[Any] | Fault | ModelLike | Classification | list[Classification],
    path: FileName | None = None,
    *,
    tier: Iterable[str] | None = None,
    max_states: int = DEFAULT_MAX_STATES,
) -> Picture:
    """A picture, which a notebook displays. A `path` gets it as `.svg`, `.png` or `.pdf`.

    A word or a tree is drawn as it is, or with its projection on `tier`. A verdict or a violation
    shows the fault. A grammar of words is drawn as its minimal automaton. What `classify` gives
    is drawn as the hierarchy.

    >>> draw("pataki", tier="ai")
    <picture: p a t a k i on {a i}>
    """
    if path is not None:
        require_picture_output(Path(path))
    if isinstance(subject, str | PathLike) and names_a_stress_system(fspath(subject)):
        subject = stress_system(subject)
    if isinstance(subject, StressSystem):
        subject = Automaton([named_acceptor(subject)])
    if names_a_model(subject):
        subject = as_model(cast(ModelLike, subject))
    if isinstance(subject, Fault):
        subject = Verdict(subject.item, (subject,))
    several = subject if isinstance(subject, list) else [subject]
    classified = [found for found in several if isinstance(found, Classification)]
    if tier is not None and (classified or isinstance(subject, Model | Verdict)):
        raise InputError("a tier is for a word or a tree alone. Leave out the tier or the model.")
    if isinstance(subject, Model):
        if subject.kind == "trees":
            raise InputError(
                "a model of trees has no diagram. Draw its verdict on a tree, or make a report."
            )
        picture = machine_picture(automaton_of(subject, max_states).parts)
    elif isinstance(subject, Verdict):
        picture = verdict_picture(subject)
    elif classified and len(classified) == len(several):
        picture = hierarchy_picture(classified)
    elif isinstance(subject, Analysis):
        raise InputError("an analysis has several plots, which `figures` gives.")
    elif isinstance(subject, list) and any(isinstance(v, Verdict | Fault) for v in subject):
        raise InputError("draw takes one verdict or violation. Pick one from the list.")
    else:
        item = next(iter(lone_sample(cast(ItemLike, subject))))
        on_tier = None if tier is None else as_tier(tier, item.symbols, item.kind == "trees")
        if on_tier is not None and on_tier.isdisjoint(item.symbols):
            notes.warning("No symbol of the tier %s is in the item.", braced(on_tier))
        picture = item_picture(item, on_tier)
    if path is not None:
        picture.save(path)
    return picture


def lone_sample(item: ItemLike, **options: Any) -> Sample:
    """One item, with no others to show how it is written. Text in brackets is a tree."""
    reading = Reading.of(options)
    tree = isinstance(item, str) and item.lstrip().startswith("(") and not reading.segment
    return ValueSample([item], reading, "trees" if tree else "words")
