"""Gradio, started with the settings that a public page needs."""

import gc
import signal
import time
from contextlib import suppress

import click
import gradio as gr

from solver.ui import look
from solver.ui.solve import wording

MIN_UPLOAD_LIMIT = 21 * 2**20  # past a worksheet's limit, whose own refusal is the clearer one
MAX_WAITING = 500  # requests in the queue; more are turned away
HOUR = 3600


def new_page() -> gr.Blocks:
    """Uploads and downloads are deleted after an hour or two."""
    return gr.Blocks(title=str(wording.TITLE), analytics_enabled=False, delete_cache=(HOUR, HOUR))


def serve(page: gr.Blocks, host: str, port: int | None, *, extra_css: str = "", max_upload: int = 0) -> None:
    """Returns on Ctrl-C or SIGTERM, so that the caller can finish its writes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _, url, _ = page.queue(max_size=MAX_WAITING, api_open=False).launch(
        server_name=f"[{host.strip('[]')}]" if ":" in host else host,
        server_port=port,
        theme=look.theme(),
        css=look.CSS + extra_css,
        js=f"() => {{{look.SCRIPT}}}",
        favicon_path=look.ICON,
        footer_links=["api", "settings"],
        max_file_size=max(max_upload, MIN_UPLOAD_LIMIT),
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        share=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    gc.freeze()  # or each full collection holds up a request while it walks through torch and Gradio
    click.echo(f"Serving on {url} (Ctrl-C stops it)", err=True)
    with suppress(KeyboardInterrupt):
        while page.is_running:
            time.sleep(0.2)
    page.close(verbose=False)
