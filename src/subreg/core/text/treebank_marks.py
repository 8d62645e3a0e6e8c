"""What treebanks hold besides their trees, and the notes that say what was done with it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.messages import Option
from subreg.core.symbols import counted, shortened

# In the Penn historical corpora these stand beside a sentence, or alone, in the outer bracket.
METADATA_LABELS = frozenset(["CODE", "METADATA", "VERSION"])
# More different leaves than any tag set has, and fewer words than a small treebank has.
OPEN_CLASS = 2_000

# `/~* … *~/` is how CorpusSearch repeats a sentence. The leaf in `(SYM /*)` opens no comment.
_COMMENT_START = re.compile(r"(?:^|(?<=\)))\s*/(~?)\*(?!\))|\s/(~?)\*(?!\S)")
# `*`, `*-1`, `*T*-1`, `*pro*`; and the tags under which an asterisk is just that.
_STARRED = re.compile(r"\*([^\s*]+\*)?(-[0-9]+)?")
_PUNCTUATION_TAGS = frozenset(["SYM", "NFP", "PUNCT", "LS"])
# A silent complementiser or operator is `0`, as a numeral may be too.
_SILENT_TAG = re.compile(r"C|COMP|W[A-Z]+([-=].*)?")


def is_empty_category(leaf: str, mother: str) -> bool:
    """As the Penn treebanks, modern and historical, write them."""
    if leaf[0] == "*" and _STARRED.fullmatch(leaf):
        return mother not in _PUNCTUATION_TAGS
    return mother.startswith("-NONE-") or (leaf == "0" and bool(_SILENT_TAG.fullmatch(mother)))


class TreeNotes:
    """What was found in the trees of one file, to be reported once."""

    def __init__(self, leaves: set[str] | None = None) -> None:
        self.skipped: Counter[str] = Counter()
        self.rooted = 0
        self.empty_categories: Counter[str] = Counter()
        # A caller that collects the leaves of several files reports them itself.
        self.leaves, self._reports_leaves = set() if leaves is None else leaves, leaves is None

    def report(self, source: str) -> None:
        if self.skipped:
            kinds = ", ".join(counted(count, kind) for kind, count in self.skipped.items())
            notes.warning("%s: skipped what is not part of a tree: %s.", source, kinds)
        if self.rooted:
            notes.warning(
                "%s: an outer bracket with no label and several children was labelled ROOT, in %s.",
                source, counted(self.rooted, "tree"),
            )  # fmt: skip
        if self.empty_categories:
            notes.warning(
                "%s: %s also left out the empty categories, such as %s (%s in all). "
                "To keep one, make it a node: `(NP (*T*))`.",
                source,
                Option("drop_words", True),
                ", ".join(shortened(leaf) for leaf, _ in self.empty_categories.most_common(3)),
                f"{self.empty_categories.total():,}",
            )
        if self._reports_leaves:
            note_open_class(self.leaves, source)


def note_open_class(leaves: set[str], source: str) -> None:
    if len(leaves) >= OPEN_CLASS:
        notes.warning(
            "%s: there are at least %s different bare leaves, like `dog` in (N dog), and each "
            "becomes a symbol of the model. If they are words, add %s.",
            source, f"{OPEN_CLASS:,}", Option("drop_words", True),
        )  # fmt: skip


def without_comments(lines: Iterable[str], source: str, remarks: TreeNotes) -> Iterator[str]:
    """Each line, less what stands between `/*` and `*/`."""
    closer, opened = "", 0
    for number, line in enumerate(lines, 1):
        if not closer and (
            ("/*" not in line and "/~*" not in line) or line.lstrip().startswith(("#", "//"))
        ):
            yield line
            continue
        kept, place = [], 0
        while True:
            if closer:
                if (end := line.find(closer, place)) < 0:
                    break
                place, closer = end + len(closer), ""
            if not (start := _COMMENT_START.search(line, place)):
                kept.append(line[place:])
                break
            kept.append(line[place : start.start()])
            place, closer, opened = start.end(), f"*{start[1] or start[2] or ''}/", number
            remarks.skipped["comment"] += 1
        yield " ".join(kept)
    if closer:
        raise InputError(
            f"{located(source, opened)}: the comment that begins here is never closed. "
            f"Add the missing `{closer}`."
        )
