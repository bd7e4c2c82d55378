from dataclasses import dataclass, field

METRICS_PORTS = {"ingest": 9401, "tagger": 9402, "updater": 9403, "resolver": 9404, "console": 9405}


@dataclass(frozen=True, kw_only=True)
class MonitoringSettings:
    """Without a port, a service takes its usual one, or any free one if another worker has that."""

    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    metrics_token: str | None = field(default=None, repr=False)
    log_level: str = "INFO"
