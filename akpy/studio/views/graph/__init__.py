"""The graph editor.

`reading` turns a graph's text into a `sheet`, `editing` changes that, and `writing` and `phrases` turn the
change into edits of the text. None of them knows of the page, which talks to `calls`.
"""

from akpy.studio.core import Studio
from akpy.studio.views.graph.calls import Calls


def attach(studio: Studio) -> None:
    calls = Calls(studio)
    studio.hub.serve("graph", calls.graphs, calls.draw, calls.choices, calls.fits, calls.edit, calls.create)
