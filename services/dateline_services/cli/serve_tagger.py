from typing import Any

import click

from dateline_services.cli.connecting import kafka_options, monitoring_options
from dateline_services.cli.resolving import with_tagger_settings
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.settings import MonitoringSettings


@click.command()
@with_tagger_settings
@kafka_options
@monitoring_options
def tagger(engine: dict[str, Any], kafka: KafkaSettings, monitoring: MonitoringSettings) -> None:
    """Find the toponyms in documents, and the candidate places for each."""
    from dateline_services.monitoring.monitor import Monitor

    with Monitor("tagger", monitoring) as monitor:
        from dateline_services.tagger.service import run
        from dateline_services.warm_engine import warm_engine

        run(warm_engine(engine).tagger.tag, kafka, monitor)
