"""Arguments and options that several commands share."""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from itertools import chain
from typing import Any

import typer

from subreg.core.errors import InputError
from subreg.core.keywords import flag
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_MAX_STATES
from subreg.core.symbols import shortened
from subreg.formats.table import SAMPLE_FORMATS
from subreg.learners.learner import Learner, Option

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


MODELS = (
    "A saved model (.json), grammar (.grammar, .lexicon), automaton (.att, .jeff) or file of "
    "stress rules (.toml); a regular expression, as regex:PATTERN; or a built-in stress system, "
    "as stress:NAME or heinz:NAME."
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
WORD_LENGTHS = option(
    None,
    "The lengths of random words: poisson:4 (default) or geometric:4, where 4 is the mean; or "
    "uniform:2..8.",
    "KIND:N",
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
JSON = switch("--json", "Print JSON for scripts.")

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
}


def _parameter(name: str, written: str, help: str, panel: str) -> Parameter:
    """An option to add to a command's signature, from which Typer reads them."""
    kind, names = (bool, written) if "/-" in written else (str, flag(name))
    declared = option(None, help, written if kind is str else "", names, rich_help_panel=panel)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declared, annotation=kind | None)


def reads_data(*only: str) -> Callable[[_Command], _Command]:
    """Give a command the reading options, or `only` some. It gets them as its first argument."""
    added = [_parameter(name, *_READING[name], "Reading the data") for name in only or _READING]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_options(**given: Any) -> None:
            reading = {parameter.name: given.pop(parameter.name) for parameter in added}
            command(reading, **given)

        _, *own = signature(command).parameters.values()
        vars(with_options)["__signature__"] = Signature(sorted(own + added, key=lambda p: p.kind))
        return with_options

    return decorate


def with_learner_options(command: _Command, learners: Mapping[str, Learner]) -> _Command:
    """Give a command each option that a learner declares, in place of its `**learning`."""
    own = {n: p for n, p in signature(command).parameters.items() if p.kind != p.VAR_KEYWORD}
    declared: dict[str, dict[Option, list[str]]] = {}
    for name, learner in learners.items():
        for each in learner.options().values():
            default = "" if each.default is None else f"; by default {each.default}"
            alike = each._replace(values=None, swept=None, default=default)
            declared.setdefault(each.name, {}).setdefault(alike, []).append(name)
    added = [_learner_option(n, kinds) for n, kinds in declared.items() if n not in own]

    @wraps(command)
    def with_options(**given: Any) -> None:
        for name in given.keys() - own:
            if (value := given.pop(name)) is not None:
                given[name] = value[0] if isinstance(value, list) and len(value) == 1 else value
        command(**given)

    vars(with_options)["__signature__"] = Signature([*own.values(), *added])
    return with_options


def learners_help(learners: Mapping[str, Learner]) -> str:
    return "\n\n".join(_escaped(f"--learner {name}  {own.about}") for name, own in learners.items())


def _learner_option(name: str, kinds: dict[Option, list[str]]) -> Parameter:
    first = next(iter(kinds))
    help = " ".join(
        f"For {', '.join(names)}{': ' * bool(own.help)}{own.help.rstrip('.')}{own.default}."
        for own, names in kinds.items()
    )
    written = first.metavar or ("TEXT" if first.type is str else "N")
    if first.type is bool:
        written = f"{flag(name)}/--no-{flag(name).lstrip('-')}"
    parameter = _parameter(name, written, _escaped(help), "Options of the learners")
    repeatable = any(own.repeatable for own in kinds)
    return parameter.replace(annotation=list[str] | None) if repeatable else parameter


def _escaped(text: str) -> str:
    """Rich would take a word in square brackets for a style."""
    return text.replace("[", "\\[")


def listing_limit(limit: int | None, everything: bool, default: int) -> int | None:
    if everything and limit is not None:
        raise InputError("give --limit or --all, not both.")
    return default if limit is None and not everything else limit


def number_list(text: str | None, name: str) -> "chain[int] | None":
    if text is None:
        return None
    ranges = []
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"{name} {shortened(text)}: write numbers like 3, 1,2,5 or 0..10.")
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return chain.from_iterable(ranges)
