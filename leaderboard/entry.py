"""A submission and what became of it."""

import uuid
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

# Raise this whenever the same predictions could earn another figure. Older results then lose their rank.
SCORER_VERSION = 1

PLACEHOLDER = "{problem}"
DEFAULT_PROMPT = f"Question: {PLACEHOLDER}\nAnswer:"
DEFAULT_NEW_TOKENS = 64

SCORES = ("score", "unseen", "agreement")

Kind = Literal["solver", "transformers", "predictions"]
Status = Literal["queued", "running", "done", "failed"]
Track = Literal["papers", "open"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Prediction(NamedTuple):
    answer: str = ""  # an exact value such as "7/2"; empty if there is none
    expression: str = ""
    right: bool = False


Predictions = dict[str, dict[str, Prediction]]  # by set, then by problem


def predictions_from(content: dict[str, dict[str, list[Any]]]) -> Predictions:
    return {name: {key: Prediction(*each) for key, each in given.items()} for name, given in content.items()}


@dataclass(frozen=True)
class Score:
    correct: int
    total: int
    low: float  # the 95% Wilson interval, in percent
    high: float

    @property
    def percent(self) -> float:
        return 100 * self.correct / self.total


@dataclass(frozen=True)
class Result:
    """One entry on one test set."""

    set_hash: str
    text_hash: str  # of the questions alone: while it holds, stored predictions can be marked again
    scorer_version: int
    score: Score
    unseen: Score | None = None  # on the problems with no twin in the standard training splits
    agreement: Score | None = None  # same answer as in Chinese; kept with the English set of a pair

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Result":
        scores = {name: Score(**content[name]) for name in SCORES if content.get(name)}
        return cls(content["set_hash"], content["text_hash"], content["scorer_version"], **scores)


@dataclass
class Entry:
    name: str
    kind: Kind
    sets: list[str]
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    submitter: str = ""
    description: str = ""
    label: str = ""  # the operator's note on what the run is, such as "short run"
    shipped: bool = False
    hidden: bool = False
    hidden_at: str = ""  # when `hidden` last changed

    hub_id: str = ""
    hub_commit: str = ""
    content_hash: str = ""  # of the checkpoint's files, or of the predictions
    prompt: str = ""
    max_new_tokens: int = 0
    size_bytes: int | None = None
    parameters: int | None = None
    problems_per_second: float | None = None
    hardware: str = ""

    track: Track = "open"
    training_data: str = ""
    seen_sets: list[str] = field(default_factory=list)

    status: Status = "queued"
    run_model: bool = True  # if not, the job only marks the stored predictions
    kept_sets: list[str] = field(default_factory=list)  # where stored predictions serve even so
    attempts: int = 0
    progress: float = 0.0
    error: str = ""
    missing: dict[str, str] = field(default_factory=dict)  # sets that could not be scored, and why
    submitted_at: str = field(default_factory=now)
    queued_at: str = field(default_factory=now)
    scored_at: str = ""
    revision: int = 1  # grows with each change that a record must carry

    results: dict[str, Result] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Entry":
        results = {name: Result.from_dict(result) for name, result in content["results"].items()}
        return replace(cls(**content), results=results)

    @property
    def waiting(self) -> bool:
        return self.status in ("queued", "running")
