"""The errors that subreg raises on purpose. Each message gives the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class SubregError(Exception):
    """The root of all of subreg's errors."""


class InputError(SubregError, ValueError):
    """A file, an item or an option cannot be used as given."""


class LimitExceeded(InputError):
    """The job is past one of the stated limits."""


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
        raise type(error)(f"{place}: {error}") from None
