"""From a project's folder to its banks."""

from akpy.builder.audio import Progress
from akpy.builder.steps import BuildResult, build, build_loaded, check
from akpy.builder.watching import ProjectWatcher

__all__ = ["BuildResult", "Progress", "ProjectWatcher", "build", "build_loaded", "check"]
