"""What the worker and a job's process tell each other, through files in the job's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from leaderboard.entry import Entry, Predictions, Result, predictions_from
from leaderboard.queue.jobs import Outcome
from leaderboard.settings import Settings

REQUEST_FILE = "request.json"
PROGRESS_FILE = "progress"
OUTCOME_FILE = "outcome.json"
REFUSAL_FILE = "refusal.txt"


@dataclass
class Request:
    entry: Entry
    predictions: Predictions  # those already stored
    checkpoint: Path  # where its files are, or are to be downloaded
    settings: Settings


def write_request(folder: Path, request: Request) -> None:
    content = [asdict(request.entry), request.predictions, str(request.checkpoint), asdict(request.settings)]
    (folder / REQUEST_FILE).write_text(json.dumps(content))


def read_request(folder: Path) -> Request:
    entry, predictions, checkpoint, settings = json.loads((folder / REQUEST_FILE).read_bytes())
    return Request(
        Entry.from_dict(entry), predictions_from(predictions), Path(checkpoint), Settings(**settings)
    )


def write_outcome(folder: Path, outcome: Outcome) -> None:
    (folder / OUTCOME_FILE).write_text(json.dumps(vars(outcome), default=asdict))


def read_outcome(folder: Path) -> Outcome:
    content = json.loads((folder / OUTCOME_FILE).read_bytes())
    results = {name: Result.from_dict(result) for name, result in content.pop("results").items()}
    return Outcome(results, predictions_from(content.pop("predictions")), **content)
