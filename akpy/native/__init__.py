"""Machine code, whatever it does: which processor it is for, where it is kept, and how it is loaded."""
