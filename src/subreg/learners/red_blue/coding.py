"""How the kernels of the red-blue loop see a machine, and the learners' criteria."""

# A row of the machine is a state, and also the arc that led to it in the prefix tree.
# As a state: its first arc; how many good and bad words end in it; how many good words come to it;
# and the earliest state of the good words' prefix tree that it holds.
FIRST, GOOD, BAD, VISITS, EARLIEST = range(5)
# As an arc: its state's next arc, its symbol, where it leads, and how many good words take it.
NEXT, SYMBOL, TARGET, TAKEN = range(5, 9)
# A red state's place among the red ones. No state has an arc 0, so 0 ends a list of arcs.
RED = 9
FIELDS = 10
NOT_RED = -1

RPNI, EDSM, ALERGIA, FUNCTIONAL = range(4)

# A decision is the place of the red state that the blue one merges into, or one of these.
PROMOTE, UNDECIDED = -1, -2

# The counters that let the loop go on where it stopped.
REDS, DECISIONS, STEPS = range(3)

# The trie of inputs for `functional`, a row for each node in preorder. `PAST` is the first row
# that is not below it, and `OBSERVED` the number of different words that have this input.
DEPTH, INPUT, PAST, OBSERVED = range(4)
