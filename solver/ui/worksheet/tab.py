"""The Worksheet tab: a file of problems in, a file of results out."""

import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from solver.errors import SolverError
from solver.tables import ReadOptions
from solver.ui.models import ModelShelf
from solver.ui.solve import wording
from solver.ui.solve.wording import Phrase
from solver.ui.worksheet import report
from solver.worksheet.results import save_results
from solver.worksheet.solving import Outcome, Tally, open_worksheet, solve_worksheet

SECONDS_BETWEEN_UPDATES = 0.5
# A queue apart from single solves. With two places, one long worksheet holds up no other.
WORKSHEETS: dict[str, Any] = {"concurrency_id": "worksheet", "concurrency_limit": 2}

CSS = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")

_TAB = Phrase("批量求解", "Worksheet")
_FILE = Phrase("题目文件", "Problems: TXT, CSV, XLSX, JSON")
_FORMAT = Phrase("结果格式", "Save results as")
_START = Phrase("全部求解", "Solve all")
_STOP = Phrase("停止", "Stop")
_DOWNLOAD = Phrase("下载结果", "Download results")
_AUTOMATIC = Phrase("自动", "Automatic")
_FORMATS = [("Excel", ".xlsx"), ("CSV", ".csv"), ("JSON lines", ".jsonl")]
_CHOICES = {
    "encoding": [("UTF-8", "utf-8"), ("GBK", "gb18030"), ("Big5", "cp950"), ("Windows-1252", "cp1252")],
    "delimiter": [("逗号 Comma", ","), ("分号 Semicolon", ";"), ("制表符 Tab", "tab"), ("无 None", "none")],
    "layout": [
        ("每行一题 Lines", "lines"),
        ("按题号 Numbered", "numbered"),
        ("每段一题 Paragraphs", "paragraphs"),
    ],
    "decimal_mark": [("3.5", "."), ("3,5", ",")],
}


@dataclass
class _Run:
    """One visitor's solving. It draws its own end: after Gradio's `cancels`, late progress may still come."""

    active: bool = False
    parting_html: str | None = None  # set to ask it to stop


def solve_upload(
    shelf: ModelShelf, upload: Path, suffix: str, model: str | None, options: ReadOptions
) -> Generator[tuple[str, Path | None], None, None]:
    """Yields progress, and last the report with the file, which lasts until the generator goes on."""
    yield report.progress_html(), None
    worksheet = open_worksheet(upload, options)
    tally, shown_at = Tally(), 0.0
    preview: list[Outcome] = []
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, f"{upload.stem[:60].lstrip('.')}-solved{suffix}")
        with closing(save_results(worksheet, solve_worksheet(worksheet, shelf.get(model)), out)) as outcomes:
            for outcome in outcomes:
                tally.add(outcome)
                if len(preview) < report.PREVIEW_ROWS:
                    preview.append(outcome)
                if time.monotonic() - shown_at > SECONDS_BETWEEN_UPDATES:
                    yield report.progress_html(tally.rows, len(worksheet.table)), None
                    shown_at = time.monotonic()
        yield report.report_html(worksheet, tally, preview), out


def _read_options(*values: str | None) -> ReadOptions:
    given = {name: (value or "").strip() for name, value in zip(report.OPTION_LABELS, values, strict=True)}
    columns = {role: name for role in ("problem", "answer") if (name := given.pop(f"columns.{role}"))}
    others: dict[str, Any] = {name: value or None for name, value in given.items()}
    return ReadOptions(columns=columns, **others)


def _option_field(name: str) -> gr.Textbox | gr.Dropdown:
    label = str(report.OPTION_LABELS[name])
    if name in _CHOICES:
        choices = [(str(_AUTOMATIC), ""), *_CHOICES[name]]
        return gr.Dropdown(choices, value="", label=label, filterable=False, min_width=200)
    return gr.Textbox(label=label, placeholder=str(_AUTOMATIC), max_lines=1, min_width=200)


def build_worksheet_tab(shelf: ModelShelf) -> None:
    with gr.Tab(str(_TAB), id="worksheet", elem_id="worksheet-tab"):
        with gr.Row(equal_height=True):
            # The reader judges a file by its content and explains a refusal, so no type is turned away here.
            upload = gr.File(label=str(_FILE), height=170, scale=3, min_width=300, elem_id="worksheet-file")
            with gr.Column(scale=2, min_width=300):
                suffix = gr.Radio(_FORMATS, value=".xlsx", label=str(_FORMAT))
                model = gr.Dropdown(
                    list(shelf.names),
                    label=str(wording.MODEL),
                    filterable=False,
                    visible=len(shelf.names) > 1,
                )
        with gr.Accordion(str(report.OPTIONS), open=False), gr.Row():
            fields = [_option_field(name) for name in report.OPTION_LABELS]
        with gr.Row(elem_id="worksheet-actions"):
            start = gr.Button(str(_START), variant="primary", elem_id="worksheet-start")
            stop = gr.Button(str(_STOP), visible=False, elem_id="worksheet-stop")
            download = gr.DownloadButton(str(_DOWNLOAD), visible=False, elem_id="worksheet-download")
        results = gr.HTML(
            report.INVITATION_HTML,
            elem_id="worksheet-results",
            apply_default_css=False,
            js_on_load=None,
        )
        state = gr.State(_Run())  # outside the tab, Gradio would count it as one and mislabel those after it

    def showing(html: str, *, running: bool = False, file: Path | None = None) -> tuple[Any, ...]:
        offer = gr.update(value=str(file) if file else None, visible=bool(file))
        return html, gr.update(interactive=not running), gr.update(visible=running), offer

    def solve_all(
        run: _Run, path: str | None, suffix: str, model: str, *options: str
    ) -> Iterator[tuple[Any, ...]]:
        if not path:
            yield showing(report.NO_FILE_HTML)
            return
        run.active = True
        try:
            with closing(solve_upload(shelf, Path(path), suffix, model, _read_options(*options))) as updates:
                for html, file in updates:
                    if run.parting_html:
                        yield showing(run.parting_html)
                        return
                    yield showing(html, running=not file, file=file)
        except SolverError as error:
            yield showing(report.refusal_html(error))
        finally:
            run.active = False

    def begin(run: _Run) -> None:
        run.parting_html = None

    def leave(html: str, run: _Run) -> Any:
        run.parting_html = html
        return gr.skip() if run.active else showing(html)

    outputs = [results, start, stop, download]
    event: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
    start.click(begin, state, None, **event).then(
        solve_all, [state, upload, suffix, model, *fields], outputs, **event, **WORKSHEETS
    )
    stop.click(partial(leave, report.STOPPED_HTML), state, outputs, **event)
    # Not on change: an upload's own event could arrive late and stop the solving that follows it.
    upload.clear(partial(leave, report.INVITATION_HTML), state, outputs, **event)
