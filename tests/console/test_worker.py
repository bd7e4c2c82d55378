import asyncio
import threading
from contextlib import closing

from dateline_services.console.worker import MAX_WAITING, Worker


def test_a_full_queue_refuses_at_once_and_then_recovers():
    async def flood(worker):
        release = threading.Event()
        waiting = [asyncio.create_task(worker.run(release.wait)) for _ in range(MAX_WAITING)]
        [refusal] = await asyncio.gather(worker.run(release.wait), return_exceptions=True)
        release.set()
        return refusal.status, await asyncio.gather(*waiting), await worker.run(lambda: "later")

    with closing(Worker()) as worker:
        assert asyncio.run(flood(worker)) == (429, [True] * MAX_WAITING, "later")
