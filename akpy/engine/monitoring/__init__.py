"""Lets tools watch the mix, record it, and mute or solo parts of it."""
