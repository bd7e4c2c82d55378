"""The ingest service's options for live edits."""

import functools
from collections.abc import Callable
from typing import Any

import click

from dateline_services.cli.settings import setting
from dateline_services.cli.times import as_time
from dateline_services.ingest.wikimedia.settings import MAX_REQUESTS_PER_MINUTE, WikiSettings, wiki_host

_OPTIONS = (
    setting("--wiki", multiple=True, metavar="HOST", help="Follow a wiki's live edits: en.wikipedia.org. Repeatable."),
    setting("--wiki-contact", metavar="ADDRESS", help="Your email address or URL, which Wikimedia asks for."),
    setting("--wiki-since", metavar="TIME", callback=as_time, help="Start there, such as at the date of a dump."),
    setting("--wiki-stream-url", default=WikiSettings.stream_url, metavar="URL"),
    setting("--wiki-api-url", default=WikiSettings.api_url, metavar="URL"),
    setting(
        "--wiki-requests-per-minute",
        type=click.IntRange(1, MAX_REQUESTS_PER_MINUTE),
        default=WikiSettings.requests_per_minute,
    ),
)


def wiki_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the argument `wiki: WikiSettings`."""

    @functools.wraps(command)
    def run(*arguments: Any, wiki: tuple[str, ...], **others: Any) -> None:
        hosts = {wiki_host(name) for names in wiki for name in names.split(",") if name}
        names = ("contact", "since", "stream_url", "api_url", "requests_per_minute")
        settings = WikiSettings(tuple(sorted(hosts)), **{name: others.pop(f"wiki_{name}") for name in names})
        command(*arguments, wiki=settings, **others)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run
