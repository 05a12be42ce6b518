"""The `.ak` language: from a folder of text files to a project, with every fault that is found.

Text goes through `source`, `scanner`, `braces` and `parser` to the generic tree of `syntax`. The
modules under `kinds` give that tree its meaning.
"""

from akpy.dsl.kinds.music.segments import cue_key as cue_key
from akpy.dsl.kinds.music.segments import exit_key as exit_key
from akpy.dsl.loader import Loaded as Loaded
from akpy.dsl.loader import load_project as load_project
