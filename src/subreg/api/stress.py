"""Stress systems: by name or from a rule file, identified from words, or learned."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subreg.core.errors import InputError, checks_keywords
from subreg.core.items import Item
from subreg.core.keywords import one_or_several
from subreg.core.limits import DEFAULT_AFFIXES, MAX_AFFIXES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import PROSODY, Reading
from subreg.core.symbols import counted
from subreg.formats.inputs import guarding_inputs
from subreg.formats.output import require_output, write_atomically
from subreg.formats.samples.stressed_words import place_of, stressed_words, weighed_words
from subreg.formats.text import STDIN, read_lines, source_name
from subreg.stress import catalogue
from subreg.stress.identification import Identification, identify
from subreg.stress.rule_files import read_rules
from subreg.stress.rules import Description
from subreg.stress.syllables import MAIN, StressedWord, without_secondary
from subreg.stress.system import StressSystem
from subreg.stress.weighing import condition

if TYPE_CHECKING:
    from subreg.stress.learning.results import LearnedStress

STRESS, HEINZ = CATALOGUE_PREFIXES = ("stress:", "heinz:")
RULES_SUFFIX = ".toml"

Words = str | os.PathLike[str] | Iterable[str | Sequence[str] | Item | StressedWord]


def stress_system(system: str | os.PathLike[str]) -> StressSystem:
    """Compile a `.toml` rule file, or a system of the catalogue, with or without `stress:`.

    The machines of `heinz:NAME` lack the words that Heinz's acceptor lacks.

    >>> stress_system("latin").apply("L H L L")
    [<L ˈH L L>]
    """
    return StressSystem(stress_description(system))


def names_a_stress_system(model: str) -> bool:
    name = model.lower()
    return name.startswith(CATALOGUE_PREFIXES) or Path(name).suffix == RULES_SUFFIX


def stress_description(system: str | os.PathLike[str]) -> Description:
    name = os.fspath(system)
    if name.lower().startswith(STRESS):
        return catalogue.find(name[len(STRESS) :])
    if name.lower().startswith(HEINZ):
        return catalogue.with_heinz_gaps(catalogue.find(name[len(HEINZ) :]))
    if name == STDIN or Path(name).suffix.lower() == RULES_SUFFIX:
        return read_rules(read_lines(name), source_name(name))
    if Path(name).suffix and os.path.isfile(name):
        raise InputError(f"{name}: stress rules are read from a {RULES_SUFFIX} file. Rename it.")
    return catalogue.find(name)


def stress_catalogue() -> list[Description]:
    """The built-in systems, each with its `name`, `description` and `languages`."""
    return catalogue.descriptions()


@checks_keywords
def identify_stress(
    words: Words, *, main_only: bool = False, heavy: str | Iterable[str] = ()
) -> Identification:
    """The catalogue's systems that fit stressed words, and a shortest word to tell them apart.

    `words` is a file, what `read` gives, or strings. `main_only` ignores secondary stress. For
    transcribed words, `heavy` has the conditions for a heavy syllable, such as "long vowel".

    >>> found = identify_stress(["ˈH L", "L ˈH L", "ˈL L H", "H ˈL L L", "ˈH", "ˈL H"])
    >>> "latin" in found.fitting, "pintupi" in found.fitting
    (True, False)
    """
    conditions = list(one_or_several(heavy))
    try:
        list(map(condition, conditions))
    except InputError as error:
        raise InputError(Sentence("%s: %s", Option("heavy"), error)) from None
    different: dict[StressedWord, Item] = {}
    for item, word in weighed_words(words, Reading(), conditions):
        different.setdefault(word, item)
    if odd := [word for word in different if word.stresses.count(MAIN) != 1]:
        notes.warning(
            "No main stress, or more than one, is marked in %s, first in `%s` (%s).",
            counted(len(odd), "word"), odd[0], place_of(different[odd[0]]),
        )  # fmt: skip
    parsed = list(different)
    if main_only:
        parsed = [word.restressed(tuple(map(without_secondary, word.stresses))) for word in parsed]
    return identify(parsed, [StressSystem(rules, main_only) for rules in catalogue.descriptions()])


@checks_keywords
@guarding_inputs()
def learn_stress(
    lexicon: Words,
    output: str | os.PathLike[str] | None = None,
    *,
    affixes: int = DEFAULT_AFFIXES,
    as_written: bool = False,
    **options: Any,
) -> "LearnedStress":
    """Find what makes a syllable heavy, and the shortest stress rules that fit stressed words.

    `lexicon` is a file, what `read` gives, strings, or lists of segments; in IPA or ARPAbet, or as
    weights. `output` gets the rule file. It may list up to so many `affixes`, which are endings
    and beginnings. `as_written` lets the rules use even what is an effect of stress. `options`
    are those of `read`.

    >>> words = ["ˈpata", "ˈpataka", "paˈtaːka", "paˈtakata", "kaˈtanta", "kaːˈtakipa"]
    >>> words = [word + end for word in words for end in ("", "n", "ː", "s")]
    >>> learn_stress(words).system.apply("takamiːna")
    [<ta.ka.ˈmiː.na>]
    """
    from subreg.stress.learning import results

    path = None if output is None else Path(output)
    if path and path.suffix.lower() != RULES_SUFFIX:
        raise InputError(f"{path}: a rule file's name ends in {RULES_SUFFIX}. Rename it.")
    if path:
        require_output(path)
    for name in ("within", *PROSODY):
        if options.get(name):
            message = "stress is learned from whole words, as they are written. Leave out %s."
            raise InputError(Sentence(message, Option(name)))
    if type(affixes) is not int or not 0 <= affixes <= MAX_AFFIXES:
        raise InputError(
            Sentence("%s takes a number from 0 to %s.", Option("affixes"), MAX_AFFIXES)
        )
    entries = [results.Entry(*entry) for entry in stressed_words(lexicon, Reading.of(options))]
    learned = results.learn_stress(entries, str(path or "learned"), affixes, as_written)
    if path:
        write_atomically(path, [learned.rules])
    return learned
