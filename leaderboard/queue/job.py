"""One job, from checkpoint to results. `worker` starts it as a process; it never opens the database."""

import os
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from leaderboard import suites
from leaderboard.errors import RefusedSubmission
from leaderboard.queue import protocol, running_models
from leaderboard.queue.jobs import Outcome
from leaderboard.queue.protocol import Request
from solver.corpora import TestSet
from solver.errors import SolverError

MAX_REASON_LENGTH = 1500


def run(request: Request, report: Callable[[float], object] = lambda share: None) -> Outcome:
    from leaderboard.scoring import marking as scoring

    deadline = time.monotonic() + 60 * request.settings.max_job_minutes
    test_sets, missing = suites.load_available(request.entry.sets)
    if not request.entry.run_model:
        missing |= _not_markable(request, test_sets)
        test_sets = {name: test_set for name, test_set in test_sets.items() if name not in missing}
    if not test_sets:
        raise RefusedSubmission(f"No test set can be scored. {next(iter(missing.values()))}")
    outcome = Outcome({}, request.predictions, missing)
    unanswered = {name: each for name, each in test_sets.items() if name not in request.entry.kept_sets}
    if request.entry.run_model and unanswered:
        model = running_models.load(request)
        answers, outcome.problems_per_second = running_models.predict(model, unanswered, deadline, report)
        outcome.predictions = request.predictions | answers
        outcome.parameters, outcome.hardware = model.parameters, running_models.hardware(model.device)
    outcome.results, outcome.predictions = scoring.score(test_sets, outcome.predictions)
    return outcome


def _not_markable(request: Request, test_sets: dict[str, TestSet]) -> dict[str, str]:
    from leaderboard.scoring.marking import text_hash

    reasons = {}
    for name, test_set in test_sets.items():
        earlier = request.entry.results.get(name)
        if name not in request.predictions:
            reasons[name] = f"No predictions are stored for {name}: submit again."
        elif earlier and earlier.text_hash != text_hash(test_set):
            reasons[name] = f"The problems of {name} have changed since they were answered: submit again."
    return reasons


def _end_with_the_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _import_metric_alone() -> None:
    """`evaluate` imports transformers and torch if it can, which takes far longer than the marking."""
    sys.modules["transformers"] = None  # type: ignore[assignment]
    import_module("leaderboard.scoring.metric")
    del sys.modules["transformers"]


def main(folder: Path) -> None:
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    request = protocol.read_request(folder)
    if not request.entry.run_model:
        _import_metric_alone()
    try:
        outcome = run(request, lambda share: (folder / protocol.PROGRESS_FILE).write_text(str(share)))
    except Exception as error:  # a stranger's model can fail in any way, and its submitter needs the reason
        reason = (
            str(error)
            if isinstance(error, SolverError)
            else f"Scoring failed. {type(error).__name__}: {error}"
        )
        reason = reason.replace(f"{request.checkpoint}{os.sep}", "")
        reason = " ".join(reason.replace(str(request.checkpoint), "the checkpoint").split())
        (folder / protocol.REFUSAL_FILE).write_text(reason[:MAX_REASON_LENGTH], encoding="utf-8")
    else:
        protocol.write_outcome(folder, outcome)
    os._exit(0)  # unloading torch takes a second, and nothing is left to flush


if __name__ == "__main__":
    main(Path(sys.argv[1]))
