"""The user's cache folder. It stands apart so that a build need not import llvmlite to find it."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("AKPY_CACHE_DIR") or platformdirs.user_cache_dir("akpy", appauthor=False))
