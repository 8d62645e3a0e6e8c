"""Symbols, words, trees, reading options, limits and errors."""
