"""When each file was written or last changed, as a day's ordinal; 0 where nothing says."""

from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.history import is_commit
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.types import File
from ibid_server.corpus.catalog import column, remembered
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.query.periods import Period

CHECKOUT_SECONDS = 120


@remembered
def file_days(snapshot: Snapshot) -> NDArray[np.int64]:
    """A file's own date, else that of the last commit to touch it, else its time on the disk."""
    days, times, touched = _own_days(snapshot).copy(), _disk_times(snapshot), _last_commits(snapshot)
    undated = np.flatnonzero(snapshot.live_files & (days == 0)).tolist()
    # A checkout stamps all its files with one time, which says nothing of those older than the history.
    checkouts = dict.fromkeys(touched, np.inf)
    for number in undated:
        if (root := snapshot.files[number].root) in checkouts and times[number]:
            checkouts[root] = min(checkouts[root], times[number] + CHECKOUT_SECONDS)
    for number in undated:
        file = snapshot.files[number]
        if day := touched.get(file.root, {}).get(file.path):
            days[number] = day
        elif times[number] > checkouts.get(file.root, 0):
            days[number] = date.fromtimestamp(times[number]).toordinal()
    return days


def files_of(snapshot: Snapshot, period: Period, by_history: bool) -> list[int]:
    """The notes and commits that are dated within a period, the oldest first.

    With `by_history`, if there is none, the notes that were last changed then.
    """
    is_prose = snapshot.live_files & np.isin(file_roles(snapshot), (Role.NOTE, Role.COMMIT))
    for days in (_own_days, file_days)[: 1 + by_history]:
        ordinals = days(snapshot)
        known = np.unique(ordinals[is_prose & (ordinals > 0)]).tolist()
        within = [day for day in known if period.holds(date.fromordinal(day))]
        if numbers := np.flatnonzero(is_prose & np.isin(ordinals, within)).tolist():
            return sorted(numbers, key=lambda number: (ordinals[number], snapshot.files[number].path))
    return []


def _own_day(file: File) -> int:
    try:
        return date.fromisoformat(file.metadata.date).toordinal()
    except ValueError:
        return 0


def _disk_time(file: File) -> int:
    if file.commit or is_commit(file.path):
        return 0
    try:
        return min(int((file.root / file.path).stat().st_mtime), 2**33)
    except (OSError, ValueError):
        return 0


_own_days = column(_own_day, np.int64)
_disk_times = column(_disk_time, np.int64)


@remembered
def _commits(segment: Segment) -> list[tuple[int, int]]:
    return [(_own_day(file), place) for place, file in enumerate(segment.files) if file.metadata.touched]


def _last_commits(snapshot: Snapshot) -> dict[Path, dict[str, int]]:
    commits = [
        (day, part.segment.files[place])
        for part in snapshot.parts
        for day, place in _commits(part.segment)
        if part.live_files[place]
    ]
    days: dict[Path, dict[str, int]] = {}
    for day, commit in sorted(commits, key=lambda pair: pair[0]):
        days.setdefault(commit.root, {}).update(dict.fromkeys(commit.metadata.touched, day))
    return days
