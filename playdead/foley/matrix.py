"""The matrix: a movement sounds different according to the one before it."""

import akpy
from playdead.library import Part


class Matrix(Part):
    """Chooses an event by the previous key and the current one."""

    def __init__(self, game_object: akpy.GameObject, character: str) -> None:
        super().__init__(game_object, character)
        self._previous: str | None = None

    @property
    def previous(self) -> str | None:
        return self._previous

    def choose(self, key: str) -> str | None:
        """Return the event for `key`, or None for silence, and make `key` the previous one."""
        self._follow()
        column, cells = self._role.columns[key]
        previous, self._previous = self._previous, column.key
        return column.default if previous is None else cells.get(previous, column.default)

    def play(self, key: str) -> str | None:
        """Choose, and post what was chosen."""
        sound = self.choose(key)
        if sound:
            self._attempt(self._game_object.post_event, sound)
        return sound

    def reset(self) -> None:
        """Forget the previous key, so that the next one takes its column's default."""
        self._previous = None
