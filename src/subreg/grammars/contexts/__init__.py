"""Input-sensitive tiers: grammars over a word's overlapping pairs of symbols."""
