"""Models, listings and verdicts as text, JSON and tables."""
