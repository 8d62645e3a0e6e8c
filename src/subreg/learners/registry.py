"""Learners by name: subreg's own, and those that other packages register."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, cast

from subreg.core.errors import InputError, SubregError
from subreg.core.keywords import no_such
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened
from subreg.learners.learner import FunctionLearner, Learner

ENTRY_POINTS = "subreg.learners"

BUILT_IN = {
    "mtsl": "mtsl:Mtsl",
    "cutia": "cutia:Cutia",
    "robust": "robust:Robust",
    "weighted": "weighted:Weighted",
    "islands": "islands:Islands",
    "bufia": "bufia:Bufia",
    "sl": "sl:Sl",
    "tsl": "tsl:Tsl",
    "sp": "sp:Sp",
    "kl": "kl:Kl",
    "forward": "forward:Forward",
    "backward": "forward:Backward",
    "forward-backward": "forward:ForwardBackward",
    "complete": "complete:Complete",
    "functional": "functional:Functional",
    "rpni": "rpni:Rpni",
    "edsm": "edsm:Edsm",
    "alergia": "alergia:Alergia",
}
DEFAULT_LEARNER, DEFAULT_SWEPT = "mtsl", "kl"

LearnerLike = str | Learner | type[Learner] | Callable[[Any], Any]


def registered(wanted: Collection[str] | None = None) -> dict[str, Learner]:
    """Our own, and those of other packages that are `wanted`; by default all."""
    learners = {name: as_learner(name) for name in BUILT_IN}
    for name in _entry_points() if wanted is None or set(wanted) - learners.keys() else ():
        if wanted is None or name in wanted:
            try:
                learners[name] = as_learner(name)
            except SubregError as error:
                if wanted is not None:
                    raise
                notes.warning("%s", error)
    return learners


def as_learner(given: LearnerLike, name: str = "") -> Learner:
    if isinstance(given, str):
        if given in BUILT_IN:
            return as_learner(resolve_name(f"subreg.learners.{BUILT_IN[given]}"))
        if given not in (others := _entry_points()):
            raise InputError(no_such("learner", given, [*BUILT_IN, *others]))
        try:
            return as_learner(others[given].load(), given)
        # Another package's code can raise anything.
        except Exception as error:
            raise SubregError(
                f"the learner {given} ({others[given].value}) cannot be loaded: {error!r}."
            ) from error
    if isinstance(given, type) and issubclass(given, Learner):
        given = given()
    if isinstance(given, Learner):
        if name and name != given.name:
            raise InputError(f"its entry point should be named {given.name}")
        return given
    if not callable(given):
        raise InputError(
            f"a learner is a name, a Learner or a function; not {shortened(repr(given))}."
        )
    called = getattr(getattr(given, "func", given), "__name__", type(given).__name__)
    return FunctionLearner(cast(Any, given), name or called.strip("<>").lower())


def with_options(
    learners: list[Learner], options: Mapping[str, Any]
) -> tuple[list[Learner], dict[str, Any]]:
    """Each learner with those of the options that it takes; and those that no learner has."""
    others = {}
    for name, value in options.items():
        if any(name in learner.options() for learner in learners):
            continue
        owners = [owner for owner, learner in registered(()).items() if name in learner.options()]
        if not owners:
            others[name] = value
        elif value is not None:
            refusal = (
                f"{learners[0].name} takes no"
                if len(learners) == 1
                else "none of these learners takes"
            )
            others_too = "".join(f" or {owner}" for owner in owners[1:])
            raise InputError(
                Sentence("%s %s.", refusal, Option(name)),
                Sentence("Leave it out, or add %s%s.", Option("learner", owners[0]), others_too),
            )
    given = {name: value for name, value in options.items() if value is not None}
    return [
        replace(learner, **{name: given[name] for name in learner.options().keys() & given})
        for learner in learners
    ], others


def labelled(learners: list[Learner]) -> dict[str, Learner]:
    """By name; with the settings that differ where several have one name."""
    different = [each for n, each in enumerate(learners) if each not in learners[:n]]
    by_label = {}
    for learner in different:
        namesakes = [other.settings for other in different if other.name == learner.name]
        label = learner.name + "".join(
            f" {name}={value}"
            for name, value in learner.settings.items()
            if any(other.get(name) != value for other in namesakes)
        )
        by_label[label] = learner
    if len(by_label) < len(different):
        raise InputError("two of the learners have the same name, so their results would mix.")
    return by_label


def maker_of(model: Any) -> Learner | None:
    """The learner that a model records, with its settings, if that is registered."""
    name, settings = model.training[:2] if model.training else ("", {})
    if name not in BUILT_IN and name not in _entry_points():
        return None
    learner = as_learner(name)
    return replace(learner, **{n: v for n, v in settings.items() if n in learner.options()})


def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {e.name: e for e in entry_points(group=ENTRY_POINTS) if e.name not in BUILT_IN}
