"""Where an HTTP interface listens, and whom it answers."""

import ipaddress
from dataclasses import dataclass, field

from dateline.errors import DatelineError


@dataclass(frozen=True, kw_only=True)
class WebSettings:
    """Port 0 is any free one. `allowed_hosts` are names besides localhost by which clients may reach the service."""

    host: str = "127.0.0.1"
    port: int = 0
    token: str | None = field(default=None, repr=False)
    allowed_hosts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.token and not is_loopback(self.host):
            raise DatelineError(f"listening on {self.host or 'every address'}, not loopback, needs DATELINE_TOKEN")
        if self.token and not (self.token.isascii() and self.token.isprintable() and " " not in self.token):
            raise DatelineError("DATELINE_TOKEN must be ASCII without spaces or line breaks, to fit in a header")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
