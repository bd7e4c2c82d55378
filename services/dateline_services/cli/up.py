from pathlib import Path
from typing import Any

import click
import platformdirs
from click.core import ParameterSource

from dateline_services.cli.resolving import with_engine_settings
from dateline_services.cli.serve_resolver import format_setting
from dateline_services.cli.settings import setting

_PORT = click.IntRange(1, 65535)


@click.command()
@setting(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: platformdirs.user_data_path("dateline") / "up",
    show_default="in the user's data folder",
    metavar="DIR",
    help="Where Kafka's data, the network and the logs are kept.",
)
@setting("--port", type=_PORT, default=9092, metavar="PORT", help="Kafka's port.")
@setting("--console-port", type=_PORT, metavar="PORT", help="By default 8080, or a free port.")
@setting("--ingest-port", type=_PORT, metavar="PORT", help="By default 8081, or a free port.")
@format_setting
@with_engine_settings
def up(
    state: Path, port: int, console_port: int | None, ingest_port: int | None, engine: dict[str, Any], **_: Any
) -> None:
    """Run Apache Kafka and all the services on this machine, until Ctrl-C."""
    from dateline_services.local.stack import Stack

    def prepare() -> None:
        from dateline_services.warm_engine import warm_engine

        click.echo("Starting Kafka and the services.", err=True)
        warm_engine(engine)

    web_ports = {"console": console_port, "ingest": ingest_port}
    Stack(state, port, web_ports, _given_as_variables(click.get_current_context()), click.echo).run(prepare)


def _given_as_variables(context: click.Context) -> dict[str, str]:
    """The options on the command line, in the form in which every service can pick out its own."""
    variables = {}
    for option in context.command.params:
        if option.name and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            value = context.params[option.name]
            values = value if isinstance(value, tuple) else (value,)
            variables[str(option.envvar)] = (option.type.envvar_list_splitter or ",").join(map(str, values))
    return variables
