"""A submission and what became of it: the one declaration of what the database and a record hold.

A field that an older file lacks takes its default, so a new field's default must be the old behaviour.
"""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import Field
from pydantic.dataclasses import dataclass

from solver.errors import Message

# Raise this whenever the same predictions could earn another figure. Older results are then marked again.
SCORER_VERSION = 2

PLACEHOLDER = "{problem}"
DEFAULT_PROMPT = f"Question: {PLACEHOLDER}\nAnswer:"
DEFAULT_NEW_TOKENS = 64
CHAT_NEW_TOKENS = 512  # a chat model shows its working

MAX_NAME_LENGTH = 80
MAX_TEXT_LENGTH = 1000
MAX_PROMPT_LENGTH = 4000
MAX_NEW_TOKENS = 1024
MAX_SHOTS = 16

Kind = Literal["solver", "transformers", "predictions"]
Status = Literal["queued", "running", "done", "failed"]
Track = Literal["papers", "open"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Prediction(NamedTuple):
    answer: Annotated[str, Field(pattern=r"^(-?[0-9]+(/[1-9][0-9]*)?)?$", max_length=1000)] = ""  # as "7/2"
    expression: str = ""
    right: bool = False


Predictions = dict[str, dict[str, Prediction]]  # by set, then by problem


@dataclass(frozen=True)
class Score:
    correct: int = Field(ge=0)
    total: int = Field(ge=1)
    low: float = Field(description="The lower end of the 95% Wilson interval, in percent.")
    high: float = Field(description="Its upper end.")

    @property
    def percent(self) -> float:
        return 100 * self.correct / self.total


@dataclass(frozen=True)
class Result:
    """One entry on one test set."""

    set_hash: str = Field(description="Of the set's ids, texts and answers.")
    text_hash: str = Field(description="Of the questions. While it holds, predictions can be marked again.")
    scorer_version: int = Field(ge=0)
    score: Score = Field(description="On all problems.")
    unseen: Score | None = Field(default=None, description="On those with no twin in the training splits.")
    agreement: Score | None = Field(
        default=None, description="Same answer as in Chinese; on the English set."
    )


@dataclass
class Entry:
    name: str = Field(max_length=MAX_NAME_LENGTH, description="As the board shows it.")
    kind: Kind = Field(description="What was submitted.")
    sets: list[str] = Field(description="The test sets that were asked for.")
    id: str = Field(
        default_factory=lambda: uuid.uuid4().hex[:16], pattern="^[0-9a-f]+$", description="Also a file name."
    )
    submitter: str = Field(default="", max_length=MAX_NAME_LENGTH, description="Empty for the operator.")
    owner: str = Field(default="", description="The hash of the key in the submitting browser, if any.")
    description: str = Field(default="", max_length=MAX_TEXT_LENGTH, description="A sentence or two.")
    label: str = Field(default="", max_length=MAX_NAME_LENGTH, description='A tag, such as "short run".')
    shipped: bool = Field(default=False, description="It came with the package.")
    hidden: bool = Field(default=False, description="The operator took it off the board.")
    hidden_at: str = Field(default="", description="When `hidden` last changed.")
    deleted: bool = Field(default=False, description="Only a stub is left, so that no record restores it.")

    hub_id: str = Field(default="", description="The model's repository.")
    hub_commit: str = Field(default="", description="The commit that was submitted.")
    content_hash: str = Field(default="", description="Of the checkpoint's files, or of the predictions.")
    prompt: str = Field(default="", max_length=MAX_PROMPT_LENGTH, description="A template with {problem}.")
    max_new_tokens: int = Field(default=0, ge=0, le=MAX_NEW_TOKENS, description="A reply's greatest length.")
    chat_template: bool = Field(default=False, description="The prompt goes through the chat template.")
    shots: int = Field(default=0, ge=0, le=MAX_SHOTS, description="Worked examples before each problem.")
    limit: int = Field(default=0, ge=0, lt=10**9, description="A trial's problems a set; 0 for all of them.")
    exact_paths: bool = Field(default=False, description="Some answers were worked out without the model.")
    size_bytes: int | None = Field(default=None, ge=0, description="Of the checkpoint's files.")
    parameters: int | None = Field(default=None, gt=0, lt=10**15, description="The system's size.")
    problems_per_second: float | None = Field(default=None, ge=0, allow_inf_nan=False, description="Speed.")
    hardware: str = Field(default="", description="Where that speed was measured.")

    track: Track = Field(default="open", description="Trained on the papers' data only, or on more.")
    training_data: str = Field(default="", description="As the checkpoint and its submitter state it.")
    seen_sets: list[str] = Field(default_factory=list, description="Test sets that it was trained on.")

    status: Status = Field(default="queued", description="Of its latest job.")
    run_model: bool = Field(default=True, description="If not, the job only marks the predictions.")
    kept_sets: list[str] = Field(default_factory=list, description="Where stored predictions serve even so.")
    unread: bool = Field(default=False, description="Cells of its predictions file wait for the job.")
    attempts: int = Field(default=0, description="How often the job has started.")
    retries: int = Field(default=0, ge=0, description="How often the job has waited for the Hub.")
    retry_at: str = Field(default="", description="The job does not start before this time.")
    progress: float = Field(default=0.0, description="The share of the job that is done.")
    error: str = Field(default="", description="Why the job failed, or waits.")
    error_zh: str = Field(default="", description="The same in Chinese.")
    notes: list[Message] = Field(default_factory=list, description="What the submitter should know.")
    missing: dict[str, str] = Field(default_factory=dict, description="Sets that were not scored, and why.")
    submitted_at: str = Field(default_factory=now, description="In UTC, as all times are.")
    queued_at: str = Field(default_factory=now, description="Decides its place in the queue.")
    scored_at: str = Field(default="", description="Empty until it has results.")
    revision: int = Field(default=1, description="Grows with each change that a record must carry.")

    results: dict[str, Result] = Field(default_factory=dict, description="By test set.")

    @property
    def waiting(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def self_reported(self) -> bool:
        return self.kind == "predictions"
