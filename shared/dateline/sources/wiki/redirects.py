"""Where titles lead, kept on disk: the English Wikipedia has more than ten million redirects."""

import sqlite3
from collections.abc import Collection, Iterable

import msgspec


class Redirects:
    """A title that leads to itself is known not to be a redirect. The caller commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS redirects (host, title, target, PRIMARY KEY (host, title)) WITHOUT ROWID"
        )

    def add(self, host: str, pairs: Iterable[tuple[str, str]]) -> None:
        rows = ((host, title, target) for title, target in pairs)
        self._database.executemany("INSERT OR REPLACE INTO redirects VALUES (?, ?, ?)", rows)

    def forget(self, host: str, title: str) -> None:
        self._database.execute("DELETE FROM redirects WHERE host = ? AND title = ?", (host, title))

    def clear(self) -> None:
        self._database.execute("DELETE FROM redirects")

    def known(self, host: str, titles: Collection[str]) -> dict[str, str]:
        query = "SELECT title, target FROM json_each(?) CROSS JOIN redirects ON host = ? AND title = value"
        return dict(self._database.execute(query, (msgspec.json.encode(list(titles)).decode(), host)))

    def targets(self, host: str, titles: Collection[str]) -> dict[str, str]:
        """The page that each redirect among `titles` leads to. A move leaves double redirects, so two steps count."""
        first = self.known(host, titles)
        second = self.known(host, set(first.values()))
        final = ((title, second.get(target, target)) for title, target in first.items())
        return {title: target for title, target in final if target != title}
