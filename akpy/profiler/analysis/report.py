"""What stands out in a capture."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from akpy.profiler.analysis.run import COUNTERS, Run, decibels, grouped
from akpy.profiler.analysis.tables import Table, amount_text, clock_text, table

#: For fields of `status`: a title, a unit, and the factor to that unit.
GAUGES = {
    "real_voices": ("real voices", "", 1),
    "virtual_voices": ("virtual voices", "", 1),
    "instances": ("posts playing", "", 1),
    "load": ("load", "%", 100),
    "peak_load": ("load of one block", "%", 100),
    "media_bytes": ("audio in memory", "bytes", 1),
    "streams": ("streams", "", 1),
    "commands": ("commands in one update", "", 1),
    "batches": ("batches queued", "", 1),
}

#: A stream belongs in memory if it starts this often in all, and this often in a minute.
_OFTEN, _OFTEN_A_MINUTE = 10, 1

COST = (
    "Cost is an estimate: a sound's seconds as a real voice times its channels, as a share of that for all "
    "sounds. Pitch, filters, effects, graphs and decoding are not counted."
)


@frozen
class Peak:
    name: str
    value: float
    unit: str
    time: float


@frozen
class Fault:
    """`time` is that of the first."""

    kind: str
    text: str
    count: int
    time: float


@frozen
class Cost:
    sound: str
    plays: int
    mixed_seconds: float
    share: float


@frozen
class Unplayed:
    sound: str
    bank: str
    bytes: int
    is_streamed: bool


@frozen
class BusyStream:
    sound: str
    plays: int
    plays_a_minute: float
    bytes: int


@frozen
class Stolen:
    """`by` is the commonest cause, and `time` that of the first."""

    sound: str
    count: int
    by: str
    time: float


@frozen
class Report:
    seconds: float
    damage: str | None
    posts: int
    voices: int
    peaks: list[Peak]
    bus_peaks: list[Peak]
    faults: list[Fault]
    costliest: list[Cost]
    most_stolen: list[Stolen]
    busy_streams: list[BusyStream]
    never_played: list[Unplayed]


def report_of(run: Run) -> Report:
    started = run.voices[run.voices["is_started"]]
    plays = {sound: int(count) for sound, count in run.tally(started["sound"]).items()}
    unplayed = [
        Unplayed(sound, row["bank"], row["bytes"], row["is_streamed"])
        for sound, row in run.sounds.items()
        if sound not in plays
    ]
    return Report(
        seconds=run.end - run.start,
        damage=run.capture.fault,
        posts=len(run.capture.table("post", change="posted")),
        voices=len(started),
        peaks=list(_peaks(run)),
        bus_peaks=sorted(_bus_peaks(run), key=lambda peak: -peak.value),
        faults=sorted(_faults(run), key=lambda fault: fault.time),
        costliest=_costs(run, plays),
        most_stolen=sorted(_stolen(run), key=lambda stolen: -stolen.count),
        busy_streams=sorted(_busy_streams(run, plays), key=lambda stream: -stream.plays),
        never_played=sorted(unplayed, key=lambda sound: (-sound.bytes, sound.sound)),
    )


def _peaks(run: Run) -> Iterator[Peak]:
    status = run.capture.table("status")
    for field, (name, unit, factor) in GAUGES.items() if len(status) else ():
        values = np.nan_to_num(status[field])
        at = int(np.argmax(values))
        yield Peak(name, values[at].item() * factor, unit, int(status["frame"][at]) / run.rate)


def _bus_peaks(run: Run) -> Iterator[Peak]:
    for (bus,), rows in run.split("level", "bus").items():
        peaks = np.nan_to_num(rows["peak"])
        at = int(np.argmax(peaks))
        yield Peak(run.name(bus), float(decibels(peaks[at])), "dB", int(rows["frame"][at]) / run.rate)


def _faults(run: Run) -> Iterator[Fault]:
    for counter, text in COUNTERS.items():
        times, steps = run.rises(counter)
        if len(times):
            yield Fault(counter, text, int(steps.sum()), float(times[0]))
    frames: dict[tuple[str, str], list[int]] = {}
    for row in run.capture.rows("message"):
        frames.setdefault((row["severity"], str(row["text"])), []).append(row["frame"])
    for (severity, text), each in frames.items():
        yield Fault(severity, text, len(each), min(each) / run.rate)


def _costs(run: Run, plays: dict[str, int]) -> list[Cost]:
    mixed = run.tally(run.voices["sound"], run.voices["mixed"])
    costs = {sound: each * run.sounds.get(sound, {}).get("channels", 1) for sound, each in mixed.items()}
    total = sum(costs.values())
    found = [
        Cost(sound, plays.get(sound, 0), mixed[sound], cost / total) for sound, cost in costs.items() if cost
    ]
    return sorted(found, key=lambda cost: -cost.share)


def _stolen(run: Run) -> Iterator[Stolen]:
    causes = {"threshold": "the volume threshold", "graph": "its graph's limit"}
    by_sound: dict[str, list[Stolen]] = {}
    steals = run.ordered("voice", change="stolen")
    for (sound, reason, limit), rows in grouped(steals, "sound", "reason", "limit").items():
        by = f"the limit of {run.name(limit)}" if limit else causes.get(run.name(reason), run.name(reason))
        part = Stolen(run.name(sound), len(rows), by, int(rows["frame"][0]) / run.rate)
        by_sound.setdefault(part.sound, []).append(part)
    for name, parts in by_sound.items():
        by = max(parts, key=lambda part: part.count).by
        yield Stolen(name, sum(part.count for part in parts), by, min(part.time for part in parts))


def _busy_streams(run: Run, plays: dict[str, int]) -> Iterator[BusyStream]:
    minutes = max(run.end - run.start, 1e-3) / 60
    for sound, row in run.sounds.items():
        count = plays.get(sound, 0)
        if row["is_streamed"] and count >= max(_OFTEN, _OFTEN_A_MINUTE * minutes):
            yield BusyStream(sound, count, count / minutes, row["bytes"])


def report_tables(report: Report, most: int) -> list[Table]:
    """No list has more than `most` rows."""

    def peak_cells(peak: Peak) -> list[str]:
        return [peak.name, amount_text(peak.value, peak.unit), clock_text(peak.time)]

    totals = [
        ("length", clock_text(report.seconds)),
        ("posts", f"{report.posts:,}"),
        ("voices", f"{report.voices:,}"),
    ]
    idle_bytes = sum(each.bytes for each in report.never_played if not each.is_streamed)
    return [
        table("Capture", ["", ">"], totals, list, len(totals), note=report.damage or ""),
        table(
            "Underruns and errors",
            ["", ">count", ">first at"],
            report.faults,
            lambda each: [
                each.text if each.kind in COUNTERS else f"{each.kind}: {each.text}",
                f"{each.count:,}",
                clock_text(each.time),
            ],
            most,
        ),
        table("Peaks", ["", ">peak", ">at"], report.peaks, peak_cells, len(GAUGES)),
        table("Bus levels", ["bus", ">peak", ">at"], report.bus_peaks, peak_cells, most),
        table(
            "Costliest sounds",
            ["sound", ">plays", ">mixed", ">cost"],
            report.costliest,
            lambda each: [
                each.sound,
                f"{each.plays:,}",
                amount_text(each.mixed_seconds, "s"),
                amount_text(100 * each.share, "%"),
            ],
            most,
            note=COST,
        ),
        table(
            "Most stolen",
            ["sound", ">times", "mostly by", ">first at"],
            report.most_stolen,
            lambda each: [each.sound, f"{each.count:,}", each.by, clock_text(each.time)],
            most,
        ),
        table(
            "Streams that belong in memory",
            ["sound", ">plays", ">a minute", ">decoded"],
            report.busy_streams,
            lambda each: [
                each.sound,
                f"{each.plays:,}",
                f"{each.plays_a_minute:,.1f}",
                amount_text(each.bytes, "bytes"),
            ],
            most,
            note=f"Each started at least {_OFTEN} times, and once a minute. Give it `stream = false`.",
        ),
        table(
            "Never played",
            ["sound", "bank", ">decoded"],
            report.never_played,
            lambda each: [
                each.sound,
                each.bank,
                "streamed" if each.is_streamed else amount_text(each.bytes, "bytes"),
            ],
            most,
            note=f"Only loaded banks count. Those in memory come to {amount_text(idle_bytes, 'bytes')}.",
        ),
    ]
