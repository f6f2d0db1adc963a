"""Which frames each network looks at, and where the stretches of a run begin."""

from dataclasses import dataclass
from typing import Self

from rinktrack.pipeline.settings import RunSettings

LEAD_IN_LOOKS = 2  # before a stretch, from which the camera's motion into it is told


@dataclass(frozen=True)
class Pace:
    """Each field is a period in frames. Going by frame numbers makes a stretch repeatable."""

    people: int
    puck: int
    lines: int
    numbers: int
    stretch: int

    @classmethod
    def of(cls, settings: RunSettings, fps: float, boxes_given: bool) -> Self:
        def period(seconds: float, unit: int = 1) -> int:
            return max(round(seconds * fps / unit), 1) * unit

        people = 1 if boxes_given else period(1 / settings.looks_hz)
        return cls(
            people,
            period(1 / settings.puck.looks_hz),
            period(1 / settings.rink.key_frames_hz, people),
            period(1 / settings.jersey.readings_hz, people),
            period(settings.piece_s, people),
        )

    def stretch_of(self, frame: int) -> int:
        return (frame - 1) // self.stretch

    def frames_of(self, stretches: range) -> range:
        return range(stretches.start * self.stretch + 1, stretches.stop * self.stretch + 1)


def is_due(frame: int, period: int) -> bool:
    return (frame - 1) % period == 0
