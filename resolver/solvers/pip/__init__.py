"""Solving the whole dependency tree for one build on one target."""
