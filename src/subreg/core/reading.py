"""The options that say how text becomes words and trees. A model keeps the ones it was read by."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from subreg.core.errors import InputError
from subreg.core.symbols import shortened

SEGMENTS = ("spaces", "characters")
SEPARATORS = {"tab": "\t", ",": ",", ";": ";", "|": "|", "none": None}
INPUT_FORMATS = ("words", "jsonl", "abbadingo", "brackets", "json", "conllu")
SWITCHES = ("header", "drop_words", "strip_tags")

_CHOICES = {"segment": SEGMENTS, "separator": tuple(SEPARATORS), "input_format": INPUT_FORMATS}


@dataclass(frozen=True)
class Reading:
    """Reading options, named as on the command line. None leaves an option to its default."""

    input_format: str | None = None
    encoding: str | None = None
    segment: str | None = None
    separator: str | None = None
    column: str | None = None
    header: bool | None = None
    # What the skipped header said, to tell a later file's header from its first word.
    header_text: str | None = None
    edge: str | None = None
    label: str | None = None
    drop_words: bool | None = None
    strip_tags: bool | None = None

    def __post_init__(self) -> None:
        for name, value in self.options().items():
            if name in SWITCHES:
                fits, wanted = isinstance(value, bool), "yes or no"
            elif name in _CHOICES:
                fits, wanted = value in _CHOICES[name], "one of: " + " ".join(_CHOICES[name])
            else:
                fits, wanted = isinstance(value, str) and bool(value.strip()), "some text"
            if not fits:
                raise InputError(f"{flag(name)} takes {wanted}; not {shortened(repr(value))}.")

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """Options by name. A column may be a number."""
        known = [field.name for field in fields(cls)]
        for name in options.keys() - known:
            raise InputError(f"there is no option {name!r}. Reading options: {', '.join(known)}.")
        if type(options.get("column")) is int:
            options = {**options, "column": str(options["column"])}
        return cls(**options)

    def options(self) -> dict[str, Any]:
        """The options that are set."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def over(self, defaults: Self) -> Self:
        """These options, and those of `defaults` where these are not set."""
        return replace(defaults, **self.options())


def flag(option: str) -> str:
    return "-" * min(len(option), 2) + option.replace("_", "-")
