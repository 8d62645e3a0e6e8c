"""Grammars of trees whose labels are bundles of features."""
