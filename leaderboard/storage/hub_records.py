"""Keeping records in a Hub data set repository, for a host that loses its disk.

The database is the outbox: an entry stays unsaved until a commit that holds it has succeeded.
"""

import logging
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, RepoFile
from sqlite_utils import Database

from leaderboard.errors import LeaderboardError
from leaderboard.storage import records, store
from leaderboard.storage.database import transaction
from solver.checkpoint.hub import HubError, hub_errors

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
        with _explained(f"save records to {repo}"):
            HfApi().create_commit(repo, files, commit_message="Save leaderboard records", repo_type="dataset")
        for entry in entries:
            records.mark_saved(db, entry)


def pull(db: Database, repo: str) -> None:
    """Fetches only the records that changed since the last time."""
    api = HfApi()
    seen = {row["path"]: row["version"] for row in db.table("record_files").rows}
    with _explained(f"restore records from {repo}"):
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


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        with hub_errors(action):
            yield
    except HubError as error:
        needs = " The repository must exist, and HF_TOKEN must allow writing."
        raise LeaderboardError(f"{error}{needs * (error.reason in ('token', 'no_repository'))}") from error
