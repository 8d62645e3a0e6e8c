"""Write the manual's page of commands from their own help: `python tools/command_reference.py`."""

import inspect
import re
from pathlib import Path

import typer

from subreg.cli.main import command_line
from subreg.learners.registry import BUILT_IN, registered

PAGE = Path(__file__).parents[1] / "docs/reference/commands.md"
READING = "Reading the data"
LONG_ROW = 90
OPENING = """\
<!-- tools/command_reference.py writes this page from the commands' help. -->

# Commands

This page has the text of `subreg COMMAND --help` for every command. The
[glossary](../concepts.md#glossary) explains its terms, and [Output](output.md) describes what the
commands print and save. A *model* is a grammar or an automaton, and an *item* is a word or a tree.
The [list of learners](#learners) is at the end.
"""


def text(raw):
    """As Markdown, with options as code and no other markup."""
    parts = re.split(r"(`[^`]*`|(?<![\w[-])--?[a-z][a-z-]*)", raw.replace("\\[", "["))
    return "".join(
        f"`{part.strip('`')}`" if number % 2 else re.sub(r"([*\[\]|<])", r"\\\1", part)
        for number, part in enumerate(parts)
    )


def paragraph(raw):
    command = raw.removeprefix("Example: ")
    return text(raw) if command == raw else f"Example: `{command}`"


def row(parameter):
    if parameter.param_type_name == "argument":
        names = [parameter.metavar]
    else:
        value = "" if parameter.is_flag else f" {parameter.metavar}"
        names = [flag + value for flag in parameter.opts + parameter.secondary_opts]
    default = parameter.default
    by_default = "" if default is None or isinstance(default, bool) else f" By default {default}."
    written = ", ".join(f"`{name}`".replace("|", "` or `") for name in names)
    return f"| {written} | {text(parameter.help)}{by_default} |"


def row_once(parameter, name, first_with):
    """A long row stands under the first command that has it, and the others point there."""
    whole = row(parameter)
    first = first_with.setdefault(whole, name)
    if first == name or len(whole) < LONG_ROW:
        return whole
    return f"{whole.split(' | ')[0]} | As for [`{first}`](#{first.replace(' ', '-')}). |"


def table(heading, rows):
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *rows])


def is_reading(parameter):
    return parameter.rich_help_panel == READING


def commands():
    """Each by its name, set up as it is for its help."""
    for name in typer.main.get_command(command_line([])).commands:
        command = typer.main.get_command(command_line([name, "--help"])).commands[name]
        inner = getattr(command, "commands", {"": command})
        yield from ((f"{name} {word}".strip(), each) for word, each in inner.items())


def page():
    found = dict(commands())
    reading = list(filter(is_reading, found["learn"].params))
    blocks, first_with = [OPENING.strip()], {}
    for name, command in found.items():
        about = (" ".join(block.split()) for block in inspect.cleandoc(command.help).split("\n\n"))
        rows = [row_once(each, name, first_with) for each in command.params if not is_reading(each)]
        blocks += [f"## {name}", *map(paragraph, about), table(f"`subreg {name}`", rows)]
        if flags := [f"`{each.opts[0]}`" for each in command.params if is_reading(each)]:
            which = "all the" if len(flags) == len(reading) else "these"
            listed = "" if len(flags) == len(reading) else f": {', '.join(flags)}"
            blocks.append(f"It takes {which} [reading options](#reading-options){listed}.")
    learners = registered(())
    return "\n\n".join([
        *blocks,
        "## Reading options",
        "[Word lists](input.md) and [Treebanks](treebanks.md) explain these in full.",
        table("Option", map(row, reading)),
        "## Learners",
        table("`--learner`", (f"| `{name}` | {text(learners[name].about)} |" for name in BUILT_IN)),
    ]) + "\n"  # fmt: skip


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
