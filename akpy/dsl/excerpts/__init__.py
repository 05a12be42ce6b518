"""Loads only what an edit has reached, with nothing to go by but an outline from an earlier process."""
