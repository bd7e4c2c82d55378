"""`dateline evaluate`: score against labelled corpora."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from dateline.errors import DatelineError
from dateline_services.cli.inputs import Inputs
from dateline_services.cli.resolving import network_setting, with_engine_settings
from dateline_services.cli.settings import setting

_INPUT = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_INPUT)
@setting("--spans", is_flag=True, help="Give the labelled spans, and so score resolution alone.")
@setting("--demonyms/--no-demonyms", default=True, help='Whether words such as "Texan" count, labelled or found.')
@setting("--resolutions", type=_INPUT, metavar="FILE", help="Score this JSON Lines output instead of resolving.")
@setting("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@setting("--errors", type=click.Path(dir_okay=False, path_type=Path), help="Write each error here, as JSON Lines.")
@setting("--plots", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Write charts here.")
@network_setting
@with_engine_settings
def evaluate(
    files: tuple[Path, ...],
    spans: bool,
    demonyms: bool,
    resolutions: Path | None,
    as_json: bool,
    errors: Path | None,
    plots: Path | None,
    network: str | None,
    engine: dict[str, Any],
) -> None:
    """Score against labelled corpora: JSON Lines with `text` and `toponyms`."""
    import msgspec
    from tqdm import tqdm

    from dateline.evaluation import report
    from dateline.evaluation.corpus import read_corpus
    from dateline.evaluation.measures import measure
    from dateline.evaluation.outcomes import MAX_RANK, Judge, Outcome
    from dateline.evaluation.running import read_resolutions, resolved
    from dateline.geoparser import Geoparser
    from dateline.sources import ReadOptions

    if errors and errors.exists() and errors.resolve() in {path.resolve() for path in (*files, resolutions) if path}:
        raise DatelineError(f"--errors would overwrite the input {errors}")
    inputs = Inputs(files, ReadOptions())
    engine.update(network=network, alternatives=MAX_RANK)
    geoparser = Geoparser(**engine)
    judge = Judge(geoparser.gazetteer, demonyms=demonyms)
    given = None if resolutions is None else read_resolutions(resolutions, inputs.report)

    corpora: dict[str, list[Outcome]] = {}
    for file in dict.fromkeys(files):
        corpus = list(read_corpus(file, inputs.report))
        if not corpus:
            raise DatelineError(f"{file} holds no labelled documents")
        if given is not None and not any(labelled.document.id in given for labelled in corpus):
            raise DatelineError(f"no `id` in {resolutions} is that of a document in {file}")
        pairs: Iterable[Any] = (
            resolved(geoparser, corpus, given_spans=spans)
            if given is None
            else ((labelled, given.get(labelled.document.id, [])) for labelled in corpus)
        )
        pairs = tqdm(pairs, desc=file.name, total=len(corpus), disable=None, leave=False)
        name = str(file) if file.name in (*corpora, "all") else file.name
        corpora[name] = [outcome for pair in pairs for outcome in judge.outcomes(*pair)]

    everything = [outcome for outcomes in corpora.values() for outcome in outcomes]
    figures, total = {name: measure(outcomes) for name, outcomes in corpora.items()}, measure(everything)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(total | {"corpora": figures})))
    else:
        click.echo(report.as_text(figures | {"all": total} if len(figures) > 1 else figures))
    if errors:
        errors.write_bytes(msgspec.json.Encoder().encode_lines(report.error_records(everything)))
    if plots:
        from dateline.evaluation.plots import save_plots

        save_plots(corpora, plots)
    if inputs.errors:
        raise click.ClickException(f"{inputs.errors:,} records could not be read; the figures are for the rest")
