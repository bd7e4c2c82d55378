from typing import Any

import click

from dateline_services.cli.connecting import kafka_options, monitoring_options
from dateline_services.cli.resolving import with_resolver_settings
from dateline_services.cli.settings import setting
from dateline_services.cli.snapshots import snapshots_setting
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.settings import MonitoringSettings

format_setting = setting(
    "--resolution-format", type=click.Choice(["avro", "json"], False), default="avro", help="Of the values on Kafka."
)


@click.command()
@with_resolver_settings
@format_setting
@snapshots_setting
@kafka_options
@monitoring_options
def resolver(
    engine: dict[str, Any],
    resolution_format: str,
    snapshots: str,
    kafka: KafkaSettings,
    monitoring: MonitoringSettings,
) -> None:
    """Choose the place that each toponym means, with the live network."""
    from dateline_services.monitoring.monitor import Monitor

    with Monitor("resolver", monitoring) as monitor:
        from dateline_services.resolver.live import run_live
        from dateline_services.warm_engine import warm_engine

        run_live(warm_engine(engine).resolver, snapshots, kafka, monitor, as_json=resolution_format == "json")
