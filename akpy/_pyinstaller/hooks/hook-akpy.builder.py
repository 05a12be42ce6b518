"""Brings back what a game does without."""

hiddenimports = ["akpy.bank.audio.resample"]
