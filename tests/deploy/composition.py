"""Runs docker-compose.yml with no container. Each service has its own loopback address in place of a network."""

import json
import random
import re
import socket
import subprocess
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import yaml

from benchmarks.faults.workers import wait_until
from dateline_services.local.broker import Broker
from dateline_services.local.processes import Process
from tests.deploy.files import DEPLOY, TOKEN, compose_services, read_yaml
from tests.deploy.image import moved

_BROKER_HOST = re.compile(r"(?<=[/@])(kafka|127\.0\.0\.1|)(?=:\d)")
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url, body=None, token=TOKEN):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with _direct.open(urllib.request.Request(url, body and json.dumps(body).encode(), headers), timeout=60) as reply:
        return json.load(reply)


def is_listening(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


@dataclass
class Container:
    name: str
    address: str
    process: Process
    log: Path
    environment: dict
    health_check: list

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()

    def is_healthy(self):
        return subprocess.run(self.health_check, env=self.environment, capture_output=True).returncode == 0


class Composition:
    """`environment` is the image's. Commands and variables are the file's, but for addresses and the paths' root."""

    def __init__(self, group, root, environment, registry_url):
        self.containers = []
        self._group, self._root, self._environment, self._registry_url = group, root, environment, registry_url
        self._services = compose_services()
        subnet = f"127.{random.randrange(1, 250)}.{random.randrange(250)}"
        self._addresses = (f"{subnet}.{host}" for host in range(2, 250))
        self.kafka_address, self._prometheus_address = next(self._addresses), next(self._addresses)

    def first(self, name):
        return next(container for container in self.containers if container.name == name)

    def is_ready(self):
        """As Prometheus sees it."""
        for container in self.containers:
            assert container.process.poll() is None, container.log.read_text()
        return len(self.query("dateline_ready == 1")) == len(self.containers)

    def start_kafka(self):
        """The image turns each KAFKA_* variable into a property."""
        variables = dict(self._services["kafka"]["environment"])
        cluster_id = variables.pop("CLUSTER_ID")
        variables["KAFKA_LOG_DIRS"] = str(self._root / "kafka/data")
        properties = {
            name.removeprefix("KAFKA_").lower().replace("_", "."): _BROKER_HOST.sub(self.kafka_address, value)
            for name, value in variables.items()
        }
        Broker(self._group, self._root / "kafka", 9092, properties).start(cluster_id)
        wait_until(lambda: is_listening(self.kafka_address, 19092))

    def start(self, name, **given):
        service, address = self._services[name], next(self._addresses)
        places = {"0.0.0.0": address, "kafka:19092": f"{self.kafka_address}:19092"}
        places["http://schema-registry:8081"] = self._registry_url
        variables = {key: places.get(value, moved(value, self._root)) for key, value in service["environment"].items()}
        environment = self._environment | variables | given
        log = self._root / f"{name}-{address}.log"
        process = self._group.start(["dateline", *service["command"]], log, environment)
        health_check = [part.replace("127.0.0.1", address) for part in service["healthcheck"]["test"][1:]]
        self.containers.append(Container(name, address, process, log, environment, health_check))
        return self.containers[-1]

    def start_prometheus(self, executable):
        """With the shipped configuration, but scraping faster, and told what DNS would tell it."""
        config = read_yaml("prometheus/prometheus.yml")
        [job] = config["scrape_configs"]
        ports = {each["names"][0]: each["port"] for each in job.pop("dns_sd_configs")}
        job["static_configs"] = [{"targets": [f"{each.address}:{ports[each.name]}" for each in self.containers]}]
        [secret] = self._services["prometheus"]["secrets"]
        assert job["authorization"]["credentials_file"] == secret["target"]
        job["authorization"]["credentials_file"] = "token"
        config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "1s"}
        config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
        (self._root / "token").write_text(TOKEN)
        (self._root / "prometheus.yml").write_text(yaml.safe_dump(config))
        options = {
            "config.file": self._root / "prometheus.yml",
            "storage.tsdb.path": self._root / "prometheus",
            "web.listen-address": f"{self._prometheus_address}:9090",
        }
        command = [executable, *(f"--{name}={value}" for name, value in options.items())]
        self._group.start(command, self._root / "prometheus.log")

    def query(self, expression):
        """The results, or none while Prometheus is starting."""
        url = f"http://{self._prometheus_address}:9090/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        try:
            return fetch(url)["data"]["result"]
        except OSError as error:
            assert getattr(error, "code", None) not in (400, 422), error.read()
            return []
