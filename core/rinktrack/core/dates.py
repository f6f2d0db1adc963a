"""Finding the date in a cell, a header or a file's name, however it is spelt."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from rinktrack.core.errors import InputError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?<![a-z])(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?"
_GAP, _YEAR, _DAY = r"[-/._, ]+", r"(?P<year>(19|20)\d\d)", r"(?P<day>\d\d?)(st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(rf"(?<!\d){spelling}(?!\d)")
    for spelling in (
        rf"{_YEAR}(?P<gap>[-/._ ])(?P<month>\d\d?)(?P=gap){_DAY}",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
        r"(?P<first>\d\d?)(?P<gap>[-/._])(?P<second>\d\d?)(?P=gap)(?P<year>(19|20)?\d\d)",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}(?P<year>(19|20)?\d\d)",
        rf"{_NAME}{_GAP}{_YEAR}",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])",
        r"(^| )(?P<serial>[34]\d{4})(\.0)?$",  # a spreadsheet's count of days, 1982 to 2036
    )
]


def date_in(label: str) -> re.Match[str] | None:
    return next(filter(None, (spelling.search(label.lower()) for spelling in _SPELLINGS)), None)


def date_readings(texts: Sequence[str], origin: object) -> dict[bool, list[date | None]]:
    """Return each text's date, by whether 3/4/2023 begins with the day, for the orders that fit."""
    readings, faults = {}, []
    for day_first in (False, True):
        dates = []
        for text in texts:
            try:
                dates.append(_date(date_in(text), day_first))
            except ValueError:
                faults.append((len(dates), text))
                break
        else:
            readings[day_first] = dates
    if not readings:
        raise InputError(f"{origin}: cannot read the date in '{max(faults)[1]}'; write 2023-05-31")
    return readings


def _date(found: re.Match[str] | None, day_first: bool) -> date | None:
    if not found:
        return None
    parts = found.groupdict()
    if "serial" in parts:
        return date(1899, 12, 30) + timedelta(int(parts["serial"]))
    if "first" in parts:
        day, month = (parts["first"], parts["second"])[:: 1 if day_first else -1]
    else:
        day, month = parts.get("day", 15), parts.get("month") or _MONTHS.index(parts["name"]) + 1
    return date(int(parts["year"].rjust(3, "0").rjust(4, "2")), int(month), int(day))
