"""Pronouncing dictionaries, as the CMU's and those of aligners: a spelling, then its phones."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile

from subreg.core.errors import InputError, errors_in, located
from subreg.core.items import Item
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import shortened
from subreg.core.text.ipa import arpabet_phone
from subreg.core.text.prosody import Prosody
from subreg.core.text.segmentation import split_word
from subreg.core.text.spelling import NUMBER, Spelling, is_long
from subreg.core.text.transcriptions import marked_words
from subreg.formats.text import note_lines

_COMMENT_MARK = re.compile(r"[#;%]+|//+|/\*")
_FIELD_GAP = re.compile(r"\s\s")
# Longer than any phone.
_WORD = re.compile(r"[A-Za-z][a-z]{3,}[.,:!?]?")
# What aligners write for silence, spoken noise and other noise.
_NON_SPEECH = frozenset(["sil", "sp", "spn", "nsn", "SIL", "SPN", "NSN"])
_AS_WORD_LIST = Option("input_format", "words")
_USE_TAB = "Put a tab between the spelling and the phones."


def read_cmudict(
    lines: Iterable[str], given: Reading, known: ReaderHints, source: str
) -> Iterator[Item]:
    """If some transcription may be several phones run together, all are cut as a word list's."""
    entries = list(_entries(lines, source))
    spaced = {phone for entry in entries if len(entry.symbols) > 1 for phone in entry.symbols}
    lone = {entry.symbols[0] for entry in entries if len(entry.symbols) == 1} - spaced - _NON_SPEECH
    if given.segment or any(is_long(text) and not _is_arpabet([text]) for text in lone):
        texts = [" ".join(entry.symbols) for entry in entries]
        return iter(Spelling(given, known, source).words(texts, [entry.line for entry in entries]))
    prosody = Prosody.of(given.over(known.reading))
    return prosody.items(entries) if prosody else iter(entries)


def _entries(lines: Iterable[str], source: str) -> Iterator[Item]:
    comments: list[int] = []
    numbered: list[int] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith(";;;"):
            continue
        if _is_comment(line):
            comments.append(number)
            continue
        with errors_in(located(source, number)):
            variants, has_numbers = _variants(line)
        if has_numbers:
            numbered.append(number)
        yield from (Item(phones, None, source, number) for phones in variants)
    note_lines(source, "skipped %s", "comment", comments)
    note_lines(source, "the numbers in %s are not read as phones", "row", numbered)


def _is_comment(line: str) -> bool:
    """A spelling may itself begin with a comment's mark, as `#HASH` does, or be one."""
    if not _COMMENT_MARK.match(line):
        return False
    first, *rest = line.split(None, 1)
    tokens = [token for token in "".join(rest).partition("#")[0].split() if not _is_number(token)]
    if _COMMENT_MARK.fullmatch(first):
        return not _is_arpabet(tokens)
    return not tokens or any(map(_WORD.fullmatch, tokens))


def _variants(line: str) -> tuple[list[Sequence[str]], bool]:
    """The transcriptions of an entry, and whether it has numbers too, such as a probability."""
    spelling, _, rest = line.partition("\t")
    fields = [field.strip() for field in rest.partition("#")[0].split("\t") if field.strip()]
    columns = [field for field in fields if not _is_number(field)]
    if len(columns) > 1 and any(" " in column for column in columns):
        raise InputError(
            f"`{shortened(line)}` has several columns that may be its phones.",
            Sentence("Add %s and %s.", _AS_WORD_LIST, Option("column")),
        )
    tabbed = bool(columns) or (bool(fields) and " " not in spelling)
    if len(columns) != 1:
        # Tabs stand between the phones, and in X-SAMPA digits are phones.
        columns = fields
    text = " ".join(columns) if tabbed else _after_spelling(" ".join([spelling, *fields]))
    written = [split_word(word, "spaces", "an entry") for word in marked_words(text) or [text]]
    variants = [_phones(tokens, line, tabbed) for tokens in written]
    return variants, len(columns) < len(fields) or variants != written


def _phones(tokens: Sequence[str], line: str, tabbed: bool) -> Sequence[str]:
    phones = _without_numbers(tokens, line, tabbed)
    if not phones:
        raise InputError(
            f"`{shortened(line)}` has no phones after its spelling.",
            "If it is a title, put # before it.",
            Sentence("For another format, add %s.", Option("input_format")),
        )
    for word in filter(_WORD.fullmatch, phones):
        raise InputError(
            f"`{shortened(word)}` looks like a word and not a phone. {_USE_TAB}",
            Sentence(
                "Put spaces between the phones, and # before a title or a remark; or add %s.",
                _AS_WORD_LIST,
            ),
        )
    return phones


def _after_spelling(line: str) -> str:
    """Where no tab says how far the spelling goes, it is one word or ends at a wider gap."""
    spelling, *after = line.split(None, 1)
    rest = "".join(after).partition("#")[0].strip()
    head, *tail = _FIELD_GAP.split(rest, 1)
    tokens = [token for token in rest.split() if not _is_number(token)]
    if _is_arpabet(tokens) or not tokens:
        return rest
    if tail and _is_arpabet(tail[0].split()):
        return tail[0]
    phones = list(dropwhile(lambda token: not arpabet_phone(token), tokens))
    stressed = _is_arpabet(phones) and any(phone[-1].isdigit() for phone in phones)
    if stressed or (tail and not _is_number(head) and not _FIELD_GAP.match(line, len(spelling))):
        raise InputError(
            f"in `{shortened(line)}`, `{shortened(tokens[0])}` may belong to the spelling or be a "
            f"phone. {_USE_TAB}"
        )
    return rest


def _without_numbers(tokens: Sequence[str], line: str, tabbed: bool) -> Sequence[str]:
    """A whole number is a phone in X-SAMPA, and a tone after the phones of some other alphabets."""
    others = tuple(token for token in tokens if not _is_number(token))
    if len(others) == len(tokens) or _is_arpabet(others):
        return others
    phones = tuple(token for token in tokens if token.isdigit() or not _is_number(token))
    if not (phones and phones[0].isdigit()):
        return phones
    if not "".join(others).isascii():
        return tuple(dropwhile(str.isdigit, phones))
    if not tabbed:
        raise InputError(
            f"in `{shortened(line)}`, `{shortened(phones[0])}` may be a number or a phone. Put a "
            "tab right before the phones."
        )
    return phones


@lru_cache(maxsize=10_000)
def _is_number(token: str) -> bool:
    return NUMBER.fullmatch(token) is not None


def _is_arpabet(tokens: Sequence[str]) -> bool:
    """Small letters are ARPAbet only with a stress digit, since `b` and `ah` may be anything."""
    stressed = any(token[-1].isdigit() for token in tokens)
    return bool(tokens) and all(arpabet_phone(t.upper() if stressed else t) for t in tokens)
