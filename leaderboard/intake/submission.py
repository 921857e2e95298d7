"""Checking a submission and putting it in the queue."""

import hashlib
import json
import os
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from leaderboard import suites
from leaderboard.entry import DEFAULT_NEW_TOKENS, DEFAULT_PROMPT, PLACEHOLDER, Entry, Predictions, Track
from leaderboard.errors import RefusedSubmission
from leaderboard.intake import admission, checks, local
from leaderboard.intake.predictions import read_predictions
from leaderboard.queue import jobs
from leaderboard.queue.worker import checkpoint_folder
from leaderboard.settings import Settings, database_path, files_folder
from leaderboard.storage import store
from leaderboard.storage.database import connect, transaction
from solver.checkpoint.folder import read_config
from solver.checkpoint.schema import MODEL_TYPE
from solver.corpora import TEST_SETS
from solver.errors import CheckpointError

MAX_NAME_LENGTH = 80
MAX_TEXT_LENGTH = 1000
MAX_PROMPT_LENGTH = 4000
MAX_NEW_TOKENS = 1024
PAPER_DATA = {"math23k", "mathqa", "mathqa-pow", "ape210k", "ape210k-small", "ape-clean", "ape-clean-small"}


@dataclass(frozen=True)
class Submission:
    """Exactly one of `hub_id`, `archive`, `folder` and `predictions` is given."""

    name: str
    submitter: str | None = None  # None is the operator, who has no daily limit
    hub_id: str = ""
    archive: Path | None = None
    folder: Path | None = None
    predictions: Path | None = None
    sets: Sequence[str] = ()  # none: every set, or for predictions those that the file answers
    description: str = ""
    prompt: str = DEFAULT_PROMPT
    max_new_tokens: int = DEFAULT_NEW_TOKENS
    track: Track | None = None
    training_data: str = ""
    seen_sets: Sequence[str] = ()
    label: str = ""
    # These three describe the system behind a predictions file. For a checkpoint they are measured.
    parameters: int | None = None
    problems_per_second: float | None = None
    hardware: str = ""


def submit(
    database: Path | None, submission: Submission, warn: Callable[[str], object] = lambda text: None
) -> Entry:
    """Returns the queued entry. Raises a SolverError, and then stores nothing."""
    path, settings = database_path(database), Settings.from_environment()
    entry, by_operator = _declared(submission), submission.submitter is None
    with connect(path) as db:
        admission.check_limits(db, entry, settings, by_operator)  # before any download or unpacking
        files_folder(path).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=files_folder(path)) as scratch:
            staged, predictions = Path(scratch) / "checkpoint", None
            if submission.predictions:
                predictions = read_predictions(submission.predictions, entry.sets, warn)
                entry = _with_predictions(entry, submission, predictions)
            else:
                entry = _with_checkpoint(entry, submission, staged, settings.max_checkpoint_bytes)
            with transaction(db):
                admission.check_limits(db, entry, settings, by_operator)
                return _enqueue(db, path, admission.admit(db, entry, by_operator), staged, predictions)


def _enqueue(db: Database, path: Path, entry: Entry, staged: Path, predictions: Predictions | None) -> Entry:
    kept, earlier = checkpoint_folder(path, entry.id), store.get(db, entry.id)
    if earlier and earlier.status == "running":
        return earlier
    if staged.exists() and not entry.hub_id:
        shutil.rmtree(kept, ignore_errors=True)
        kept.parent.mkdir(exist_ok=True)
        staged.rename(kept)
    if earlier and earlier.waiting:
        return earlier  # it keeps its place
    # An earlier entry has these predictions already, and with their marks.
    return jobs.enqueue(db, entry, None if earlier else predictions)


def _declared(submission: Submission) -> Entry:
    sources = (submission.hub_id, submission.archive, submission.folder, submission.predictions)
    if sum(map(bool, sources)) != 1:
        raise RefusedSubmission("Give one model or one predictions file.")
    if submission.track not in (None, "papers", "open"):
        raise RefusedSubmission("The track is either papers or open.")
    entry = Entry(
        name=_line(submission.name, "name", MAX_NAME_LENGTH),
        kind="predictions",
        sets=suites.expand(submission.sets),
        submitter=_line(submission.submitter or "", "submitter", MAX_NAME_LENGTH),
        description=_line(submission.description, "description", MAX_TEXT_LENGTH),
        label=_line(submission.label, "label", MAX_NAME_LENGTH),
        track=submission.track or "open",
        training_data=_line(submission.training_data, "training data", MAX_TEXT_LENGTH),
        seen_sets=suites.expand(submission.seen_sets),
    )
    if not entry.name:
        raise RefusedSubmission("The entry needs a name.")
    return entry


