"""What `islands` learns: blockers, the evidence on all other labels, and a scorer of paths."""
