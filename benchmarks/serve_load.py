"""Load on the served app: python -m benchmarks.serve_load

Starts app.py on loopback and calls /solve in three rounds: one client alone, many clients at once, and one
client while a large worksheet is being solved. Exits with 1 on any error, or on a reply to another request.
"""

import itertools
import json
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import httpx
import psutil

from solver.expression import evaluate, parse
from tests.served_app import serving

PROBLEMS = (
    "图书馆有{}本书，借出38本，又买来15本。现在有多少本？",
    "A bakery makes {} rolls and sells 6 trays of 12 rolls each. How many rolls are left?",
)
TIMEOUT_SECONDS = 120
CONNECTIONS = httpx.Limits(keepalive_expiry=2)  # one for each client, dropped before the server drops it

_serials = itertools.count(101)  # every request has a number of its own, by which its reply is known


@dataclass
class Round:
    seconds: float = 0
    server_cpu: float = 0
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    mixed_up: list[str] = field(default_factory=list)


def problem(serial: int) -> str:
    return PROBLEMS[serial % len(PROBLEMS)].format(serial)


def solve(client: httpx.Client, text: str) -> dict[str, Any]:
    event = client.post("gradio_api/call/solve", json={"data": [text]}).raise_for_status().json()
    stream = client.get(f"gradio_api/call/solve/{event['event_id']}").raise_for_status().text
    return json.loads(stream.partition("event: complete\ndata: ")[2])[0]


def answers(reply: dict[str, Any], serial: int) -> bool:
    numbers = [number["value"] for number in reply["sources"] + reply["unused"]]
    follows = reply["approximate"] or str(evaluate(parse(reply["expression"]))) == reply["answer"]
    return reply["text"] == problem(serial) and str(serial) in numbers and follows


def keep_solving(client: httpx.Client, done: Callable[[], bool], record: Round) -> None:
    while not done():
        serial, start = next(_serials), time.perf_counter()
        try:
            reply = solve(client, problem(serial))
            record.latencies.append(time.perf_counter() - start)
            if not answers(reply, serial):
                record.mixed_up.append(problem(serial))
        except (httpx.HTTPError, ValueError, KeyError) as error:
            record.errors.append(repr(error))


def measure(client: httpx.Client, server: psutil.Process, clients: int, done: Callable[[], bool]) -> Round:
    record, start, cpu = Round(), time.perf_counter(), sum(server.cpu_times()[:2])
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda _: keep_solving(client, done, record), range(clients)))
    record.seconds, record.server_cpu = time.perf_counter() - start, sum(server.cpu_times()[:2]) - cpu
    return record


def after(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


def solve_worksheet(client: httpx.Client, rows: int) -> None:
    """Makes the requests that the Worksheet tab makes, with its options as the page opens."""
    config = client.get("config").json()
    props = {component["id"]: component["props"] for component in config["components"]}
    start = next(key for key, value in props.items() if value.get("elem_id") == "worksheet-start")
    pressed = next(event for event in config["dependencies"] if [start, "click"] in event["targets"])
    event = next(event for event in config["dependencies"] if event["trigger_after"] == pressed["id"])

    sheet = "\n".join(problem(101 + row) for row in range(rows)).encode()
    (path,) = client.post("gradio_api/upload", files={"files": ("load.txt", sheet)}).json()
    upload = {"path": path, "orig_name": "load.txt", "meta": {"_type": "gradio.FileData"}}
    options = [props[key].get("value") for key in pressed["inputs"][2:]]
    session = {"session_hash": uuid.uuid4().hex}
    for step, data in (pressed, [None, upload, *options]), (event, [None]):  # None: the session's state
        client.post("gradio_api/queue/join", json={"fn_index": step["id"], "data": data, **session})
        with client.stream("GET", "gradio_api/queue/data", params=session) as stream:
            last = [line for line in stream.iter_lines() if '"process_completed"' in line][-1]
    if "load-solved" not in last:
        raise click.ClickException(f"The worksheet gave no file of results: {last[:300]}")


def row(name: str, record: Round, server: psutil.Process) -> str:
    if len(record.latencies) < 2:
        raise click.ClickException(f"{name}: fewer than two replies came. Errors: {record.errors[:3]}")
    cuts = statistics.quantiles(record.latencies, n=20, method="inclusive")
    count = len(record.latencies)
    return (
        f"| {name} | {count} | {len(record.errors)} | {len(record.mixed_up)} | {count / record.seconds:.1f} "
        f"| {cuts[9] * 1000:.0f} | {cuts[18] * 1000:.0f} | {record.server_cpu / count * 1000:.0f} "
        f"| {server.memory_info().rss / 1e6:.0f} |"
    )


@click.command(help=__doc__)
@click.option("--clients", type=click.IntRange(1), default=20, show_default=True)
@click.option("--seconds", type=click.FloatRange(1), default=60, show_default=True)
@click.option("--rows", type=click.IntRange(1), default=5000, show_default=True, help="Of the worksheet.")
@click.option("--model", help="A folder or user/name[@revision].  [default: the bundled model]")
def main(clients: int, seconds: float, rows: int, model: str | None) -> None:
    chosen = ["--model", str(Path(model).resolve()) if Path(model).exists() else model] if model else []
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), *chosen) as app,
        httpx.Client(base_url=app.url, timeout=TIMEOUT_SECONDS, limits=CONNECTIONS) as client,
    ):
        server, rounds = psutil.Process(app.process.pid), []

        def report(name: str, record: Round) -> None:
            click.echo(row(name, record, server))
            rounds.append(record)

        measure(client, server, 1, after(1))  # warms up
        click.echo(
            "| Round | Replies | Errors | Mixed up | A second | Median ms | 95% ms | CPU ms each | MB |"
        )
        click.echo("|---" * 9 + "|")
        report("1 client", measure(client, server, 1, after(min(seconds, 10))))
        report(f"{clients} clients for {seconds:g} s", measure(client, server, clients, after(seconds)))
        with ThreadPoolExecutor(1) as pool:
            worksheet = pool.submit(solve_worksheet, client, rows)
            beside = measure(client, server, 1, worksheet.done)
        worksheet.result()
        report(f"1 client during a worksheet ({rows:,} rows, {beside.seconds:.0f} s)", beside)

    if faults := [fault for record in rounds for fault in record.errors + record.mixed_up]:
        raise click.ClickException(f"{len(faults)} requests failed. The first: {faults[0]}")


if __name__ == "__main__":
    main()
