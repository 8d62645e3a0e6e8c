"""Arguments and options that several commands share."""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from itertools import chain
from typing import Any, NamedTuple

import typer

from subreg.core.errors import InputError
from subreg.core.keywords import no_such
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_MAX_STATES
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened
from subreg.formats.table import SAMPLE_FORMATS
from subreg.learners.learner import DeclaredOption, Learner

_RANGE = re.compile(r"\s*([0-9]{1,18})\s*(?:\.\.\s*([0-9]{1,18})\s*)?")

_Command = Callable[..., None]


def option(default: Any, help: str, metavar: str | None = "N", *names: str, **more: Any) -> Any:
    """A command's option, declared as a learner's is. With `...` for a default, it is required."""
    # Or the help would print the type of a switch.
    metavar = "" if isinstance(default, bool) else metavar
    return typer.Option(default, *names, metavar=metavar, help=help, **more)


def argument(default: Any, help: str, metavar: str) -> Any:
    return typer.Argument(default, metavar=metavar, help=help)


def switch(name: str, help: str) -> Any:
    return option(False, help, None, name)


def output(default: Any, help: str, metavar: str = "FILE") -> Any:
    return option(default, help, metavar, "--output", "-o")


class _Formats(NamedTuple):
    names: tuple[str, ...]
    default: str | None
    help: str


def formats(*names: str, default: str | None = "text", help: str) -> Any:
    """What a command can print beside JSON. `with_formats` makes --format and --json of it."""
    return _Formats((names[0], "json", *names[1:]), default, help)


MODELS = (
    "A saved model (.json), grammar (.grammar, .lexicon), formula (.formula), automaton (.att, "
    ".jeff) or file of stress rules (.toml); a regular expression, as regex:PATTERN; or a built-in "
    "stress system, as stress:NAME or heinz:NAME."
)
MODEL = argument(..., MODELS, "MODEL")
DATA = argument(..., "Word lists or treebanks; - is standard input.", "DATA...")
WEIGHTED_ACCEPTOR = switch(
    "--weighted-acceptor",
    "Read the fourth column of an .att file as weights, and not as output symbols.",
)
MAX_STATES = option(
    DEFAULT_MAX_STATES, "Give up if an automaton needs more states than this.", min=1
)
WIDTH = option(
    None,
    "The most symbols in a row that a constraint may ban; by default as in the grammar, or 2.",
    "N",
    "-k",
)
CONTEXT = option(
    None,
    "With 2, a symbol's neighbour may decide whether it is on a tier; by default as in the model.",
)
BUDGET = option(DEFAULT_BUDGET, "Give up after this many steps of search.", min=1)
SCHEDULER = option(
    None, "Share the work among the computers of the Dask cluster at this address.", "ADDRESS"
)
MAX_TIER = option(None, "List only the tiers of up to N symbols.", min=0)
TIER_SYMBOLS = option(None, "List only the tiers with this symbol. May be repeated.", "TEXT")
PRUNE = option(
    True, "Leave out the values of k and l with which the learner kl learned no target.", None
)
GOOD_LABEL = option(
    None,
    "The label that the good items have, in full. Usual labels, such as TRUE and FALSE, need none.",
    "TEXT",
)
# For a parameter called `json`, which is told whether that format was chosen.
JSON = formats("text", help="text (default) or json.")

# The type of each, how it is written, and its help.
_RANDOM_WORDS: dict[str, tuple[type, str, str]] = {
    "word_lengths": (
        str,
        "KIND:N",
        "The lengths of random words: poisson:4 (default) or geometric:4, where 4 is the mean; or "
        "uniform:2..8.",
    ),
    "weight_shares": (
        str,
        "LIST",
        "How common each syllable weight is in random words, lightest first, such as 0.7 or "
        "0.6,0.3.",
    ),
    "zipf": (
        int,
        "N",
        "Draw random words from a vocabulary of N, in which a few are common and most are rare "
        "(Zipf's law).",
    ),
    "errors": (float, "SHARE", "Make this share of the random words wrong, such as 0.01."),
    "lexicon": (
        str,
        "FILE",
        "Give random words the lengths, syllable weights and frequencies of the stressed words in "
        "this file.",
    ),
}

