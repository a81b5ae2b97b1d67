"""Measure a bundle: how well it finds evidence, and how assistants behave with it."""
