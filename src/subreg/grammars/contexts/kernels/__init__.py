"""Inner loops of the grammars with contexts."""
