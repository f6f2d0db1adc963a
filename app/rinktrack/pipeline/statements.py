"""What a run's corrections state about its people, checked for contradictions."""

from dataclasses import dataclass, field, replace

from rinktrack.core.people import UNKNOWN
from rinktrack.pipeline.corrections import Correction
from rinktrack.pipeline.editing import Edited
from rinktrack.trackers.people.assignment import Known
from rinktrack.trackers.people.roster import Sides


@dataclass(eq=False)
class _Stated:
    """One person, according to the user."""

    track_ids: list[int]
    names: set[str] = field(default_factory=set)
    numbers: set[int] = field(default_factory=set)


def settle_statements(edited: Edited, sides: Sides) -> Known:
    """Return what is known, by position in `edited.stays`. Give each person one team and role."""
    person_of = {track_id: _Stated([track_id]) for track_id in edited.stays}
    first_with: dict[object, int] = {}
    for track_id, correction in edited.names.items():
        team, number, name = _completed(correction, edited.stays[track_id].team, sides)
        edited.stays[track_id] = replace(edited.stays[track_id], team=team)
        person_of[track_id].names = {name} if name else set()
        person_of[track_id].numbers = set() if number is None else {number}
        # Teammates may share a name, but not a number.
        key = (team, number) if number is not None and team != UNKNOWN else name
        if key:
            _unite(person_of, first_with.setdefault(key, track_id), track_id, edited, correction)
    for (one, other), correction in edited.pairs.items():
        if correction.action == "merge":
            _unite(person_of, one, other, edited, correction)

    index, known = {track_id: row for row, track_id in enumerate(edited.stays)}, Known()
    for (one, other), correction in edited.pairs.items():
        if correction.action == "separate":
            if person_of[one] is person_of[other]:
                problem = (
                    f"other rows make tracks {one} and {other} one person; merge or rename them"
                )
                raise correction.mistake(problem)
            known.apart.append((index[one], index[other]))
    for person in dict.fromkeys(person_of.values()):
        first, *others = (index[track_id] for track_id in person.track_ids)
        known.same += [(first, other) for other in others]
        if person.names:
            (known.name[first],) = person.names
        if person.numbers:
            (known.number[first],) = person.numbers
        if others:
            _share_team_and_role(person, edited)
    return known


def _completed(
    correction: Correction, team: int, sides: Sides
) -> tuple[int, int | None, str | None]:
    """Return the team, number and name, with those that the roster adds to a name."""
    wanted = (correction.name or "").casefold()
    listed = [
        (side, player.number, player.name)
        for side, players in sides.players.items()
        for player in players.values()
        if player.name.casefold() == wanted and correction.number in (None, player.number)
    ]
    return listed[0] if len(listed) == 1 else (team, correction.number, correction.name)


def _unite(
    person_of: dict[int, _Stated], one: int, other: int, edited: Edited, correction: Correction
) -> None:
    person, merged = person_of[one], person_of[other]
    if person is merged:
        return
    for track_id in merged.track_ids:
        for earlier in person.track_ids:
            if (
                frame := edited.stays[earlier].first_frame_with(edited.stays[track_id])
            ) is not None:
                raise correction.mistake(
                    f"tracks {earlier} and {track_id} are both in frame {frame}, "
                    "so they cannot be one person; split one of them first"
                )
    person.track_ids += merged.track_ids
    person_of.update(dict.fromkeys(merged.track_ids, person))
    person.names |= merged.names
    person.numbers |= merged.numbers
    for labels in (person.names, person.numbers):
        if len(labels) > 1:
            both = " and ".join(sorted(map(str, labels)))
            raise correction.mistake(f"makes one person both {both}; name the tracks alike")


def _share_team_and_role(person: _Stated, edited: Edited) -> None:
    """Named tracks decide, and then the longest."""

    def authority(track_id: int) -> tuple[bool, bool, int]:
        stay = edited.stays[track_id]
        return stay.team != UNKNOWN, track_id in edited.names, len(stay.track.frame)

    model = edited.stays[max(person.track_ids, key=authority)]
    for track_id in person.track_ids:
        edited.stays[track_id] = replace(edited.stays[track_id], team=model.team, role=model.role)
