"""The updater's life: forward and checkpoint until told to stop, then write a last snapshot."""

from contextlib import closing

from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.sessions import keep_running
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.monitor import Monitor
from dateline_services.monitoring.settings import MonitoringSettings
from dateline_services.updater.checkpointer import Checkpointer
from dateline_services.updater.forwarder import Forwarder


def run(kafka: KafkaSettings, monitoring: MonitoringSettings, snapshots: str, checkpoint_seconds: float) -> None:
    with Monitor("updater", monitoring) as monitor:
        cluster = Cluster(kafka)
        with Checkpointer(cluster, snapshots, checkpoint_seconds) as checkpointer:
            keep_running(monitor, lambda: _session(monitor, cluster, checkpointer))


def _session(monitor: Monitor, cluster: Cluster, checkpointer: Checkpointer) -> None:
    if (saved := checkpointer.saved()) is None:
        monitor.stopping.wait(0.1)
        return
    cluster.create_topics()
    with closing(Forwarder(cluster, checkpointer, saved)) as forwarder:
        while not monitor.stopping.is_set():
            forwarder.step()
            monitor.ready = forwarder.has_joined
            monitor.beat()
        checkpointer.finish()
        forwarder.follow_checkpoints()
