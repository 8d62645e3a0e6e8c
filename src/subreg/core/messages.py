"""Messages that name options as data: `--max-tier` for the command, `max_tier=` in Python."""

import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Option(NamedTuple):
    """An option by its keyword, perhaps with the value that a message recommends.

    >>> print(Option("max_tier"), Option("segment", "spaces"), Option("header", False))
    max_tier= segment='spaces' header=False
    >>> print(Option("k", 3).on_command_line, Option("header", False).on_command_line)
    -k 3 --no-header
    """

    name: str
    value: str | int | float | None = None

    @property
    def flag(self) -> str:
        if self.name in _IRREGULAR:
            return _IRREGULAR[self.name][0]
        name = f"no-{self.name}" if self.value is False else self.name
        return ("-" if len(name) == 1 else "--") + name.replace("_", "-")

    @property
    def on_command_line(self) -> str:
        if self.value is None or isinstance(self.value, bool):
            return self.flag
        plain = not isinstance(self.value, str) or self.value.replace("-", "").isalnum()
        return f"{self.flag} {self.value}" if plain else f"{self.flag} {self.value!r}"

    def __str__(self) -> str:
        if self.name in _IRREGULAR:
            return _IRREGULAR[self.name][1]
        return f"{self.name}=" if self.value is None else f"{self.name}={self.value!r}"


# Those whose flag is not made from their keyword.
_IRREGULAR = {
    "output": ("-o", "the output"),
    "all": ("--all", "limit=None"),
    "factors": ("--factor", "factors="),
    "symbols": ("--symbol", "symbols="),
}


def command_line(name: str, files: Iterable[str], options: Iterable[Option] = ()) -> str:
    """A command to paste into a shell, in which each file and value stays one word of text.

    >>> print(command_line("learn", ["my $words.txt"], [Option("separator", ";")]))
    subreg learn 'my $words.txt' --separator ';'
    """
    words = [f"./{file}" if file.startswith("-") and file != "-" else file for file in files]
    for option in options:
        is_switch = option.value is None or isinstance(option.value, bool)
        words += [option.flag] if is_switch else [option.flag, str(option.value)]
    return shlex.join(["subreg", *name.split(), *words])


def shell_command(name: str, *arguments: str, **options: str | int | float) -> str:
    """The command that these keywords stand for, quoted for a shell of macOS or Linux.

    >>> print(shell_command("stress learn", "my words.txt", column=2, header=True))
    subreg stress learn 'my words.txt' --column 2 --header
    """
    return command_line(name, arguments, map(Option._make, options.items()))


class Sentence:
    """Text with a `%s` for each argument, as in a log. An argument may be an `Option`."""

    def __init__(self, template: str, *arguments: object) -> None:
        self.template, self.arguments = template, arguments

    def options(self) -> Iterator[Option]:
        for argument in self.arguments:
            if isinstance(argument, Sentence):
                yield from argument.options()
            elif isinstance(argument, Option):
                yield argument

    @property
    def on_command_line(self) -> str:
        return self._filled(tuple(getattr(a, "on_command_line", a) for a in self.arguments))

    def __str__(self) -> str:
        return self._filled(self.arguments)

    def _filled(self, arguments: tuple[object, ...]) -> str:
        return self.template % arguments if arguments else self.template
