"""Services as processes, seen from outside: through their variables, metrics and committed offsets."""

import dataclasses
import os
import sys
import time
import urllib.request

from prometheus_client.parser import text_string_to_metric_families

from dateline_services.local.processes import free_port

DATELINE = (sys.executable, "-m", "dateline_services")


def wait_until(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def variables(kafka):
    fields = dataclasses.asdict(kafka)
    return {f"DATELINE_{name.upper()}": str(value) for name, value in fields.items() if value is not None}


def http_get(port, path):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=5) as response:
            return response.read().decode()
    except OSError:
        return None


def metric(port, name, **labels):
    samples = [each for family in text_string_to_metric_families(http_get(port, "/metrics")) for each in family.samples]
    [value] = [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]
    return value


class Worker:
    def __init__(self, group, folder, command, service, kafka, **extra):
        self.port = free_port()
        self.log = folder / f"{service}-{self.port}.log"
        environment = os.environ | variables(kafka) | {"DATELINE_METRICS_PORT": str(self.port)} | extra
        self.process = group.start([*command, service], self.log, environment)

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        return http_get(self.port, "/ready") is not None

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()


def has_consumed(cluster, service, topic):
    ends = cluster.end_offsets(topic)
    committed = cluster.committed(cluster.settings.group(service), topic)
    return all(end == (committed[each].offset if each in committed else 0) for each, end in ends.items())
