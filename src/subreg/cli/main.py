"""The `subreg` command, and its exit codes."""

import os
import sys
from collections.abc import Callable, Sequence
from inspect import signature
from itertools import pairwise
from typing import Any

import typer

from subreg import __version__
from subreg.cli import console, interrupts, options
from subreg.cli.alternations import alternations
from subreg.cli.app import app as workbench
from subreg.cli.check import check
from subreg.cli.classify import classify, diagnose
from subreg.cli.compare import compare
from subreg.cli.cooccurrence import cooccurrence
from subreg.cli.evaluate import evaluate
from subreg.cli.gaps import gaps
from subreg.cli.learn import learn
from subreg.cli.pictures import draw, report
from subreg.cli.sample import sample
from subreg.cli.show import explain, show
from subreg.cli.stress import stress
from subreg.cli.studies import analyze, sweep
from subreg.cli.tableaux import nonce, violations
from subreg.core.errors import SubregError
from subreg.formats.inputs import guarding_inputs
from subreg.learners.registry import registered

# What a shell reports for a program that SIGPIPE ends.
_CLOSED_PIPE = 141

# Under the headings that the help gives them.
_COMMANDS: dict[str, list[Any]] = {
    "In the browser": [workbench],
    "Learn a model and look at it": [learn, show, explain, draw, report],
    "Judge words and trees": [check, evaluate, gaps],
    "Lexicons and experiments": [cooccurrence, violations, nonce],
    "Formal languages": [sample, compare, classify, diagnose],
    "Learning studies": [sweep, analyze],
}
_GROUPS = {"stress": stress, "alternations": alternations}


def command_line(arguments: Sequence[str]) -> typer.Typer:
    """Only what these arguments need, since each command and each learner takes time to set up."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(help=_help_of(_root))(_root)
    headings = {command: heading for heading, group in _COMMANDS.items() for command in group}
    named = [command for command in headings if [command.__name__] == arguments[:1]]
    for command in named or headings:
        name, heading, epilog = command.__name__, headings[command], None
        if name not in arguments:
            # The list of commands needs none of their options.
            app.command(name, help=_help_of(command), rich_help_panel=heading)(lambda: None)
            continue
        if "learning" in signature(command).parameters:
            learners = registered(_learners_named(arguments)) if named else {}
            command = options.with_learner_options(command, learners)
            epilog = options.learners_help(learners)
        _add(app, command, epilog=epilog, rich_help_panel=heading)
    for name, declaring in () if named else _GROUPS.items():
        group = typer.Typer(no_args_is_help=True, help=declaring.info.help)
        for declared in declaring.registered_commands if name in arguments else ():
            _add(group, declared.callback, name=declared.name)
        app.add_typer(group, name=name, rich_help_panel=name.capitalize())
    return app


def _add(app: typer.Typer, command: Any, **settings: Any) -> None:
    app.command(help=_help_of(command), **settings)(options.with_formats(command))


def _help_of(command: Callable[..., None]) -> str:
    """Its docstring with each paragraph on one line, since Typer would keep the line breaks."""
    return "\n\n".join(" ".join(text.split()) for text in (command.__doc__ or "").split("\n\n"))


def _learners_named(arguments: Sequence[str]) -> list[str] | None:
    """None stands for all: the help lists them, and a model to update may name any."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    if {"-h", "--help", "--update"} & set(words):
        return None
    named = (names for before, names in pairwise(words) if before == "--learner")
    return [name for names in named for name in names.split(",")]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"subreg {__version__}", flush=True)
        raise typer.Exit


_VERSION = options.option(False, "Print the version.", None, "--version", callback=_print_version)


def _root(version: bool = _VERSION) -> None:
    """Learn readable grammars and automata from word lists and treebanks.

    Begin with `subreg learn words.txt --learner weighted -o model.json`, where words.txt has one
    word a line. Then `subreg show model.json` lists what was learned, and `subreg check model.json
    new.txt` judges other words. `subreg COMMAND --help` explains each command.

    A model is a grammar or an automaton, and an item is a word or a tree.

    Exit status: 0 if all went well; 1 if the answer is no, as when a word is rejected; 2 for bad
    usage, bad input or a limit.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    # Letting SIGPIPE end the process would also end it when a worker or a cluster hangs up.
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except (BrokenPipeError, SystemExit) as stop:
        # Typer and Rich turn a closed pipe into status 1, which here means "no".
        if not any(isinstance(error, BrokenPipeError) for error in (stop, stop.__context__)):
            raise
        # Or Python would complain, as it ends, of what it cannot flush.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.exit(_CLOSED_PIPE)


def _for_this_command(error: SubregError, arguments: list[str]) -> str:
    """The library serves many commands, so its advice may name an option that this one lacks."""
    cause, *advice = error.sentences
    if any(option for sentence in advice for option in sentence.options()):
        command: Any = typer.main.get_command(command_line(arguments))
        for name in arguments[:2]:
            command = getattr(command, "commands", {}).get(name, command)
        flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        advice = [each for each in advice if all(o.flag in flags for o in each.options())]
    return " ".join(sentence.on_command_line for sentence in (cause, *advice))


def _print_help(app: typer.Typer, name: str) -> None:
    """Without parsing the arguments, for which Typer imports Pydantic, which is slow."""
    root: Any = typer.main.get_command(app)
    command = root.commands[name]
    above = typer.Context(root, None, "subreg", **root.context_settings)
    typer.echo(command.get_help(typer.Context(command, above, name)))
    sys.exit(0)


def _run(arguments: list[str]) -> Any:
    with console.showing_status(), interrupts.ending_at_once(), guarding_inputs():
        try:
            app = command_line(arguments)
            if arguments[1:] in (["-h"], ["--help"]) and len(app.registered_commands) == 1:
                _print_help(app, arguments[0])
            return app(arguments, prog_name="subreg")
        except SubregError as error:
            message = _for_this_command(error, arguments)
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"{error.filename or 'the output'}: {error.strerror}."
        except MemoryError:
            message = "out of memory. Use a smaller input, or list fewer constraints."
        console.say(f"subreg: {message}")
        sys.exit(2)
