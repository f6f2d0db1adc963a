"""Made-up games, as the NHL's files and as plain tables of positions."""

import json

import numpy as np
import polars as pl

HOME, AWAY = [1, 2, 3, 4, 5, 30], [11, 12, 13, 14, 15, 40]  # ids and numbers; goalies last
_TEAM_IDS = {"HOM": 1, "AWY": 2}


def play(kind, second, team="HOM", x=None, y=0, period=1, code="1551", **details):
    """One play of api-web.nhle.com. `x` and `y` are feet."""
    place = {} if x is None else {"xCoord": x, "yCoord": y}
    owner = {"eventOwnerTeamId": _TEAM_IDS[team]} if team else {}
    return {
        "typeDescKey": kind,
        "periodDescriptor": {"number": period},
        "timeInPeriod": _clock(second),
        "situationCode": code,
        "homeTeamDefendingSide": "left" if period % 2 else "right",
        "details": owner | place | details,
    }


def _clock(second):
    return f"{second // 60:02}:{second % 60:02}"


def api_file(folder, plays, number=2024020001, whole=True):
    plays = [*plays, play("game-end", 1200, None, period=3)] if whole else plays
    roster = [
        {
            "teamId": _TEAM_IDS[team],
            "playerId": player,
            "sweaterNumber": player,
            "positionCode": "G" if player >= 30 else "C",
            "firstName": {"default": "Player"},
            "lastName": {"default": str(player)},
        }
        for team, players in (("HOM", [*HOME, 6, 7]), ("AWY", AWAY))
        for player in players
    ]
    content = {
        "id": number,
        "gameDate": "2024-10-10",
        "homeTeam": {"id": 1, "abbrev": "HOM"},
        "awayTeam": {"id": 2, "abbrev": "AWY"},
        "rosterSpots": roster,
        "plays": [{"sortOrder": n, "eventId": n} | each for n, each in enumerate(plays)],
    }
    path = folder / f"plays-{number}.json"
    path.write_text(json.dumps(content))
    return path


def shift_file(folder, changed, number=2024020001):
    """Everyone plays the first 100 seconds, except those who have (start, end) pairs given."""
    shifts = {player: [(0, 100)] for player in HOME + AWAY} | changed
    rows = [
        {
            "gameId": number,
            "typeCode": 517,
            "teamAbbrev": "AWY" if player in AWAY else "HOM",
            "playerId": player,
            "period": 1,
            "startTime": _clock(start),
            "endTime": _clock(end),
        }
        for player, spans in shifts.items()
        for start, end in spans
    ]
    path = folder / "shifts.json"
    path.write_text(json.dumps({"data": rows}))
    return path


def scraper_rows(events):
    """Complete rows of hockey_scraper's table from those columns that matter."""
    row = {"Game_Id": 20001, "Date": "2018-10-03", "Period": 1, "Home_Team": "HOM"}
    row |= {"Away_Team": "AWY", "Ev_Team": "HOM", "Ev_Zone": None, "xC": None, "yC": None}
    row |= {"Type": None, "Description": "", "p1_ID": None, "p2_ID": None, "p3_ID": None}
    for side, players in (("Home", HOME), ("Away", AWAY)):
        row |= {f"{side}_Players": 6, f"{side}_Goalie": "G", f"{side}_Goalie_Id": players[-1]}
        for slot, player in enumerate(players, 1):
            row |= {f"{side}Player{slot}": f"P {player}", f"{side}Player{slot}_id": player}
    end = {"Event": "GEND", "Period": 3, "Seconds_Elapsed": 1200, "Ev_Team": None}
    return pl.DataFrame([row | event for event in [*events, end]], infer_schema_length=None)


