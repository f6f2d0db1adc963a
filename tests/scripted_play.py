"""A few seconds of scripted play as a games folder, so that every answer is known."""

import numpy as np
import polars as pl

from rinktrack.analytics import Games, schema
from rinktrack.analytics.ingesting import ingest

# Times, then x and y. Blue attacks +x: 1 carries and banks the puck to 2, who passes to 3 in the
# slot, whose pass back is cut off by Red's 12.
_PLAYERS = {
    1: ([0, 2, 9], [-12, -4, 4], [7, 7, 7]),
    2: ([0, 3, 5, 9], [-1, 8, 16, 17], [7, 7, 7, 7]),
    3: ([0, 5.6, 9], [0, 23, 23], [-6, -1, -1]),
    4: ([0, 9], [-20, 9], [-5, -5]),
    11: ([0, 3, 9], [3, 2, 10], [5, 6.5, 2]),
    12: ([0, 7.4, 9], [12, 17, 13], [-9, -3, -3]),
    30: ([0, 9], [26.5, 26.5], [0, 0]),
}
_PUCK = (
    [0, 2, 2.5, 3, 5, 5.6, 7, 7.4, 9],
    [-12, -4, 2, 8, 16, 23, 23, 17, 13],
    [7, 7, 12.9, 7, 7, -1, -1, -3, -3],
)


def scripted_positions(rate_hz=30, sign=1):
    time_s = np.arange(9 * rate_hz + 1) / rate_hz

    def rows(path, **facts):
        x_m, y_m = (sign * np.interp(time_s, path[0], axis) for axis in path[1:])
        frames = {"frame": np.arange(len(time_s)) + 1, "time_s": time_s, "x_m": x_m, "y_m": y_m}
        return pl.DataFrame(frames).with_columns(**{k: pl.lit(v) for k, v in facts.items()})

    players = [
        rows(
            path,
            player_id=number,
            role="goalie" if number == 30 else "skater",
            team="Blue" if number < 10 else "Red",
            attack_sign=sign if number < 10 else -sign,
        )
        for number, path in _PLAYERS.items()
    ]
    return pl.concat([*players, rows(_PUCK, role="puck")], how="diagonal")


def games_of(positions, folder):
    folder.mkdir(parents=True, exist_ok=True)
    positions.write_parquet(folder / "play.parquet")
    return ingest(folder / "play.parquet", folder / "games").games


def changed(games, **tables):
    return Games(
        {name: tables.get(name, games.scan(name)).lazy() for name in schema.TABLES}, "play"
    )
