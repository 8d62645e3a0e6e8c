"""What every learner is: a frozen value that holds its options, and maps a sample to a model."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from subreg.core.errors import InputError, MissingAbility
from subreg.core.limits import MAX_WIDTH
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened

if TYPE_CHECKING:
    from subreg.automata.acceptor import Acceptor
    from subreg.automata.prefix_tree import PrefixTree
    from subreg.core.coded import Coded
    from subreg.core.model import Model
    from subreg.core.samples import Sample

WHOLE_NUMBERS = range(2**62)
_TYPES = {"int": int, "float": float, "bool": bool}

# A table of features is opened before learning, and is then something with a `table` method.
FEATURES_HELP = "a table of the symbols' features, or the built-in ipa or arpabet"
TIER_HELP = "search just this tier, such as 'a e i' or '[+syl]'"
CONSTRAINTS_HELP = "test the constraints in this file, and search for no others"


class DeclaredOption(NamedTuple):
    name: str
    # What text from the command line becomes.
    type: type
    default: Any
    help: str = ""
    metavar: str = ""
    values: range | None = None
    swept: Sequence[int] | None = None
    repeatable: bool = False


def option(
    default: Any,
    help: str,
    metavar: str = "",
    *,
    values: range | None = None,
    swept: Sequence[int] | None = None,
    repeatable: bool = False,
) -> Any:
    """Declare a learner's option, for the command line and its help, `evaluate` and `sweep`.

    `values` are the whole numbers that it takes. `swept` are those of a `k` or an `l` that a sweep
    tries unless it is given others. A `repeatable` flag gives a list if it is repeated.
    """
    about = {"help": help, "metavar": metavar, "values": values, "swept": swept}
    return field(default=default, metadata=about | {"repeatable": repeatable})


def width_option(least: int = 1, most: int = MAX_WIDTH) -> Any:
    return option(
        2, "the most symbols in a row that a constraint may ban", values=range(least, most + 1)
    )


def context_option() -> Any:
    about = "with 2, a symbol's neighbour may decide whether it is on a tier"
    return option(None, about, values=range(1, 3))


@dataclass(frozen=True)
class Learner(ABC):
    """A learner of your own is a frozen dataclass, whose fields are its options, with a `learn`.

    >>> import subreg
    >>> @dataclass(frozen=True)
    ... class Short(subreg.Learner):
    ...     longest: int = subreg.option(3, "longer words are left out")
    ...     def learn(self, sample):
    ...         return subreg.learn([word for word in sample if len(word.symbols) <= self.longest])
    >>> subreg.learn(["ab", "bbba"], Short(longest=2)).accepts("ba")
    False
    """

    # Whether `learn` reads its sample just once, and gives its model a `Training` itself.
    streams: ClassVar[bool] = False
    # Whether its models may be lists of constraints, which a .grammar file can hold.
    gives_grammars: ClassVar[bool] = True
    # And likewise a .formula file.
    gives_formulas: ClassVar[bool] = False
    # Whether it learns from bad items too, which are then its sample's `bad`.
    needs_bad: ClassVar[bool] = False
    # If it has `representative` samples, the class that it identifies, as `classify` names it.
    identifies: ClassVar[str] = ""

    def __post_init__(self) -> None:
        if any(isinstance(value, Field) for value in vars(type(self)).values()):
            raise InputError(f"put @dataclass(frozen=True) above the class {type(self).__name__}.")
        for name, declared in self.options().items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, self._checked(declared, value))

    @classmethod
    def class_name(cls) -> str:
        """`ForwardBackward` is `forward-backward`."""
        return re.sub("(?<=[a-z])(?=[A-Z])", "-", cls.__name__).lower()

    @property
    def name(self) -> str:
        return self.class_name()

    @property
    def about(self) -> str:
        """Its line in the help."""
        return (self.__doc__ or "").strip().partition("\n")[0]

    @classmethod
    def options(cls) -> dict[str, DeclaredOption]:
        def declared(member: Field[Any]) -> DeclaredOption:
            annotation = str(getattr(member.type, "__name__", member.type)).removesuffix(" | None")
            default = None if member.default is MISSING else member.default
            return DeclaredOption(
                member.name, _TYPES.get(annotation, str), default, **member.metadata
            )

        return {member.name: declared(member) for member in fields(cls) if member.init}

    @property
    def settings(self) -> dict[str, Any]:
        """The options that a model records."""
        values = {name: getattr(self, name) for name in self.options()}
        return {name: v for name, v in values.items() if type(v) in (int, float, str, bool)}

    def described(self) -> str:
        return self.name + "".join(f" {name}={value}" for name, value in self.settings.items())

    @abstractmethod
    def learn(self, sample: Any) -> Model[Any]:
        """`sample` is a sequence of `Item`s, and has their `alphabet` and their `kind`."""

    def __call__(self, sample: Sample, earlier: Sequence[Model[Any]] = ()) -> Model[Any]:
        """The model of the samples behind the `earlier` models, followed by this one."""
        from subreg.core.model import Model, Training

        if self.needs_bad and sample.bad is None:
            raise InputError(
                f"{self.name} learns from good and bad words, and would accept everything without "
                "the bad ones.",
                Sentence(
                    "Give them with %s, or give a file that has both: a sheet with %s, or an "
                    "Abbadingo file.",
                    Option("bad"),
                    Option("label_column"),
                ),
            )
        sample = sample.stretches()
        if earlier:
            model = self.update(earlier, sample)
            return model.with_origin(earlier[0].reading.over(sample.reading))
        held = None if self.streams else sample.held()
        model = self.learn(held or sample)
        if not isinstance(model, Model):
            raise InputError(f"{self.name} gave {shortened(repr(model))}, which is not a Model.")
        counts = tuple(held.counts.get(symbol, 0) for symbol in model.alphabet) if held else ()
        training = Training(self.name, self.settings, held.total, counts) if held else None
        return model.with_origin(sample.reading, training)

    def for_bundles(self) -> Learner:
        """The learner that stands in for this one where labels are bundles of features."""
        return self

    @property
    def merges(self) -> bool:
        """Whether it can join any two of its models, and so learn from files side by side."""
        return type(self).merge is not Learner.merge

    def merge(self, models: Sequence[Any]) -> Model[Any]:
        """The model of all their samples together. Defining it also lets a model be updated."""
        raise MissingAbility(f"{self.name} cannot merge models. Give it all the data at once.")

    def merged(self, models: Sequence[Model[Any]]) -> Model[Any]:
        """As `merge`, with the first model's way of reading and the sum of the training."""
        model, reading = self.merge(models), models[0].reading
        counts, total = Counter[str](), 0
        for other in models:
            reading = reading.over(other.reading)
            if other.training and not model.training:
                counts.update(dict(zip(other.alphabet, other.training.frequencies, strict=True)))
                total += other.training.item_count
        training = models[0].training and models[0].training._replace(
            item_count=total, frequencies=tuple(counts[symbol] for symbol in model.alphabet)
        )
        return model.with_origin(reading, training)

    def update(self, models: Sequence[Any], sample: Sample) -> Model[Any]:
        return self.merged([*models, self(sample)])

    def continues(self, model: Model[Any]) -> bool:
        """Whether the model keeps all that this learner needs of its sample."""
        origin = model.training and (model.training.learner, model.training.settings)
        return self.merges and origin == (self.name, self.settings)

    def representative(self, minimal: Acceptor) -> Coded:
        """Words of the language from which it learns all that it could from the whole."""
        raise MissingAbility(f"{self.name} has no representative samples.")

    def require_sampling(self, sampling: str) -> None:
        """Refuse a sweep before it starts."""
        if sampling == "representative" and not self.identifies:
            raise MissingAbility(
                f"a representative sample is for mtsl, cutia, sl, tsl or sp; not for {self.name}."
            )

    def machines(self, tree: PrefixTree, length: int | None) -> Sequence[Acceptor] | None:
        """In a sweep: the parts of the automaton, if it has a quicker way to them than `learn`.

        The tree has all words up to `length`, if any.
        """
        return None

    def compare_grid(
        self, tree: PrefixTree, grid: Sequence[tuple[int, int]], target: Acceptor, max_states: int
    ) -> Sequence[Any]:
        """In a sweep: for each (k, l), the states and the comparison; None where it has no
        quicker way than `machines`."""
        return [None] * len(grid)

    def _checked(self, declared: DeclaredOption, value: Any) -> Any:
        name, kind, values = Option(declared.name), declared.type, declared.values
        try:
            value = kind(value) if isinstance(value, str) and kind in (int, float) else value
            value = value.__index__() if kind is int else value
        except (ValueError, AttributeError):
            wanted = "whole number" if kind is int else "number"
            given = shortened(repr(value))
            raise InputError(Sentence("%s takes a %s, not %s.", name, wanted, given)) from None
        if values is None or value in values:
            return value
        if len(values) == 1:
            raise InputError(
                Sentence("%s takes only %s.", self.name, name._replace(value=values[0]))
            )
        span = "from 0" if values == WHOLE_NUMBERS else f"from {values[0]} to {values[-1]}"
        raise InputError(Sentence("%s takes a whole number %s for %s.", self.name, span, name))


@dataclass(frozen=True)
class FunctionLearner(Learner):
    """A function from a sample to a model, as a learner without options."""

    function: Callable[[Any], Model[Any]]
    called: str

    @property
    def name(self) -> str:
        return self.called

    @property
    def about(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    @classmethod
    def options(cls) -> dict[str, DeclaredOption]:
        return {}

    def learn(self, sample: Any) -> Model[Any]:
        return self.function(sample)
