"""What the demos' windows share: the keyboard, the boy's figure and the overlay."""

import os

# pygame reads this as it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
