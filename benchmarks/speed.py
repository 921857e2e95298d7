"""Speed, memory and size of solving, on one core: python -m benchmarks.speed [MODEL]

The problems are Math23K's, half in each language. Whatever is compared takes turns, so that a busy machine
slows both alike. mBERT's tokenising and sorting by length are not timed.
"""

import itertools
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from solver import Solver, SolverError
from solver.corpora import load_split
from solver.text.questions import MAX_QUESTIONS
from solver.text.reading import MAX_CHARACTERS, MAX_QUANTITIES

BASELINE = "google-bert/bert-base-multilingual-cased"
ALONE, BATCHED, BASELINE_BATCH = 20, 128, 16  # problems a round
SLIM = Path(__file__).parent.parent / "slim"
FIRST_PROBLEM = "A baker packs 48 buns equally into 6 trays. How many buns are on each tray?"


@dataclass
class Trial:
    model: str | None
    rounds: int
    rows: int
    clock: Callable[[], float]

    def seconds(self, work: Callable[..., object], *arguments: object, **options: object) -> float:
        start = self.clock()
        work(*arguments, **options)
        return self.clock() - start

    def command(self, *arguments: str) -> list[str]:
        return [sys.executable, "-m", "solver", *arguments, *(["--model", self.model] if self.model else [])]


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def mixed(split: str) -> list[str]:
    languages = (load_split(name, split).problems for name in ("math23k", "math23k-en"))
    return [problem.text for pair in zip(*languages, strict=False) for problem in pair]


def against_mbert(trial: Trial) -> Iterator[str]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    solver, texts = Solver.from_pretrained(trial.model), mixed("dev")
    tokenizer, baseline = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()

    def baseline_seconds(part: list[str], size: int) -> float:
        part = sorted(part, key=lambda text: len(tokenizer.tokenize(text)))
        groups = (part[start : start + size] for start in range(0, len(part), size))
        batches = [tokenizer(group, padding=True, return_tensors="pt") for group in groups]
        with torch.inference_mode():
            return trial.seconds(lambda: [baseline(**batch) for batch in batches])

    baseline_seconds(texts[-2:], 1)  # warms both up
    solver.solve_batch(texts[-2:])
    remaining = iter(texts)
    for label, count, size in ("One solve", ALONE, 1), ("In a batch", BATCHED, BASELINE_BATCH):
        ours = theirs = 0.0
        for _ in range(trial.rounds):
            part = list(itertools.islice(remaining, count))
            theirs += baseline_seconds(part, size)
            calls = [[text] for text in part] if size == 1 else [part]
            ours += sum(trial.seconds(solver.solve_batch, call) for call in calls)
        ours, theirs = (1000 * total / (count * trial.rounds) for total in (ours, theirs))
        yield f"{label}: {ours:.1f} ms; mBERT {theirs:.1f} ms, {theirs / ours:.1f} times as long"


def first_answer(trial: Trial) -> Iterator[str]:
    commands = trial.command(FIRST_PROBLEM), [sys.executable, "-c", "from transformers import BertModel"]
    times = [
        [trial.seconds(subprocess.run, command, check=True, capture_output=True) for command in commands]
        for _ in range(1 + trial.rounds)  # the first round fills the disk's cache and compiles the source
    ]
    ours, theirs = map(statistics.median, zip(*times[1:], strict=True))
    yield f"First answer: {ours:.2f} s; importing BertModel {theirs:.2f} s, {theirs / ours:.1f} times as long"


def peak_memory(trial: Trial) -> Iterator[str]:
    texts = mixed("train")
    for rows in trial.rows // 5, trial.rows:
        with tempfile.TemporaryDirectory() as folder:
            sheet = Path(folder, "problems.jsonl")
            sheet.write_text("".join(json.dumps({"problem": text}) + "\n" for text in texts[:rows]))
            command = trial.command("--file", str(sheet), "--out", str(sheet.with_name("solved.jsonl")))
            # Sampled, since the peak that the system reports for a child starts at its parent's size.
            process, peak = psutil.Popen(command, stderr=subprocess.PIPE, text=True), 0
            while process.poll() is None:
                time.sleep(0.01)
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
        if process.returncode:
            raise click.ClickException(process.stderr.read())
        yield f"Peak memory for {rows:,} rows: {peak / 1e6:.0f} MB"


def hard_texts() -> dict[str, str]:
    """Each is at one or more of the limits: of characters, of numbers and of questions."""

    def filled(facts: str, filler: str, questions: str) -> str:
        return facts + filler * ((MAX_CHARACTERS - len(facts + questions)) // len(filler)) + questions

    amounts = range(13, 13 + 7 * MAX_QUANTITIES, 7)
    zh, en = "".join(f"买了{n}个，" for n in amounts), "".join(f"Ann buys {n} pens. " for n in amounts)
    asked = [f"{name}还剩多少个？" for name in "赵钱孙李周吴郑王冯陈褚卫"[:MAX_QUESTIONS]]
    return {
        "long Chinese": filled(zh, "他又走到那里看，", asked[0]),
        "long English": filled(en, "She walks on. ", "How many pens has she?"),
        "a word piece for each character": filled(zh, "鹦&螺@", asked[0]),
        "characters that expand": filled(zh, "㍿㈱", asked[0]),
        "many questions": zh + "".join(asked),
        "many questions, long": filled(zh, "他又走到那里看，", "".join(asked)),
        "a long calculation": "+".join(f"{n}×3÷7" for n in range(1, 200)) + "=",
    }


def slowest_text(trial: Trial) -> Iterator[str]:
    solver = Solver.from_pretrained(trial.model)
    solver.solve(FIRST_PROBLEM)
    for name, text in hard_texts().items():
        start, [result] = trial.clock(), solver.solve_batch([text])
        outcome = "refused" if isinstance(result, SolverError) else f"{len(result.parts)} answered"
        yield f"At the limits, {name}: {trial.clock() - start:.2f} s ({outcome})"


def install_size(trial: Trial) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, symlinks=True)
        subprocess.run([sys.executable, "-m", "pip", "--python", folder, "install", "-q", SLIM], check=True)
        files = (path for path in Path(folder, "lib").rglob("*") if path.is_file())
        yield f"Solve-only install: {sum(path.stat().st_size for path in files) / 1e6:.0f} MB"


PARTS = {
    "start": first_answer,
    "memory": peak_memory,
    "limits": slowest_text,
    "mbert": against_mbert,
    "install": install_size,
}


@click.command(help=__doc__)
@click.argument("model", required=False)
@click.option("--only", type=click.Choice(list(PARTS)), multiple=True, help="A part to run.  [default: all]")
@click.option("--rounds", type=click.IntRange(1, 6), default=3, show_default=True)
@click.option("--rows", type=click.IntRange(5), default=5000, show_default=True, help="Of the memory trial.")
@click.option("--cpu-time", "by_cpu", is_flag=True, help="Count CPU time, for a machine that is busy.")
def main(model: str | None, only: tuple[str, ...], rounds: int, rows: int, by_cpu: bool) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its source compiled
    with suppress(AttributeError):  # macOS cannot pin a process
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    trial = Trial(model, rounds, rows, cpu_time if by_cpu else time.perf_counter)
    for part in only or PARTS:
        for line in PARTS[part](trial):
            click.echo(line)


if __name__ == "__main__":
    main()
