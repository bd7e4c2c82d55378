import urllib.error
import urllib.request

import pytest

from dateline.errors import DatelineError
from dateline_services.monitoring.monitor import Monitor
from dateline_services.monitoring.settings import MonitoringSettings


def status(monitor, path, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{monitor.port}{path}", headers=headers)):
            return 200
    except urllib.error.HTTPError as error:
        return error.code


def test_a_service_is_ready_only_while_it_works():
    with Monitor("tagger", MonitoringSettings(metrics_port=0)) as monitor:
        assert (status(monitor, "/health"), status(monitor, "/ready")) == (200, 503)
        monitor.ready = True
        assert status(monitor, "/ready") == 200
        monitor.stopping.set()
        assert (status(monitor, "/health"), status(monitor, "/ready")) == (200, 503)


def test_a_stalled_loop_is_unhealthy(monkeypatch):
    with Monitor("tagger", MonitoringSettings(metrics_port=0)) as monitor:
        monitor.beat()
        monkeypatch.setattr("dateline_services.monitoring.monitor.STALLED_AFTER_SECONDS", 0)
        assert status(monitor, "/health") == 503


def test_a_token_guards_the_metrics_but_not_the_probes():
    with Monitor("tagger", MonitoringSettings(metrics_port=0, metrics_token="secret")) as monitor:
        assert [status(monitor, "/metrics", token) for token in (None, "wröng", "secret")] == [401, 401, 200]
        assert status(monitor, "/health") == 200


def test_off_loopback_a_token_is_required():
    with pytest.raises(DatelineError, match="needs DATELINE_METRICS_TOKEN"):
        Monitor("tagger", MonitoringSettings(metrics_host="0.0.0.0", metrics_port=0)).__enter__()


def test_a_second_worker_finds_a_port_unless_one_was_chosen(monkeypatch):
    with Monitor("tagger", MonitoringSettings(metrics_port=0)) as first:
        monkeypatch.setattr("dateline_services.monitoring.monitor.METRICS_PORTS", {"tagger": first.port})
        with Monitor("tagger", MonitoringSettings()) as second:
            assert second.port != first.port
        with pytest.raises(DatelineError, match=f"127.0.0.1:{first.port}"):
            Monitor("tagger", MonitoringSettings(metrics_port=first.port)).__enter__()
