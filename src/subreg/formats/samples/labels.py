"""The usual labels for good and bad items, and telling a column of them from any other."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from subreg.core.errors import InputError
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import normalised, shortened
from subreg.core.text.spelling import NUMBER, SPACE_SEPARATED

# With this --label-column, no column holds labels.
NO_LABELS = "none"
# A column with more different cells is not one of labels.
MAX_LABELS = 100
# As spreadsheets, R and pandas write a missing value.
MISSING = ("", "na", "n/a", "#n/a", "nan")

_GOOD = re.compile(
    "true|yes|good|ok|legal|licit|valid|grammatical|acceptable|accept(ed)?|attested|possible"
    "|well[-_ ]?formed|pos(itive)?|✓"
    # As spreadsheets write TRUE in other languages.
    "|wahr|vrai|vero|verdadei?ro|cert|waar|san[dnt]|tosi|pra[vw]da|igaz|doğru|[иі]стина"
)
# A bad label may go on to say why, as `illegal-ejective` does.
_BAD = re.compile(
    "(false|no|bad|illegal|illicit|invalid|ungrammatical|unacceptable|reject(ed)?|unattested"
    "|impossible|ill[-_ ]?formed|neg(ative)?)([-_:].*)?|[*]+|✗"
    "|falsch|faux|fals(o|kt?)?|onwaar|usann|epätosi|fałsz|nepravda|hamis|yanl[ıi]ş|ложь|хибність"
)
# Alone, one of these means many things: `N` is also a noun, and `0` a count. The good one is first.
_SHORT_PAIRS = (
    ("1", "0"), ("1", "-1"), ("+1", "-1"), ("1.0", "0.0"), ("+", "-"), ("t", "f"), ("y", "n"),
    ("oui", "non"), ("ja", "nein"), ("ja", "nee"), ("ja", "nei"), ("ja", "nej"), ("si", "no"),
    ("sí", "no"), ("sì", "no"), ("sim", "não"), ("tak", "nie"), ("да", "нет"), ("kyllä", "ei"),
)  # fmt: skip
_MAX_LISTED = 8
_UNLABELLED = Option("label_column", NO_LABELS)


def folded(label: str) -> str:
    return normalised(label).strip().casefold().replace("−", "-")


def usual_meanings(labels: Collection[str]) -> dict[str, bool]:
    """For each of a column's labels that is a usual one, whether it marks a good item.

    >>> usual_meanings(["TRUE", "FALSE", "?"]), usual_meanings(["N", "V"])
    ({'TRUE': True, 'FALSE': False}, {})
    """
    present = set(map(folded, labels))
    meanings = {label: True for label in present if _GOOD.fullmatch(label)}
    meanings |= {label: False for label in present if _BAD.fullmatch(label)}
    for good, bad in _SHORT_PAIRS:
        if {good, bad} <= present:
            meanings |= {good: True, bad: False}
    return {label: meanings[folded(label)] for label in labels if folded(label) in meanings}


def is_label_column(cells: Counter[str]) -> bool:
    """Whether it mostly holds usual labels. A header or a `marginal` may be among them."""
    if len(cells) > MAX_LABELS:
        return False
    meanings = usual_meanings(cells)
    others = [text for text in cells if text not in meanings and folded(text) not in MISSING]
    if not meanings or any(map(NUMBER.fullmatch, others)):
        return False
    return sum(cells[text] for text in meanings) >= sum(cells[text] for text in others)


def refuse_labels(columns: Mapping[int, Counter[str]], assumed: str | None, source: str) -> None:
    """Refuse labels which deny that every item is good, or bad, as `assumed`.

    `columns` are those that no option names, by their place, with a tally of their cells.
    """
    for place, cells in columns.items():
        meanings = set(usual_meanings(cells).values()) if is_label_column(cells) else set()
        number, labels = place + 1, labels_text(cells)
        as_labels, as_counts = Option("label_column", number), Option("count_column", number)
        otherwise = Sentence("If every row is %s, add %s.", assumed, _UNLABELLED)
        if assumed == "good" and False in meanings:
            counts = [Sentence("If they are counts, add %s.", as_counts)] if "0" in cells else []
            raise InputError(
                f"{source}: column {number} seems to label the items as good or bad: {labels}.",
                Sentence("If it does, add %s.", as_labels),
                *counts,
                otherwise,
            )
        if assumed == "bad" and len(meanings) > 1:
            raise InputError(
                f"{source}: column {number} seems to label some of these bad items as good: "
                f"{labels}.",
                Sentence(
                    "If it does, give the sheet in place of %s, with %s.", Option("bad"), as_labels
                ),
                otherwise,
            )


def note_binary_columns(columns: Mapping[int, Counter[str]], source: str) -> None:
    """Two values may be labels in any language. An empty cell may be one of the two."""
    for place, cells in columns.items():
        values = set(map(folded, cells))
        texts = values.difference(MISSING)
        numeric = all(map(NUMBER.fullmatch, texts))
        if 2 in (len(values), len(texts)) and not (numeric or is_label_column(cells)):
            notes.warning(
                "%s: column %d is not used, and has only: %s. If it says which items are good, add "
                "%s and %s.",
                source,
                place + 1,
                labels_text(cells),
                Option("label_column", place + 1),
                Option("good_label"),
            )


def refuse_spaced_labels(rows: Collection[str], source: str) -> None:
    """For a list without columns. A label of one or two letters may as well be a symbol."""
    endings = Counter(row.rpartition(" ")[2] for row in rows if " " in row)
    labelled = 2 * endings.total() > len(rows) and is_label_column(endings)
    meanings = usual_meanings(endings) if labelled else {}
    if any(len(label) > 2 and not good for label, good in meanings.items()):
        raise InputError(
            f"{source}: the rows seem to end in labels for good and bad items: "
            f"{labels_text(endings)}.",
            Sentence("If they do, add %s and %s.", SPACE_SEPARATED, Option("label_column", 2)),
            Sentence("To learn from the whole rows, add %s.", _UNLABELLED),
        )


def labels_text(labels: Counter[str]) -> str:
    common = [(label, count) for label, count in labels.most_common() if label]
    text = ", ".join(f"{shortened(label)} ({count:,})" for label, count in common[:_MAX_LISTED])
    return f"{text} and {len(common) - _MAX_LISTED:,} more" if len(common) > _MAX_LISTED else text
