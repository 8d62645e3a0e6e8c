"""The page of a model, with its verdicts on checked items."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from subreg.core.displays import Display
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.core.symbols import printable, quoted, spaced
from subreg.core.text.item_text import headline
from subreg.core.verdicts import Verdict
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.grammar import as_grammar
from subreg.report.pages.constraints import constraints_of
from subreg.report.pages.rendering import Drawn, drawn, render
from subreg.report.pages.sentences import spoken_text, whole_sentence
from subreg.report.pictures.items import fault_picture, item_picture
from subreg.report.pictures.machines import machine_picture
from subreg.report.syllables import example_table, named_acceptor, whole_description
from subreg.report.verdicts import verdict_lines
from subreg.stress.system import StressSystem

# Once a page's pictures have this many shapes, further items are explained in text.
_MAX_SHAPES = 40_000
_NO_ROOM = Drawn(None, "The page has no room for more pictures. `subreg draw` draws any item.")


class Reason(NamedTuple):
    caption: str
    drawn: Drawn
    # Where the fault is; or, if there is no picture, all of the fault.
    text: str


class Judged(NamedTuple):
    headline: str
    score: float | None
    # The words of a Minimalist tree, which are shown; and those of another, which are searched.
    spoken: str
    sentence: str
    reasons: Sequence[Reason] = ()
    more: bool = False


@dataclass
class Checked:
    total: int = 0
    accepted_count: int = 0
    unknown_count: int = 0
    accepted: list[Judged] = field(default_factory=list)
    rejected: list[Judged] = field(default_factory=list)


def checked_items(verdicts: Iterable[Verdict[Any]], limit: int, mark: str | None) -> Checked:
    """All are counted. Up to `limit` accepted items are kept, and as many rejected ones.

    `mark` is what stands between the features of a label.
    """
    checked, shapes = Checked(), 0
    for verdict in verdicts:
        checked.total += 1
        checked.accepted_count += verdict.accepted
        checked.unknown_count += bool(verdict.unknown)
        if len(checked.accepted if verdict.accepted else checked.rejected) >= limit:
            continue
        item = verdict.item.without_folders()
        places = [place for fault in verdict.violations for place in fault.places]
        line = headline(item, places, marked=True)
        judged = Judged(line, verdict.score, spoken_text(item, mark), whole_sentence(item))
        if verdict.accepted:
            checked.accepted.append(judged)
            continue
        singles = [Verdict(item, (fault,)) for fault in verdict.violations]
        if verdict.unknown:
            singles.insert(0, Verdict(item, (), verdict.unknown))
        reasons = [_reason(single, shapes < _MAX_SHAPES) for single in singles]
        pictures = filter(None, (reason.drawn.picture for reason in reasons))
        shapes += sum(len(picture.scene.shapes) for picture in pictures)
        checked.rejected.append(judged._replace(reasons=reasons, more=verdict.more_violations))
    return checked


def _reason(verdict: Verdict[Any], room: bool) -> Reason:
    found = drawn(fault_picture, verdict) if room else _NO_ROOM
    if not found.picture:
        return Reason("", found, "\n".join([*verdict_lines(verdict)][1:]))
    if verdict.unknown:
        return Reason(f"unknown: {spaced(verdict.unknown)}", found, "")
    fault = verdict.violations[0]
    return Reason(fault.brief(), found, (places := fault.places_text()) and f"At: {places}")


class Request(NamedTuple):
    """What a page is to hold, beside the model."""

    title: str
    # What stands for the model in the commands that the page gives.
    source: str
    system: StressSystem | None
    checked: Checked | None
    evidence: bool
    # Whether to make up for a cut that the user did not ask for.
    past_cut: bool
    # Random items of its language.
    examples: Sequence[Item]
    # Why the model gives its sample away, if it does.
    disclosure: str | None
    # What the name of its learner means, and each setting.
    learner: Mapping[str, str]


def model_page(model: Model[Any], display: Display, request: Request) -> str:
    title, source, system, checked, evidence, past_cut, examples, disclosure, learner = request
    listed = " listed" if display.cut and isinstance(display, GrammarDisplay) else ""
    facts = {_plural(noun, count) + listed: f"{count:,}" for noun, count in display.facts().items()}
    counts, subtitle = {"symbol": len(model.alphabet)}, display.subtitle
    if (exceptions := model.summary_fields().get("exceptions")) is not None:
        counts = {"exception": exceptions} | counts
    if training := model.training:
        subtitle += f", learned with {training.described()}"
        counts[f"training {model.kind[:-1]}"] = training.item_count
    facts |= {_plural(noun, count): f"{count:,}" for noun, count in counts.items()}
    if (share := model.expected_acceptance) is not None:
        passing = f"of new {model.kind} expected to pass (leave-one-out; repeats count)"
        facts[passing] = f"{share:.1%}"
    alphabet = named_acceptor(system).alphabet if system else model.alphabet
    about = {
        "title": printable(title),
        "subtitle": "A stress system" if system else subtitle,
        "facts": facts,
        "learner": learner,
        "kind": model.kind,
        "alphabet": list(map(quoted, alphabet)),
        "ranked": isinstance(display, GrammarDisplay) and display.ranked,
        "probabilistic": model.probabilistic,
        "checked": checked,
        "evidence": evidence,
        "disclosure": disclosure,
    }
    if isinstance(display, GrammarDisplay):
        constraints = constraints_of(as_grammar(model), display, source, evidence, past_cut)
        mark = model.reading.bundle_mark
        pictures = [(spoken_text(item, mark), drawn(item_picture, item)) for item in examples]
        return render(
            "grammar.html", **about, display=display, constraints=constraints, examples=pictures
        )
    return render(
        "tables.html",
        **about,
        description=system and whole_description(system),
        examples=system and example_table(system),
        diagram=drawn(machine_picture, display.parts) if display.parts else None,
        tables=display.tables(),
    )


def withheld_page(
    model: Model[Any],
    title: str,
    disclosure: str,
    checked: Checked | None,
    learner: Mapping[str, str],
) -> str:
    """It has nothing of what was learned, but for the verdicts."""
    training = model.training
    return render(
        "withheld.html",
        title=printable(title),
        subtitle=f"A model of {model.kind}, learned with {training and training.described()}",
        facts={},
        learner=learner,
        kind=model.kind,
        alphabet=[],
        ranked=False,
        probabilistic=model.probabilistic,
        checked=checked,
        evidence=False,
        disclosure=disclosure,
    )


def _plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"
