"""Uploads a checkpoint to the Hugging Face Hub, in one commit, so that a failure changes nothing there."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, errors, get_token
from huggingface_hub.utils import validate_repo_id

from solver.checkpoint.folder import CARD_FILE
from solver.checkpoint.schema import MODEL_TYPE
from solver.errors import SolverError
from train.loop.folder import CHECKPOINT_FILES, ENCODER_FILES
from train.output.card import card_for
from train.output.history import read_any_config

_LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN, with a token that may write."


class PushError(SolverError):
    """A push that cannot start or did not go through."""


def check_access(repo: str, private: bool = False) -> str:
    """Creates nothing. Returns the repository's full name: a bare one belongs to the token's account."""
    try:
        validate_repo_id(repo)
    except errors.HFValidationError as error:
        raise PushError(f"{repo!r} cannot name a Hub repository. Write it as user/name.") from error
    if not get_token():
        raise PushError(f"Pushing to {repo} needs a Hugging Face token. {_LOG_IN}")
    with _hub_errors(repo):
        account = HfApi().whoami()
        repo = repo if "/" in repo else f"{account['name']}/{repo}"
        if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
            raise PushError(f"The token of {account['name']} may only read. {_LOG_IN}")
        owners = [account["name"], *(organisation["name"] for organisation in account.get("orgs", []))]
        if HfApi().repo_exists(repo):
            HfApi().auth_check(repo, write=True)
            if private and not HfApi().model_info(repo).private:
                raise PushError(f"{repo} is public. Make it private in its settings, or name another.")
        elif repo.partition("/")[0].lower() not in map(str.lower, owners):
            raise PushError(f"The token cannot create {repo}: it may write under {', '.join(owners)}.")
    return repo


def push(folder: Path, repo: str, private: bool = False) -> str:
    """Returns user/name@commit."""
    config = read_any_config(folder)
    names = CHECKPOINT_FILES if config["model_type"] == MODEL_TYPE else ENCODER_FILES
    files: dict[str, Path | bytes] = {name: folder / name for name in names}
    if not (folder / CARD_FILE).is_file():
        files[CARD_FILE] = card_for(folder).encode()
    try:
        repo = check_access(repo, private)
        with _hub_errors(repo):
            api = HfApi()
            if not api.repo_exists(repo):
                api.create_repo(repo, private=private or None, exist_ok=True)
            additions = [CommitOperationAdd(name, content) for name, content in files.items()]
            commit = api.create_commit(repo, additions, commit_message="Upload the checkpoint")
    except PushError as error:
        retry = shlex.join(["python", "-m", "train", "push", str(folder), repo, *["--private"] * private])
        raise PushError(f"{error} The checkpoint is safe in {folder}; to try again: {retry}") from error
    return f"{repo}@{commit.oid}"


@contextlib.contextmanager
def _hub_errors(repo: str) -> Iterator[None]:
    try:
        yield
    except PushError:
        raise
    except Exception as error:  # the client lets its HTTP library's errors through
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403):
            raise PushError(f"The Hub refused the token for {repo}. {_LOG_IN}") from error
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise PushError(f"The Hub could not take {repo}: {cause}.") from error
