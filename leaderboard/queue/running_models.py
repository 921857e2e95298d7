"""Loading a submitted model, and putting the test problems to it against the clock."""

import json
import platform
import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from leaderboard.entry import Entry, Prediction, Predictions
from leaderboard.errors import RefusedSubmission
from leaderboard.intake import checks
from leaderboard.queue import shots
from leaderboard.queue.jobs import Outcome
from leaderboard.queue.protocol import Request
from solver import Solver
from solver.corpora import Problem, TestSet
from solver.errors import Message, SolverError

BATCH_SIZE = 16
SAMPLE_SECONDS = 30


class Reply(NamedTuple):
    prediction: Prediction
    output: str
    exact_path: bool = False  # it was worked out without the model
    cut_short: bool = False  # by the limit on new tokens


class Model(Protocol):
    parameters: int
    device: str

    def answer(self, problems: list[Problem]) -> list[Reply]: ...


class OwnModel:
    def __init__(self, folder: Path, model_only: bool) -> None:
        import torch

        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.solver = Solver.from_pretrained(folder, device=self.device)
        self.parameters: int = self.solver.parameter_count
        self.model_only = model_only

    def answer(self, problems: list[Problem]) -> list[Reply]:
        return [
            Reply(Prediction(), str(found))
            if isinstance(found, SolverError)
            else Reply(
                Prediction(str(found.answer), found.expression),
                f"{found.expression} = {found.answer}",
                exact_path=found.method != "model",
            )
            for found in self.solver.solve_batch([each.text for each in problems], model_only=self.model_only)
        ]


def run(
    request: Request,
    test_sets: Mapping[str, TestSet],
    outcome: Outcome,
    deadline: float,
    report: Callable[[float], object],
) -> None:
    """Adds the model's predictions, size and speed to `outcome`."""
    entry, cut_short = request.entry, 0
    _fetch(request)
    model = _load(entry, request.folder, test_sets, outcome)
    if request.log:
        request.log.write_bytes(b"")  # of an earlier try

    def hear(problems: list[Problem], replies: list[Reply]) -> None:
        nonlocal cut_short
        cut_short += sum(reply.cut_short for reply in replies)
        outcome.exact_paths |= any(reply.exact_path for reply in replies)
        if request.log:
            with request.log.open("a", encoding="utf-8", errors="replace") as log:
                for problem, reply in zip(problems, replies, strict=True):
                    row = {"id": problem.id, "output": reply.output, "read_as": reply.prediction.answer}
                    log.write(json.dumps(row, ensure_ascii=False) + "\n")

    answers, outcome.problems_per_second = predict(model, test_sets, deadline, report, hear)
    outcome.predictions |= answers
    outcome.answered, outcome.parameters, outcome.hardware = (
        list(answers),
        model.parameters,
        hardware(model.device),
    )
    if cut_short:
        en = f"Outputs that were cut off at {entry.max_new_tokens} new tokens: {cut_short:,}."
        zh = f"有 {cut_short:,} 个输出在 {entry.max_new_tokens} 个词元处被截断。"
        outcome.notes.append(Message("cut-short", en, zh))


def lost_upload() -> RefusedSubmission:
    return RefusedSubmission(
        "upload-lost",
        "The upload was lost when the host restarted: submit it again.",
        "主机重启时上传的文件已丢失，请重新提交。",
    )


def _fetch(request: Request) -> None:
    entry, folder = request.entry, request.folder
    if entry.hub_id:
        from leaderboard.intake import remote

        pinned = remote.pin(f"{entry.hub_id}@{entry.hub_commit}", request.settings.max_checkpoint_bytes)
        names = checks.in_use(pinned.sizes, entry.chat_template)
        remote.download(pinned, names, folder)
        if checks.content_hash(folder, names) != entry.content_hash:
            raise RefusedSubmission(
                "files-differ",
                "The downloaded files differ from those that were submitted.",
                "下载到的文件与提交时的不一致。",
            )
    elif not folder.is_dir():
        raise lost_upload()


def _load(entry: Entry, folder: Path, test_sets: Mapping[str, TestSet], outcome: Outcome) -> Model:
    if entry.kind == "solver":
        return OwnModel(folder, model_only=entry.track == "papers")
    from leaderboard.queue.language_model import LanguageModel

    problems = [problem for test_set in test_sets.values() for problem in test_set.problems]
    languages = sorted({problem.language for problem in problems}) if entry.shots else []
    examples = {language: shots.choose(language, entry.shots, problems) for language in languages}
    if ids := ", ".join(shot.id for chosen in examples.values() for shot in chosen):
        outcome.notes.append(Message("shots", f"The worked examples were {ids}.", f"所用的示例是 {ids}。"))
    return LanguageModel(folder, entry.prompt, entry.max_new_tokens, entry.chat_template, examples)


def predict(
    model: Model,
    test_sets: Mapping[str, TestSet],
    deadline: float,
    report: Callable[[float], object],
    hear: Callable[[list[Problem], list[Reply]], object] = lambda problems, replies: None,
    clock: Callable[[], float] = time.monotonic,
) -> tuple[Predictions, float]:
    """The predictions, and problems a second. Batches are shuffled, as the first are the timed sample."""
    batches = [(name, batch) for name, test_set in test_sets.items() for batch in _batches(test_set.problems)]
    random.Random(0).shuffle(batches)
    total = sum(len(batch) for _, batch in batches)
    model.answer(batches[0][1][:1])  # the first call pays for warming up, and is not timed
    predictions: Predictions = {name: {} for name in test_sets}
    start, done, sampled = clock(), 0, False
    for name, batch in batches:
        hear(batch, replies := model.answer(batch))
        predictions[name] |= {each.id: reply.prediction for each, reply in zip(batch, replies, strict=True)}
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
            "too-slow",
            f"The model is too slow: {done} problems took {elapsed:.0f} s, so all {total:,} would take "
            f"{needed / 60:.1f} minutes, and {max(allowed, 0) / 60:.1f} are left. Submit it on fewer sets.",
            f"模型太慢：全部 {total:,} 道题约需 {needed / 60:.1f} 分钟，超过了时限。请少选几个测试集。",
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
