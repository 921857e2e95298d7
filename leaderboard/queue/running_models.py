"""Loading a submitted model, and putting the test problems to it against the clock."""

import platform
import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from leaderboard.entry import Prediction, Predictions
from leaderboard.errors import RefusedSubmission
from leaderboard.intake import checks, remote
from leaderboard.queue.protocol import Request
from solver.corpora import Problem, TestSet
from solver.errors import SolverError

BATCH_SIZE = 16
SAMPLE_SECONDS = 30


class Model(Protocol):
    parameters: int
    device: str

    def answer(self, texts: list[str]) -> list[Prediction]: ...


class OwnModel:
    def __init__(self, folder: Path) -> None:
        import torch

        from solver import Solver

        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.solver = Solver.from_pretrained(folder, device=self.device)
        self.parameters: int = self.solver.parameter_count

    def answer(self, texts: list[str]) -> list[Prediction]:
        return [
            Prediction()
            if isinstance(solution, SolverError)
            else Prediction(str(solution.answer), solution.expression)
            for solution in self.solver.solve_batch(texts)
        ]


def load(request: Request) -> Model:
    entry, folder = request.entry, request.checkpoint
    if entry.hub_id:
        pinned = remote.pin(f"{entry.hub_id}@{entry.hub_commit}", request.settings.max_checkpoint_bytes)
        remote.download(pinned, pinned.sizes, folder)
        if checks.content_hash(folder, list(pinned.sizes)) != entry.content_hash:
            raise RefusedSubmission("The downloaded files differ from those that were submitted.")
    elif not folder.is_dir():
        raise RefusedSubmission("The uploaded checkpoint was lost when the host restarted: submit it again.")
    if entry.kind == "solver":
        return OwnModel(folder)
    from leaderboard.queue.language_model import LanguageModel

    return LanguageModel(folder, entry.prompt, entry.max_new_tokens)


def predict(
    model: Model,
    test_sets: Mapping[str, TestSet],
    deadline: float,
    report: Callable[[float], object],
    clock: Callable[[], float] = time.monotonic,
) -> tuple[Predictions, float]:
    """The predictions, and problems a second. Batches are shuffled, as the first are the timed sample."""
    batches = [(name, batch) for name, test_set in test_sets.items() for batch in _batches(test_set.problems)]
    random.Random(0).shuffle(batches)
    total = sum(len(batch) for _, batch in batches)
    model.answer([batches[0][1][0].text])  # the first call pays for warming up, and is not timed
    predictions: Predictions = {name: {} for name in test_sets}
    start, done, sampled = clock(), 0, False
    for name, batch in batches:
        answers = model.answer([problem.text for problem in batch])
        predictions[name] |= {problem.id: answer for problem, answer in zip(batch, answers, strict=True)}
        done += len(batch)
        report(done / total)
        elapsed = clock() - start
        if not sampled and done < total and elapsed >= min(SAMPLE_SECONDS, (deadline - start) / 10):
            sampled = True
            _check_speed(done, total, elapsed, deadline - start)
    return predictions, round(total / max(clock() - start, 1e-6), 2)


def _batches(problems: list[Problem]) -> list[list[Problem]]:
    """Within one set, so that its result does not depend on which other sets are scored."""
    ordered = sorted(problems, key=lambda problem: len(problem.text))
    return [ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)]


def _check_speed(done: int, total: int, elapsed: float, allowed: float) -> None:
    needed = elapsed * total / done
    if needed > allowed:
        raise RefusedSubmission(
            f"The model is too slow: {done} problems took {elapsed:.0f} s, so all {total:,} would take "
            f"{needed / 60:.1f} minutes, and {max(allowed, 0) / 60:.1f} are left. Submit it on fewer sets."
        )


def hardware(device: str) -> str:
    import torch

    if device == "cuda":
        return torch.cuda.get_device_name()
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(":")[2].strip()
    threads = torch.get_num_threads()
    return f"{processor}, {threads} thread{'s' * (threads > 1)}"
