"""One uploaded file, from its wait in the queue to its results."""

import tempfile
import threading
import time
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from solver.errors import FileError
from solver.tables import ReadOptions
from solver.ui.models import ModelShelf
from solver.ui.solve.wording import Phrase
from solver.ui.worksheet import report
from solver.worksheet.reading import open_worksheet
from solver.worksheet.results import save_results
from solver.worksheet.solving import Outcome, Tally, solve_worksheet

SECONDS_BETWEEN_UPDATES = 0.5
ROWS_A_PAGE = 100
FORMATS = {"Excel": ".xlsx", "CSV": ".csv", "JSON lines": ".jsonl"}
FILTERS = {  # rows are listed in this order too
    "all": Phrase("全部", "All"),
    "differs": Phrase("不一致", "Differs"),
    "doubtful": Phrase("需要查看", "Needs a look"),
    "fine": Phrase("没有问题", "Fine"),
}


class _Row(NamedTuple):
    kind: str
    start: int  # of its HTML in the job's file of rows
    size: int


class Job:
    """The results wait on disk, in every format, in a folder that goes when the job does."""

    def __init__(self, upload: Path, model: str | None, options: ReadOptions) -> None:
        self._upload, self._model, self._options = upload, model, options
        self._claimed = threading.Lock()
        self._rows: list[_Row] = []
        self._has_answers = self.is_done = False

    def claim(self) -> bool:
        """True for the first caller only."""
        return self._claimed.acquire(blocking=False)

    def run(self, shelf: ModelShelf) -> Generator[str, None, None]:
        """Yields the progress as HTML, and last the summary. Raises SolverError."""
        worksheet = open_worksheet(self._upload, self._options)
        self._has_answers = worksheet.has_answers
        tally, shown_at = Tally(), 0.0
        outcomes = solve_worksheet(worksheet, shelf.get(self._model))
        try:
            self._folder = tempfile.TemporaryDirectory()
            with ExitStack() as stack:
                rows = stack.enter_context(self._path(".html").open("wb"))
                for suffix in FORMATS.values():
                    outcomes = stack.enter_context(
                        closing(save_results(worksheet, outcomes, self._path(suffix)))
                    )
                for outcome in outcomes:
                    tally.add(outcome)
                    html = report.row_html(outcome, self._has_answers).encode(errors="replace")
                    self._rows.append(_Row(_kind(outcome), rows.tell(), rows.write(html)))
                    if time.monotonic() - shown_at > SECONDS_BETWEEN_UPDATES:
                        yield report.progress_html(tally.rows, len(worksheet.problems))
                        shown_at = time.monotonic()
        except OSError as error:
            raise FileError(f"Cannot write the results: {error.strerror or error}.") from None
        self._rows.sort(key=lambda row: list(FILTERS).index(row.kind))
        self.is_done = True
        yield report.summary_html(worksheet, tally)

    def file(self, suffix: str) -> Path | None:
        return self._path(suffix) if self.is_done else None

    def rows_of(self, kind: str) -> list[_Row]:
        return [row for row in self._rows if kind in ("all", row.kind)]

    def table_html(self, kind: str, first: int) -> str:
        shown = []
        with self._path(".html").open("rb") as file:
            for row in self.rows_of(kind)[first : first + ROWS_A_PAGE]:
                file.seek(row.start)
                shown.append(file.read(row.size).decode())
        return report.table_html(shown, self._has_answers)

    def _path(self, suffix: str) -> Path:
        return Path(self._folder.name, f"{self._upload.stem[:60].lstrip('.')}-solved{suffix}")


def _kind(outcome: Outcome) -> str:
    if outcome.verdict == "differs":
        return "differs"
    is_settled = outcome.agrees or (not outcome.verdict and outcome.solution and outcome.solution.sure)
    return "fine" if is_settled else "doubtful"
