r"""A table as LaTeX, to be read into a paper with `\input`."""

from collections.abc import Iterator, Sequence

from subreg.core.displays import Table
from subreg.core.symbols import END, GAP, START
from subreg.report.tables import cell_text

_ESCAPES = str.maketrans(
    {
        **{c: "\\" + c for c in "#$%&_{}"},
        # Braces keep these from being ligatures, or options of the `\\` before them.
        **{c: "{" + c + "}" for c in "[]*"},
        **{c: c + r"\kern0pt{}" for c in "-,"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless\kern0pt{}",
        ">": r"\textgreater\kern0pt{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        START: r"$\rtimes$",
        END: r"$\ltimes$",
        "◁": r"$\vartriangleleft$",
        "↔": r"$\leftrightarrow$",
        "¬": r"$\neg$",
        "×": r"$\times$",
        "α": r"$\alpha$",
        "→": r"$\rightarrow$",
        "∅": r"$\emptyset$",
        GAP: r"\ldots{}",
    }
)
# A longer table may have to run over pages, which `longtable` cannot do in a two-column paper.
_ROWS_ON_A_PAGE = 30
# In characters: a line of the page, the gap between columns, and a column that is never wrapped.
_LINE_LENGTH, _GAP, _NARROW = 63, 2, 14


def latex_lines(table: Table, titled: bool = False) -> Iterator[str]:
    header, *rows = (list(map(cell_text, row)) for row in (table.header, *table.rows))
    height = sum(1 + len("".join(row)) // _LINE_LENGTH for row in rows)
    long = height > _ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    yield rf"% Needs \usepackage{{amssymb, array, booktabs{', longtable' if long else ''}}}."
    if all(_row(row).isascii() for row in rows):
        yield r"% With pdfLaTeX, also \usepackage[T1]{fontenc}."
    else:
        yield r"% For IPA and other scripts, use XeLaTeX or LuaLaTeX, \usepackage{fontspec}, and"
        yield r"% a font that has them, as in \setmainfont{DejaVu Serif}."
    yield r"\begingroup\tracinglostchars=3 % A symbol that the font lacks is an error, not a gap."
    yield r"\hyphenpenalty=10000 \exhyphenpenalty=10000"
    if titled:
        yield rf"\par\medskip\noindent\textbf{{{table.title.translate(_ESCAPES)}}}\par\nopagebreak"
    columns = _columns([header, *rows])
    yield ("" if long else r"\noindent") + rf"\begin{{{environment}}}{{@{{}}{columns}@{{}}}}"
    yield r"\toprule"
    yield _row(header)
    yield r"\midrule\endhead" if long else r"\midrule"
    yield from map(_row, rows)
    yield r"\bottomrule"
    yield rf"\end{{{environment}}}"
    for note in table.notes:
        yield rf"\par{{\footnotesize\noindent {note.translate(_ESCAPES)}\par}}"
    if table.cut:
        yield rf"\par\smallskip\emph{{Incomplete: {table.cut.translate(_ESCAPES)}.}}\par"
    yield r"\endgroup"


def _columns(rows: list[list[str]]) -> str:
    widths = [max(map(_length, column)) for column in zip(*rows, strict=True)]
    room: float = _LINE_LENGTH - _GAP * (len(widths) - 1)
    if sum(widths) <= room:
        return "l" * len(widths)
    room -= sum(width for width in widths if width <= _NARROW)
    # The wide columns share what is left, and the root keeps one from crowding out another.
    claims = [min(width, _LINE_LENGTH) ** 0.5 if width > _NARROW else 0 for width in widths]
    shares = [claim / sum(claims) * room / _LINE_LENGTH for claim in claims]
    wrapped = r">{\raggedright\arraybackslash}p"
    return "".join(rf"{wrapped}{{{share:.2f}\linewidth}}" if share else "l" for share in shares)


def _length(cell: str) -> float:
    return len(cell) + 0.4 * sum(map(str.isupper, cell))


def _row(cells: Sequence[str]) -> str:
    row = " & ".join(cell.translate(_ESCAPES) for cell in cells) + r" \\"
    # No space stands between two named classes.
    return row.replace("{]}{[}", r"{]}\allowbreak{[}")
