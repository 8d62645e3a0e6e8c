"""The errors that subreg raises on purpose. Each message gives the cause and the next step."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from typing import Any, Self, TypeVar, cast

from subreg.core.keywords import no_such
from subreg.core.messages import Option, Sentence

Function = TypeVar("Function", bound=Callable[..., Any])


class SubregError(Exception):
    """The root of all of subreg's errors. Its arguments are the cause, and then any advice."""

    @property
    def sentences(self) -> list[Sentence]:
        return [each if isinstance(each, Sentence) else Sentence(str(each)) for each in self.args]

    @property
    def options(self) -> list[Option]:
        """Those that it names, as the cause or as a way to settle it."""
        return [option for sentence in self.sentences for option in sentence.options()]

    @property
    def on_command_line(self) -> str:
        return " ".join(sentence.on_command_line for sentence in self.sentences)

    def at(self, place: str) -> Self:
        """The same error, with its place in front."""
        cause, *advice = self.sentences
        self.args = Sentence("%s: %s", place, cause), *advice
        return self

    def __str__(self) -> str:
        return " ".join(map(str, self.sentences))


class InputError(SubregError, ValueError):
    """A file, an item or an option cannot be used as given."""


class LimitExceeded(InputError):
    """The job is past one of the stated limits."""


class MissingAbility(InputError):
    """A model or a learner cannot do what was asked of it."""


class UnknownKeyword(InputError, TypeError):
    """A function was given a keyword that it does not have."""

    def __init__(self, name: str, known: Iterable[str]) -> None:
        self.name, self.known = name, list(known)
        super().__init__(no_such("option", name, self.known))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.known)


def needs_extra(package: str, extra: str) -> str:
    """The end of a message about an optional package. subreg is installed from its source."""
    return f'needs {package}: in subreg\'s folder, run pip install ".[{extra}]"'


def located(source: str, line: int = 0) -> str:
    """A place in a file, as editors and compilers write it."""
    return f"{source}:{line}" if line else source


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Put the place in front of the message of an `InputError` from within."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def checks_keywords(function: Function) -> Function:
    """Answer a mistyped keyword with the nearest right one."""

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        known = signature(function).parameters if keywords else {}
        named = [name for name in known if name not in ("self", "options")]
        for name in keywords.keys() - known if "options" not in known else ():
            raise UnknownKeyword(name, named)
        try:
            return function(*arguments, **keywords)
        except UnknownKeyword as error:
            # It was taken for one of the `options`, but may have been meant for one of these.
            name, others = error.name, error.known
            raise UnknownKeyword(name, [*named, *others] if name in keywords else others) from None

    return cast(Function, checked)
