"""The built-in stress systems, a rule file each, and how a name finds one.

The patterns and their languages are those of Jeffrey Heinz's typology (2007). The rules and the
descriptions are our own.
"""

import json
import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.symbols import shortened
from subreg.stress.catalogue.gaps import HEINZ_GAPS
from subreg.stress.rule_files import read_rules
from subreg.stress.rules import Description

_FOLDER = Path(__file__).parent
_LISTED_CANDIDATES = 10


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


def descriptions() -> list[Description]:
    return list(map(_description, names()))


def find(name: str) -> Description:
    """By its name or a language's, whatever the case and accents, with or without qualifiers.

    >>> find("Pirahã").name, find("classical latin").name, find("Finnish").name
    ('piraha', 'latin', 'estonian')
    """
    asked = _words(name)
    if not asked:
        raise InputError("a stress system needs a name. `subreg stress list` gives them all.")
    if "-".join(asked) in names():
        return _description("-".join(asked))
    # Each system's languages that have all of the words; and those that have no others.
    partly: dict[str, str] = {}
    wholly: dict[str, str] = {}
    for system in names():
        for language in (*_description(system).languages, system):
            words = _words(language)
            if sorted(words) == sorted(asked) or "".join(words) == "".join(asked):
                wholly.setdefault(system, language)
            elif set(asked) <= set(words):
                partly.setdefault(system, language)
    found = wholly or partly
    if not found:
        raise InputError(
            f"no stress system is named `{shortened(name)}`. {_suggestion(asked)}"
            "`subreg stress list` gives them all."
        )
    if len(found) > 1:
        raise InputError(
            f"`{shortened(name)}` has several stress patterns. Choose one: "
            f"{_candidates(partly | wholly)}."
        )
    (system,) = found
    others = {other: language for other, language in partly.items() if other != system}
    if others or not wholly:
        also = f" See also: {_candidates(others)}." if others else ""
        notes.warning("`%s` is taken as %s.%s", shortened(name), _candidates(found), also)
    return _description(system)


def with_heinz_gaps(system: Description) -> Description:
    """The system without the words that Heinz's acceptor lacks, as a rule file would say that."""
    if system.name not in HEINZ_GAPS:
        return system
    lines = [
        "# Heinz's acceptor has no such words, which need not be a fact of the language.",
        f"unattested = {json.dumps(HEINZ_GAPS[system.name], ensure_ascii=False)}",
        "",
    ]
    return read_rules(lines + system.text.splitlines(), system.source)


@cache
def _description(name: str) -> Description:
    return read_rules((_FOLDER / f"{name}.toml").read_text("utf-8").splitlines(), f"{name}.toml")


def _words(name: str) -> list[str]:
    """In lower case, without accents or the marks that spell glottal stops and clicks."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("´", ""))
    plain = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’‘ʼʔ?|")
    return re.findall(r"[^\W_]+", plain)


def _candidates(languages: dict[str, str]) -> str:
    listed = [f"{system} ({language})" for system, language in sorted(languages.items())]
    more = "; …" if len(listed) > _LISTED_CANDIDATES else ""
    return "; ".join(listed[:_LISTED_CANDIDATES]) + more


def _suggestion(asked: list[str]) -> str:
    """The languages that are spelled most like the name, or like one of its words."""
    spellings: dict[str, list[str]] = {}
    for description in descriptions():
        for language in description.languages:
            words = _words(language)
            for spelling in {" ".join(words), *(word for word in words if len(word) > 3)}:
                spellings.setdefault(spelling, []).append(language)
    for attempt in (" ".join(asked), *asked[:5]):
        if close := get_close_matches(attempt[:100], spellings, 3, 0.75):
            languages = list(dict.fromkeys(name for key in close for name in spellings[key]))
            return f"Did you mean {' or '.join(f'`{name}`' for name in languages[:4])}? "
    return ""
