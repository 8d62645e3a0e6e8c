"""Boolean formulas over the factors of words: their meaning, notation, automata and model."""
