"""Words as a list that reads back as the same words."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import json_line, printable
from subreg.formats.samples.word_lists import WordList


def word_lines(words: Coded, reading: Reading) -> Iterator[str]:
    """Spaced or not, as the training sample was; as JSON arrays where that would be misread."""
    for glue in (" ", "") if reading.segment not in (None, "characters") else ("", " "):
        if _reads_back(_lines(words, glue), words):
            return _lines(words, glue)
    return map(json_line, words)


def _lines(words: Coded, glue: str) -> Iterator[str]:
    return (printable(glue.join(word)) or "[]" for word in words)


def _reads_back(lines: Iterable[str], words: Coded) -> bool:
    def silence(_: object) -> bool:
        return False

    notes.addFilter(silence)
    try:
        chunks = WordList(lines, "", Reading(), ReaderHints(), "")
        read = map(tuple, chain.from_iterable(chunk.words for chunk in chunks))
        return all(one == other for one, other in zip_longest(read, words))
    except InputError:
        return False
    finally:
        notes.removeFilter(silence)
