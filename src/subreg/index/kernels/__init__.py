"""The compiled loops. Importing one imports Numba, so callers import them late."""
