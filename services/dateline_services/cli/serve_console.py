from typing import Any

import click

from dateline_services.cli.connecting import kafka_options, monitoring_options
from dateline_services.cli.resolving import with_engine_settings
from dateline_services.cli.snapshots import snapshots_setting
from dateline_services.cli.web_settings import web_options
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.settings import MonitoringSettings
from dateline_services.web.settings import WebSettings


@click.command()
@web_options("console", 8080)
@with_engine_settings
@snapshots_setting
@kafka_options
@monitoring_options
def console(
    web: WebSettings, engine: dict[str, Any], snapshots: str, kafka: KafkaSettings, monitoring: MonitoringSettings
) -> None:
    """Serve the page that shows the stream, and an API that resolves a text at once, always with its evidence."""
    from dateline_services.monitoring.monitor import Monitor

    with Monitor("console", monitoring) as monitor:
        from dateline_services.console.service import run
        from dateline_services.warm_engine import warm_engine

        run(warm_engine(engine | {"explain": True}), kafka, snapshots, web, monitor)
