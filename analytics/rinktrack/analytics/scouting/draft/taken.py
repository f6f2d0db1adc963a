"""The picks that have been made."""

from pathlib import Path

from rinktrack.analytics.scouting.draft.layouts import read_file
from rinktrack.analytics.scouting.draft.rankings import read_aliases
from rinktrack.analytics.scouting.names import exact_key, find_player, near_duplicates
from rinktrack.core.errors import InputError, warn
from rinktrack.core.table_reader import read_only_sheet


def read_taken(path: Path, players: list[str], aliases: Path | None) -> list[int | None]:
    """Return the index of each pick's player; None stands for someone whom nobody ranked."""
    lists = read_file(path)
    if len(lists) != 1 and (lists or read_only_sheet(path).strip()):
        raise InputError(f"{path}: needs one list of picks, with one name a line")
    picks = sorted(
        (at, n) for one in lists for at, n in zip(one.ranks, one.names, strict=True) if at
    )
    renamed = read_aliases(aliases) if aliases else {}
    taken: list[int | None] = []
    for due, (pick, name) in enumerate(picks, 1):
        if pick != due:
            raise InputError(f"{path}: pick {due} should come next, not {pick:g}; list each once")
        index = _index_of(renamed.get(exact_key(name), name), players, f"{path}, pick {due}")
        if index is not None and index in taken:
            raise InputError(f"{path}, pick {due}: '{name}' is already taken; list each once")
        taken.append(index)
    if set(taken) >= set(range(len(players))):
        raise InputError(f"{path}: takes every ranked player, so there is nothing to forecast")
    return taken


def _index_of(name: str, players: list[str], place: str) -> int | None:
    try:
        return find_player(name, players)
    except InputError:
        alike = [players[i] for i, j in near_duplicates([*players, name]) if j == len(players)]
    if alike:
        raise InputError(
            f"{place}: no ranking has '{name}'; write '{alike[0]}' for that player, "
            "or ? for someone else"
        )
    if name != "?":
        warn(f"{place}: no ranking has '{name}', so the pick takes nobody off the board")
    return None
