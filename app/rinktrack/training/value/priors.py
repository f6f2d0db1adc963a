"""What hockey says of each model before any data: its features, and which way they may act.

A feature marked + can only raise the probability, and one marked - only lower it.
"""

from rinktrack.analytics.snapshots.holds import ACTIONS

_SHAPE = " ".join(
    f"{team}_{part}_{name}"
    for team in ("own", "opposing")
    for part in ("lead", "rear")
    for name in ("size", "x_m", "y_m", "spread_m")
)
_PLACE = "x_m y_m boards_m speed_mps goalwards_mps sideways_mps goal_m goal_angle"
_NEIGHBOURS = (
    "rival_closing_mps rival_goal_side rival_goal_m mate_m mate_closing_mps mate_goal_side"
    " mate_goal_m"
)
_VIEW = "advantage own_unseen opposing_unseen"
_CONTEXT = f"{_PLACE} {_NEIGHBOURS} {_SHAPE} {_VIEW} attackers defenders"
_TARGET = " ".join(f"to_{name}" for name in f"{_PLACE} {_NEIGHBOURS} attackers defenders".split())
_PASS = (
    "length_m forward across crosses_middle passer_along_mps receiver_along_mps +direct_lane"
    " bank_lane +rim_lane +widest_lane -crowd +margin_m +to_rival_m -to_pressure"
)
_THREAT = (
    "-to_goal_m +to_xg +to_drive_xg +to_goalwards_mps -to_defenders +to_attackers -to_pressure"
    " +to_shot_lane +to_open_net +in_zone +advantage opposing_lead_x_m own_lead_x_m"
)
_EXPOSURE = "+goal_m -x_m +attackers -advantage +pressure boards_m own_rear_x_m opposing_rear_x_m"
_RACE = "-chase_s -behind_teammate_s -behind_rival_s"

_FEATURES = {
    f"action_{action}": f"{_CONTEXT} pressure rival_m xg shot_lane best_lane in_zone score_lead"
    " game_time_s"
    for action in ACTIONS
} | {
    "pass_success": f"{_CONTEXT} {_TARGET} {_PASS} -pressure +rival_m held_s",
    "pass_receiver": f"{_PLACE} {_VIEW} {_TARGET} {_PASS} pressure to_xg to_drive_xg",
    "pass_for": f"{_THREAT} +to_goalie_off_line_m +crosses_middle +direct_lane -crowd",
    "pass_against": f"{_EXPOSURE} +to_goal_m -direct_lane +crowd",
    "move_success": f"{_CONTEXT} -pressure +rival_m -to_pressure +to_rival_m to_boards_m to_x_m",
    "move_for": f"{_THREAT} -goal_m +xg",
    "move_against": _EXPOSURE,
    "dump_in_success": f"{_RACE} {_VIEW} is_own is_carrier is_goalie chaser_x_m chaser_y_m"
    " chaser_forward_mps end_x_m end_y_m x_m y_m",
    "dump_in_for": "+x_m +advantage -behind_rival_s +chaser_forward_mps end_y_m +attackers",
    "dump_in_against": "-x_m -advantage -behind_rival_s -end_x_m",
    "dump_out_success": f"keeper_x_m keeper_y_m -keeper_boards_m -keeper_m +keeper_ahead {_VIEW}"
    " keeper_forward_mps -x_m y_m +pressure goalwards_mps",
    "dump_out_for": "+x_m +advantage +attackers -defenders own_lead_x_m",
    "dump_out_against": "-x_m -advantage -keeper_x_m +keeper_boards_m",
    "shot_for": "+xg -goal_m -goal_angle +open_net +goalie_off_line_m +shot_lane -pressure"
    " -defenders +advantage",
}
# The prior starts from these weights and not from zero: a shot is worth its expected goals.
START_WEIGHTS = {"shot_for": {"xg": 1.0}}
# Goals after an action are too rare to count in a few games, so each scoring model's labels are
# drawn towards the rate whose entropy is its log loss in Murto's Table 2, as if by this many rows.
RATE_ROWS = 150
RATES = {
    "pass_for": 0.0135,
    "pass_against": 0.0077,
    "move_for": 0.0093,
    "move_against": 0.0040,
    "dump_in_for": 0.0045,
    "dump_in_against": 0.0021,
    "dump_out_for": 0.0027,
    "dump_out_against": 0.0051,
}


def directions(model: str) -> dict[str, int]:
    signs = {"+": 1, "-": -1}
    return {word.lstrip("+-"): signs.get(word[0], 0) for word in _FEATURES[model].split()}
