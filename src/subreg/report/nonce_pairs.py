"""Nonce words with their controls, as a sheet."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from subreg.core.coded import Coded
from subreg.core.model import Model
from subreg.core.symbols import json_line
from subreg.grammars.nonce import NoncePair
from subreg.report.tableaux import sheet_line
from subreg.report.word_lists import word_lines


def pair_lines(pairs: Sequence[NoncePair], model: Model[Any], format: str) -> Iterator[str]:
    """In a sheet, the words are written so that the model reads them back."""
    if format == "json":
        yield from (json_line(pair._asdict()) for pair in pairs)
        return
    yield sheet_line(NoncePair._fields, format)
    words = [word for pair in pairs for word in (pair.word, pair.control)]
    texts = word_lines(Coded.spelled(model.alphabet, words), model.reading)
    text_of = dict(zip(words, texts, strict=True))
    for word, control, *figures in pairs:
        cells = [f"{figure:.4f}" if type(figure) is float else str(figure) for figure in figures]
        yield sheet_line([text_of[word], text_of[control], *cells], format)


def match_text(pairs: Sequence[NoncePair]) -> str:
    mismatches = [pair.mismatch for pair in pairs]
    return (
        f"The local scores of a word and its control differ by {fmean(mismatches):.3f} on average, "
        f"and by {max(mismatches):.3f} at most."
    )