def _line(text: str, what: str, limit: int) -> str:
    """One line without invisible characters, which could pass one name off as another."""
    text = "".join(
        char for char in " ".join(text.split()) if unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    if len(text) > limit:
        raise RefusedSubmission(f"The {what} has {len(text):,} characters; the limit is {limit:,}.")
    return text.strip()


def _with_predictions(entry: Entry, submission: Submission, predictions: Predictions) -> Entry:
    if not 0 < (submission.parameters or 1) < 10**15:
        raise RefusedSubmission("The number of parameters must be above 0 and below 10^15.")
    return replace(
        entry,
        sets=list(predictions),
        run_model=False,
        content_hash=hashlib.sha256(json.dumps(predictions, sort_keys=True).encode()).hexdigest(),
        parameters=submission.parameters or None,
        problems_per_second=submission.problems_per_second,
        hardware=_line(submission.hardware, "hardware", MAX_NAME_LENGTH),
    )


def _with_checkpoint(entry: Entry, submission: Submission, staged: Path, max_bytes: int) -> Entry:
    staged.mkdir()
    known_hashes: dict[str, str] = {}
    if submission.hub_id:
        from leaderboard.intake import remote

        pinned = remote.pin(submission.hub_id, max_bytes)
        sizes, known_hashes = pinned.sizes, pinned.weight_hashes
        remote.download(pinned, sizes.keys() - known_hashes.keys(), staged)
        entry = replace(entry, hub_id=pinned.repo, hub_commit=pinned.commit)
    else:
        if submission.archive:
            local.unpack(submission.archive, staged, max_bytes)
        elif submission.folder:
            local.copy_folder(submission.folder, staged, max_bytes)
        sizes = {path.name: path.stat().st_size for path in staged.iterdir()}
    config = checks.check_configs(staged, list(sizes))
    entry = replace(
        entry,
        sets=entry.sets or list(TEST_SETS),
        size_bytes=sum(sizes.values()),
        content_hash=checks.content_hash(staged, list(sizes), known_hashes),
    )
    if config["model_type"] == MODEL_TYPE:
        for name in known_hashes:  # weights on the Hub wait for their turn, but `read_config` looks for them
            (staged / name).touch()
        return _as_solver(entry, submission, staged)
    return _as_language_model(entry, submission)


def _as_solver(entry: Entry, submission: Submission, staged: Path) -> Entry:
    """What the checkpoint says of its training counts, whatever the submitter declares."""
    try:
        training = read_config(staged).training
    except CheckpointError as error:
        raise RefusedSubmission(str(error).replace(f"{staged}{os.sep}", "")) from error
    data, seen = _names(training, "data"), _names(training, "seen_test_sets")
    within_papers = set(data) <= PAPER_DATA and (
        submission.track == "papers" if submission.track else bool(data)
    )
    return replace(
        entry,
        kind="solver",
        track="papers" if within_papers else "open",
        training_data="; ".join(
            filter(None, [_line(", ".join(data), "training data", MAX_TEXT_LENGTH), entry.training_data])
        ),
        seen_sets=[name for name in TEST_SETS if name in seen or name in entry.seen_sets],
    )


def _names(training: dict[str, Any], key: str) -> list[str]:
    names = training.get(key)
    return [str(name) for name in names] if isinstance(names, list) else []


def _as_language_model(entry: Entry, submission: Submission) -> Entry:
    if submission.prompt.count(PLACEHOLDER) != 1 or len(submission.prompt) > MAX_PROMPT_LENGTH:
        raise RefusedSubmission(
            f"The prompt needs {PLACEHOLDER} once, and at most {MAX_PROMPT_LENGTH:,} characters."
        )
    if not 1 <= submission.max_new_tokens <= MAX_NEW_TOKENS:
        raise RefusedSubmission(f"The number of new tokens must be from 1 to {MAX_NEW_TOKENS:,}.")
    return replace(
        entry, kind="transformers", prompt=submission.prompt, max_new_tokens=submission.max_new_tokens
    )
