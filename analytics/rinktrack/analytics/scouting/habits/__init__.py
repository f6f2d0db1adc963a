"""Habit ratings from microstats: SARAH (Chaikof et al. 2022)."""

from rinktrack.analytics.scouting.habits.microstats import microstats_from_games, read_microstats
from rinktrack.analytics.scouting.habits.rating import Ratings, rate, rate_habits
from rinktrack.analytics.scouting.habits.scores import blank_sheet, habit_scores, read_habits
from rinktrack.analytics.scouting.habits.vocabulary import HABITS, MICROSTATS, SKILL_SETS

__all__ = [
    "HABITS",
    "MICROSTATS",
    "SKILL_SETS",
    "Ratings",
    "blank_sheet",
    "habit_scores",
    "microstats_from_games",
    "rate",
    "rate_habits",
    "read_habits",
    "read_microstats",
]
