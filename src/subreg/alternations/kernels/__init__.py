"""Compiled loops that rewrite words, and compare them with surface forms."""
