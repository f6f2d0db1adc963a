"""The lane's size as its authors find it: by binary search, one pass at a time, in plain Python."""

import math

_TOLERANCE = 1e-4


def searched_gamma(passer, receiver, opponents) -> float:
    length = math.dist(passer, receiver)
    cos, sin = ((receiver[axis] - passer[axis]) / length for axis in (0, 1))
    offsets = [(x - passer[0], y - passer[1]) for x, y in opponents]
    places = [(x * cos + y * sin, abs(y * cos - x * sin)) for x, y in offsets]
    low, high = 0.0, 2.0
    while not _reaches(high, length, places):
        low, high = high, 2 * high
    while high - low > _TOLERANCE:
        middle = (low + high) / 2
        low, high = (low, middle) if _reaches(middle, length, places) else (middle, high)
    return high


def _reaches(gamma: float, length: float, places: list[tuple[float, float]]) -> bool:
    near, far, radius = 0.25 * gamma * length, 0.75 * gamma * length, 4 * length / gamma
    if any(math.hypot(x, y) <= near or math.hypot(x - length, y) <= far for x, y in places):
        return True
    if gamma >= 2:
        return False
    centre_x = (length**2 + (radius - near) ** 2 - (radius - far) ** 2) / (2 * length)
    centre_y = -math.sqrt((radius - near) ** 2 - centre_x**2)
    first, last = math.atan2(-centre_y, length - centre_x), math.atan2(-centre_y, -centre_x)
    return any(
        first <= math.atan2(y - centre_y, x - centre_x) <= last
        and math.hypot(x - centre_x, y - centre_y) <= radius
        for x, y in places
    )
