"""The render path, and the functions through which Python enters the mixer."""

from akpy.mixer.kernels.assessing import assess
from akpy.mixer.kernels.balance import assess_buses, duck, move_hdr_windows
from akpy.mixer.kernels.buses import mix_buses
from akpy.mixer.kernels.commands import take_batches
from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.kernels.geometry import measure
from akpy.mixer.kernels.graphs.running import run_graphs
from akpy.mixer.kernels.lanes import flush_lanes, ring_out
from akpy.mixer.kernels.limits import contest
from akpy.mixer.kernels.lookahead import look_ahead, next_awake
from akpy.mixer.kernels.metering import begin_taps, tap_block
from akpy.mixer.kernels.naps import wake_the_approaching
from akpy.mixer.kernels.rendering import render_voice
from akpy.mixer.kernels.rings import collect, publish, submit
from akpy.mixer.kernels.scheduler import attend_watched, prune_watched, work_agenda
from akpy.mixer.kernels.tapping import get_word, put_word
from akpy.mixer.kernels.voices import close_ranks
from akpy.mixer.layout import Ptr, f32
from akpy.mixer.protocol import COMMANDS_PER_BLOCK
from akpy.mixer.state import SLICE, Mixer


@kernel
def assess_awake(mixer: Mixer) -> None:
    """Bring buses and voices up to date before any is mixed, so that limits act in this very slice."""
    mixer.assessed = mixer.stirred
    assess_buses(mixer)
    for index in range(mixer.seat_count):
        seat = mixer.roster[index]
        if seat.voice and seat.wake_frame < mixer.now + mixer.frames:
            assess(mixer, seat.voice)


@kernel
def hold_contest(mixer: Mixer) -> None:
    if mixer.is_contested:
        contest(mixer)
    if mixer.has_killed:
        mixer.has_killed = False
        attend_watched(mixer)


@kernel
def render_voices(mixer: Mixer) -> None:
    """Render in rounds, as the end of one voice can start another, which then has to win its place."""
    mixer.real = mixer.virtual = 0
    end = mixer.now + mixer.frames
    while mixer.rendered_seats < mixer.seat_count:
        count = mixer.seat_count
        hold_contest(mixer)
        near = next_awake(mixer, next_awake(mixer, mixer.rendered_seats - 1))
        middle = next_awake(mixer, near)
        for index in range(mixer.rendered_seats, count):
            seat = mixer.roster[index]
            if seat.voice and seat.wake_frame < end:
                near, middle = middle, look_ahead(mixer, near, middle)
                render_voice(mixer, seat.voice, index)
                if mixer.first_on_agenda:
                    work_agenda(mixer)
            elif seat.voice:
                mixer.virtual += 1
            mixer.rendered_seats = index + 1
    mixer.rendered_seats = 0
    mixer.real_voices, mixer.virtual_voices = mixer.real, mixer.virtual


@kernel
def mix_slice(mixer: Mixer, target: Ptr[f32]) -> None:
    if mixer.now <= mixer.moving_until:
        mixer.stirred += 1
    assess_buses(mixer)
    attend_watched(mixer)
    if mixer.graphs:
        run_graphs(mixer, mixer.graphs)
        work_agenda(mixer)
    duck(mixer)
    wake_the_approaching(mixer)
    if mixer.assessed != mixer.stirred:
        assess_awake(mixer)
    if mixer.has_hdr and move_hdr_windows(mixer):
        assess_awake(mixer)

    ring_out(mixer)
    render_voices(mixer)
    if mixer.lane_count:
        flush_lanes(mixer)
    mix_buses(mixer, target)

    if 2 * mixer.vacant_seats > mixer.seat_count:
        close_ranks(mixer, mixer.roster)
    prune_watched(mixer)
    mixer.now += mixer.frames


@kernel
def mix_block(mixer: Mixer, target: Ptr[f32]) -> None:
    mixer.next_block += mixer.block_size
    began = begin_taps(mixer)
    take_batches(mixer, COMMANDS_PER_BLOCK)
    start = 0
    while start < mixer.block_size:
        # Graphs step where the engine's clock is a multiple of a slice, so slices have to begin there.
        mixer.frames = min(SLICE - (mixer.now % SLICE if mixer.graphs else 0), mixer.block_size - start)
        mix_slice(mixer, target + start * mixer.channels)
        start += mixer.frames
    tap_block(mixer, target, began)
    publish(mixer)


@kernel
def render(mixer: Mixer, target: Ptr[f32], frames: int, until_notice: int) -> int:
    """Write interleaved frames, and return how many.

    With `until_notice`, return before mixing a block while there are notices to be read, so that
    the director acts at the same frames however the output is split.
    """
    size, channels = mixer.block_size, mixer.channels
    done = 0
    while done < frames:
        if mixer.unread == 0:
            if until_notice and mixer.notices_staged != mixer.notice_ring.read[0]:
                break
            is_whole = frames - done >= size
            mix_block(mixer, target + done * channels if is_whole else mixer.block)
            if is_whole:
                done += size
                continue
            mixer.unread = size
        count = min(mixer.unread, frames - done)
        rest = mixer.block + (size - mixer.unread) * channels
        for sample in range(count * channels):
            target[done * channels + sample] = rest[sample]
        mixer.unread -= count
        done += count
    return done


@kernel
def drain(mixer: Mixer) -> None:
    """Run all batches now, and publish their notices. Only while there is no audio thread."""
    take_batches(mixer, 1 << 60)
    publish(mixer)


ENTRIES = (submit, collect, drain, render, measure, get_word, put_word)
