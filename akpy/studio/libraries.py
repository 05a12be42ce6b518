"""Where the page's libraries are. NiceGUI's package holds them ready built; none of its Python is run."""

from importlib.util import find_spec
from pathlib import Path

#: By the name under which the page finds each in `lib/`.
_FOLDERS = {
    "codemirror": "elements/codemirror/dist",
    "fonts": "static",
}


def library_folders() -> dict[str, Path]:
    """Raise `ImportError` unless all of the extra is installed."""
    nicegui = find_spec("nicegui")
    if nicegui and nicegui.origin and find_spec("aiohttp"):
        folders = {name: Path(nicegui.origin).parent / folder for name, folder in _FOLDERS.items()}
        if all(folder.is_dir() for folder in folders.values()):
            return folders
    raise ImportError("aiohttp or a fitting NiceGUI is missing")
