"""Finds dropouts, clicks, repeated blocks and clipping in a recording."""

from akpy.profiler.glitches.recording import Recording
from akpy.profiler.glitches.scan import KINDS, Glitch, scan, time_text

__all__ = ["KINDS", "Glitch", "Recording", "scan", "time_text"]
