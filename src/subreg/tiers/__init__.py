"""Factors, constraints and grammars; the path index; the tier learners."""
