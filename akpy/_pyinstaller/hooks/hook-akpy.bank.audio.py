"""A game reads audio files for its external sounds, but converts none, so it needs no scipy."""

excludedimports = ["akpy.bank.audio.resample"]
