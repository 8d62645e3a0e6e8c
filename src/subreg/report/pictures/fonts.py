"""How wide text is, and which fonts can draw it.

Matplotlib carries DejaVu Sans, which has the IPA and the edge signs, so layouts are the same on
every machine.
"""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont

from subreg.core.log import notes

FAMILY = "DejaVu Sans"

_MAX_NAMED = 5


def text_width(text: str, size: float) -> float:
    widths = _widths()
    return size * sum(widths.get(ord(c), 0 if unicodedata.combining(c) else 1) for c in text)


def families_for(texts: Iterable[str]) -> list[str]:
    """DejaVu Sans, then installed fonts for what it lacks. A note names what no font has."""
    from matplotlib import font_manager

    lacking = {ord(c) for text in texts for c in text if c != "\n"} - _widths().keys()
    families = [FAMILY]
    # Not Matplotlib's own list, which knows of no font that was installed after it.
    paths = font_manager.findSystemFonts() if lacking else []
    for path in sorted(paths, key=lambda path: ("bold" in path.lower(), len(path), path)):
        with suppress(OSError, RuntimeError):
            font = font_manager.get_font(path)
            found = lacking.intersection(font.get_charmap())
            # The Last Resort font has a box for every character.
            boxes = "lastresort" in font.family_name.lower().replace(" ", "")
            if found and font.scalable and not boxes:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                lacking -= found
        if not lacking:
            break
    if lacking:
        named = [f"{chr(code)} (U+{code:04X})" for code in sorted(lacking)[:_MAX_NAMED]]
        notes.warning(
            "No installed font has %s, so the picture has boxes instead. Install one that does, "
            "such as a Noto font.",
            ", ".join(named) + (" and more" if len(lacking) > _MAX_NAMED else ""),
        )
    return families


@cache
def _widths() -> dict[int, float]:
    """By code point, as a share of the font's size."""
    with TTFont(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")) as font:
        advances, unit = font["hmtx"], font["head"].unitsPerEm
        return {code: advances[name][0] / unit for code, name in font.getBestCmap().items()}
