"""The columns of the game tables. docs/games.md explains each one."""

import polars as pl

FORMAT_VERSION = 1
INFO_FILE = "games.json"
PERIOD_S = 1200
PUCK = "puck"  # a `role` in the positions, beside skater, goalie and official

GAME_TYPES = ("preseason", "regular", "playoffs")
UNBLOCKED_SHOTS = ("goal", "shot", "missed_shot")
SHOT_ATTEMPTS = (*UNBLOCKED_SHOTS, "blocked_shot")
RINK_COLUMNS = ("length_m", "width_m", "goal_line_x_m", "blue_line_x_m")
DUMPS = ("dump_in", "dump_out")


def _columns(kind: pl.DataType, names: str) -> dict[str, pl.DataType]:
    return dict.fromkeys(names.split(), kind)


_TEXT, _FLAG, _REAL = pl.String(), pl.Boolean(), pl.Float64()
_ID, _COUNT = pl.Int64(), pl.Int32()
_WHEN = (
    _columns(_COUNT, "period")
    | _columns(_REAL, "period_time_s time_s")
    | _columns(_ID, "frame scene")
)

GAMES = pl.Schema(
    _columns(_TEXT, "game_id league")
    | _columns(_COUNT, "season")
    | _columns(_TEXT, "game_type")
    | _columns(pl.Date(), "date")
    | _columns(_TEXT, "home_team away_team")
    | _columns(_COUNT, "home_goals away_goals")
    | _columns(_TEXT, "source lineups")
    | _columns(_FLAG, "complete home_starts_right")
    | _columns(_REAL, " ".join(RINK_COLUMNS))
)
EVENTS = pl.Schema(
    _columns(_TEXT, "game_id")
    | _columns(_COUNT, "event_id")
    | _WHEN
    | _columns(_ID, "end_frame")
    | _columns(_REAL, "duration_s")
    | _columns(_COUNT, "sequence possession")
    | _columns(_TEXT, "type detail outcome")
    | _columns(_FLAG, "success penalty_shot derived")
    | _columns(_REAL, "confidence")
    | _columns(_TEXT, "team opponent")
    | _columns(_FLAG, "is_home")
    | _columns(_ID, "player_id other_player_id assist1_id assist2_id track_id other_track_id")
    # Turned so that `team` attacks +x; the rink_ columns are as the positions have them.
    | _columns(_REAL, "x_m y_m end_x_m end_y_m rink_x_m rink_y_m rink_end_x_m rink_end_y_m")
    | _columns(_COUNT, "attack_sign")
    | _columns(_TEXT, "direction zone")
    | _columns(_REAL, "speed_mps source_xg")
    | _columns(_COUNT, "penalty_minutes attackers defenders skaters_seen")
    | _columns(_COUNT, "home_score away_score score_lead home_skaters away_skaters")
    | _columns(_TEXT, "strength")
    | _columns(_FLAG, "home_net_empty away_net_empty impossible_lineup")
    | _columns(pl.List(_ID), "home_on_ice away_on_ice")
)
POSITIONS = pl.Schema(
    _columns(_TEXT, "game_id")
    | _WHEN
    | _columns(_ID, "clip track_id player_id jersey")
    | _columns(_TEXT, "team role")
    | _columns(_REAL, "x_m y_m vx_mps vy_mps")
    | _columns(_COUNT, "attack_sign")
    | _columns(_FLAG, "interpolated")
)
SHIFTS = pl.Schema(
    _columns(_TEXT, "game_id")
    | _columns(_COUNT, "period")
    | _columns(_REAL, "start_s end_s")
    | _columns(_TEXT, "team")
    | _columns(_ID, "player_id")
)
PLAYERS = pl.Schema(
    _columns(_TEXT, "game_id team")
    | _columns(_ID, "player_id")
    | _columns(_TEXT, "name")
    | _columns(_ID, "jersey")
    | _columns(_TEXT, "role position")
)
TABLES = {
    "games": GAMES,
    "events": EVENTS,
    "positions": POSITIONS,
    "shifts": SHIFTS,
    "players": PLAYERS,
}


def shaped(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Return exactly the columns of `schema`; those that the table lacks are null."""
    present = set(table.columns)
    return table.with_columns(
        (pl.col(name) if name in present else pl.lit(None)).cast(kind).alias(name)
        for name, kind in schema.items()
    ).select(schema.names())
