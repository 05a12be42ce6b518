"""Interactive music. All times here are frames on the clock of one play, and need not be whole."""
