"""Plays graphs: ties each compiled program's ports to the game, and to the sounds that it starts."""
