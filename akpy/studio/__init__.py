"""The studio: a local web page for a project, whose `.ak` files stay the one source of truth.

`server` and `guards` bring the page to `hub`, through which it calls the `views`. Those read the project
from `workspace`, and change it through `documents`. The page itself is under `web`.
"""
