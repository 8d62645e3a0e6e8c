"""The constants that the tables of rules share with their kernel."""

# An outcome that is no segment.
DELETED = -1
# What a rule does with its outcome: it replaces the target, or stands after it or before it.
REPLACES, FOLLOWS, PRECEDES = 0, 1, 2
