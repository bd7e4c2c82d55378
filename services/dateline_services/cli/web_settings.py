"""The options of the services that have an HTTP interface."""

import functools
from collections.abc import Callable
from typing import Any

import click

from dateline_services.cli.settings import setting
from dateline_services.web.settings import WebSettings

Callback = Callable[..., Any]


def web_options(service: str, port: int) -> Callable[[Callback], Callback]:
    """Gives a command the argument `web`. Only the port is named for the service: the rest are shared."""
    options = (
        setting("--http-host", default=WebSettings.host, metavar="ADDRESS", help="Off loopback, a token is required."),
        setting(f"--{service}-port", "http_port", type=click.IntRange(0, 65535), metavar="PORT", default=port),
        setting("--token", help="The bearer token that clients must send. Prefer the variable."),
        setting("--allowed-hosts", metavar="NAME,...", help="Names besides localhost that clients may use."),
    )

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def gather(http_host: str, http_port: int, token: str | None, allowed_hosts: str | None, **others: Any) -> Any:
            names = tuple((allowed_hosts or "").replace(",", " ").split())
            return command(web=WebSettings(host=http_host, port=http_port, token=token, allowed_hosts=names), **others)

        return functools.reduce(lambda decorated, option: option(decorated), reversed(options), gather)

    return decorate
