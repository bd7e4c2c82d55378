"""Options that are also `DATELINE_*` variables."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def setting(flag: str, *names: str, **attributes: Any) -> Callable[[Command], Command]:
    """A Click option: `--bootstrap-servers` is also `DATELINE_BOOTSTRAP_SERVERS`."""
    variable = "DATELINE_" + flag.split("/")[0].lstrip("-").replace("-", "_").upper()
    return click.option(flag, *names, **{"envvar": variable, "show_envvar": True, "show_default": True, **attributes})


gazetteer_setting = setting(
    "--gazetteer",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder made by `dateline gazetteer build`, in place of the default gazetteer.",
)
