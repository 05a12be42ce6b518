"""The built-in nodes. Each is compiled, and also runs as it stands, so it keeps to what numba knows.

An underscore at the end of a function's name is not part of the node's.
"""
