"""Symbols that mean something in HTML, Jinja, DOT, TeX, Rich, a terminal or a spreadsheet."""

from subreg import Constraint, Factor, ListedGrammar

ASCII = [
    "</script><script>document.title=1</script>", "<img/src=x/onerror=document.title=1>", "<!--",
    "&amp;", "{{7*7}}", '"]; x [', "\\N", "\\input{x}", "#", "$x$", "%", "_", "^^41", "~", "}",
    "[1pt]", "*", "--", "''", "``", "!`", "<<", ",,", "|", "[/red]", "\x1b[31m", "a\tb", "a\nb",
    "=1+1", "+1", "-1", "@A1", "'", ",", ";=1",
]  # fmt: skip
IPA = ["t͡ʃʰ", "aː", "ẽ", "ɡ", "ˈ"]
SYMBOLS = [*ASCII, *IPA, "⋊", "◁"]


def banning(symbols):
    """A grammar in which no word ends in any of the symbols."""
    return ListedGrammar(symbols, [Constraint(Factor(s, None), {s}) for s in symbols])
