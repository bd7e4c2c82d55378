"""Each file is valid by its own tool, and they agree with each other and with the services."""

import re
import tomllib

import click
import kubernetes_validate
import pytest

from dateline_services.cli.serve import SERVICES, serve
from dateline_services.monitoring.settings import METRICS_PORTS
from tests.deploy.files import (
    DEPLOY,
    ROOT,
    alert_rules,
    compose_services,
    kubernetes_objects,
    output,
    panels,
    read_yaml,
)
from tests.programs import program

IMAGE = "dateline:" + tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def variables_read():
    commands = [serve.get_command(click.Context(serve), name) for name in SERVICES]
    given = [option.envvar for command in commands for option in command.params]
    return {name for names in given for name in ([names] if isinstance(names, str) else names or ())}


def test_alerts_fire_when_they_should():
    assert "SUCCESS" in output(program("promtool"), "test", "rules", "deploy/prometheus/alerts.test.yml")


def test_every_alert_is_tested_and_explained():
    cases = [case for test in read_yaml("prometheus/alerts.test.yml")["tests"] for case in test["alert_rule_test"]]
    explained = re.findall(r"^\| `(Dateline\w+)`", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    names = {rule["alert"] for rule in alert_rules()}
    assert names == {case["alertname"] for case in cases if case.get("exp_alerts")} == set(explained)


@pytest.mark.parametrize("name", ["prometheus.yml", "local.yml"])
def test_prometheus_accepts_its_configuration(name):
    assert "SUCCESS" in output(program("promtool"), "check", "config", "--syntax-only", f"deploy/prometheus/{name}")


def test_prometheus_looks_for_each_service_at_its_port():
    [job] = read_yaml("prometheus/prometheus.yml")["scrape_configs"]
    assert {each["names"][0]: each["port"] for each in job["dns_sd_configs"]} == METRICS_PORTS
    [job] = read_yaml("prometheus/local.yml")["scrape_configs"]
    assert job["static_configs"][0]["targets"] == [f"127.0.0.1:{port}" for port in METRICS_PORTS.values()]


def test_grafana_finds_the_dashboards_and_their_data_source():
    [source] = read_yaml("grafana/provisioning/datasources/prometheus.yml")["datasources"]
    assert {panel["datasource"]["uid"] for panel in panels()} == {source["uid"]}
    [provider] = read_yaml("grafana/provisioning/dashboards/dateline.yml")["providers"]
    mounts = {volume["target"]: volume["source"] for volume in compose_services()["grafana"]["volumes"]}
    assert mounts[provider["options"]["path"]] == str(DEPLOY / "grafana/dashboards")


def test_compose_checks_every_service_and_publishes_on_loopback_only():
    services = compose_services()
    assert set(services) == {*SERVICES, "kafka", "schema-registry", "prometheus", "grafana"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}


def test_nothing_in_compose_stops_workers_from_being_scaled():
    services = compose_services()
    for name in ("tagger", "updater", "resolver"):
        assert not {"ports", "container_name", "hostname"} & set(services[name])


def test_compose_sets_only_variables_that_the_services_read():
    services = compose_services()
    assert {services[name]["image"] for name in SERVICES} == {IMAGE}
    assert {variable for name in SERVICES for variable in services[name]["environment"]} <= variables_read()


def test_the_manifests_fit_the_schemas_of_kubernetes():
    versions = {kubernetes_validate.validate(each, "1.33", strict=True) for each in kubernetes_objects().values()}
    assert versions == {"1.33"}


def test_kubernetes_runs_each_service_as_compose_does():
    objects, services = kubernetes_objects(), compose_services()
    [shared] = [each["data"] for (kind, _), each in objects.items() if kind == "ConfigMap"]
    for name in SERVICES:
        pod = objects["Deployment", name]["spec"]["template"]
        [container] = pod["spec"]["containers"]
        variables = shared | {each["name"]: each["value"] for each in container.get("env", ())}
        del variables["DATELINE_BOOTSTRAP_SERVERS"]
        assert variables.items() <= services[name]["environment"].items()
        assert (container["image"], container["args"]) == (IMAGE, services[name]["command"])
        mounts = [mount["mountPath"] for mount in container.get("volumeMounts", ())]
        assert mounts == [volume["target"] for volume in services[name].get("volumes", ())]
        ports = [METRICS_PORTS[name], *(port["target"] for port in services[name].get("ports", ()))]
        assert [port["containerPort"] for port in container["ports"]] == ports
        assert objects["Service", name]["spec"]["selector"] == pod["metadata"]["labels"]
        assert pod["spec"]["securityContext"]["runAsNonRoot"]


def test_the_image_runs_as_a_user_other_than_root():
    assert re.findall(r"^USER (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE) == ["10001:10001"]
