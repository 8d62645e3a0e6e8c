"""The stated limits. `docs/limits.md` gives the reason for each."""

from subreg.core.errors import LimitExceeded

MAX_SYMBOLS = 2_048
MAX_ITEM_SIZE = 10_000_000
MAX_LINE_LENGTH = 200_000_000
MAX_INDEX_BYTES = 300_000_000

# Steps of search that one listing may take, unless the user gives another budget.
DEFAULT_BUDGET = 5_000_000
# Constraints that `show` lists, unless the user asks for more.
DEFAULT_LISTED = 1_000


def item_too_large(where: str) -> LimitExceeded:
    return LimitExceeded(
        f"{where}: this item is over the limit of {MAX_ITEM_SIZE:,} symbols or nodes. "
        "Check that the file has one word a line, or that each tree is closed."
    )
