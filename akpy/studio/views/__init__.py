"""The views. Each is a module here with `attach(studio)`, and a folder of the same name in `web/views`."""

from attrs import frozen


@frozen
class View:
    name: str
    title: str
    icon: str  # of Material Icons


#: In the order of their tabs.
VIEWS = [
    View("project", "Project", "account_tree"),
    View("audition", "Audition", "headphones"),
    View("graph", "Graphs", "schema"),
    View("profiler", "Profiler", "monitor_heart"),
]
