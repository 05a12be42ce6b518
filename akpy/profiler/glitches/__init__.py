"""Finds dropouts, clicks, repeated blocks and clipping in a recording."""

from akpy.profiler.glitches.recording import Recording as Recording
from akpy.profiler.glitches.scan import KINDS as KINDS
from akpy.profiler.glitches.scan import Glitch as Glitch
from akpy.profiler.glitches.scan import scan as scan
from akpy.profiler.glitches.scan import time_text as time_text
