"""`subreg stress` and its commands."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option, switch
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_AFFIXES
from subreg.core.symbols import json_line, printable, shortened

stress = typer.Typer(
    no_args_is_help=True,
    help="Learn, apply and identify stress rules. A system is the stress rules of one language.",
)

_SYSTEM = argument(
    ...,
    "A name from `subreg stress list`; heinz:NAME, for the system as Heinz's automaton has it; or "
    "a .toml file of rules.",
    "SYSTEM",
)
_SYSTEM_OR_MACHINE = argument(
    ...,
    "A name from `subreg stress list`; heinz:NAME, for the system as Heinz's automaton has it; a "
    ".toml file of rules; or an automaton (.json, .att, .jeff).",
    "SYSTEM",
)
_MACHINES = (".json", ".att", ".jeff")


@stress.command("list")
def list_systems(json: bool = options.JSON) -> None:
    """List the built-in systems, with their descriptions and languages."""
    from subreg.report.stress import description_json, description_lines

    for description in subreg.stress_catalogue():
        console.write_result(description, json, description_json, description_lines)


@stress.command()
def apply(
    system: str = _SYSTEM_OR_MACHINE,
    words: list[str] = argument(
        ...,
        'Words as syllable weights (L is light, H heavy), such as LHLL or "L H L L" in quotes; or '
        "words in IPA or ARPAbet.",
        "WORD...",
    ),
    json: bool = options.JSON,
) -> None:
    """Put the stress on words, by the rules of a system.

    ˈ marks the main stress, ˌ a secondary one, and ~ stands between variants.

    Exits with 1 if the system does not allow a word.

    Example: subreg stress apply latin LHLL
    """
    from subreg.report.stress import forms_json, forms_text

    if Path(system).suffix.lower() in _MACHINES:
        _apply_machine(system, words, json)
    compiled = subreg.stress_system(system)
    stressed = [(word, compiled.apply(word)) for word in words]
    console.write_lines(
        json_line(forms_json(compiled, word, forms)) if json else forms_text(forms)
        for word, forms in stressed
    )
    if len(words) > 1 and all(len(word) == 1 for word in words):
        console.say(f'Each argument is a word. For one word, write "{" ".join(words)}" in quotes.')
    if compiled.description.note:
        console.say(compiled.description.note)
    for word, forms in stressed:
        if not forms:
            console.say(f"`{shortened(word)}` is too small a word for the system, or forbidden.")
        elif not all(map(compiled.attests, forms)):
            console.say(
                f"`{shortened(word)}` is stressed as the rules predict. The system lists that "
                "shape as unattested, so its machines leave it out."
            )
    raise typer.Exit(0 if all(forms for _, forms in stressed) else 1)


def _apply_machine(name: str, words: list[str], json: bool) -> None:
    from subreg.languages.conversion import automaton_of
    from subreg.report.stress import forms_text, machine_forms_json
    from subreg.stress.system import machine_stressings

    machine = automaton_of(subreg.load(name))
    stressed = [(word, machine_stressings(machine, word)) for word in words]
    console.write_lines(
        json_line(machine_forms_json(word, forms)) if json else forms_text(list(forms))
        for word, forms in stressed
    )
    raise typer.Exit(0 if all(forms for _, forms in stressed) else 1)


@stress.command()
@options.reads_data("input_format", "encoding", "separator", "column", "sheet", "header")
def learn(
    reading: dict[str, Any],
    lexicon: list[str] = argument(
        ...,
        "Stressed words in IPA or ARPAbet, or as weights such as ˈL H; - is standard input.",
        "LEXICON...",
    ),
    output: Path | None = option(None, "Save the rules as .toml.", "FILE", "--output", "-o"),
    affixes: int = option(
        DEFAULT_AFFIXES, "List up to this many endings and beginnings that overrule the rules."
    ),
    as_written: bool = switch(
        "--as-written", "Let the rules use length and vowels even if they are effects of stress."
    ),
    format: str = options.formats(
        "text",
        "tsv",
        "latex",
        help="text (default) or json; tsv, for the exceptions; or latex, for the accuracies.",
    ),
) -> None:
    """Find what makes a syllable heavy, and the shortest stress rules that fit a lexicon.

    Example: subreg stress learn dictionary.tsv -o rules.toml
    """
    from subreg.report.stress import learned_listing

    learned = subreg.learn_stress(
        subreg.read(*lexicon, **reading), output, affixes=affixes, as_written=as_written
    )
    console.write_lines(learned_listing(learned, format))
    if output:
        console.say(f"Saved to {output}; `subreg stress apply` and `subreg check` take it.")
    else:
        console.say("Nothing was saved. To keep the rules, add -o FILE.toml.")


@stress.command()
def rules(system: str = _SYSTEM, json: bool = options.JSON) -> None:
    """Print a system's rule file, to read or to start your own from."""
    description = subreg.stress_system(system).description
    if json:
        console.write_lines([json_line({"name": description.name, "text": description.text})])
    else:
        console.write_lines(printable(line.expandtabs()) for line in description.text.splitlines())


