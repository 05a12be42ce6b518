"""For those who come from Wwise: its calls, and an importer for its projects."""
