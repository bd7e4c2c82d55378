"""What the dump reader is given."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal

Purpose = Literal["read", "network", "send"]


@dataclass(frozen=True)
class Part:
    """One file of a dump. With a `path`, another process may open it.

    `open(on_read)` gives its XML, and tells `on_read` how many stored bytes each read took.
    """

    name: str
    open: Callable[[Callable[[int], None]], AbstractContextManager[IO[bytes]]]
    path: Path | None = None


@dataclass(frozen=True)
class DumpOptions:
    """`purpose` chooses the revisions.

    - "read": every revision of the articles, and a deletion where a page's history shows it ceasing to be one.
    - "send": also a deletion for every page that may have been an article in an earlier dump or live edit.
    - "network": as "send", but only the last of each page, which is all that counts.

    `since` is inclusive and `until` exclusive. Unpacked parts are kept in `scratch` for the caller to reuse and
    remove; without one they go to a temporary folder. `skip` passes over the first documents of an earlier "send".
    """

    workers: int = 1
    progress: bool = False
    purpose: Purpose = "read"
    since: datetime | None = None
    until: datetime | None = None
    scratch: Path | None = None
    skip: int = 0

    def covers(self, published: str | None) -> bool:
        """Whether a time lies in the date range. One that is unknown lies in none."""
        if not (self.since or self.until):
            return True
        time = parse_time(published)
        return time is not None and not (self.since and time < self.since) and not (self.until and time >= self.until)


def parse_time(published: str | None) -> datetime | None:
    """An ISO 8601 time, in UTC unless it says otherwise."""
    try:
        time = datetime.fromisoformat(published or "")
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
