"""The link through which the studio works inside a running game.

`server` admits one studio, whose requests `wire` carries to a `console`. The studio asks and the game only
answers, so nothing piles up for a studio that is slow. `registry` says which games there are.
"""
