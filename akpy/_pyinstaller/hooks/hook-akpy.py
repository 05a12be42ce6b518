"""Leaves the builder and the compilers out of a game. `--hidden-import` brings either back."""

excludedimports = ["akpy.builder", "akpy.mixer.compiler", "numba"]
