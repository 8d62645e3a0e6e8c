"""Reading stressed words, whether they are written as weights or transcribed."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

from subreg.core.errors import InputError, errors_in
from subreg.core.items import Item
from subreg.core.limits import MAX_LEARNED_SYLLABLES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import counted, shortened
from subreg.core.text.ipa_words import (
    APOSTROPHE_ADVICE,
    AmbiguousTranscription,
    skeleton,
    stress_may_be_ejectives,
)
from subreg.core.text.spelling import SPACE_SEPARATED
from subreg.formats.samples.file_sample import FileSample, text_sample
from subreg.stress.syllables import MAIN, RANKS, StressedWord, parse_word
from subreg.stress.system import COLUMN_MARKS, is_in_weights, read_word
from subreg.stress.transcriptions import Syllabifier, Transcription, has_capital, transcription
from subreg.stress.weighing import USUAL_NOTE, TranscribedWord, Weighing

_JUDGED_WORDS = 200
_COLUMN = Option("column")
_HINTS = ReaderHints(kind="words", judging=True, marks=COLUMN_MARKS, ignores_counts=True)


def stress_items(words: Any, reading: Reading) -> list[tuple[Item, str]]:
    """Of a file, of what `read` gives, or of strings or lists of segments: each with its text."""
    if isinstance(words, str | os.PathLike):
        words = FileSample([os.fspath(words)], reading)
    elif reading.input_format and not isinstance(words, FileSample):
        words = list(words)
        if all(isinstance(word, str) for word in words):
            words = text_sample(words, reading)
    may_have_columns = False
    if isinstance(words, FileSample):
        given = words.reading
        may_have_columns = not (given.separator or given.column or given.segment)
        # Each word is to be read whole.
        given = replace(given, segment=given.segment or "spaces")
        words = FileSample(words.paths, given, _HINTS, words.found, words.texts)
    items = [_with_text(word, number) for number, word in enumerate(words, 1)]
    _refuse_ambiguous(items, may_have_columns)
    return items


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


def stressed_words(words: Any, reading: Reading) -> list[tuple[Item, Transcription | StressedWord]]:
    """Those with one main stress, all transcribed or all as weights. A note counts the others."""
    items, division = stress_items(words, reading), Syllabifier()
    head = [text for _, text in items[:_JUDGED_WORDS]]
    # A transcription such as ˈl̩s could pass for weights, but most could not.
    in_weights = 2 * sum(map(is_in_weights, head)) > len(head)
    kept, lost = [], dict[str, list[tuple[Item, str]]]()
    word: Transcription | StressedWord
    for item, text in items:
        try:
            word = parse_word(text) if in_weights else transcription(text)
        except AmbiguousTranscription as error:
            raise error.at(place_of(item)) from None
        except InputError:
            reason = "with no vowel, or not in IPA or ARPAbet"
            if in_weights or has_capital(text):
                reason = "not written as weights" if in_weights else "with a capital letter"
            lost.setdefault(reason, []).append((item, text))
            continue
        if isinstance(word, StressedWord):
            stresses, implied = word.stresses, False
        else:
            stresses = tuple([vowel.stress for vowel in word.vowels])
            implied = not word.marked and len(division.syllables(word)) == 1
        if (mains := stresses.count(MAIN)) != 1 and not implied:
            reason = "with several main stresses" if mains else "with no main stress"
            lost.setdefault(reason, []).append((item, text))
        elif len(stresses) > MAX_LEARNED_SYLLABLES:
            lost.setdefault(f"of over {MAX_LEARNED_SYLLABLES} vowels", []).append((item, text))
        else:
            kept.append((item, word))
    omissions = [
        f"{counted(len(rows), 'word')} {reason}, first `{shortened(rows[0][1])}` "
        f"({place_of(rows[0][0])})"
        for reason, rows in lost.items()
    ]
    marked = any(isinstance(word, StressedWord) or word.marked for _, word in kept)
    if not marked or len(kept) < sum(map(len, lost.values())):
        raise InputError(
            f"too few words have a main stress to learn from{': there are ' if omissions else ''}"
            f"{'; '.join(omissions)}. Write them like ˈpa.taːk, pátaːk, P AA1 T AH0 or ˈL H.",
            Sentence("If they are in another column, add %s.", _COLUMN),
        )
    weights = {name for _, word in kept if isinstance(word, StressedWord) for name in word.weights}
    if any(RANKS[name] > 2 for name in weights):
        notes.warning("Three weights are told apart, so those above w2 count as w2.")
    for text in omissions:
        notes.warning("Left out %s.", text)
    return kept


def _with_text(word: Any, number: int) -> tuple[Item, str]:
    if isinstance(word, Item):
        return word, " ".join(word.symbols)
    text = str(word) if isinstance(word, str | StressedWord) else " ".join(word)
    return Item(tuple(text.split()), line=number), text


def _refuse_ambiguous(items: list[tuple[Item, str]], may_have_columns: bool) -> None:
    """Some doubts show only in the whole list."""
    texts = [text for _, text in items]
    if text := stress_may_be_ejectives(texts):
        raise AmbiguousTranscription(
            f"`{shortened(text)}` and the rest have an apostrophe only after a voiceless "
            f"consonant, so it may mark stress or an ejective. {APOSTROPHE_ADVICE}"
        ).at(place_of(items[texts.index(text)][0]))
    if may_have_columns and (text := _with_spelling(texts)):
        raise AmbiguousTranscription(
            f"`{shortened(text)}` and the rest may be phrases, or have a spelling or a gloss "
            "beside the word.",
            Sentence("If these are columns, add %s and %s.", SPACE_SEPARATED, _COLUMN),
            Sentence("If they are phrases, add only %s.", _COLUMN),
        ).at(place_of(items[texts.index(text)][0]))


def _with_spelling(texts: list[str]) -> str | None:
    """An example, if at one end of every row is a stressless word and not a sound or a syllable."""
    rows = [text.split() for text in texts]
    if any(len(row) < 2 for row in rows) or not any("ˈ" in text for text in texts):
        return None
    for end in (0, -1):
        if not any("ˈ" in row[end] for row in rows):
            for text, row in zip(texts, rows, strict=True):
                if "VCV" in "".join(kind for kind, _ in groupby(skeleton(row[end]))):
                    return text
    return None


def place_of(item: Item) -> str:
    return item.where if item.source else f"word {item.line}"
