"""Checking a submission and putting it in the queue."""

import json
import shutil
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError
from sqlite_utils import Database

from leaderboard.entry import (
    DEFAULT_PROMPT,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
    Entry,
    Predictions,
    Track,
)
from leaderboard.errors import RefusedSubmission
from leaderboard.intake.admission import Admission, Admitted
from leaderboard.intake.models import LanguageOptions, with_checkpoint
from leaderboard.intake.predictions import read_predictions
from leaderboard.queue import jobs
from leaderboard.settings import Settings, database_path
from leaderboard.storage import files, own_sets, store
from leaderboard.storage.database import connect, transaction
from leaderboard.suites import Catalogue
from solver.checkpoint.schema import first_fault
from solver.errors import Message

_DETAILS = {  # what a resubmission may correct
    "description": "简介",
    "label": "标签",
    "track": "赛道",
    "training_data": "训练数据",
    "seen_sets": "见过的测试集",
    "parameters": "参数量",
    "problems_per_second": "速度",
    "hardware": "硬件",
}
_MEASURED = ("parameters", "problems_per_second", "hardware")  # of a checkpoint
_WORDS = _DETAILS | {"name": "名称", "submitter": "提交者"}


@dataclass(frozen=True)
class Submission:
    """Exactly one of `hub_id`, `archive`, `folder` and `predictions` is given."""

    name: str
    submitter: str | None = None  # None is the operator, who has no daily limit
    owner: str = ""
    hub_id: str = ""
    archive: Path | None = None
    folder: Path | None = None
    predictions: Path | None = None
    column: str = ""  # of the predictions, where its header does not tell
    sets: Sequence[str] = ()  # none: every set, or for predictions those that the file answers
    limit: int = 0
    keep_outputs: bool = False
    description: str = ""
    prompt: str = DEFAULT_PROMPT
    max_new_tokens: int | None = None
    chat_template: bool = True  # if there is one
    shots: int = 0
    track: Track | None = None
    training_data: str = ""
    seen_sets: Sequence[str] = ()
    label: str = ""
    # These three describe the system behind a predictions file.
    parameters: int | None = None
    problems_per_second: float | None = None
    hardware: str = ""


def submit(
    database: Path | None, submission: Submission, tell: Callable[[Message], object] = lambda message: None
) -> Entry:
    """Returns the queued or corrected entry. Raises a SolverError, and then stores nothing."""
    path, settings = database_path(database), Settings.from_environment()
    with connect(path, tell) as db:
        catalogue = own_sets.catalogue(db)
        admission = Admission(db, catalogue, settings, by_operator=submission.submitter is None)
        entry = _declared(submission, catalogue)
        admission.check_early(entry)
        with files.held_folder(files.scratch_folder(path)) as scratch:
            (staged := scratch / "files").mkdir()
            predictions = None
            if submission.predictions:
                entry, predictions = _with_predictions(entry, submission, staged, catalogue)
            else:
                entry = _with_model(entry, submission, staged, catalogue, settings)
            with transaction(db):
                admitted = admission.admit(entry, _filled_in(submission))
                stored = _enqueue(db, path, admitted, staged, predictions)
                if submission.keep_outputs and stored.status == "queued":
                    (log := files.log_file(path, stored.id)).parent.mkdir(exist_ok=True)
                    log.touch()
    if admitted.corrected or not admitted.needs_job:
        tell(_what_changed(admitted))
    return stored


def _enqueue(
    db: Database, path: Path, admitted: Admitted, staged: Path, predictions: Predictions | None
) -> Entry:
    entry, kept = admitted.entry, files.entry_folder(path, admitted.entry.id)
    if (admitted.needs_job or entry.status == "queued") and not entry.hub_id:
        shutil.rmtree(kept, ignore_errors=True)
        kept.parent.mkdir(exist_ok=True)
        staged.rename(kept)
    if not admitted.needs_job:
        store.save(db, entry)  # it keeps its place, or its results
        return entry
    # An earlier entry has these predictions already, and with their marks.
    return jobs.enqueue(db, entry, None if entry.results else predictions)


