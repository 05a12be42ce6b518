"""The mixer's own memory: its voices, its scratch buffers, and the record that holds it all."""

from __future__ import annotations

from typing import Any

from akpy.mixer.chains import Chain
from akpy.mixer.layout import Ptr, Record, array, embedded, f32, i16, record
from akpy.mixer.levels import MAX_CHANNELS, Ramp
from akpy.mixer.protocol import BATCH_SLOTS, NOTICE_SLOTS, BatchSlot, Notice, Ring
from akpy.mixer.records import MAX_RATIO, Item, Span, Track
from akpy.mixer.routes import MAX_SENDS, Bus
from akpy.mixer.space import GAME_SENDS, Emitter, Muffling, Reference
from akpy.mixer.taps import Taps

#: The floats in a vector, and so the channels that are filtered at once.
LANES = 16

#: A block is mixed in slices of at most this many frames, so that its buffers stay in the cache.
SLICE = 256

#: The length of a buffer for one slice. Vector loops may write up to one vector past the slice.
ROW = SLICE + LANES

#: The frames that the widest resampling kernel reads on each side.
REACH = LANES * MAX_RATIO // 2

#: Vector loops also read a little outside of the frames that they need.
WINDOW_MARGIN = 256
WINDOW = SLICE * MAX_RATIO + 2 * REACH + 2 * WINDOW_MARGIN

#: Positions and steps are 32.32 fixed point.
ONE = 1 << 32

PHASE_BITS = 9

#: The low-pass and the high-pass of the dry path, and then of the sends.
FILTERS = 4

#: A send that the game has replaced needs its outlet until it has faded.
OUTLETS = 1 + MAX_SENDS + 2 * GAME_SENDS

INT16_SCALE = 1 / 32768

#: What a weight of 1 is in 16 bits. It is negative because 32768 would not fit.
WEIGHT_SCALE = -32768


@record
class Band(Record):
    """The resampling kernel for steps up to `top`: a row of `taps` weights for each phase."""

    top: int
    taps: int
    rows: Ptr[f32]
    int_rows: Ptr[i16]  # the same weights times WEIGHT_SCALE


@record
class Channel(Record):
    gain: Ptr[f32] = array(MAX_CHANNELS)  # into each output: its routing and panning
    target: Ptr[f32] = array(MAX_CHANNELS)
    memory: Ptr[f32] = array(2 * FILTERS)
    last: float  # what last went into the effects
    jump: float  # how far a seek took the source from there
    before: Ptr[f32] = array(REACH)  # the frames that led up to the current span


@record
class Filter(Record):
    """`warp` is the cut-off as tan(pi * Hz / rate). `wet` is 1 when on, so that switching is a ramp too."""

    octave: float
    warp: float
    warp_target: float
    wet: float
    wet_target: float


@record
class Outlet(Record):
    bus: Bus
    gain: float
    target: float


@record
class Strip(Record):
    """All that a voice needs only while it is mixed. It outlives the voice until its tail has rung out."""

    next: Strip
    channel_count: int
    settling: int  # frames until gains and filters are on target
    share: float  # of the way to the targets that this slice covers
    is_filtered: bool
    is_split: bool  # the sends have filters of their own
    is_leaving: bool  # all its gains are on their way to 0
    is_spent: bool  # it is freed once this slice is mixed
    tail_level: float
    mending: int  # frames until a seek's jump has been made up for
    chain: Chain
    outlet_count: int
    outlets: Ptr[Outlet] = array(OUTLETS)  # the dry path, and then the sends
    filters: Ptr[Filter] = array(FILTERS)
    channels: Ptr[Channel] = array(MAX_CHANNELS)


@record
class Voice(Record):
    """A sound that is playing. Without a strip it is virtual, or paused."""

    item: Item
    track: Track
    strip: Strip
    checked: int  # the `Mixer.stirred` at which it was last assessed
    offset: int  # its first frame in this slice
    fresh: bool
    enveloped: bool  # `entry` or `exit` is in use
    exiting: bool
    is_granted: bool  # it should be mixed
    is_spared: bool  # it is in its last declick, and no limit concerns it
    is_paused: bool
    is_asleep: bool
    is_unaimed: bool  # its strip has yet to follow the levels below
    starts_at_level: bool  # a strip that it takes need not fade in
    joins_ramps: bool  # it was placed in music before its levels began to move, as its neighbours were

    span: Span
    position: int
    step: int
    step_target: int
    bending: int  # frames until the step is on target
    repeats: int
    played: float  # frames of the source
    fade_out: float
    next_marker: int
    channel_count: int

    next: Voice  # while it is free
    seat: Seat
    bus: Bus
    stamp: int  # a sum of the revisions of all that its levels come from
    slept_at: float  # on the track's clock
    speed: float
    pitch: float
    pitch_ratio: float
    dry: float
    wet: float
    loudness: float  # as HDR sees it
    serial: int  # these four are for the taps
    told: int  # the last `Cause` for which it was said to be virtual, or -1
    limit: int  # the number of the limit that it last lost to
    is_stopped: bool
    octaves: Ptr[float] = array(FILTERS)
    entry: Ramp = embedded()  # dips, on the track's clock
    exit: Ramp = embedded()


