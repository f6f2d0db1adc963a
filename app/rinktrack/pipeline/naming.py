"""The part of the merge that says who each track is."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from rinktrack.core.people import ROLES, TEAMS, UNKNOWN
from rinktrack.pipeline.corrections import Correction
from rinktrack.pipeline.editing import Edited
from rinktrack.pipeline.statements import settle_statements
from rinktrack.trackers.people.assignment import Person, identify
from rinktrack.trackers.people.roster import Listed, Sides
from rinktrack.trackers.people.stays import Stay

_WHO = pl.Schema(
    dict.fromkeys(("track_id", "player_id", "jersey"), pl.Int64)
    | dict.fromkeys(("name", "role", "team"), pl.String)
    | dict.fromkeys(("first_frame", "end_frame"), pl.Int64)
)


@dataclass(frozen=True)
class Told:
    """What the user has said about the people of a run."""

    roster: Sequence[Listed] = ()
    corrections: Sequence[Correction] = ()


def name_people(
    tracks: pl.DataFrame, edited: Edited, roster: Sequence[Listed]
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Return the tracks with who they are, and the club in each kit if that is known."""
    sides = Sides.decide(roster, _numbers_seen(edited, roster))
    known = settle_statements(edited, sides)
    track_ids, stays = list(edited.stays), list(edited.stays.values())
    people = identify(stays, sides.prior, known)
    # A person goes by their first track, so that a correction renumbers nobody else.
    player_ids = {p: min(track_ids[index] for index in p.stays) for p in dict(people)}
    rows = [
        (
            track_id,
            player_ids[person],
            *_labels(person, number, sides),
            *_role_and_team(stay),
            *_labelled_frames(stay, person, number),
        )
        for track_id, stay, (person, number) in zip(track_ids, stays, people, strict=True)
    ]
    is_sure = pl.col("frame").is_between("first_frame", "end_frame", "left")
    named = tracks.join(pl.DataFrame(rows, _WHO, orient="row"), "track_id")
    return named.with_columns(pl.when(is_sure).then(pl.col("jersey", "name"))), sides.clubs


def _labelled_frames(stay: Stay, person: Person, number: int) -> tuple[int, int]:
    if person.is_stated or person.name or number == UNKNOWN:
        return stay.track.frame[0], stay.track.frame[-1] + 1
    frames = stay.frames_wearing(number)
    return frames.start, frames.stop


def _numbers_seen(edited: Edited, roster: Sequence[Listed]) -> set[tuple[int, int]]:
    if not roster:
        return set()
    numbers = {track_id: stay.votes.winner() for track_id, stay in edited.stays.items()}
    number_of = {player.name.casefold(): player.number for player in roster}
    for track_id, said in edited.names.items():
        by_name = number_of.get((said.name or "").casefold(), numbers[track_id])
        numbers[track_id] = by_name if said.number is None else said.number
    seen = {(edited.stays[track_id].team, number) for track_id, number in numbers.items()}
    return {pair for pair in seen if UNKNOWN not in pair}


def _labels(person: Person, number: int, sides: Sides) -> tuple[int | None, str | None]:
    """Return the jersey and the name."""
    listed = sides.players.get(person.team, {}).get(number)
    if listed and (person.is_stated or person.name in (None, listed.name)):
        return number, person.name or listed.name
    is_ruled_out = person.team in sides.players and not person.is_stated
    return None if number == UNKNOWN or is_ruled_out else number, person.name


def _role_and_team(stay: Stay) -> tuple[str | None, str | None]:
    role = None if stay.role == UNKNOWN else ROLES[stay.role]
    return role, None if stay.team == UNKNOWN or role == "official" else TEAMS[stay.team]
