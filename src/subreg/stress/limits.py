"""The stated limits on stress systems. `docs/limits.md` gives the reason for each."""

# A rule file, what its rules may count, and the work of compiling them.
MAX_RULE_TEXT = 20_000
MAX_WEIGHTS = 8
MAX_WINDOW = 6
MAX_COUNTED = 20
MAX_RULE_STEPS = 2_000_000
# A word that is given to a system, and the ways of stressing it that are listed.
MAX_SYLLABLES = 1_000
MAX_VARIANTS = 1_000
