"""Dates and times as chat apps write them. Every part has a longest length, so no pattern made of them is slow."""

import re

LAST_MINUTE = 24 * 60 - 1

_MERIDIEM = r"\s?[AaPp]\.?\s?[Mm]\.?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"

TIME = rf"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:{_MERIDIEM})?"
NUMERIC_DATE = r"\d{1,4}[/.-] ?\d\d?(?:[/.-] ?\d{1,4})?\.?"
_WORDED_DATE = rf"(?:{_WEEKDAY},? )?(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? \d{{4}})?"
DATE = rf"(?:{NUMERIC_DATE}|{_WORDED_DATE}|{_WEEKDAY}|Today|Yesterday|TODAY|YESTERDAY)"
MOMENT = rf"(?:{DATE},? (?:at )?{TIME}|{TIME}(?:,? {DATE})?)"

_TIME_ALONE = re.compile(r"(\d\d?):(\d\d)\s?([AaPp])?\.?\s?[Mm]?\.?")


def minutes(moment: str) -> int | None:
    """Since midnight, if the moment is a time without a date."""
    time = _TIME_ALONE.fullmatch(moment)
    if time is None:
        return None
    hour = int(time[1]) % 12 + 12 * (time[3] in "Pp") if time[3] else int(time[1])
    return 60 * hour + int(time[2])
