import pytest

from dateline.errors import DatelineError
from dateline_services.local import runtime


def fail(*_, **__):
    raise RuntimeError("no network")


def test_without_java_one_line_says_what_to_install(monkeypatch):
    monkeypatch.setattr("jgo.util.java.JavaLocator.locate", fail)
    with pytest.raises(DatelineError, match=r"^Kafka needs Java 17 or later.*apt install[^\n]*$"):
        runtime.java_command.__wrapped__()


def test_a_failed_fetch_is_tried_again_next_time(monkeypatch, tmp_path):
    monkeypatch.setattr("jgo.util.java.JavaLocator.locate", lambda _: "java")
    monkeypatch.setattr("jgo.build", fail)
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path)
    for _ in range(2):
        with pytest.raises(DatelineError, match="cannot fetch Apache Kafka"):
            runtime.java_command.__wrapped__()
