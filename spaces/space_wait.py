"""Following a Space's build until it runs or fails."""

import time
from contextlib import suppress

import click
from huggingface_hub.utils import httpx
from space_errors import DeployError, explained
from space_hub import Space

from solver.cli import warn

ON_THE_WAY = {"BUILDING", "RUNNING_BUILDING", "APP_STARTING", "RUNNING_APP_STARTING"}
SECONDS_TO_NOTICE_A_CHANGE = 60
LOG_LINES = 60


def wait_until_running(space: Space, minutes: float) -> None:
    click.echo("Waiting for the Space to start...", err=True)
    with explained(f"follow the build of {space.id}"):
        retry = not space.changed and space.api.get_space_runtime(space.id).stage.endswith("_ERROR")
        if retry:
            space.api.restart_space(space.id)
        if retry or space.changed:
            _wait_for_the_build_to_begin(space, min(SECONDS_TO_NOTICE_A_CHANGE, minutes * 60))
        try:
            runtime = space.api.wait_for_space(space.id, timeout=minutes * 60)
        except TimeoutError:
            raise DeployError(
                f"The Space is still starting after {minutes:g} min: see {space.page}"
            ) from None
    if runtime.stage in {"RUNNING", "SLEEPING"}:
        return
    if runtime.stage in {"BUILD_ERROR", "RUNTIME_ERROR"}:
        _show_log(space, build=runtime.stage == "BUILD_ERROR")
    elif reason := runtime.raw.get("errorMessage"):
        click.echo(reason, err=True)
    raise DeployError(f"The files are uploaded, but the Space is in stage {runtime.stage}: see {space.page}")


def _wait_for_the_build_to_begin(space: Space, seconds: float) -> None:
    """For a moment after a change, the Hub may still report the stage of the previous version."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):  # a lasting fault is reported by the wait that follows
            if space.api.get_space_runtime(space.id).stage in {*ON_THE_WAY, "PAUSED"}:
                return
        time.sleep(1)


def _show_log(space: Space, *, build: bool) -> None:
    try:
        lines = [line.rstrip("\n") for line in space.api.fetch_space_logs(space.id, build=build)]
    except httpx.HTTPError:
        warn("The Space's log could not be fetched.")
    else:
        click.echo("\n".join(lines[-LOG_LINES:]), err=True)
