"""The kinds of people on the ice. Arrays hold an index into these tuples."""

ROLES = ("skater", "goalie", "official")
SKATER, GOALIE, OFFICIAL = range(len(ROLES))
UNKNOWN = -1

# The rules of hockey put one side in a light jersey and the other in a dark one.
TEAMS = ("dark", "light")

_OTHER_NAMES = {
    "skater": ("player", "forward", "defenceman", "defenseman"),
    "goalie": ("goaltender", "goalkeeper", "keeper"),
    "official": ("referee", "ref", "linesman", "linesperson"),
    "person": ("people", "pedestrian"),  # of no stated role
}


def role_named(name: str) -> str | None:
    """Return the role, or "person", that a label file's class name stands for."""
    word = name.strip().lower().removesuffix("s")
    return next((role for role, names in _OTHER_NAMES.items() if word in (role, *names)), None)