def scraper_season(path, games, seed=0, skill=None):
    """Two teams of 15 skaters, whose `skill` by id adds to the chance that a shot goes in."""
    rng, plays = np.random.default_rng(seed), 240
    count = games * plays
    lines = {
        side: first + rng.random((count, 15)).argsort(axis=1)[:, :5]
        for side, first in (("Home", 100), ("Away", 200))
    }
    effects = np.zeros(300)
    effects[list(skill or {})] = list((skill or {}).values())
    is_home, index = rng.random(count) < 0.5, np.arange(count) % plays
    edge = (effects[lines["Home"]] - effects[lines["Away"]]).sum(axis=1) * np.where(is_home, 1, -1)
    kind = rng.choice(["SHOT", "MISS", "BLOCK", "HIT", "FAC", "GIVE"], count, p=[0.5] + [0.1] * 5)
    kind = np.where((kind == "SHOT") & (rng.random(count) < 0.06 + edge), "GOAL", kind)
    own = np.where(is_home[:, None], lines["Home"], lines["Away"])
    table = pl.DataFrame(
        {
            "Game_Id": 20001 + np.arange(count) // plays,
            "Period": 1 + index // 80,
            "Seconds_Elapsed": index % 80 * 15 + 5,
            "Event": kind,
            "Ev_Team": np.where(is_home, "HOM", "AWY"),
            "Ev_Zone": np.where(kind == "BLOCK", "Def", "Off"),
            "xC": rng.uniform(35, 85, count) * np.where(is_home, 1, -1),
            "yC": rng.uniform(-25, 25, count),
            **{f"p{n + 1}_ID": own[:, n] for n in range(3)},
            **{f"{s}Player{n + 1}_id": ids[:, n] for s, ids in lines.items() for n in range(5)},
        }
    )
    others = scraper_rows([]).drop(table.columns)
    table.join(others, how="cross", maintain_order="left").write_csv(path)
    return path


def scripted_positions(puck_path, players, rate_hz=30):
    """Sample paths given as (seconds, x, y) corners. `players` maps (team, id) to a path."""
    time_s = np.arange(round(puck_path[-1][0] * rate_hz) + 1) / rate_hz
    tables = []
    for (team, player), path in {(None, None): puck_path, **players}.items():
        when_s, x_m, y_m = np.array(path, float).T
        role = "puck" if team is None else "goalie" if player >= 30 else "skater"
        rows = {"time_s": time_s, "frame": np.arange(len(time_s)) + 1}
        rows |= {"x_m": np.interp(time_s, when_s, x_m), "y_m": np.interp(time_s, when_s, y_m)}
        who = {"team": pl.lit(team, pl.String), "player_id": pl.lit(player, pl.Int64)}
        tables.append(pl.DataFrame(rows).with_columns(role=pl.lit(role), scene=1, **who))
    return pl.concat(tables)


def rush(rate_hz=30):
    """Dark 1 carries out of the zone and passes to 2, who enters two on one and shoots."""
    first = [(0, -14, 0), (2, -3, 0), (6, 19, 0)]
    second = [(0, -9, 6), (2.5, 4, 6), (5, 17, 4), (6, 20, 4)]
    puck = [(0, -13.5, 0), (2, -2.5, 0), (2.5, 4.5, 6), (5, 17.5, 4), (5.4, 26, 0.3), (5.9, 24, -5)]
    players = {("dark", 1): first, ("dark", 2): second, ("dark", 30): [(0, -26, 0)]}
    players |= {("light", 11): [(0, 5, -4), (6, 22, -9)], ("light", 40): [(0, 26.3, 0)]}
    return scripted_positions(puck, players, rate_hz)


def run_folder(folder, positions, **frame_columns):
    """What `rinktrack track` would write, had it seen these positions."""
    from dataclasses import asdict

    from rinktrack.core.rink import NHL
    from rinktrack.pipeline.events import write_events

    frames = positions.select("frame", "time_s", "scene").unique().sort("frame")
    people = positions.filter(pl.col("role") != "puck").drop("scene")
    tables = {
        "frames": frames.with_columns(**frame_columns),
        "tracks": people.with_columns(
            track_id="player_id", jersey="player_id", player_id=pl.col("player_id") + 500
        ),
        "puck": positions.filter(role="puck").select("frame", "time_s", "x_m", "y_m"),
    }
    folder.mkdir()
    for name, table in tables.items():
        table.write_parquet(folder / f"{name}.parquet")
    (folder / "run.json").write_text(json.dumps({"rink": asdict(NHL), "settings": {}}))
    write_events(folder, *tables.values(), NHL, None)
    return folder
