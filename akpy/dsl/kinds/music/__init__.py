"""Interactive music: segments with their tracks, playlists and music switches."""
