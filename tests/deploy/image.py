"""Carries out the Dockerfile's steps with no container, with its absolute paths moved into a folder."""

import os
import re
import shutil
import string
import sys
from pathlib import Path

from tests.deploy.files import DEPLOY, ROOT, output

_IMAGE_PATHS = re.compile(r"(?<![\w/])/(?:opt/dateline|usr/src/dateline|var/(?:cache|lib)/dateline|tmp)\b")


def moved(text, root):
    return _IMAGE_PATHS.sub(lambda path: f"{root}{path[0]}", text)


def install(root):
    """Returns the environment that the image would give a service. Only the making of the user is left out."""
    (root / "tmp").mkdir(parents=True)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    folder = root
    for line in (DEPLOY / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        instruction, _, rest = moved(line, root).partition(" ")
        if instruction in ("ENV", "ARG"):
            name, _, value = rest.partition("=")
            environment[name] = string.Template(value.strip('"')).substitute(environment)
        elif instruction == "WORKDIR":
            folder = Path(rest)
            folder.mkdir(parents=True, exist_ok=True)
        elif instruction == "COPY" and not rest.startswith("--from"):
            *sources, target = rest.split()
            for source in sources:
                _copy(ROOT / source, folder / target)
        elif instruction == "RUN" and not rest.startswith("useradd"):
            output("sh", "-c", rest.replace("-o 10001 -g 10001", ""), cwd=folder, env=environment)
    # The second stage has the installed package, and not its source.
    shutil.rmtree(root / "usr")
    return environment


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(source, target)
