"""Keeping records in a Hub data set repository, for a host that loses its disk.

The database is the outbox: an entry stays unsaved until a commit that holds it has succeeded.
"""

import logging
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, RepoFile
from sqlite_utils import Database

from leaderboard.errors import LeaderboardError
from leaderboard.storage import records, store
from leaderboard.storage.database import transaction

FOLDER = "records"
TIMEOUT_SECONDS = 15
RECORDS_A_COMMIT = 50
DOWNLOADS_AT_ONCE = 8

logger = logging.getLogger(__name__)


def push(db: Database, repo: str) -> None:
    while True:
        with transaction(db, write=False):
            entries = records.unsaved(db)[:RECORDS_A_COMMIT]
            files = [
                CommitOperationAdd(f"{FOLDER}/{each.id}{records.SUFFIX}", records.encode(db, each))
                for each in entries
            ]
        if not entries:
            return
        try:
            HfApi().create_commit(repo, files, commit_message="Save leaderboard records", repo_type="dataset")
        except Exception as error:  # the client passes on the errors of several transports
            raise LeaderboardError(f"Cannot save records to {repo}: {_cause(error)}.") from error
        for entry in entries:
            records.mark_saved(db, entry)


def pull(db: Database, repo: str) -> None:
    """Fetches only the records that changed since the last time."""
    api = HfApi()
    seen = {row["path"]: row["version"] for row in db.table("record_files").rows}
    try:
        commit = api.dataset_info(repo, timeout=TIMEOUT_SECONDS).sha
        changed = [
            file
            for file in api.list_repo_tree(repo, revision=commit, recursive=True, repo_type="dataset")
            if isinstance(file, RepoFile) and _is_record(file.path) and seen.get(file.path) != file.blob_id
        ]
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:

            def fetch(file: RepoFile) -> str:
                return str(
                    api.hf_hub_download(
                        repo, file.path, revision=commit, repo_type="dataset", local_dir=folder
                    )
                )

            for file, path in zip(changed, pool.map(fetch, changed), strict=True):
                _absorb(db, file, Path(path).read_bytes())
    except Exception as error:
        raise LeaderboardError(f"Cannot restore records from {repo}: {_cause(error)}.") from error


def _is_record(path: str) -> bool:
    return path.startswith(f"{FOLDER}/") and path.endswith(records.SUFFIX)


def _absorb(db: Database, file: RepoFile, data: bytes) -> None:
    try:
        record = records.decode(data, file.path)
    except LeaderboardError as error:
        logger.warning("Skipped a record: %s", error)
        return
    with transaction(db):
        if not record.entry.shipped or store.get(db, record.entry.id):  # one that no longer ships stays gone
            records.absorb(db, record)
        db.table("record_files").insert(
            {"path": file.path, "version": file.blob_id, "entry_id": record.entry.id}, replace=True
        )


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return f"the Hub answered {status}; the repository must exist, and HF_TOKEN must allow writing"
    return f"the Hub answered {status}" if status else f"the Hub cannot be reached ({type(error).__name__})"
