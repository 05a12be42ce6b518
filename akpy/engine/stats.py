"""The counts that an engine gives of itself."""

from attrs import frozen

from akpy.engine.core import Core


@frozen
class Stats:
    """What `Engine.stats` returns. The counts of faults and of stolen voices run from the engine's start."""

    real_voices: int
    virtual_voices: int
    stolen_voices: int
    underruns: int
    clipped: int
    contained: int
    lost_markers: int
    instances: int
    media_bytes: int
    streams: int
    starved: int


def stats_of(core: Core) -> Stats:
    director = core.director
    state = director.mixer.state
    streams, stream_bytes = director.streams.census()
    return Stats(
        real_voices=state.real_voices,
        virtual_voices=state.virtual_voices,
        stolen_voices=state.stolen,
        underruns=state.underruns,
        clipped=state.clipped,
        contained=state.contained,
        lost_markers=state.lost_markers,
        instances=len(director.stage.instances),
        media_bytes=core.catalog.audio.memory_bytes() + stream_bytes,
        streams=streams,
        starved=state.starved,
    )
