import pytest

from benchmarks.faults.workers import DATELINE, Worker, wait_until
from dateline_services.local.processes import ProcessGroup, free_port


@pytest.fixture(scope="module")
def start_console(tmp_path_factory):
    """`start_console(kafka, token)` runs one until the module ends, and returns its URL."""
    folder = tmp_path_factory.mktemp("console")
    with ProcessGroup() as group:

        def start(kafka, token):
            port = free_port()
            variables = {"DATELINE_CONSOLE_PORT": str(port), "DATELINE_SNAPSHOTS": str(folder), "DATELINE_TOKEN": token}
            worker = Worker(group, folder, (*DATELINE, "serve"), "console", kafka, **variables)
            wait_until(worker.is_ready, timeout=300)
            return f"http://127.0.0.1:{port}"

        yield start
