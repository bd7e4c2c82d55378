import logging
import statistics
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.faults.trial import LONG, SHORT, run_trial


@click.command()
@click.option("--documents", default=100_000, show_default=True)
@click.option("--brokers", default=3, show_default=True)
@click.option("--short", is_flag=True, help="The plan that the tests use: one fault of each kind.")
@click.option("--seed", default=0)
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder for the logs and data.")
def main(documents, brokers, short, seed, keep):
    """Run the fault test. The status is 1 if anything was lost, repeated or miscounted."""
    logging.getLogger("librdkafka").disabled = True  # Of course the brokers go away.
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        plan = SHORT if short else LONG
        outcome = run_trial(
            keep or Path(scratch), plan, documents=documents, brokers=brokers, seed=seed, report=click.echo
        )
    verdict, recoveries = outcome.verdict, outcome.recoveries
    print(f"\n{verdict.documents:,} documents, {verdict.bad_messages} bad and {outcome.aborted} aborted messages")
    print(f"{outcome.kills} kills of services, {brokers} brokers, {time.monotonic() - started:.0f} s")
    print(f"Resolutions lost: {verdict.lost}, surplus: {verdict.surplus} (target 0)")
    print(f"Dead letters missing or wrong: {verdict.wrong_dead_letters} (target 0)")
    print(f"Network equals the embedded one bit for bit: {verdict.network_is_exact}")
    print(
        f"Moving after a kill: median {statistics.median(recoveries):.1f} s, worst {max(recoveries):.1f} s (target 15)"
    )
    sys.exit(not verdict.is_clean)


main()