@stress.command()
def transducer(
    system: str = _SYSTEM_OR_MACHINE,
    output: Path | None = option(
        None,
        "Save it as .att, with its table of symbols beside it as .syms.",
        "FILE",
        "--output",
        "-o",
    ),
    json: bool = options.JSON,
) -> None:
    """Print a system as a transducer, an automaton with an output, in the AT&T format.

    It maps syllable weights (w0 is the lightest) to stressed syllables (w0.s2 has main stress).
    """
    from subreg.formats.models.att import symbol_table_lines
    from subreg.formats.output import require_output, write_together
    from subreg.languages.conversion import automaton_of
    from subreg.stress.system import transducer_text

    if output and output.suffix.lower() != ".att":
        raise InputError(f"{output}: a transducer is saved as .att. Rename the file.")
    if output:
        require_output(output)
    if Path(system).suffix.lower() in _MACHINES:
        text = transducer_text(automaton_of(subreg.load(system)))
    else:
        text = subreg.stress_system(system).transducer()
    if output:
        table = [line + "\n" for line in symbol_table_lines(text.splitlines())]
        write_together({output: [text], output.with_suffix(".syms"): table})
    else:
        console.write_lines([json_line({"att": text})] if json else text.splitlines())


@stress.command()
@options.reads_data("encoding", "separator", "column", "header")
def identify(
    reading: dict[str, Any],
    words: list[str] = argument(
        ..., 'Lists of stressed words, - for standard input, or words such as "L ˈH L".', "WORDS..."
    ),
    main_only: bool = switch("--main-only", "Ignore secondary stress."),
    heavy: list[str] | None = option(
        None,
        'What makes a transcribed syllable heavy, such as "long vowel". May be repeated.',
        "TEXT",
    ),
    json: bool = options.JSON,
) -> None:
    """Find the built-in systems that fit stressed words, and a word that tells them apart.

    Exits with 1 if none fits.
    """
    from subreg.core.reading import Reading
    from subreg.formats.samples.stressed_words import stress_items
    from subreg.report.stress import identification_json, identification_lines
    from subreg.stress.system import looks_like_word

    def items(text: str) -> Iterable[str | Item]:
        if not os.path.exists(text) and looks_like_word(text):
            return [text]
        return (item for item, _ in stress_items(text, Reading.of(reading)))

    given = chain.from_iterable(map(items, words))
    found = subreg.identify_stress(given, main_only=main_only, heavy=heavy or ())
    console.write_result(found, json, identification_json, identification_lines)
    if not found.fitting and not main_only:
        console.say("If your source leaves out secondary stress, add --main-only.")
    raise typer.Exit(0 if found.fitting else 1)
