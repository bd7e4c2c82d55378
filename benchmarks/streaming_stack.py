"""`dateline up` as a user runs it, for tests and benchmarks."""

import json
import os
import subprocess
from contextlib import suppress

from benchmarks.faults.workers import DATELINE
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.local.processes import free_port


class Up:
    """Entering waits for the line with `ready`. It can be entered again after leaving."""

    def __init__(self, state, *options, **variables):
        self.state = state
        self.port = free_port()
        self.kafka = KafkaSettings(bootstrap_servers=f"127.0.0.1:{self.port}")
        self._command = [*DATELINE, "up", "--state", str(state), "--port", str(self.port), *options]
        self._environment = os.environ | variables

    def __enter__(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True, env=self._environment)
        try:
            assert any("ready" in line for line in self.process.stdout), f"`up` failed; see {self.state}"
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=90)
        self.process.kill()

    @property
    def services(self):
        return json.loads((self.state / "services.json").read_text())

    @property
    def console_url(self):
        return f"http://127.0.0.1:{self.services['console']['port']}"
