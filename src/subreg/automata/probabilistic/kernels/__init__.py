"""Compiled walks through a machine that has probabilities."""
