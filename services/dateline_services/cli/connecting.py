"""The options of every command that talks to Kafka, and of every service."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dateline_services.cli.settings import setting
from dateline_services.kafka.settings import SASL_MECHANISMS, SECURITY_PROTOCOLS, KafkaSettings
from dateline_services.monitoring.settings import MonitoringSettings

Callback = Callable[..., Any]
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _gathered(name: str, kind: type[Any], *options: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """A decorator that adds `options` and hands their values to the command as one argument."""

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def gather(*arguments: Any, **values: Any) -> Any:
            values[name] = kind(**{field.name: values.pop(field.name) for field in dataclasses.fields(kind)})
            return command(*arguments, **values)

        decorated: Callback = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


kafka_options = _gathered(
    "kafka",
    KafkaSettings,
    setting("--bootstrap-servers", default=KafkaSettings.bootstrap_servers, metavar="HOST:PORT,...", help="Kafka."),
    setting("--topic-prefix", default=KafkaSettings.topic_prefix, help="Starts the name of each topic and group."),
    setting("--partitions", type=click.IntRange(1, 200), default=KafkaSettings.partitions, help="For new topics."),
    setting("--replication-factor", type=click.IntRange(1), help="For new topics; by default, up to 3."),
    setting(
        "--security-protocol",
        type=click.Choice(SECURITY_PROTOCOLS, case_sensitive=False),
        help="By default SASL_SSL with a user name, SSL with a certificate, else PLAINTEXT.",
    ),
    setting("--sasl-mechanism", type=click.Choice(SASL_MECHANISMS, case_sensitive=False), default="PLAIN"),
    setting("--sasl-username"),
    setting("--sasl-password", help="Prefer the variable: other users can see a command line."),
    setting("--ssl-ca-file", type=_FILE, help="PEM certificates to trust, in place of the system's."),
    setting("--ssl-certificate-file", type=_FILE, help="The client's own PEM certificate."),
    setting("--ssl-key-file", type=_FILE, help="Its PEM key."),
    setting("--ssl-key-password"),
    setting("--schema-registry-url", metavar="URL", help="Switches Avro values to Confluent's framing."),
)

monitoring_options = _gathered(
    "monitoring",
    MonitoringSettings,
    setting("--metrics-host", default=MonitoringSettings.metrics_host, help="Serves /metrics, /health and /ready."),
    setting("--metrics-port", type=click.IntRange(0, 65535), help="By default 9401 to 9405, by service."),
    setting(
        "--metrics-token",
        envvar=["DATELINE_METRICS_TOKEN", "DATELINE_TOKEN"],
        help="A bearer token for /metrics. Required off loopback.",
    ),
    setting("--log-level", type=click.Choice(["DEBUG", "INFO", "WARNING", "ERROR"], False), default="INFO"),
)
