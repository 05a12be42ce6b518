"""The text of graphs.

`lexer` and `statements` turn a statement into the `tree`. `reader` gives a graph its place among the audio
objects, and `wiring` turns its statements into the flat nodes of the model.
"""
