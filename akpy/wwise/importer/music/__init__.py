"""The interactive music hierarchy."""

from akpy.wwise.importer.context import Converter
from akpy.wwise.importer.music.playlists import playlist
from akpy.wwise.importer.music.segments import segment
from akpy.wwise.importer.music.switches import music_switch

CONVERTERS: dict[str, Converter] = {
    "MusicSegment": segment,
    "MusicPlaylistContainer": playlist,
    "MusicSwitchContainer": music_switch,
}
