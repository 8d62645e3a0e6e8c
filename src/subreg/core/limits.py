"""The stated limits. `docs/reference/limits.md` gives the reason for each."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from subreg.core.errors import LimitExceeded
from subreg.core.messages import Option, Sentence

MAX_SYMBOLS = 200_000
MAX_ITEM_SIZE = 10_000_000
MAX_LINE_LENGTH = 200_000_000
MAX_INDEX_BYTES = 340_000_000
MAX_FACTORS = 5_000_000
MAX_MTSL_WIDTH = 6
MAX_WIDTH = 100
# The paths of a whole language, each of which a representative sample must show.
MAX_LANGUAGE_PATHS = 2_000_000
# `robust` holds its different items.
MAX_ROBUST_SAMPLE_SIZE = 10_000_000
MAX_ROBUST_ITEM_SIZE = 1_000
# Its tables have a cell for each pair of symbols.
MAX_ROBUST_SYMBOLS = 2_048
# `weighted` holds its different words, and has tables by pairs of symbols or, for k=3, by triples.
MAX_WEIGHTED_SAMPLE_SIZE = 30_000_000
MAX_WEIGHTED_WORD_SIZE = 1_000
MAX_WEIGHTED_SYMBOLS = {2: 500, 3: 250}
MAX_TYPED_CONSTRAINTS = 1_000
# `formula` has a bit for each symbol of the alphabet at each place of each word.
MAX_FORMULA_SYMBOLS = 300
MAX_FORMULA_WORD_SIZE = 1_000
MAX_FORMULA_CELLS = 1_000_000_000
# On trees it predicts so many features, and `bufia` tries so many pairs of classes.
MAX_WEIGHTED_FEATURES = 1_000
MAX_CLASS_PAIRS = 3_000_000
# Few constraints on sisters imply another, so `bufia` would have to keep most of these.
MAX_SISTER_CONSTRAINTS = 2_000_000
# A tree automaton has a cell for each two states. Past the lower number, a path index does instead.
MAX_TREE_STATES, EASY_TREE_STATES = 2_000, 200
MAX_TREE_CONSTRAINTS = 5_000
# Each filler of a tree has its own sites for a gap.
MAX_MOVEMENT_TREE_SIZE = 10_000
MAX_NONCE_WORDS = 10_000
MAX_COOCCURRING = 500
MAX_FEATURES = 500
# A state-merging learner, and the sampler, hold all of their words at once.
MAX_SAMPLE_SIZE = 150_000_000
# The red-blue loop has a row for each state of the prefix tree, and may try any with any other.
MAX_MERGED_PREFIXES = 5_000_000
MAX_MERGING_STEPS = 3_000_000_000
MAX_TABLE_CELLS = 60_000_000
MAX_RUNS = 5_000_000
# A file of stress rules, what its rules may count, and the work of compiling them.
MAX_RULE_TEXT = 20_000
MAX_WEIGHTS = 8
MAX_WINDOW = 6
MAX_COUNTED = 20
MAX_RULE_STEPS = 10_000_000
# A word that is given to a stress system, and the ways of stressing it that are listed.
MAX_SYLLABLES = 1_000
MAX_VARIANTS = 1_000
# To learn stress rules, a word's syllables are the bits of a number.
MAX_LEARNED_SYLLABLES = 30
# Rewrite rules: their symbols, all their segments, one side of a context, and the rules of a file.
MAX_REWRITTEN_SYMBOLS = 500
MAX_SEGMENTS = 3_000
MAX_CONTEXT = 8
MAX_REWRITE_RULES = 500
# What they are learned from: different pairs, the symbols of a form, and the cells of a paradigm.
MAX_PAIRS = 200_000
MAX_FORM_SIZE = 100
MAX_PARADIGM_CELLS = 20_000
# The endings and beginnings that `stress learn` lists.
DEFAULT_AFFIXES, MAX_AFFIXES = 20, 200
# What a picture holds: symbols or nodes of an item, states, and pairs of states that arcs join.
MAX_DRAWN_NODES = 500
MAX_DRAWN_STATES = 100
MAX_DRAWN_ARROWS = 160

# States that an operation on automata may build, unless the user allows more.
DEFAULT_MAX_STATES = 1_000_000
# Past so many, `sample` and `compare` first try to do without the automaton.
EASY_STATES = 40_000
# Steps of search that one listing may take, unless the user gives another budget.
DEFAULT_BUDGET = 5_000_000
# A few tenths of a second: a summary or a notebook's display is not worth a long search.
PREVIEW_BUDGET = 100_000
# Constraints or arcs that `show` lists, and words that `sample` gives, unless asked for more.
DEFAULT_LISTED = 1_000
DEFAULT_SAMPLE_SIZE = 20
# The share of training items that `robust` may treat as exceptions.
DEFAULT_MAX_EXCEPTIONS = 0.02
# A sentence is an exception if it has one fault, and a treebank has long ones.
TREEBANK_MAX_EXCEPTIONS = 0.1
# Constraints, and rejected items, on a page.
DEFAULT_PAGE_LISTED = 20_000
DEFAULT_PAGE_ITEMS = 100
# Entries in each list of a diagnosis, and the widest factors that `classify` tries.
DEFAULT_DIAGNOSED = 20
DEFAULT_MAX_K = 6


class TooManyFactors(LimitExceeded):
    """Of factors or their paths. Not every command has a `-k`, so the message names no option."""


@contextmanager
def advising(
    kind: type[LimitExceeded], advice: str | Sentence, applies: bool = True
) -> Iterator[None]:
    """End a refusal of this kind with the next step, which only the caller's options can give."""
    try:
        yield
    except kind as error:
        if applies:
            error.args += (advice,)
        raise


def item_too_large(where: str) -> LimitExceeded:
    return LimitExceeded(
        f"{where}: this item is over the limit of {MAX_ITEM_SIZE:,} symbols or nodes. "
        "Check that the file has one word a line, or that each tree is closed."
    )


def suggesting_smaller_k(k: int) -> AbstractContextManager[None]:
    """For callers that take a `-k`. Factors of one symbol would say next to nothing."""
    return advising(TooManyFactors, Sentence("Or use a smaller %s.", Option("k")), k > 2)
