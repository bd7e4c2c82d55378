import click

from dateline_services.cli.connecting import kafka_options, monitoring_options
from dateline_services.cli.settings import setting
from dateline_services.cli.snapshots import snapshots_setting
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.settings import MonitoringSettings


@click.command()
@snapshots_setting
@setting(
    "--checkpoint-seconds",
    type=click.FloatRange(0.1, 30),
    default=2.0,
    help="How often to write a snapshot while documents arrive.",
)
@kafka_options
@monitoring_options
def updater(snapshots: str, checkpoint_seconds: float, kafka: KafkaSettings, monitoring: MonitoringSettings) -> None:
    """Keep the network current with the tagged documents."""
    from dateline_services.updater.service import run

    run(kafka, monitoring, snapshots, checkpoint_seconds)
