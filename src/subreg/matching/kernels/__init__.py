"""The loops over all steps of a sample."""
