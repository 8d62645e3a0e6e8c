"""The errors that subreg raises on purpose. Each message gives the cause and the next step."""


class SubregError(Exception):
    """The root of all of subreg's errors."""


class InputError(SubregError, ValueError):
    """A file, an item or an option cannot be used as given."""


class LimitExceeded(InputError):
    """The job is past one of the stated limits."""


def located(source: str, line: int = 0) -> str:
    """A place in a file, as editors and compilers write it."""
    return f"{source}:{line}" if line else source