def _filled_in(submission: Submission) -> list[str]:
    names = [name for name in _DETAILS if submission.predictions or name not in _MEASURED]
    return [name for name in names if getattr(submission, name)]


def _what_changed(admitted: Admitted) -> Message:
    name, fields = admitted.entry.name, admitted.corrected
    if not fields:
        return Message(
            "unchanged",
            f"{name!r} was in the queue already, and keeps its place. Nothing was changed.",
            f"{name!r} 已在队列中，位置不变。未作任何更改。",
        )
    return Message(
        "corrected",
        f"Corrected in {name!r}: {', '.join(fields).replace('_', ' ')}. What was left empty stays as it was.",
        f"已更正 {name!r} 的{'、'.join(_DETAILS[field] for field in fields)}。未填写的内容保持不变。",
    )


def _declared(submission: Submission, catalogue: Catalogue) -> Entry:
    sources = (submission.hub_id, submission.archive, submission.folder, submission.predictions)
    if sum(map(bool, sources)) != 1:
        raise RefusedSubmission(
            "one-source", "Give one model or one predictions file.", "请提供一个模型或一个预测文件。"
        )
    try:
        entry = Entry(
            name=_line(submission, "name", MAX_NAME_LENGTH),
            kind="predictions",
            sets=catalogue.expand(submission.sets),
            submitter=_line(submission, "submitter", MAX_NAME_LENGTH),
            owner=submission.owner,
            description=_line(submission, "description", MAX_TEXT_LENGTH),
            label=_line(submission, "label", MAX_NAME_LENGTH),
            track=submission.track or "open",
            training_data=_line(submission, "training_data", MAX_TEXT_LENGTH),
            seen_sets=catalogue.expand(submission.seen_sets),
            limit=submission.limit,
            shots=submission.shots,
            parameters=submission.parameters or None,
            problems_per_second=submission.problems_per_second,
            hardware=_line(submission, "hardware", MAX_NAME_LENGTH),
        )
    except ValidationError as error:
        fault = first_fault(error)
        raise RefusedSubmission("bad-detail", f"{fault}.", f"{fault.split()[0]} 的值无效。") from error
    if not entry.name:
        raise RefusedSubmission("no-name", "The entry needs a name.", "请填写条目名称。")
    return entry


def _line(submission: Submission, field: str, limit: int) -> str:
    """One line without invisible characters, which could pass one name off as another."""
    words = " ".join((getattr(submission, field) or "").split())
    text = "".join(char for char in words if unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    if len(text) > limit:
        raise RefusedSubmission(
            "too-long",
            f"The {field.replace('_', ' ')} has {len(text):,} characters; the limit is {limit:,}.",
            f"{_WORDS[field]}有 {len(text):,} 个字符，上限是 {limit:,}。",
        )
    return text.strip()


def _with_predictions(
    entry: Entry, submission: Submission, staged: Path, catalogue: Catalogue
) -> tuple[Entry, Predictions]:
    assert submission.predictions
    taken = read_predictions(submission.predictions, entry.sets, catalogue, submission.column)
    # Not in the database, and so in no record: an output may quote a test problem.
    (staged / files.CELLS_FILE).write_text(json.dumps(taken.unread))
    entry = replace(
        entry,
        sets=list(taken.predictions),
        run_model=False,
        unread=bool(taken.unread),
        content_hash=taken.content_hash,
        notes=[note for note in taken.notes if not (entry.limit and note.code == "absent")],
    )
    return entry, taken.predictions


def _with_model(
    entry: Entry, submission: Submission, staged: Path, catalogue: Catalogue, settings: Settings
) -> Entry:
    entry = replace(
        entry,
        sets=entry.sets or list(catalogue.names),
        parameters=None,
        problems_per_second=None,
        hardware="",
    )
    source = submission.hub_id or submission.archive or submission.folder
    assert source
    options = LanguageOptions(submission.prompt, submission.max_new_tokens, submission.chat_template)
    return with_checkpoint(entry, source, staged, settings.max_checkpoint_bytes, submission.track, options)
