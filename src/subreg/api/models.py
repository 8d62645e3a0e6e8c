"""Opening, saving and showing models."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from subreg.api.stress import names_a_stress_system, stress_system
from subreg.automata.automaton import Automaton
from subreg.automata.display import one_part
from subreg.automata.probabilistic.automaton import as_automaton
from subreg.automata.regexes import parse_regex
from subreg.constraints.constraint import Constraint
from subreg.core.abilities import ExplainsConstraints, HasFormulaFile, no_training_data
from subreg.core.displays import Bounds, Display
from subreg.core.errors import InputError, checks_keywords, errors_in
from subreg.core.keywords import no_such
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_LISTED, DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.reading import Reading
from subreg.core.symbols import shortened
from subreg.formats.inputs import guarding_inputs
from subreg.formats.models.saved_models import model_disclosure
from subreg.formats.output import require_output, write_together
from subreg.formats.table import (
    MACHINE_FORMATS,
    MODEL_SUFFIXES,
    REWRITE_RULES,
    SAVED_MODEL,
    output_format,
)
from subreg.formats.text import STDIN, read_lines, source_name
from subreg.grammars.tier_grammar import has_grammar_file
from subreg.index.withheld import WHERE_EXAMPLES_ARE
from subreg.languages.conversion import automaton_of, distribution_of
from subreg.report.listings import GREW, LISTING_FORMATS, listing_lines
from subreg.stress.system import StressSystem

FileName = str | os.PathLike[str]
AnyModel = Model[Any]
ModelLike = AnyModel | StressSystem | FileName

REGEX = "regex:"
# The competition's own files have .txt after this.
_PAUTOMAC = ".pautomac_model"


class Shown(str):
    """Text that a notebook or a prompt displays as it is."""

    def __repr__(self) -> str:
        return str(self)


@checks_keywords
def load(model: FileName, *, weighted_acceptor: bool = False) -> AnyModel:
    """Open a saved model, a `.grammar`, `.formula`, `.att`, `.jeff` or PAutomaC file, or `regex:…`.

    `stress:NAME`, `heinz:NAME` and a `.toml` file of stress rules give the acceptor of the stressed
    words. Four columns of an AT&T file are a transducer, whose output side is taken, unless
    `weighted_acceptor`. A saved model gets its training items from its examples file, if that
    lies beside it.
    """
    name = os.fspath(model)
    if name.startswith(REGEX):
        with errors_in(shortened(name)):
            acceptor, segment = parse_regex(name.removeprefix(REGEX))
        return Automaton([acceptor], Reading(segment=segment))
    if names_a_stress_system(name):
        return stress_system(name).automaton()
    source, suffix = source_name(name), Path(name).suffix.lower()
    if suffix in REWRITE_RULES.suffixes:
        raise InputError(
            f"{name}: rewrite rules change words, and judge none. Use `subreg alternations apply` "
            "or `load_rules`, and compare them only with other rules."
        )
    lines = read_lines(name, updatable=suffix in SAVED_MODEL.suffixes)
    if name == STDIN:
        lines, suffix = _with_suffix(lines)
    elif name.lower().endswith(_PAUTOMAC[1:] + ".txt"):
        suffix = _PAUTOMAC
    kind = MODEL_SUFFIXES.get(suffix, SAVED_MODEL)
    kind = kind if kind.reader else SAVED_MODEL
    path = None if name == STDIN else Path(name)
    found = kind.read(lines=lines, source=source, path=path, weighted_acceptor=weighted_acceptor)
    return as_automaton(found) if kind.holds == "machine" else found


def as_model(model: ModelLike, weighted_acceptor: bool = False) -> AnyModel:
    if isinstance(model, str | os.PathLike):
        return load(model, weighted_acceptor=weighted_acceptor)
    if isinstance(model, StressSystem):
        return model.automaton()
    if not isinstance(model, Model):
        raise InputError(f"give a model, or its name or file; not {shortened(repr(model))}.")
    return model


def names_a_model(value: object) -> bool:
    """Where text might also be a word."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike | StressSystem)
    is_file = Path(value).suffix.lower() in MODEL_SUFFIXES and os.path.isfile(value)
    return is_file or value.startswith(REGEX) or names_a_stress_system(value)


@guarding_inputs()
def save(model: ModelLike, path: FileName) -> None:
    """Write the model as JSON or, by the extension, as `.grammar`, `.formula`, `.att` and so on.

    A JSON model can be shared. Its training items, and all that would give them away, go beside
    it, in a file with `.examples` added to its name. The other formats withhold nothing, and a note
    says if they give the sample away. An `.att` file gets a `.syms` file, for OpenFst.
    """
    model, path = as_model(model), Path(path)
    require_model_output(path, has_grammar_file(model), formula=isinstance(model, HasFormulaFile))
    kind = output_format(path.suffix)
    write_together(
        _machine_files(model, path) if kind.holds == "machine" else kind.write(model, path)
    )
    if kind is not SAVED_MODEL and (reason := model_disclosure(model)):
        notes.warning("Treat %s as you would the data, since %s.", path, reason)


