"""`dateline gazetteer`: compile a gazetteer, and look into one."""

import json
from pathlib import Path

import click

from dateline.errors import DatelineError, FormatError
from dateline_services.cli.settings import gazetteer_setting, setting

_ERRORS_SHOWN = 20


@click.group()
def gazetteer() -> None:
    """Compile a gazetteer, or look into one."""


@gazetteer.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@setting("--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="A new folder, or a gazetteer.")
def build(paths: tuple[Path, ...], out: Path) -> None:
    """Compile GeoNames files, or folders of them.

    Also takes a Wikidata JSON dump, MediaWiki XML dumps, and CSV tables of your own places and aliases.
    Rows that cannot be read are reported and left out, and the exit status is then 1.
    """
    from tqdm import tqdm

    from dateline.gazetteer.build import build_gazetteer
    from dateline.output.terminal_safety import printable

    errors = 0

    def report(error: DatelineError) -> None:
        nonlocal errors
        errors += 1
        if errors <= _ERRORS_SHOWN:
            with tqdm.external_write_mode():
                click.echo(printable(f"Left out: {error}"), err=True)

    built = build_gazetteer(paths, out, report)
    click.echo(f"{out}: {len(built):,} places, {len(built.name_index.keys):,} names, version {built.version}", err=True)
    if errors:
        raise click.ClickException(f"{errors:,} rows or files were left out; the gazetteer holds the rest")


@gazetteer.command()
@click.argument("query")
@gazetteer_setting
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1), help="The most places to print.")
def find(query: str, gazetteer: Path | None, limit: int) -> None:
    """Print the places with a name or id, such as "Paris, Texas", as JSON Lines."""
    from dateline.gazetteer import Gazetteer

    opened = Gazetteer.open(gazetteer)
    opened.find(query)
    for row in opened.matches(query)[:limit]:
        click.echo(json.dumps(opened.place(row), ensure_ascii=False))


@gazetteer.command()
@gazetteer_setting
def info(gazetteer: Path | None) -> None:
    """Check every byte of a gazetteer, and print its folder, version and size as JSON."""
    import numpy as np

    from dateline.gazetteer import Gazetteer, storage
    from dateline.gazetteer.layout import PlaceType

    opened = Gazetteer.open(gazetteer)
    if storage.digest(opened.arrays, opened.contents) != opened.version:
        raise FormatError(f"the gazetteer in {opened.folder} is damaged (wrong checksum); delete it and build it again")
    counts = np.bincount(opened.places["type"], minlength=len(PlaceType)).tolist()
    summary = {
        "folder": str(opened.folder),
        "version": opened.version,
        "places": len(opened),
        "names": len(opened.name_index.keys),
        "titles": len(opened.arrays["title_keys"]),
        "types": {place_type.name.lower(): counts[place_type] for place_type in PlaceType},
    }
    click.echo(json.dumps(summary, indent=2, ensure_ascii=False))
