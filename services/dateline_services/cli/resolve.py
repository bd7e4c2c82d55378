"""`dateline resolve`: the embedded mode."""

import sys
from typing import Any

import click

from dateline.output import FORMATS, writer
from dateline_services.cli.inputs import Inputs, with_inputs
from dateline_services.cli.resolving import network_setting, with_engine_settings
from dateline_services.cli.settings import setting


@click.command()
@with_inputs
@setting("--format", "output_format", type=click.Choice(FORMATS), help="[default: text on a terminal, else jsonl]")
@setting("--workers", type=click.IntRange(min=1), default=1, metavar="N", help="How many processes resolve.")
@network_setting
@with_engine_settings
def resolve(
    inputs: Inputs, output_format: str | None, workers: int, network: str | None, engine: dict[str, Any]
) -> None:
    """Resolve the toponyms in files, or in standard input. Results go to standard output, in input order."""
    from dateline.bulk import resolve_into

    inputs.show_progress = not sys.stdout.isatty()
    inputs.for_dumps("read", workers)
    resolve_into(writer(output_format, sys.stdout.buffer), inputs.batches(), engine | {"network": network}, workers)
