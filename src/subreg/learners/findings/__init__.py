"""The findings of a lexicon: its long-distance patterns, each stated once and whole."""
