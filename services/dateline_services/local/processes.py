"""Child processes that cannot outlive this one, and ports for them."""

import socket
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

Process = subprocess.Popen[bytes]
LOOPBACK = "127.0.0.1"


class ProcessGroup:
    """The group's leader kills the group when its input closes, which happens however this process ends.

    Being a group of their own also keeps a terminal's Ctrl-C from the children, so they can be stopped in order.
    """

    def __enter__(self) -> Self:
        script = "trap '' HUP; read _; kill -s KILL 0"
        self._leader = subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE, process_group=0)
        return self

    def __exit__(self, *_: object) -> None:
        self._leader.communicate()

    def start(self, command: Sequence[str], log: Path, environment: Mapping[str, str] | None = None) -> Process:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=environment,
                process_group=self._leader.pid,
            )


def stop(processes: Iterable[Process], patience: float = 20) -> None:
    """Asks all to stop, and kills any that does not."""
    processes = list(processes)
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + patience
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
        process.kill()
        process.wait()


def last_line(log: Path) -> str:
    with log.open("rb") as stream:
        stream.seek(max(log.stat().st_size - 4096, 0))
        lines = [line for line in stream.read().decode(errors="replace").splitlines() if line[:1].strip()]
    return lines[-1] if lines else "no output"


def is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


_given: set[int] = set()


def free_port() -> int:
    """A port that is free now, and that no earlier call returned."""
    while True:
        with socket.create_server((LOOPBACK, 0)) as server:
            port: int = server.getsockname()[1]
        if port not in _given:
            _given.add(port)
            return port
