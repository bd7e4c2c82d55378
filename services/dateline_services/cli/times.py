"""A time as an option's value."""

from datetime import UTC, datetime

import click

from dateline.sources.wiki.options import parse_time


def as_time(context: click.Context, parameter: click.Parameter, value: str | None) -> datetime | None:
    if value is None:
        return None
    time = parse_time(value)
    if time is None:
        raise click.BadParameter(f"write {value!r} as 2026-03-01 or 2026-03-01T08:00:00Z")
    return time.astimezone(UTC)
