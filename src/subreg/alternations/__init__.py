"""Ordered rewrite rules: their notation, their meaning, their transducers, and their learning."""
