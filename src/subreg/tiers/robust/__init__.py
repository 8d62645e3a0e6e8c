"""The `robust` learner: bans on classes of symbols, each kept only on statistical evidence."""
