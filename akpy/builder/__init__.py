"""From a project's folder to its banks."""

from akpy.builder.audio import Progress as Progress
from akpy.builder.steps import BuildResult as BuildResult
from akpy.builder.steps import build as build
from akpy.builder.steps import build_loaded as build_loaded
from akpy.builder.steps import check as check
from akpy.builder.watching import ProjectWatcher as ProjectWatcher
