"""Stress systems: rule files, their compiler, and the catalogue."""
