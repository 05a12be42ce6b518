"""Makes sense of captures: reports, comparisons, the log, and the story of each post.

`run` arranges a capture's records by time and by subject, and all else reads them from there.
"""
