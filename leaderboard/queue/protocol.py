"""What the worker and a job's process tell each other, through files in the job's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from leaderboard.entry import Entry, Predictions
from leaderboard.errors import HubBusy, RefusedSubmission
from leaderboard.queue.jobs import Outcome
from leaderboard.settings import Settings
from solver.errors import Message

REQUEST_FILE = "request.json"
PROGRESS_FILE = "progress"
OUTCOME_FILE = "outcome.json"
REFUSAL_FILE = "refusal.json"


class Question(NamedTuple):
    id: str
    text: str
    language: str


@dataclass
class Request:
    entry: Entry
    predictions: Predictions  # those already stored, on the standard sets
    own_sets: dict[str, list[Question]]  # without their answers: the worker marks these
    folder: Path  # where the entry's files are, or are to be downloaded
    log: Path | None  # takes the raw outputs
    settings: Settings


_REQUEST, _OUTCOME, _REFUSAL = TypeAdapter(Request), TypeAdapter(Outcome), TypeAdapter(tuple[Message, bool])


def write_request(folder: Path, request: Request) -> None:
    (folder / REQUEST_FILE).write_bytes(_REQUEST.dump_json(request))


def read_request(folder: Path) -> Request:
    return _REQUEST.validate_json((folder / REQUEST_FILE).read_bytes())


def write_outcome(folder: Path, outcome: Outcome) -> None:
    (folder / OUTCOME_FILE).write_bytes(_OUTCOME.dump_json(outcome))


def write_refusal(folder: Path, message: Message, try_again: bool) -> None:
    (folder / REFUSAL_FILE).write_bytes(_REFUSAL.dump_json((message, try_again)))


def read_outcome(folder: Path) -> Outcome:
    """Raises the job's refusal, if it wrote one."""
    if (folder / REFUSAL_FILE).exists():
        message, try_again = _REFUSAL.validate_json((folder / REFUSAL_FILE).read_bytes())
        raise (HubBusy if try_again else RefusedSubmission)(message.code, message.en, message.zh)
    return _OUTCOME.validate_json((folder / OUTCOME_FILE).read_bytes())
