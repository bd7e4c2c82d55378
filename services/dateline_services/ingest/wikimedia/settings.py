"""Which wikis to follow, and how."""

import re
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

from dateline.errors import DatelineError

MAX_REQUESTS_PER_MINUTE = 200


@dataclass(frozen=True)
class WikiSettings:
    """`wikis` are host names. `pause` is how long changes are gathered, and the first wait after a failure."""

    wikis: tuple[str, ...] = ()
    contact: str | None = None
    since: datetime | None = None
    stream_url: str = "https://stream.wikimedia.org/v2/stream/mediawiki.page_change.v1"
    api_url: str = "https://{wiki}/w/api.php"
    requests_per_minute: float = 180
    pause: float = 2

    def __post_init__(self) -> None:
        if self.wikis and not re.fullmatch(r"[ -~]*(?:[!-~]@[!-~]|https?://)[ -~]+", self.contact or ""):
            raise DatelineError(
                "Wikimedia asks who is calling: give --wiki-contact an email address or a URL, in ASCII"
            )

    @property
    def user_agent(self) -> str:
        return f"Dateline/{version('dateline')} ({self.contact})"


def wiki_host(name: str) -> str:
    """The host of a wiki, from that, its address, its database name ("dewiki") or a Wikipedia's language code."""
    host = name.strip().lower().removeprefix("https://").removeprefix("http://").partition("/")[0]
    if short := re.fullmatch(r"([a-z_-]+?)(?:wiki(news|voyage|source|quote)?)?", host):
        return f"{short[1].replace('_', '-')}.wiki{short[2] or 'pedia'}.org"
    if not re.fullmatch(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+", host):
        raise DatelineError(f"{name!r} is no wiki; write it as en.wikipedia.org")
    return host
