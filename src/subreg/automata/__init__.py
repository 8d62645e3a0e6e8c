"""Acceptors, their operations and sampling; the state-merging learners."""
