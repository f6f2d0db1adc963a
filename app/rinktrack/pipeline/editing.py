"""Applying corrections, in order, to the stays of a run. Track ids stay as the user saw them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rinktrack.core.people import ROLES, TEAMS
from rinktrack.pipeline.corrections import Correction
from rinktrack.trackers.people.stays import Stay

_ONE_STAY_GAP_S = 40 / 30  # Vats et al. (2022): longer out of sight means out of view


@dataclass
class Edited:
    """Everything goes by track id."""

    stays: dict[int, Stay]
    names: dict[int, Correction] = field(default_factory=dict)
    pairs: dict[frozenset[int], Correction] = field(default_factory=dict)  # merged or separated
    _joined_to: dict[int, int] = field(default_factory=dict)
    _cuts: set[tuple[int, int]] = field(default_factory=set)

    def apply(self, corrections: Iterable[Correction]) -> None:
        """Applying a correction twice is the same as once."""
        for correction in corrections:
            track_id = self._find(correction.track_id, correction)
            if correction.frame is not None:
                self._split(track_id, correction.frame, correction)
            elif correction.other_id is not None:
                self._pair(track_id, self._find(correction.other_id, correction), correction)
            else:
                self._name(track_id, correction)

    def _find(self, track_id: int, correction: Correction) -> int:
        while track_id in self._joined_to:
            track_id = self._joined_to[track_id]
        if track_id not in self.stays:
            raise correction.mistake(f"the run has no track {track_id}; see tracks.parquet")
        return track_id

    def _name(self, track_id: int, correction: Correction) -> None:
        if correction.team:
            self.stays[track_id] = replace(self.stays[track_id], team=TEAMS.index(correction.team))
        if correction.role:
            self.stays[track_id] = replace(self.stays[track_id], role=ROLES.index(correction.role))
        if correction.name or correction.number is not None:
            self.names[track_id] = correction

    def _split(self, track_id: int, frame: int, correction: Correction) -> None:
        first, last = self.stays[track_id].track.frame[[0, -1]]
        if first < frame <= last:
            new_id = len(self.stays) + len(self._joined_to) + 1
            self.stays[track_id], self.stays[new_id] = self.stays[track_id].split(frame)
            self.pairs[frozenset((track_id, new_id))] = replace(correction, action="separate")
            self._cuts.add((track_id, frame))
        elif (track_id, frame) not in self._cuts:
            raise correction.mistake(
                f"track {track_id} runs from frame {first} to {last}; "
                "give the first frame of its second part"
            )

    def _pair(self, one: int, other: int, correction: Correction) -> None:
        if one == other:
            if correction.action == "separate":
                raise correction.mistake(f"both are track {one}; split it at a frame instead")
            return
        self.pairs[frozenset((one, other))] = correction
        early, late = sorted((one, other), key=lambda track_id: self.stays[track_id].time_s[0])
        before, after = self.stays[early], self.stays[late]
        is_one_stay = 0 < after.time_s[0] - before.time_s[-1] <= _ONE_STAY_GAP_S
        if correction.action == "merge" and is_one_stay and before.scene == after.scene:
            self._join(early, late)

    def _join(self, early: int, late: int) -> None:
        self.stays[early] = self.stays[early].followed_by(self.stays.pop(late))
        self._joined_to[late] = early
        if late in self.names:
            self.names.setdefault(early, self.names.pop(late))
        renamed = {
            frozenset(early if track_id == late else track_id for track_id in pair): correction
            for pair, correction in self.pairs.items()
        }
        self.pairs = {pair: correction for pair, correction in renamed.items() if len(pair) == 2}
