"""Models that are made of constraints, with their evidence, listings and explanations."""