@record
class Seat(Record):
    """A place in the roster of voices, with what a pass over thousands needs without touching them."""

    voice: Voice  # null once it has ended
    wake_frame: int
    rank: int  # -1 if it does not want to be mixed; else twice its priority, plus 1 if the newest yields
    is_limited: bool
    emitter: Emitter  # of a napping 3D voice, which is woken if it comes within this distance
    wake_distance: float


RANKS = 202


@record
class Slab(Record):
    """More voices, linked by `next`, and arrays that are large enough for all."""

    first: Voice
    last: Voice
    roster: Ptr[Seat]
    roster_size: int
    ranking: Ptr[Reference]


@record
class Speaker(Record):
    output: int
    azimuth: float  # degrees clockwise from the front


@record
class Lane(Record):
    """One channel of one strip, waiting to be filtered. `path` is 1 for sends with filters of their own."""

    strip: Strip
    channel: Channel
    path: int
    envelope: Ptr[f32]
    is_last: bool  # of its strip


@record
class LaneFilters(Record):
    """One filter of every lane, side by side."""

    warp: Ptr[f32] = array(LANES)
    warp_factor: Ptr[f32] = array(LANES)
    wet: Ptr[f32] = array(LANES)
    wet_step: Ptr[f32] = array(LANES)
    band: Ptr[f32] = array(LANES)
    low: Ptr[f32] = array(LANES)


@record
class Mixer(Record):
    sample_rate: float
    channels: int
    block_size: int
    max_voices: int
    declick: int  # the frames of every change that has no authored fade
    sides: Ptr[int] = array(MAX_CHANNELS)  # of each output: -1 left, 0 neither, 1 right
    threshold: float  # the gain below which a voice is inaudible
    threshold_revision: int
    speakers: Ptr[Speaker] = array(MAX_CHANNELS)  # those that a sound is panned to, by azimuth
    speaker_count: int
    is_screen: bool  # panning sees the world from in front of it
    listener: Emitter
    obstruction: Muffling
    occlusion: Muffling
    buses: Ptr[Reference]  # each stands after all that it feeds, and the first is the output
    bus_count: int
    has_hdr: int
    bands: Ptr[Band]
    free_strips: Strip
    graphs: Any  # a `Workshop`, from the first post of a graph on

    rows: Ptr[f32]  # one for each lane
    envelopes: Ptr[f32]  # one row for each lane
    effect_rows: Ptr[f32]
    dry_rows: Ptr[f32]
    window: Ptr[f32]
    tile: Ptr[f32]
    block: Ptr[f32]  # interleaved
    powers: Ptr[float] = array(MAX_CHANNELS)
    rank_starts: Ptr[int] = array(RANKS)

    next_block: int  # the first frame of the first block that has not been begun
    unread: int  # frames at the end of `block` that have not been handed out
    now: int  # the first frame of this slice
    frames: int  # in this slice
    stirred: int  # rises whenever anything that levels come from may have changed
    assessed: int  # the `stirred` that the voices were last brought up to
    buses_assessed: int
    moving_until: int

    free_voices: Voice
    roster: Ptr[Seat]  # oldest first
    roster_size: int
    seat_count: int
    vacant_seats: int
    rendered_seats: int  # in this slice
    ranking: Ptr[Reference]
    is_contested: int  # who is mixed must be decided again; a whole word, so that it can be patched
    contests: int
    has_losers: bool
    has_killed: bool
    first_ringing: Strip  # newest first
    first_watched: Track  # the tracks that need a look in every slice, parents first
    last_watched: Track
    first_on_agenda: Track  # those that need one now
    last_on_agenda: Track
    lane_count: int
    lanes: Ptr[Lane] = array(LANES)
    lane_filters: LaneFilters = embedded()

    real: int  # counted while a slice is mixed
    virtual: int
    real_voices: int  # as of the last whole slice
    virtual_voices: int
    stolen: int
    contained: int
    starved: int
    clipped: int
    underruns: int
    lost_markers: int
    taps: Taps = embedded()

    first_unsent: Notice
    last_unsent: Notice
    notices_staged: int  # becomes `notice_ring.written` at the end of the block
    batch_ring: Ring = embedded()
    notice_ring: Ring = embedded()
    batches: Ptr[BatchSlot] = array(BATCH_SLOTS)
    notices: Ptr[Notice] = array(NOTICE_SLOTS)
