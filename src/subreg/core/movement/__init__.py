"""Movement in trees: the traces of Penn-style treebanks, Minimalist derivations, and paths."""
