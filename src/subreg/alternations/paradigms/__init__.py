"""Affixes, underlying stems and rules from a table of surface forms."""
