"""Reading stressed words, whether they are written as weights or transcribed."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from subreg.core.errors import InputError, errors_in
from subreg.core.items import Item
from subreg.core.limits import MAX_LEARNED_SYLLABLES
from subreg.core.log import notes
from subreg.core.reading import Known, Reading
from subreg.core.symbols import counted, shortened
from subreg.formats.samples.file_sample import FileSample
from subreg.stress.syllables import MAIN, StressedWord
from subreg.stress.system import COLUMN_MARKS, read_word
from subreg.stress.transcriptions import Division, Transcription, has_capital, transcription
from subreg.stress.weighing import USUAL_NOTE, TranscribedWord, Weighing


def stress_items(words: Any, reading: Reading) -> Iterator[tuple[Item, str]]:
    """Of a file, of what `read` gives, or of strings or lists of segments: each with its text."""
    if isinstance(words, str | os.PathLike):
        words = FileSample([os.fspath(words)], reading)
    if isinstance(words, FileSample):
        # Each word is to be read whole.
        given, whole = words.reading, None if "cmudict" in words.formats else "spaces"
        given = replace(given, segment=given.segment or whole)
        words = FileSample(words.paths, given, found=words.found)
        words = words.knowing(Known(Reading(), "words", judging=True, marks=COLUMN_MARKS))
    for number, word in enumerate(words, 1):
        if isinstance(word, Item):
            yield word, " ".join(word.symbols)
        else:
            text = str(word) if isinstance(word, str | StressedWord) else " ".join(word)
            yield Item(tuple(text.split()), line=number), text


def weighed_words(
    words: Any, reading: Reading, heavy: Sequence[str] = ()
) -> Iterator[tuple[Item, StressedWord]]:
    """A transcribed syllable is heavy if it meets one of the conditions; by default the usual."""
    weighing = Weighing(("L", "H"), (tuple(heavy),)) if heavy else Weighing.usual()
    read, noted = cache(lambda text: read_word(text, weighing)), bool(heavy)
    for item, text in stress_items(words, reading):
        with errors_in(place_of(item)):
            word = read(text)
        if isinstance(word, TranscribedWord) and not noted:
            noted = True
            notes.warning("%s", USUAL_NOTE)
        yield item, word


def stressed_transcriptions(words: Any, reading: Reading) -> list[tuple[Item, Transcription]]:
    """Those with one main stress. A note counts the others."""
    kept, division = [], Division()
    lost: dict[str, list[tuple[Item, str]]] = {}
    for item, text in stress_items(words, reading):
        try:
            word = transcription(text)
        except InputError:
            reason = (
                "with a capital letter"
                if has_capital(text)
                else "with no vowel, or not in IPA or ARPAbet"
            )
            lost.setdefault(reason, []).append((item, text))
            continue
        mains = sum(vowel.stress == MAIN for vowel in word.vowels)
        if mains != 1 and (word.marked or len(division.syllables(word)) > 1):
            reason = "with several main stresses" if mains else "with no main stress"
            lost.setdefault(reason, []).append((item, text))
        elif len(word.vowels) > MAX_LEARNED_SYLLABLES:
            lost.setdefault(f"of over {MAX_LEARNED_SYLLABLES} vowels", []).append((item, text))
        else:
            kept.append((item, word))
    said = [
        f"{counted(len(own), 'word')} {reason}, first `{shortened(own[0][1])}` "
        f"({place_of(own[0][0])})"
        for reason, own in lost.items()
    ]
    if not any(word.marked for _, word in kept) or len(kept) < sum(map(len, lost.values())):
        raise InputError(
            f"too few words have a main stress to learn from{': there are ' * bool(said)}"
            f"{'; '.join(said)}. Write them like ˈpa.taːk, pátaːk or P AA1 T AH0. If they are in "
            "another column, add --column. For words like `L ˈH L`, use `subreg stress identify`."
        )
    for text in said:
        notes.warning("Left out %s.", text)
    return kept


def place_of(item: Item) -> str:
    return item.where if item.source else f"word {item.line}"
