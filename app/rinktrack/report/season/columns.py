"""The columns that the page shows. Its downloads have all that the analyses give."""

from rinktrack.report.rendering import Column

_SEASON, _TEAM = {"season": Column("Season")}, {"team": Column("Team")}
_SHARES = {
    "corsi_share": Column("Corsi share", "percent", 1, "Share of all shot attempts"),
    "xg_share": Column("xG share", "percent", 1, "Share of the expected goals"),
}
TEAMS = {
    **_TEAM,
    **_SEASON,
    "games": Column("Games", "number"),
    **_SHARES,
    "corsi_for_per_60": Column("Attempts for /60", "number", 1),
    "corsi_against_per_60": Column("Attempts against /60", "number", 1),
    "xg_for": Column("xG for", "number", 1),
    "xg_against": Column("xG against", "number", 1),
    "goals_for": Column("Goals for", "number"),
    "goals_against": Column("Goals against", "number"),
    "pdo": Column("PDO", "number", 3, "Shooting share plus save share; far from 1 is often luck"),
    "quadrant": Column("Quadrant"),
}
PLAYERS = {
    "player": Column("Player"),
    **_TEAM,
    **_SEASON,
    "minutes": Column("Minutes", "number"),
    **{name: Column(name.capitalize(), "number") for name in ("goals", "assists", "points")},
    "shots": Column("Shots on goal", "number"),
    "xg": Column("xG", "number", 1, "Expected goals of the player's own shots"),
    "points_per_60": Column("Points /60", "number", 2),
    **{name: c._replace(title=f"On-ice {c.title}") for name, c in _SHARES.items()},
}
TRANSITIONS = {
    **_TEAM,
    **_SEASON,
    "kind": Column("Kind"),
    "count": Column("Count", "number"),
    "share": Column("Share", "percent", 0, "Of the team's exits, or of its entries"),
    "success_rate": Column("Succeeded", "percent"),
    "per_60": Column("Per 60", "number", 1),
    "adjusted_per_60": Column("Adjusted per 60", "number", 1, "For the score and the venue"),
}
TURNOVERS = {
    "zone": Column("Lost in zone"),
    "losses": Column("Losses", "number"),
    "goals_against": Column("Goals against", "number"),
    "goal_rate": Column("Led to a goal", "percent", 1),
    "xg_rate": Column("Expected", "percent", 1),
    "median_time_to_goal_s": Column("Median time to the goal (s)", "number"),
}
VALUES = {
    "player": Column("Player"),
    **_TEAM,
    "minutes_seen": Column("Minutes seen", "number"),
    "value": Column("Value added", "signed", 2, "In goals"),
    "value_per_60_seen": Column("Per 60 seen", "signed", 2),
    "attempts": Column("Actions", "number"),
    "progressive": Column("Gained", "number", 2, "By shots, and actions that raised the value"),
    "regressive": Column("Given back", "number", 2, "By successful actions that lowered it"),
    "lost": Column("Lost", "number", 2, "The value of the possessions that were lost"),
    "conceded": Column("Conceded", "number", 2, "The value that opponents had after those"),
}
GAMES = {
    "date": Column("Date"),
    "home_team": Column("Home"),
    "away_team": Column("Away"),
    "home_goals": Column("Home goals", "number"),
    "away_goals": Column("Away goals", "number"),
    "game_id": Column("Id"),
}
