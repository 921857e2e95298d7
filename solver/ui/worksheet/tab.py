"""The Worksheet tab: a file of problems in, a file of results out."""

from collections.abc import Iterator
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
from solver.ui.worksheet.job import FILTERS, FORMATS, ROWS_A_PAGE, Job

# A queue apart from single solves. With two places, one long worksheet holds up no other.
WORKSHEETS: dict[str, Any] = {"concurrency_id": "worksheet", "concurrency_limit": 2}

CSS = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")

_TAB = Phrase("批量求解", "Worksheet")
_FILE = Phrase("题目文件", "Problems: Word, Excel, TXT, CSV, JSON")
_FORMAT = Phrase("结果格式", "Save results as")
_START = Phrase("全部求解", "Solve all")
_STOP = Phrase("停止", "Stop")
_DOWNLOAD = Phrase("下载结果", "Download results")
_AUTOMATIC = Phrase("自动", "Automatic")
_SHOW = Phrase("显示", "Show")
_PAGE = Phrase("页", "Page")
_OPEN_TREE_ON_CLICK = """element.addEventListener("click", ({target}) => {
  const tree = target.closest("tbody tr")?.querySelector("details");
  if (tree && !target.closest("details") && getSelection().isCollapsed) tree.open = !tree.open;
});"""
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
class _Visit:
    """What one visitor should see. Every event changes this and then draws all of it.

    So a job that was cancelled, whenever its turn in the queue comes, can only draw the present.
    """

    job: Job | None = None
    html: str = report.INVITATION_HTML
    suffix: str = ".xlsx"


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
                suffix = gr.Radio(list(FORMATS.items()), value=".xlsx", label=str(_FORMAT))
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
        summary = gr.HTML(
            report.INVITATION_HTML, elem_id="worksheet-results", apply_default_css=False, js_on_load=None
        )
        with gr.Row(elem_id="worksheet-view"):
            shown = gr.Radio(
                list(FILTERS),
                label=str(_SHOW),
                visible=False,
                interactive=True,
                scale=4,
                elem_id="worksheet-filter",
            )
            page = gr.Dropdown(
                label=str(_PAGE), visible=False, interactive=True, filterable=False, elem_id="worksheet-page"
            )
        rows = gr.HTML(elem_id="worksheet-rows", apply_default_css=False, js_on_load=_OPEN_TREE_ON_CLICK)
        state = gr.State(
            _Visit()
        )  # outside the tab, Gradio would count it as one and mislabel those after it

    def offer(visit: _Visit) -> Any:
        file = visit.job.file(visit.suffix) if visit.job else None
        return gr.update(value=file and str(file), visible=bool(file))

    def listed(visit: _Visit, kind: str = "all", first: Any = 0) -> tuple[Any, ...]:
        if not (visit.job and visit.job.is_done):
            return gr.update(visible=False), gr.update(visible=False), ""
        counts = {name: len(visit.job.rows_of(name)) for name in FILTERS}
        kinds = [(f"{label} ({counts[name]:,})", name) for name, label in FILTERS.items() if counts[name]]
        total = counts[kind]
        pages = {at: f"{at + 1:,}–{min(at + ROWS_A_PAGE, total):,}" for at in range(0, total, ROWS_A_PAGE)}
        first = first if first in pages else 0
        return (
            gr.update(choices=kinds, value=kind, visible=len(kinds) > 1),
            gr.update(
                choices=[(name, at) for at, name in pages.items()], value=first, visible=len(pages) > 1
            ),
            visit.job.table_html(kind, first),
        )

    def drawn(visit: _Visit) -> tuple[Any, ...]:
        busy = visit.job is not None and not visit.job.is_done
        return (
            visit.html,
            gr.update(interactive=not busy),
            gr.update(visible=busy),
            offer(visit),
            *listed(visit),
        )

    def begin(visit: _Visit, path: str | None, suffix: str, model: str, *options: str) -> tuple[Any, ...]:
        if not path:
            return leave(report.NO_FILE_HTML, visit)
        visit.job, visit.suffix = Job(Path(path), model, _read_options(*options)), suffix
        visit.html = report.progress_html()
        return drawn(visit)

    def work(visit: _Visit) -> Iterator[Any]:
        """When its visitor leaves, Gradio asks for no more, and the work ends where it stands."""
        job = visit.job
        if not job or not job.claim():
            yield gr.skip()
            return
        try:
            with closing(job.run(shelf)) as updates:
                for html in updates:
                    if visit.job is not job:
                        break
                    visit.html = html
                    yield drawn(visit)
        except SolverError as error:
            if visit.job is job:
                visit.job, visit.html = None, report.refusal_html(error)
        if visit.job is not job:
            yield drawn(visit)

    def leave(html: str, visit: _Visit) -> tuple[Any, ...]:
        visit.job, visit.html = None, html
        return drawn(visit)

    def choose_format(visit: _Visit, suffix: str) -> Any:
        visit.suffix = suffix
        return offer(visit)

    outputs = [summary, start, stop, download, shown, page, rows]
    event: dict[str, Any] = {
        "api_visibility": "private",
        "show_progress": "hidden",
        "trigger_mode": "multiple",
    }
    start.click(begin, [state, upload, suffix, model, *fields], outputs, **event).then(
        work, state, outputs, **event, **WORKSHEETS
    )
    stop.click(partial(leave, report.STOPPED_HTML), state, outputs, **event)
    # Not on change: an upload's own event could arrive late and stop the solving that follows it.
    upload.clear(partial(leave, report.INVITATION_HTML), state, outputs, **event)
    upload.clear(None, None, fields, js=f"() => Array({len(fields)}).fill('')", api_visibility="private")
    suffix.change(choose_format, [state, suffix], download, **event)
    shown.input(listed, [state, shown], [shown, page, rows], **event)
    page.input(listed, [state, shown, page], [shown, page, rows], **event)