# How each is written, which for a switch is its two flags, and its help.
_READING = {
    "input_format": (
        "NAME",
        f"One of {', '.join(SAMPLE_FORMATS)}. By default, the file's extension decides.",
    ),
    "encoding": ("NAME", "The encoding of a file that is not UTF-8, such as utf-16 or cp1252."),
    "segment": (
        "HOW",
        "How to cut a word into symbols: spaces, characters, or a mark such as '.'.",
    ),
    "separator": ("MARK", "What stands between columns: tab , ; | space or none."),
    "column": ("N|NAME", "The column of words: its number from 1, or its header."),
    "count_column": ("N|NAME", "The column that says how many times each row counts."),
    "repeats": (
        "HOW",
        "With count, an item that occurs again is more evidence; with ignore, it is read once.",
    ),
    "sheet": ("N|NAME", "The sheet to read, in a workbook that has several."),
    "header": (
        "--header/--no-header",
        "Skip the first row as a header, or take every row for a word.",
    ),
    "edge": (
        "MARK",
        "Remove this mark, such as '#', from the edges of words. With none, nothing is removed.",
    ),
    "within": (
        "MARK",
        "Constraints hold inside the stretches of a word between these marks, such as its "
        "morphemes.",
    ),
    "syllables": (
        "--syllables/--no-syllables",
        "Divide transcribed words into syllables, and put the symbol ᶜ after each coda consonant.",
    ),
    "onsets": (
        "HOW",
        "As --syllables, with what may begin a syllable where no dot says: rising (default), "
        "single or maximal.",
    ),
    "apart": (
        "WHAT",
        "Make tone or stress a symbol of its own, apart from its vowel: tone, stress or "
        "tone,stress.",
    ),
    "label": (
        "NAME",
        "What labels a node of a CoNLL-U treebank: upos (default), xpos, deprel, udeprel, a "
        "feature such as Case, or several joined by +. With all, each label is a bundle (a set) "
        "of features.",
    ),
    "split_labels": (
        "MARK",
        "Read each label of a tree as a bundle of features, with this mark between them.",
    ),
    "drop_words": (
        "--drop-words/--keep-words",
        "Leave out the words of a tree, such as dog in (N dog).",
    ),
    "strip_tags": ("--strip-tags/--keep-tags", "Cut labels like NP-SBJ-1 to NP."),
    "traces": (
        "--traces/--no-traces",
        "Pair the fillers and gaps of a treebank by their indices, as the learner islands does.",
    ),
}


def _parameter(name: str, kind: Any, declared: Any) -> Parameter:
    """An option to add to a command's signature, from which Typer reads them."""
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declared, annotation=kind)


def _panel_parameter(name: str, written: str, help: str, panel: str) -> Parameter:
    kind, names = (bool, written) if "/-" in written else (str, Option(name).flag)
    declared = option(None, help, written if kind is str else "", names, rich_help_panel=panel)
    return _parameter(name, kind | None, declared)


def _in_place_of(
    name: str, added: list[Parameter], command: _Command, arguments: Callable[..., dict[str, Any]]
) -> _Command:
    """The command with options in place of one parameter, and the `arguments` made of them."""

    @wraps(command, assigned=("__module__", "__name__", "__doc__"))
    def with_options(**given: Any) -> None:
        values = {parameter.name: given.pop(parameter.name) for parameter in added}
        command(**given, **arguments(**values))

    kept = [p for p in signature(command).parameters.values() if p.name != name]
    vars(with_options)["__signature__"] = Signature(sorted(kept + added, key=lambda p: p.kind))
    return with_options


