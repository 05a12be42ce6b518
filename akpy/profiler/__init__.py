"""Tools that show what a game sounded like, and why."""
