"""When the fades of a join begin, and how long before its sync point it has to be settled."""

from attrs import frozen

from akpy.engine.music.arrivals import Arrival
from akpy.engine.music.charts import Chart
from akpy.engine.music.parts import Slope
from akpy.model.music import Fades, Join

#: Live, a stream that starts in its middle needs this long to be read and decoded.
_LOOK_AHEAD_SECONDS = 0.25


@frozen
class Moment:
    """When a plan is made. `now` is the soonest time that it can still change."""

    now: float
    rate: int
    declick: int
    is_live: bool

    def rise(self, fades: Fades, sync: float) -> Slope | None:
        if not fades.fade_in.seconds:
            return None
        begins = max(round(sync + fades.fade_in_offset * self.rate), self.now)
        return Slope(begins, self._frames(fades.fade_in.seconds), fades.fade_in.shape)

    def fall(self, fades: Fades, sync: float, latest: float | None = None) -> Slope:
        """With no fade out, a declick ends on the sync point, so that nothing sounds past it."""
        fade, ends, frames = fades.fade_out, float(round(sync)), self.declick
        if fade.seconds:
            ends, frames = round(sync + fades.fade_out_offset * self.rate), self._frames(fade.seconds)
        begins = ends - frames
        if latest is not None and ends > latest:
            begins, ends = min(begins, round(latest) - self.declick), round(latest)
        begins = max(begins, self.now)
        # A sync point that is very near hurries the declick, and one that is now lets it run over.
        shortest = self.declick // 4 if ends > self.now + 1 else self.declick
        return Slope(begins, max(round(ends - begins), shortest), fade.shape)

    def departure(self, chart: Chart, exit_: float, join: Join, sync: float) -> Slope | None:
        """Return how a segment ends if it is left at `sync`, or None if it plays out."""
        is_cut = not join.post_exit and chart.post_exit >= 1
        if sync > exit_ - 0.5 and not is_cut and not join.fades.fade_out.seconds:
            return None
        return self.fall(join.fades, sync, exit_ if is_cut else None)

    def opening(self, arrival: Arrival, sync: float) -> float:
        """Return from when an arrival sounds. If it is cut into, its declick lies before `sync`."""
        chart, join = arrival.chart, arrival.join
        if not chart:
            return sync
        rise, opens = self.rise(join.fades, sync), round(sync) - self.declick
        if arrival.position is None and join.pre_entry:
            opens -= round(chart.pre_entry)
        elif arrival.position is not None and rise:
            return rise.begins
        return max(opens, rise.begins if rise else self.now)

    def lead_out(self, fades: Fades) -> float:
        seconds = fades.fade_out.seconds
        return max(seconds - fades.fade_out_offset, 0.0) * self.rate if seconds else 0.0

    def lead_in(self, fades: Fades, is_paged: bool) -> float:
        """For audio that is cut into."""
        early = max(-fades.fade_in_offset, 0.0) if fades.fade_in.seconds else 0.0
        return (early + _LOOK_AHEAD_SECONDS * (is_paged and self.is_live)) * self.rate

    def lead(self, arrival: Arrival) -> float:
        chart, join = arrival.chart, arrival.join
        if not chart:
            return 0.0
        if arrival.position is not None:
            return self.lead_in(join.fades, chart.is_paged)
        if not join.pre_entry:
            return self.lead_in(Fades(), chart.is_paged and chart.pre_entry > self.rate)
        if join.fades.fade_in.seconds:
            return min(chart.pre_entry, self.lead_in(join.fades, chart.is_paged))
        return chart.pre_entry

    def _frames(self, seconds: float) -> int:
        return max(round(seconds * self.rate), self.declick)
