import importlib

import click

SERVICES = ("ingest", "tagger", "updater", "resolver", "console")


class _Services(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SERVICES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SERVICES:
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}_{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Services)
def serve() -> None:
    """Run one service against a Kafka cluster."""
