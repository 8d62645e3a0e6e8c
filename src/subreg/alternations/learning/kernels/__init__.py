"""Compiled loops that find where a change applies."""
