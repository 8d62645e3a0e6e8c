"""The options that say how text becomes words and trees. A model keeps the ones it was read by."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self

from subreg.core.errors import InputError, UnknownKeyword
from subreg.core.items import Kind
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import normalised, shortened
from subreg.core.text.onsets import ONSETS

SEGMENTS = ("spaces", "characters")
SEPARATORS = {"tab": "\t", ",": ",", ";": ";", "|": "|", "space": " ", "none": None}
SWITCHES = ("header", "drop_words", "strip_tags", "traces", "syllables")
HEADER, NO_HEADER = Option("header", True), Option("header", False)
# With this --label, a word of a dependency tree is a bundle of all that is known of it.
ALL_LABEL, ALL_MARK, SIDE = "all", "|", "Side"
# With --traces, labels are bundles with this mark, as those of Minimalist trees are.
TRACE_MARK = ":"

# These say nothing of the language, so no model keeps them.
_OF_ONE_FILE = ("encoding", "sheet", "count_column", "repeats")
# These change the symbols of a word, as `core/text/prosody.py` says.
PROSODY = ("syllables", "onsets", "apart")
_CHOICES = {
    "separator": tuple(SEPARATORS),
    "repeats": ("count", "ignore"),
    "onsets": ONSETS,
    "apart": ("tone", "stress", "tone,stress"),
}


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
    sheet: str | None = None
    count_column: str | None = None
    repeats: str | None = None
    split_labels: str | None = None
    # The mark between a word's stretches, inside which its constraints hold.
    within: str | None = None
    traces: bool | None = None
    syllables: bool | None = None
    onsets: str | None = None
    apart: str | None = None

    def __post_init__(self) -> None:
        for name, value in self.options().items():
            if name in SWITCHES:
                fits, wanted = isinstance(value, bool), "yes or no"
            elif name in _CHOICES:
                fits, wanted = value in _CHOICES[name], "one of: " + " ".join(_CHOICES[name])
            else:
                fits, wanted = isinstance(value, str) and bool(value.strip()), "some text"
            if name == "segment" and value not in SEGMENTS:
                fits = fits and not any(map(str.isalnum, value))
                wanted = "spaces, characters, or the mark between symbols, such as ."
            if name == "within":
                fits = fits and value.split() == [normalised(value)] and value != self.segment
                wanted = "a mark without spaces, such as +, that does not also separate symbols"
            if not fits:
                shown = shortened(repr(value))
                raise InputError(Sentence("%s takes %s; not %s.", Option(name), wanted, shown))
        if self.traces and (self.strip_tags or self.split_labels not in (None, TRACE_MARK)):
            other = Option("strip_tags", True) if self.strip_tags else Option("split_labels")
            cause = "traces are read from whole labels, with their indices. Leave out %s."
            raise InputError(Sentence(cause, other))

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """Options by name. A column may be a number."""
        known = [field.name for field in fields(cls)]
        for name in options.keys() - known:
            raise UnknownKeyword(name, known)
        numbered = [n for n in ("column", "count_column", "sheet") if type(options.get(n)) is int]
        options = options | {name: str(options[name]) for name in numbered}
        return cls(**options)

    @property
    def bundle_mark(self) -> str | None:
        """What stands between the features of a label, if labels are bundles."""
        if self.traces:
            return TRACE_MARK
        return self.split_labels or (ALL_MARK if (self.label or "").lower() == ALL_LABEL else None)

    def options(self) -> dict[str, Any]:
        """The options that are set."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def over(self, defaults: Self) -> Self:
        """These options, and those of `defaults` where these are not set."""
        return replace(defaults, **self.options())

    def lasting(self) -> Self:
        """The options that a model keeps."""
        return replace(self, **dict.fromkeys(_OF_ONE_FILE))


class ReaderHints(NamedTuple):
    """What a model, a feature table or earlier files say of how a sample is written."""

    reading: Reading = Reading()
    kind: Kind | None = None
    symbols: frozenset[str] = frozenset()
    # True when the sample is to be judged. A symbol that is not known is then reported anyway.
    judging: bool = False
    # Patterns that the words match and other columns do not, the surest first.
    marks: tuple[str, ...] = ()
    # What every item is taken for, so that a column of labels that denies it is an error.
    assumed_label: Literal["good", "bad"] | None = None
    # True when a row with a count of 0 is an item too, as a losing candidate is in a tableau.
    keeps_zero_counts: bool = False
    # True when counts would change nothing, so that no note asks for them.
    ignores_counts: bool = False
