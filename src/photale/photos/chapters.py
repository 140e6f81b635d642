"""Cutting an album where time passes or the place changes, and saying when and where each part was."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from photale.photos.places import kilometres, town
from photale.photos.shot import Shot

GAP_SECONDS = 2.5 * 3600
GAP_KILOMETRES = 12
UNDATED = "More moments"

# Not the locale's, since the story is in English.
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()
_HOURS = ["night"] * 5 + ["morning"] * 7 + ["afternoon"] * 5 + ["evening"] * 5 + ["night"] * 2


def seconds_between(first: Shot, second: Shot) -> float | None:
    return abs((second.time - first.time).total_seconds()) if first.time and second.time else None


def chapters(shots: Sequence[Shot], most: int) -> list[range]:
    """At most `most` runs of the shots, cut at the widest gaps."""
    gaps, position = {}, shots[0].position
    for index, (before, shot) in enumerate(pairwise(shots), 1):
        moved = float(kilometres(position, shot.position)) if position and shot.position else 0
        waited = seconds_between(before, shot) or 0
        gaps[index] = max(waited / GAP_SECONDS, moved / GAP_KILOMETRES, bool(before.time) != bool(shot.time))
        position = shot.position or position
    cuts = sorted((index for index in gaps if gaps[index] >= 1), key=lambda index: -gaps[index])[: max(most - 1, 0)]
    return [range(*ends) for ends in pairwise([0, *sorted(cuts), len(shots)])]


def heading(shots: Sequence[Shot], album: Sequence[Shot]) -> str:
    """Such as `Saturday morning in Lisbon`. In an album of over a week, or a chapter of days, it gives the dates."""
    days, all_days, place = _days(shots), _days(album), _place(shots)
    times = [shot.time for shot in shots if shot.time]
    if not times:
        return place or UNDATED
    if (all_days[-1] - all_days[0]).days >= 7 or abs(times[-1] - times[0]).days:
        return ", ".join(filter(None, [place, _dates(days)]))
    day = _DAYS[times[0].weekday()] if len(all_days) > 1 else ""
    hours = _HOURS[times[len(times) // 2].hour]
    when = day if day and abs(times[-1] - times[0]).seconds > 6 * 3600 else f"{day} {hours}".strip().capitalize()
    return f"{when} in {place}" if place else when


def dateline(shots: Sequence[Shot]) -> str | None:
    """Such as `Lisbon and Sintra, 4 May 2024`."""
    days = _days(shots)
    return ", ".join(filter(None, [_place(shots), _dates(days) if days else ""])) or None


def _days(shots: Sequence[Shot]) -> list[date]:
    return sorted({shot.time.date() for shot in shots if shot.time})


def _dates(days: list[date]) -> str:
    first, last = ([str(day.day), _MONTHS[day.month - 1], str(day.year)] for day in (days[0], days[-1]))
    while first and first[-1] == last[len(first) - 1]:
        first.pop()
    return (" – " if len(first) > 1 else "–").join(filter(None, [" ".join(first), " ".join(last)]))


def _place(shots: Sequence[Shot]) -> str:
    """The one or two towns that most of the photos are from."""
    towns = Counter(
        filter(None, (town(round(n, 2), round(e, 2)) for n, e in filter(None, (s.position for s in shots))))
    )
    main = {name for name, count in towns.most_common(2) if count >= towns.total() / 5}
    return " and ".join(name for name in towns if name in main)
