"""Words as a list that reads back as the same words."""

from collections.abc import Iterator

from subreg.automata.words import Words
from subreg.core.log import notes
from subreg.core.reading import Reading
from subreg.core.segmentation import split_word
from subreg.core.symbols import printable


def word_lines(words: Words, reading: Reading) -> Iterator[str]:
    """Spaced or not, as the model reads words. A note says if some word would not read back."""
    segment = reading.segment or "characters"
    glue = " " if segment == "spaces" else ""
    noted = False
    for word in words:
        line = printable(glue.join(word))
        if not noted and not (line and tuple(split_word(line.strip(), segment)) == word):
            noted = True
            what = (
                "A word has symbols that plain text blurs"
                if word
                else "The empty word is a blank line"
            )
            notes.warning("%s, and would not read back. --json is exact.", what)
        yield line
