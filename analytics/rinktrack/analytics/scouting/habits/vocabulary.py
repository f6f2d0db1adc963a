"""The paper's 30 habits in 7 skill sets, and its 17 microstats."""

from rinktrack.core.cells import column_name

SKILL_SETS = {
    "skating": {
        "edgework_outside": "Gets onto the outside edges without effort",
        "backwards_skating": "Pivots without crossing over, and keeps grip going backwards",
        "stride_recovery": "Brings the pushing leg back under the body",
        "skating_mechanics": "Bends the knees, with shoulders, knees and toes in line",
        "crossovers": "Crosses over with the puck to turn or gain speed",
        "shouldering_speed": "Carries speed through turns and into the next play",
        "feet_in_motion": "Keeps skating after a cutback or a catch, and pulls away",
    },
    "puck_reception": {
        "catching_puck_in_hip_pocket": "Takes passes beside the body",
        "dynamic_catch": "Takes passes with open feet, in a weight shift or crossover",
        "getting_off_the_boards": "Collects the puck at the wall ready to leave it",
    },
    "stickhandling": {
        "loading_puck_to_hip_pocket": "Brings the puck beside the body to attack",
        "underhandling_of_puck": "Touches the puck no more than needed",
        "handedness_versatility": "Makes plays on forehand and backhand",
        "deception_with_puck": "Draws opponents in, or sells a play that is not coming",
    },
    "physicality": {
        "initiating_contact": "Makes the first contact in battles at the wall",
        "puck_protection_with_body": "Keeps the body between opponent and puck",
        "fitness_level": "Holds the game's pace, on shifts of a sensible length",
    },
    "play_away_from_the_puck": {
        "shoulder_checks": "Looks behind before a retrieval, and in the own zone",
        "nz_angling": "Steers attackers out of space in the neutral zone",
        "unassisted_stops": "Steps out to end a play early, and leaves no gap",
        "jumping_in_shot_lanes": "Chooses to get in front of shots",
        "awareness_without_puck": "Reads the play while keeping to the team's structure",
        "net_front_presence": "Boxes out at one net and screens at the other",
    },
    "passing": {
        "slip_passes": "Passes under or over opponents' sticks",
        "leveraging_and_creating_seams": "Moves to open a lane, then uses it",
        "pass_placement": "Puts the puck where the receiver can play it",
        "vision": "Picks the best receiver",
    },
    "shooting": {
        "coordination": "Points the feet at the net and bears down on the stick",
        "weight_transfer": "Shifts weight into the shot",
        "tip": "Deflects shots, or shoots low for a deflection",
    },
}
HABITS = {habit: skill_set for skill_set, habits in SKILL_SETS.items() for habit in habits}
MICROSTATS = (
    "accurate_passes",
    "inaccurate_passes",
    "passes_to_slot",
    "breakouts_via_pass",
    "breakouts_via_stickhandling",
    "entries_via_pass",
    "entries_via_stickhandling",
    "dump_ins",
    "dump_outs",
    "puck_battles_won",
    "puck_battles_lost",
    "puck_losses",
    "puck_recoveries",
    "shots_blocking",
    "shots",
    "cf",
    "ca",
)


def usual_name(header: str) -> str:
    """Turn `Dump-ins/60` or `Leveraging & Creating Seams` into the form of the names here."""
    spelled = header.lower().replace("&", " and ").replace("w/", "with ").replace("/", " per ")
    return column_name(spelled.replace("%", " share"))
