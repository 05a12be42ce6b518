"""Tells PyInstaller, through an entry point, where akpy's hooks are."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent / "hooks")]
