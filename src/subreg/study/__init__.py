"""Learning studies: sweeps over targets and learners, and their statistics."""