def reads_data(*only: str) -> Callable[[_Command], _Command]:
    """Give a command the reading options, or `only` some. It gets them as `reading`."""
    added = [_panel_parameter(n, *_READING[n], "Reading the data") for n in only or _READING]
    return lambda command: _in_place_of(
        "reading", added, command, lambda **reading: {"reading": reading}
    )


def draws_words(command: _Command) -> _Command:
    """Give a command the options of random words. It gets them as `randomness`."""
    added = [
        _parameter(name, kind | None, option(None, help, written, rich_help_panel="Random words"))
        for name, (kind, written, help) in _RANDOM_WORDS.items()
    ]
    return _in_place_of("randomness", added, command, lambda **given: {"randomness": given})


def with_formats(command: _Command) -> _Command:
    """Give --format and --json to a command that declares its `formats`."""
    parameters = signature(command).parameters
    name = "format" if "format" in parameters else "json"
    if name not in parameters:
        return command
    names, default, help = parameters[name].default

    def chosen(format: str | None, json: bool) -> dict[str, Any]:
        if format is not None and format not in names:
            raise InputError(Sentence("%s: %s", Option("format"), no_such("format", format, names)))
        if json and format not in (None, "json"):
            raise not_both(Option("json"), Option("format", format))
        format = "json" if json else format or default
        return {"format": format} if name == "format" else {"json": format == "json"}

    added = [
        _parameter("format", str | None, option(None, help, "NAME")),
        _parameter(
            "json", bool, switch("--json", "Print JSON for scripts, as `--format json` does.")
        ),
    ]
    return _in_place_of(name, added, command, chosen)


def with_learner_options(command: _Command, learners: Mapping[str, Learner]) -> _Command:
    """Give a command each option that a learner declares, in place of its `**learning`."""
    declared: dict[str, dict[DeclaredOption, list[str]]] = {}
    for name, learner in learners.items():
        for each in learner.options().values():
            default = "" if each.default is None else f"; by default {each.default}"
            alike = each._replace(values=None, swept=None, default=default)
            declared.setdefault(each.name, {}).setdefault(alike, []).append(name)
    taken = signature(command).parameters
    added = [_learner_option(name, kinds) for name, kinds in declared.items() if name not in taken]
    return _in_place_of("learning", added, command, _learning)


def _learning(**values: Any) -> dict[str, Any]:
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in values.items()
        if value is not None
    }


def learners_help(learners: Mapping[str, Learner]) -> str:
    return _escaped("\n\n".join(f"--learner {n}  {each.about}" for n, each in learners.items()))


def _learner_option(name: str, kinds: dict[DeclaredOption, list[str]]) -> Parameter:
    first = next(iter(kinds))
    help = " ".join(
        f"For {', '.join(names)}{': ' if kind.help else ''}{kind.help.rstrip('.')}{kind.default}."
        for kind, names in kinds.items()
    )
    written = first.metavar or ("TEXT" if first.type is str else "N")
    if first.type is bool:
        written = f"{Option(name).flag}/--no-{Option(name).flag.lstrip('-')}"
    parameter = _panel_parameter(name, written, _escaped(help), "Options of the learners")
    repeatable = any(kind.repeatable for kind in kinds)
    return parameter.replace(annotation=list[str] | None) if repeatable else parameter


def _escaped(text: str) -> str:
    """Rich would take a word in square brackets for a style."""
    return text.replace("[", "\\[")


def not_both(first: Option, second: Option) -> InputError:
    return InputError(Sentence("give %s or %s, not both.", first, second))


def listing_limit(limit: int | None, everything: bool, default: int) -> int | None:
    if everything and limit is not None:
        raise not_both(Option("limit"), Option("all"))
    return default if limit is None and not everything else limit


def number_list(text: str | None, name: str) -> "chain[int] | None":
    if text is None:
        return None
    ranges = []
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            message = "%s %s: write numbers like 3, 1,2,5 or 0..10."
            raise InputError(Sentence(message, Option(name), shortened(text)))
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return chain.from_iterable(ranges)
