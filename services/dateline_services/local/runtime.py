"""Apache Kafka's own jars and a Java to run them, fetched on first use."""

import os
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from dateline.errors import DatelineError

KAFKA_VERSION = "4.3.1"
JAVA_VERSION = 17
_ARTIFACTS = f"org.apache.kafka:kafka_2.13:{KAFKA_VERSION}+org.slf4j:slf4j-simple:1.7.36"


@cache
def java_command() -> tuple[str, ...]:
    """Runs a Kafka class, once its name is added."""
    return str(_java()), "-cp", os.pathsep.join(map(str, _jars()))


def _java() -> Path:
    from jgo.util.java import JavaLocator

    try:
        return Path(JavaLocator(java_version=JAVA_VERSION).locate())
    except Exception as error:  # jgo lets its downloader's errors through.
        raise DatelineError(
            f"Kafka needs Java {JAVA_VERSION} or later, and none could be found or fetched: "
            "install one, as with `apt install default-jre-headless` or `brew install openjdk`"
        ) from error


def _jars() -> list[Path]:
    folder = user_cache_path("dateline", ensure_exists=True) / f"kafka-{KAFKA_VERSION}"
    fetched = folder / "fetched"
    with FileLock(f"{folder}.lock"):
        if not fetched.exists():
            import jgo

            print(f"Fetching Apache Kafka {KAFKA_VERSION} (44 MB), once.", file=sys.stderr)
            try:
                jgo.build(_ARTIFACTS, cache_dir=folder)
            except Exception as error:
                raise DatelineError(
                    f"cannot fetch Apache Kafka ({type(error).__name__}): check the network, "
                    "or install Kafka yourself and run each service with `dateline serve`"
                ) from error
            fetched.touch()
    return sorted(folder.rglob("*.jar"))
