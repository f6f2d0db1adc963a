"""Every frame's timestamp, read without decoding, so that a seek lands on a known frame number."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile
from typing import Self

import av
import numpy as np
from av.container import InputContainer

from rinktrack.core.arrays import Ints
from rinktrack.cv.video.decoding import packets_of

_MAX_REORDERING_S = 2


@dataclass(frozen=True, eq=False)
class Index:
    stamps: Ints  # of frame 1, 2 and so on, in ticks
    key_stamps: Ints  # of the frames at which decoding can start
    tick_s: float

    @classmethod
    def of(
        cls, packets: Iterable[av.Packet], first_decoded: Sequence[int | None], tick_s: float
    ) -> Self | None:
        """Return None if packets cannot number the frames, as in raw or joined recordings."""
        rows = [(packet.pts, packet.is_keyframe) for packet in packets if not packet.is_discard]
        if not rows or None in first_decoded or any(stamp is None for stamp, _ in rows):
            return None
        stored, is_key = np.array(rows, np.int64).T
        stamps = np.sort(stored[stored >= first_decoded[0]])
        is_regular = (
            np.diff(stored).min(initial=0) * tick_s > -_MAX_REORDERING_S
            and (np.diff(stamps) > 0).all()
            and np.array_equal(stamps[: len(first_decoded)], np.array(first_decoded))
        )
        return cls(stamps, np.sort(stored[is_key > 0]), tick_s) if is_regular else None

    def time_of(self, number: int) -> float:
        return float(self.stamps[number - 1] - self.stamps[0]) * self.tick_s

    def number_of(self, stamp: int) -> int:
        return int(np.searchsorted(self.stamps, stamp, "right"))

    def packets_from(
        self, number: int, container: InputContainer, stream: av.VideoStream
    ) -> Iterator[av.Packet]:
        """Yield the packets of a freshly opened file, from the last key frame up to `number`."""
        keys = self.key_stamps[self.key_stamps <= self.stamps[number - 1]].tolist()
        if len(keys) < 2:
            return packets_of(container, stream)
        # A container without an index of its own, such as MPEG-TS, may land too late.
        for stamp in (keys[-1], keys[-2], keys[0] - round(_MAX_REORDERING_S / self.tick_s)):
            with suppress(av.FFmpegError):
                container.seek(stamp, stream=stream)
            packets = packets_of(container, stream)
            landed = next(packets, None)
            if landed is not None and (landed.pts == keys[-1] or (landed.pts or 0) <= keys[-2]):
                break
        every = chain([] if landed is None else [landed], packets)
        return dropwhile(lambda packet: packet.pts != keys[-1], every)
