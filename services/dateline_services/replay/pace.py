"""When each document is due."""

from dataclasses import dataclass

# After a stall, no more than this is made up for at once.
_MAX_CATCH_UP_SECONDS = 1.0


@dataclass
class Pace:
    """`rate` is documents a second, and `speed` a multiple of the original pace. With both, the slower one holds."""

    rate: float | None = None
    speed: float | None = None
    _due: float | None = None
    _published: float | None = None

    def due(self, published: float | None, now: float) -> float:
        gap = 1 / self.rate if self.rate else 0.0
        if self.speed and published is not None:
            gap = max(gap, (published - (published if self._published is None else self._published)) / self.speed)
            self._published = published
        self._due = now if self._due is None else max(self._due + gap, now - _MAX_CATCH_UP_SECONDS)
        return self._due
