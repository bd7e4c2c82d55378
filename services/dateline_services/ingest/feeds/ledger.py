"""What has been sent, and when each feed is next due. It outlives the service, and holds no text."""

import hashlib
import sqlite3
import time
from pathlib import Path

import msgspec

from dateline.errors import FormatError

FORMAT_VERSION = 1
# A story that no feed has listed for this long is forgotten.
KEEP_SECONDS = 90 * 86400
_TABLES = f"""
    CREATE TABLE feeds (feed TEXT PRIMARY KEY, state BLOB);
    CREATE TABLE entries (feed TEXT, id TEXT, digest TEXT, failures INTEGER, listed REAL, PRIMARY KEY (feed, id));
    CREATE INDEX entries_by_id ON entries (id);
    CREATE TABLE stories (id TEXT PRIMARY KEY, digest TEXT, revision INTEGER, feed TEXT);
    PRAGMA user_version = {FORMAT_VERSION};
"""


class FeedState(msgspec.Struct):
    conditions: dict[str, str] = {}
    failures: int = 0
    polled: float = 0
    retry_after: float = 0


class Entry(msgspec.Struct):
    """A story as one feed lists it. `failures` counts attempts at its article, and is 0 once there is no more to do."""

    digest: str = ""
    failures: int = 0


class Sent(msgspec.Struct):
    digest: str
    revision: int
    feed: str


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:32]


class Ledger:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        try:
            (found,) = self._database.execute("PRAGMA user_version").fetchone()
            # A write that a power cut takes back only makes a story go twice.
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if found == 0:
                self._database.executescript(f"BEGIN; {_TABLES} COMMIT;")
            elif found != FORMAT_VERSION:
                raise FormatError(f"{path} has format {found}, and this release reads {FORMAT_VERSION}")
        except sqlite3.DatabaseError as error:
            raise FormatError(f"{path} is damaged ({error}); remove it to send the current stories again") from None

    def close(self) -> None:
        self._database.close()

    def feed(self, feed: str) -> FeedState:
        row = self._database.execute("SELECT state FROM feeds WHERE feed = ?", (feed,)).fetchone()
        return msgspec.json.decode(row[0], type=FeedState) if row else FeedState()

    def save_feed(self, feed: str, state: FeedState) -> None:
        with self._database:
            self._database.execute("REPLACE INTO feeds VALUES (?, ?)", (feed, msgspec.json.encode(state)))

    def entry(self, feed: str, id: str) -> Entry:
        query = "SELECT digest, failures FROM entries WHERE feed = ? AND id = ?"
        return Entry(*(self._database.execute(query, (feed, id)).fetchone() or ()))

    def save_entry(self, feed: str, id: str, entry: Entry) -> None:
        with self._database:
            row = (feed, id, entry.digest, entry.failures, time.time())
            self._database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)

    def sent(self, id: str) -> Sent | None:
        row = self._database.execute("SELECT digest, revision, feed FROM stories WHERE id = ?", (id,)).fetchone()
        return Sent(*row) if row else None

    def save_sent(self, id: str, sent: Sent) -> None:
        with self._database:
            self._database.execute("REPLACE INTO stories VALUES (?, ?, ?, ?)", (id, *msgspec.structs.astuple(sent)))

    def keep_listed(self, feed: str, ids: list[str]) -> None:
        """Notes that the feed lists these now, and forgets those that it dropped long ago."""
        now = time.time()
        with self._database as database:
            database.executemany(
                "UPDATE entries SET listed = ? WHERE feed = ? AND id = ?", [(now, feed, i) for i in ids]
            )
            old = (feed, now - KEEP_SECONDS)
            gone = database.execute("SELECT id FROM entries WHERE feed = ? AND listed < ?", old).fetchall()
            database.execute("DELETE FROM entries WHERE feed = ? AND listed < ?", old)
            unlisted = "NOT EXISTS (SELECT 1 FROM entries WHERE entries.id = stories.id)"
            database.executemany(f"DELETE FROM stories WHERE id = ? AND {unlisted}", gone)
