"""Measure how often a bundle finds the passages that its owner expects."""