def _machine_files(model: AnyModel, path: Path) -> dict[Path, Iterable[str]]:
    kind = output_format(path.suffix)
    part = one_part(automaton_of(model, DEFAULT_MAX_STATES).parts, DEFAULT_MAX_STATES)
    if (
        part.probabilities
        and distribution_of(model) is not part
        and kind.reader
        and kind.name != "jeff"
    ):
        notes.warning(
            "%s gives probability 0 to the words that the automaton rejects. To keep the scores "
            "of such words, save as .json.", path,
        )  # fmt: skip
    paths = [path, path.with_suffix(kind.beside)] if kind.beside else [path]
    return {p: (line + "\n" for line in output_format(p.suffix).write(part)) for p in paths}


@checks_keywords
def show(
    model: ModelLike,
    format: str = "text",
    *,
    limit: int | None = DEFAULT_LISTED,
    max_tier: int | None = None,
    symbols: Iterable[str] = (),
    factors: Iterable[str] = (),
    budget: int = DEFAULT_BUDGET,
    max_states: int = DEFAULT_MAX_STATES,
) -> Shown:
    """A grammar's constraints by tier, small tiers first, or an automaton's states and arcs.

    The formats are `text`, `json`, `tsv`, `latex` and `grew`; and `att`, `syms`, `jeff`,
    `pautomac` and `dot`, for which a grammar of words becomes its minimal automaton. `limit=None`
    lists all. A listing that is not the whole model says so.
    """
    bounds = Bounds(limit, max_tier, symbols, budget, max_states, factors)
    return Shown("\n".join(listed(as_model(model), format, bounds)[1]))


def listed(model: AnyModel, format: str, bounds: Bounds) -> tuple[Display | None, Iterable[str]]:
    """The lines of `show`, and the display behind them unless they are a machine's file."""
    if format in MACHINE_FORMATS:
        bounds.require_no_tiers()
        parts = automaton_of(model, bounds.max_states).parts
        return None, MACHINE_FORMATS[format].write(one_part(parts, bounds.max_states))
    if format not in (*LISTING_FORMATS, GREW):
        raise InputError(no_such("format", format, [*LISTING_FORMATS, GREW, *MACHINE_FORMATS]))
    display = model.display(bounds)
    return display, listing_lines(display, format)


@checks_keywords
def explain(model: ModelLike, constraint: Constraint | str | int, *, limit: int | None = 3) -> Any:
    """The training items that put each symbol on the constraint's tier, up to `limit` a symbol.

    For a model of `robust`: the constraint's evidence, and up to `limit` of its exceptions. There
    a constraint may be given by its number in the listing.

    >>> import subreg
    >>> why = explain(subreg.learn(["abc", "bb"]), "*a c on {a b c}")
    >>> why.reasons["b"][0].shown.item.symbols
    ('a', 'b', 'c')
    """
    if limit is not None and limit < 1:
        raise InputError("limit must be at least 1, or None for all.")
    if not isinstance(model := as_model(model), ExplainsConstraints):
        raise no_training_data()
    found = model.explain(constraint, limit)
    if found.lacks_examples:
        notes.warning("Some training items cannot be shown. %s", WHERE_EXAMPLES_ARE)
    return found


def require_model_output(
    path: Path, grammar: bool, readable: bool = False, formula: bool = False
) -> None:
    """Refuse a name that `save` would; if `readable`, also one that `load` would not know."""
    holds = {"grammar": grammar, "formula": formula}
    fitting = [
        suffix
        for suffix, kind in MODEL_SUFFIXES.items()
        if kind.writer and holds.get(kind.name, True) and (kind.reader or not readable)
    ]
    suffixes = [path.suffix.lower()] if readable else output_format(path.suffix).suffixes
    if suffixes[0] not in fitting:
        raise InputError(f"{path}: this model is saved as {', '.join(fitting)}. Rename the file.")
    require_output(path)


def _with_suffix(lines: Iterator[str]) -> tuple[Iterator[str], str]:
    """What `show` and `save` write can be told apart by its first line."""
    first = next(lines, "")
    suffix = ".json" if first.startswith("{") else ".grammar"
    if first.startswith("# A formula"):
        suffix = ".formula"
    if first[:1].isdigit() or first == "!":
        suffix = ".jeff" if first.endswith("!") and "\t" not in first else ".att"
    return chain([first], lines), _PAUTOMAC if first.startswith("I: (state)") else suffix
