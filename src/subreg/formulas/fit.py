"""How a learned model fits its labelled words, and what those leave undecided."""

from collections.abc import Iterator
from typing import NamedTuple

from subreg.core.model import Fields
from subreg.core.saved_fields import require
from subreg.core.symbols import counted, printable, word_text

_LISTED = 20


class Rival(NamedTuple):
    """Another formula that fits as well, with a word on which the two disagree."""

    formula: str
    # By how much it and its errors take longer to describe.
    extra_bits: float
    word: tuple[str, ...]
    # The rival's verdict on the word.
    accepts: bool

    def lines(self) -> Iterator[str]:
        size = f"{abs(self.extra_bits):.1f} bits {'shorter' if self.extra_bits < 0 else 'longer'}"
        verdict = "accepts" if self.accepts else "rejects"
        yield printable(self.formula)
        yield f"  is {size}, and unlike the model {verdict}: {word_text(self.word)}"

    @classmethod
    def from_fields(cls, fields: Fields) -> "Rival":
        formula, extra_bits, word, accepts = cls(**fields)
        require((type(formula), type(extra_bits), type(accepts)) == (str, float, bool), "rivals")
        require(all(type(symbol) is str for symbol in word), "rivals")
        return cls(formula, extra_bits, tuple(word), accepts)


class Mislabelled(NamedTuple):
    word: tuple[str, ...]
    # The label that it was given.
    good: bool


class Fit(NamedTuple):
    """It quotes training words, so it is never saved."""

    # The number of different words.
    words: int
    mislabelled: tuple[Mislabelled, ...]
    # The description of the model and its errors, and that of the labels with no formula.
    bits: float
    bits_without: float

    def lines(self) -> Iterator[str]:
        right, words = self.words - len(self.mislabelled), counted(self.words, "different word")
        yield (
            f"It is right on {right:,} of {words}. With it their labels take {self.bits:,.0f} bits "
            f"to describe, and without it {self.bits_without:,.0f}."
        )
        if self.mislabelled:
            yield "These are exceptions, or have the wrong label:"
        for word, good in self.mislabelled[:_LISTED]:
            yield f"  labelled {'good' if good else 'bad '}  {word_text(word)}"
        if len(self.mislabelled) > _LISTED:
            yield f"  … and {len(self.mislabelled) - _LISTED:,} more, which --json lists."

    def fields(self) -> Fields:
        return {
            "different_words": self.words,
            "errors": len(self.mislabelled),
            "mislabelled": [each._asdict() for each in self.mislabelled],
            "bits": round(self.bits, 1),
            "bits_without": round(self.bits_without, 1),
        }
