"""Load on the leaderboard: python -m benchmarks.leaderboard_load

Starts app.py on loopback. Opens a board of many entries in Chromium, sends many submissions at once through
the Submit tab's own requests, and solves while they and then a checkpoint are scored. Exits with 1 if a
submission is lost, scored twice or scored wrongly, if a solve fails, or if the board takes a second or more.
"""

import random
import shutil
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click
import httpx
from playwright.sync_api import sync_playwright

from benchmarks.serve_load import CONNECTIONS, TIMEOUT_SECONDS, Round, after, measure
from solver.checkpoint.hub import resolve_checkpoint
from solver.corpora import TEST_SETS
from tests.leaderboard.boards import EN, Board, answers, changed_copy, made_up, write_rows, zipped
from tests.served_app import ServedApp, serving, visiting

VISITS = 5
# From the click on the tab to the frame after the last entry is in the page.
OPEN_BOARD = """async (tab, count) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  tab.click();
  while (document.querySelectorAll(".lb-board tbody tr").length < count) await frame();
  await frame();
  await frame();
  return (performance.now() - start) / 1000;
}"""


def open_board(app: ServedApp, count: int) -> list[float]:
    draw = random.Random(0).randrange
    Board(app.db).add(
        *(
            made_up(f"Filler {n}", {name: draw(101) for name in TEST_SETS}, parameters=draw(10**6, 10**9))
            for n in range(count)
        )
    )
    seconds = []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        for _ in range(VISITS):
            with visiting(browser, app) as page:
                page.wait_for_timeout(2000)  # the first tab finishes loading
                seconds.append(page.get_by_role("tab", name="Leaderboard").evaluate(OPEN_BOARD, count))
    return seconds


def send(client: httpx.Client, config: dict[str, Any], name: str, source: str, path: Path) -> None:
    """Makes the requests that the Submit tab makes. `source` is the upload field's id."""
    props = {component["id"]: component["props"] for component in config["components"]}
    event = next(event for event in config["dependencies"] if event["api_name"] == "on_submit")
    (stored,) = client.post("gradio_api/upload", files={"files": (path.name, path.read_bytes())}).json()
    upload = {"path": stored, "orig_name": path.name, "meta": {"_type": "gradio.FileData"}}
    filled = {"What to score": source, "Entry name": name, "Submitter": name, "Suites": ["everyday"]}

    def value(field: dict[str, Any]) -> Any:
        typed = (text for label, text in filled.items() if field["label"].endswith(label))
        return upload if field.get("elem_id") == source else next(typed, field.get("value"))

    data, session = [value(props[key]) for key in event["inputs"]], {"session_hash": uuid.uuid4().hex}
    client.post("gradio_api/queue/join", json={"fn_index": event["id"], "data": data, **session})
    with client.stream("GET", "gradio_api/queue/data", params=session) as stream:
        last = next(line for line in stream.iter_lines() if '"process_completed"' in line)
    if "mwp-error" in last or '"success":true' not in last:
        raise click.ClickException(f"{name} was not accepted: {last[:600]}")


def solving(record: Round) -> str:
    cuts = statistics.quantiles(record.latencies, n=20, method="inclusive")
    return (
        f"{len(record.latencies)} replies in {record.seconds:.0f} s, {len(record.errors + record.mixed_up)} "
        f"errors; median {cuts[9] * 1000:.0f} ms, 95% {cuts[18] * 1000:.0f} ms"
    )


def solve_until_scored(client: httpx.Client, board: Board) -> Round:
    def scored() -> bool:
        time.sleep(0.5)  # a visitor's pace: solving without pause would starve the job, whose priority is low
        return not board.waiting()

    return measure(client, 1, scored)


@click.command(help=__doc__)
@click.option("--submissions", type=click.IntRange(1, 50), default=20, show_default=True)
@click.option("--entries", type=click.IntRange(1), default=500, show_default=True)
@click.option("--model", help="A folder or user/name[@revision].  [default: the bundled model]")
def main(submissions: int, entries: int, model: str | None) -> None:
    checkpoint, names = resolve_checkpoint(model).resolve(), [f"Load {n}" for n in range(submissions)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(folder := Path(scratch), "--model", checkpoint, MWP_RECORDS_REPO="") as app,
        httpx.Client(base_url=app.url, timeout=TIMEOUT_SECONDS, limits=CONNECTIONS) as client,
    ):
        board, config = Board(app.db), client.get("config").json()
        loads = open_board(app, entries)
        click.echo("| Round | Result |\n|---|---|")
        median = statistics.median(loads)
        click.echo(f"| Board of {entries} entries | median {median:.2f} s, slowest {max(loads):.2f} s |")
        rounds = {"with an empty queue": measure(client, 1, after(3))}

        files = [write_rows(folder / f"{n}.jsonl", answers(right=n)) for n in range(submissions)]
        start = time.perf_counter()
        with ThreadPoolExecutor(submissions) as pool:
            list(pool.map(lambda name, path: send(client, config, name, "predictions", path), names, files))
        accepted = time.perf_counter() - start
        rounds["while they are scored"] = solve_until_scored(client, board)
        once = sorted(
            entry.name
            for entry in board.entries()
            if entry.name in names and entry.status == "done" and entry.attempts == 1
            if entry.results[EN].score.correct == names.index(entry.name)
        )
        click.echo(
            f"| {submissions} submissions at once | accepted in {accepted:.1f} s; "
            f"{len(once)} scored, each once and rightly |"
        )

        # The bundled model itself is on the board already, and would be refused as a duplicate.
        copy = changed_copy(checkpoint, folder / "model", note="load")
        send(client, config, "Checkpoint", "archive", zipped(copy, folder / "model.zip"))
        rounds["while a checkpoint is scored"] = solve_until_scored(client, board)
        for name, record in rounds.items():
            click.echo(f"| Solving {name} | {solving(record)} |")
        faults = [board["Checkpoint"].error]

    faults += [fault for record in rounds.values() for fault in record.errors + record.mixed_up]
    faults += ["A submission was lost, scored twice or scored wrongly."] * (once != sorted(names))
    faults += ["The board took a second or more."] * (median >= 1)
    if any(faults):
        raise click.ClickException(next(filter(None, faults)))


if __name__ == "__main__":
    main()
