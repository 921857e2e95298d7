"""Deploy the app to a Hugging Face Space: `python spaces/deploy.py USER/NAME`.

This folder has no __init__.py, and its modules import each other by bare name: the name `spaces` belongs to a
package of Hugging Face's, which Gradio imports.
"""

import os
import re
import sys
from pathlib import Path

import click

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # this checkout, installed or not

from space_bundle import build_bundle, write_bundle

from solver.cli import run

ROOT = Path(__file__).resolve().parents[1]
REPO_ID = re.compile(r"[\w-]+/\w([\w.-]{0,94}\w)?", re.ASCII)


def _check_repo(repo: str) -> str:
    if not REPO_ID.fullmatch(repo) or re.search(r"^-|-/|--|\.\.|\.git$", repo):
        raise click.BadParameter(f"{repo!r} is not a name of the form USER/NAME.")
    return repo


def _parse_repo(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    return None if value is None else _check_repo(value)


def _parse_models(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str] | None:
    if value is None:
        return None
    models = list(dict.fromkeys(model.strip() for model in value.split(",") if model.strip()))
    for model in models:
        _check_repo(model.partition("@")[0])
    return models


def _parse_hardware(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    from huggingface_hub import SpaceHardware

    names = {"zerogpu": SpaceHardware.ZERO_A10G.value} | {kind.value: kind.value for kind in SpaceHardware}
    if value.lower() not in names:
        raise click.BadParameter(f"{value!r} is not one of {', '.join(names)}.")
    return names[value.lower()]


@click.command()
@click.argument("space_id", metavar="USER/NAME", callback=_parse_repo)
@click.option(
    "--hardware",
    metavar="NAME",
    callback=_parse_hardware,
    help="zerogpu (all that a free account can host), cpu-basic (a new Space's default), t4-small, ...",
)
@click.option("--private/--public", default=None, help="Who can see the Space. A new one is public.")
@click.option(
    "--models",
    metavar="A,B",
    callback=_parse_models,
    help="Checkpoints on the Hub to offer beside the bundled model, each USER/NAME[@REVISION]; '' for none.",
)
@click.option(
    "--records",
    metavar="USER/NAME",
    callback=_parse_repo,
    help="The data set that keeps the leaderboard across restarts. A new Space gets USER/NAME-records.",
)
@click.option("--no-records", is_flag=True, help="Keep no records: results are lost at each restart.")
@click.option("--replace", is_flag=True, help="Overwrite a Space that holds another app.")
@click.option(
    "--wait-minutes",
    metavar="N",
    type=click.FloatRange(min=0),
    default=30,
    show_default=True,
    help="How long to wait for the build; 0 does not wait.",
)
@click.option(
    "--dry-run",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the Space's files to this folder, and leave the Hub alone.",
)
def deploy(
    space_id: str,
    hardware: str | None,
    private: bool | None,
    models: list[str] | None,
    records: str | None,
    no_records: bool,
    replace: bool,
    wait_minutes: float,
    dry_run: Path | None,
) -> None:
    """Create or update a Space, wait for it to start, and print its address.

    An update keeps each setting that is not named. The token comes from HF_TOKEN or `hf auth login`.
    The Space writes its records with MWP_RECORDS_TOKEN if that is set, and otherwise with the same token.
    """
    if records and no_records:
        raise click.UsageError("--records and --no-records exclude each other.")
    if dry_run:
        write_bundle(build_bundle(ROOT, hardware or "cpu-basic"), dry_run)
        click.echo(dry_run)
        return

    from space_hub import Settings, Space
    from space_wait import wait_until_running

    settings = Settings(
        hardware=hardware,
        private=private,
        models=models,
        records="" if no_records else records,
        records_token=os.environ.get("MWP_RECORDS_TOKEN", "").strip() or None,
        replace=replace,
    )
    space = Space(space_id)
    space.deploy(settings, lambda hardware: build_bundle(ROOT, hardware))
    if wait_minutes:
        wait_until_running(space, wait_minutes)
    click.echo(space.page)


if __name__ == "__main__":
    run(deploy)
