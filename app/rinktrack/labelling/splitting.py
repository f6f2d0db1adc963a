"""Splitting a labelled set so that no game is in two parts, as Vats et al. (2022) do."""

import random
import re
from collections import defaultdict
from pathlib import Path

import polars as pl

from rinktrack.core.errors import InputError
from rinktrack.core.table_reader import read_table
from rinktrack.evaluation.inputs import find_truths

PARTS = ("train", "val", "test")
PAPER_SHARES = (58, 13, 13)  # its clips
_CLIP_NUMBER = re.compile(r"[-_ ]+(c|clip|part)?[-_ ]?\d{1,3}$", re.IGNORECASE)


def split_by_game(
    labelled_set: str | Path,
    *,
    shares: tuple[float, float, float] = PAPER_SHARES,
    games: str | Path | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """Return `sequence`, `game` and `split`, with about these shares of the clips in each part.

    A clip's game is its name without the closing clip number, unless `games` names a table with
    the columns `sequence` and `game`.
    """
    if min(shares) < 0 or not sum(shares) > 0:
        raise InputError("--shares needs three numbers that are not negative, as in 70 15 15")
    clips: dict[str, list[str]] = defaultdict(list)
    for name, game in _games_of(list(find_truths(Path(labelled_set))), games).items():
        clips[game].append(name)
    wanted = {part: share for part, share in zip(PARTS, shares, strict=True) if share}
    if len(clips) < len(wanted):
        raise InputError(
            f"{labelled_set}: its games ({', '.join(clips)}) cannot fill {len(wanted)} parts; "
            "name the games with --games, or set a share to 0"
        )
    order = sorted(clips)
    random.Random(seed).shuffle(order)
    filled, rows = dict.fromkeys(wanted, 0), []
    for index, game in enumerate(order):
        empty = [part for part in wanted if not filled[part]]
        open_parts = empty if len(empty) >= len(order) - index else list(wanted)
        part = min(open_parts, key=lambda p: (filled[p] + len(clips[game]) / 2) / wanted[p])
        filled[part] += len(clips[game])
        rows += [(name, game, part) for name in clips[game]]
    return pl.DataFrame(rows, ("sequence", "game", "split"), orient="row").sort("sequence")


def _games_of(names: list[str], games: str | Path | None) -> dict[str, str]:
    if games is None:
        return {name: _CLIP_NUMBER.sub("", name).lower() for name in names}
    table = read_table(Path(games), dict.fromkeys(("sequence", "game"), pl.String()))
    stated = dict(table.select("sequence", "game").rows())
    if missing := [name for name in names if name not in stated]:
        raise InputError(f"{games}: has no row for {missing[0]}")
    return {name: stated[name] for name in names}
