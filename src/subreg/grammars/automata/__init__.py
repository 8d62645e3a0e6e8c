"""The automata of grammars."""
