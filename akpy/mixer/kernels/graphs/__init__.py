"""Runs graphs, and does what their ports ask for."""
