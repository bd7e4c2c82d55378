"""The deployment files, as their own tools read them."""

import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.programs import program

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
TOKEN = "a-token-for-tests"


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, cwd=options.pop("cwd", ROOT), **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compose_services():
    environment = {"PATH": os.environ["PATH"], "DATELINE_TOKEN": TOKEN}
    command = (program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json")
    return json.loads(output(*command, env=environment))["services"]


def kubernetes_objects():
    """By kind and name."""
    objects = yaml.safe_load_all(output(program("kustomize"), "build", "deploy/kubernetes"))
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


def read_yaml(path):
    return yaml.safe_load((DEPLOY / path).read_text())


def alert_rules():
    return [rule for group in read_yaml("prometheus/alerts.yml")["groups"] for rule in group["rules"]]


def panels():
    dashboards = sorted((DEPLOY / "grafana/dashboards").glob("*.json"))
    return [panel for dashboard in dashboards for panel in json.loads(dashboard.read_text())["panels"]]
