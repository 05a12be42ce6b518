"""Writes what an engine does into a capture."""
