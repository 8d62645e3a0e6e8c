"""The kinds of tier grammar, their listings, and their automata."""
