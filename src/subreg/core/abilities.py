"""What only some models can do. A command asks for the ability, and never for the class."""

from typing import Any, Protocol, runtime_checkable

from subreg.core.displays import Explained
from subreg.core.errors import MissingAbility


@runtime_checkable
class HasAutomaton(Protocol):
    def automaton(self, max_states: int = ...) -> Any:
        """An `Automaton` of the same words."""


@runtime_checkable
class HasFormulaFile(Protocol):
    def formula_lines(self) -> Any:
        """The lines of a `.formula` file."""


@runtime_checkable
class HasDistribution(Protocol):
    @property
    def distribution(self) -> Any:
        """An `Acceptor` whose probabilities give the model's scores."""


@runtime_checkable
class ExplainsConstraints(Protocol):
    def explain(self, constraint: Any, limit: int | None) -> Explained: ...


@runtime_checkable
class KnowsItsSample(Protocol):
    @property
    def fingerprints(self) -> frozenset[int] | None:
        """A hash of each training item; None if the model lacks its examples."""


@runtime_checkable
class WeighsLabels(Protocol):
    """For random trees: the weight of each label, and the sizes to draw by default."""

    label_weights: dict[str, float]
    usual_sizes: str | None


def label_weights(model: object) -> dict[str, float]:
    return model.label_weights if isinstance(model, WeighsLabels) else {}


def usual_sizes(model: object) -> str | None:
    return model.usual_sizes if isinstance(model, WeighsLabels) else None


@runtime_checkable
class DrawsNonceWords(Protocol):
    def nonce_source(self) -> Any:
        """A `NonceSource` of words like its training words."""


def no_training_data() -> MissingAbility:
    return MissingAbility(
        "this model keeps no training data, so it cannot be explained. "
        "That takes a .json model that `mtsl`, `cutia`, `robust` or `weighted` learned."
    )
