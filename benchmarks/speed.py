"""A whole solve against a bare forward pass of mBERT: python -m benchmarks.speed [MODEL]

Both get the same Math23K dev problems, half in each language, and take turns, so that a busy machine
slows them alike. mBERT's tokenising and sorting by length are not timed.
"""

import subprocess
import sys
import time
from collections.abc import Callable

import click
import torch
from transformers import AutoModel, AutoTokenizer

from solver import Solver
from solver.corpora import load_split

BASELINE = "google-bert/bert-base-multilingual-cased"
ALONE, BATCHED, BASELINE_BATCH, ROUNDS = 20, 128, 16, 3  # problems a round


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def mixed(split: str) -> list[str]:
    languages = (load_split(name, split).problems for name in ("math23k", "math23k-en"))
    return [problem.text for pair in zip(*languages, strict=False) for problem in pair]


def compare(solver: Solver, texts: list[str]) -> None:
    tokenizer, baseline = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()

    def baseline_seconds(part: list[str], size: int) -> float:
        part = sorted(part, key=lambda text: len(tokenizer.tokenize(text)))
        groups = (part[start : start + size] for start in range(0, len(part), size))
        batches = [tokenizer(group, padding=True, return_tensors="pt") for group in groups]
        with torch.inference_mode():
            return seconds(lambda: [baseline(**batch) for batch in batches])

    baseline_seconds(texts[:2], 1)  # warms both up
    solver.solve_batch(texts[:2])
    for label, count, size in ("One problem", ALONE, 1), ("In a batch", BATCHED, BASELINE_BATCH):
        ours = theirs = 0.0
        for start in range(0, count * ROUNDS, count):
            part = texts[start : start + count]
            theirs += baseline_seconds(part, size)
            ours += sum(
                seconds(solver.solve_batch, call) for call in ([[t] for t in part] if size == 1 else [part])
            )
        each = 1000 / (count * ROUNDS)
        click.echo(
            f"{label}: {ours * each:.1f} ms, mBERT {theirs * each:.1f} ms, {theirs / ours:.1f} times faster"
        )


@click.command(help=__doc__)
@click.argument("model", required=False)
@click.option("--scaling", is_flag=True, help="Also time 1,000 and 10,000 problems.")
def main(model: str | None, scaling: bool) -> None:
    click.echo(f"Threads: {torch.get_num_threads()}")
    command = [sys.executable, "-m", "solver", "What is 20% of 45?", *(["--model", model] if model else [])]
    first = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    click.echo(f"From start to first answer: {first:.1f} s")
    solver = Solver.from_pretrained(model)
    compare(solver, mixed("dev"))
    if scaling:
        texts = mixed("train")[:10_000]
        few, many = seconds(solver.solve_batch, texts[:1000]), seconds(solver.solve_batch, texts)
        click.echo(f"1,000 problems: {few:.1f} s; 10,000: {many:.1f} s, {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
