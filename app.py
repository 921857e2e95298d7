"""Puts the tabs together and starts Gradio. Heavy imports wait until the options have been read."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leaderboard.settings import Settings
from solver.cli import run
from solver.ui import zero_gpu
from solver.ui.address import bypass_proxies, check_address, default_host
from solver.ui.models import ModelShelf, offered_models

if TYPE_CHECKING:
    import gradio as gr


def build_page(shelf: ModelShelf, db: Path | None) -> gr.Blocks:
    import gradio as gr

    from leaderboard.ui import build_tabs
    from solver.ui.look import build_masthead
    from solver.ui.server import new_page
    from solver.ui.solve.endpoint import add_solve_endpoint, describe_once
    from solver.ui.solve.tab import build_solve_tab
    from solver.ui.worksheet.tab import build_worksheet_tab

    # Gradio would tabulate all past calls after each one, even with its monitoring page turned off.
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(10**9))
    with new_page() as page:
        build_masthead()
        with gr.Tabs(overflow_behavior="wrap"):
            build_solve_tab(shelf)
            build_worksheet_tab(shelf)
            build_tabs(db)
        add_solve_endpoint(shelf)
        zero_gpu.add_batch_endpoint(shelf.names[0])
    describe_once(page)
    return page


@click.command()
@click.option(
    "--host", metavar="HOST", help="Address to listen on.  [default: 127.0.0.1; 0.0.0.0 on a Space]"
)
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="PORT", help="[default: the first free one from 7860]"
)
@click.option(
    "--model", metavar="MODEL", help="A folder or user/name[@revision].  [default: the bundled model]"
)
@click.option("--db", type=click.Path(dir_okay=False, path_type=Path), help="The leaderboard's SQLite file.")
def command(host: str | None, port: int | None, model: str | None, db: Path | None) -> None:
    """Serve the page and the /solve endpoint.

    MWP_MODELS, a comma-separated list, offers visitors further models.
    """
    host = host or default_host()
    check_address(host, port)
    bypass_proxies(host)
    max_upload = Settings.from_environment().max_checkpoint_bytes
    zero_gpu.prepare()
    shelf = ModelShelf(offered_models(model))
    shelf.get()

    from leaderboard import ui as board
    from leaderboard.service import running
    from solver.ui.server import serve
    from solver.ui.worksheet import tab as worksheet_tab

    with running(db):
        serve(
            build_page(shelf, db), host, port, extra_css=worksheet_tab.CSS + board.CSS, max_upload=max_upload
        )


def main() -> None:
    run(command)


if __name__ == "__main__":
    main()
