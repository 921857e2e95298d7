"""Finds a model's folder (the bundled one, a local one, or one on the Hugging Face Hub), and uploads one."""

import re
from collections.abc import Mapping
from pathlib import Path

from solver.checkpoint.folder import (
    BUNDLED,
    CARD_FILE,
    CONFIG_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    read_config,
)
from solver.checkpoint.hub_failures import LOG_IN, HubError, hub_errors, retrying
from solver.errors import CheckpointError

__all__ = [
    "BUNDLED_NAME",
    "HubError",
    "check_access",
    "hub_errors",
    "push_files",
    "push_folder",
    "resolve_checkpoint",
    "retrying",
    "split_revision",
]

BUNDLED_NAME = "bundled"
MODEL_FILES = (CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE)
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@\S+)?", re.ASCII)

Token = str | bool | None  # None takes the token of `hf auth login` or HF_TOKEN, and False sends none


def split_revision(name: str) -> tuple[str, str | None]:
    repo, _, revision = name.partition("@")
    return repo, revision or None


def resolve_checkpoint(
    model: str | Path | None,
    *,
    revision: str | None = None,
    token: Token = None,
    cache_dir: str | Path | None = None,
    local_files_only: bool = False,
) -> Path:
    """`model` is a folder, `user/name[@revision]`, or `bundled` or None. The options concern only the Hub."""
    folder = Path(model or "").expanduser()
    if model and folder.is_dir():
        return folder
    if model in (None, BUNDLED_NAME):
        return BUNDLED
    if not isinstance(model, str) or not _HUB_NAME.fullmatch(model):
        raise CheckpointError(
            f"There is no model folder {str(model)!r}. Name a checkpoint's folder, or user/name on the Hub."
        )
    repo, in_name = split_revision(model)
    if in_name and revision and in_name != revision:
        raise CheckpointError(f"{model} names one revision and revision={revision!r} another. Give one.")
    revision = revision or in_name

    from huggingface_hub import snapshot_download

    def download() -> str:
        return snapshot_download(
            repo,
            revision=revision,
            token=token,
            cache_dir=cache_dir,
            local_files_only=local_files_only,
            allow_patterns=list(MODEL_FILES),
        )

    try:
        return Path(retrying(f"fetch {repo}", download))
    except HubError as error:
        if local_files_only:
            raise CheckpointError(f"{model} is not in the cache, and local_files_only is set.") from error
        if error.reason == "no_revision":
            raise CheckpointError(f"The Hub model {repo} has no revision {revision!r}.") from error
        if error.reason == "no_repository":
            raise CheckpointError(
                f"{repo} is neither a folder nor a model on the Hub. Check the name; if the model is "
                "private, log in with `hf auth login`."
            ) from error
        raise CheckpointError(f"{repo} is not a folder. {error}") from error


def push_folder(folder: Path, repo: str, *, private: bool = False, token: Token = None) -> str:
    """Uploads a checkpoint and its card, and no other file of the folder. Returns user/name@commit."""
    read_config(folder)
    files = {name: folder / name for name in (*MODEL_FILES, CARD_FILE) if (folder / name).is_file()}
    return push_files(files, repo, private=private, token=token)


def push_files(
    files: Mapping[str, Path | bytes], repo: str, *, private: bool = False, token: Token = None
) -> str:
    """In one commit, so that a failure changes nothing on the Hub. Returns user/name@commit."""
    from huggingface_hub import CommitOperationAdd, HfApi

    repo, api = check_access(repo, private=private, token=token), HfApi(token=token)

    def commit() -> str:
        if not api.repo_exists(repo):
            api.create_repo(repo, private=private or None, exist_ok=True)
        additions = [CommitOperationAdd(name, content) for name, content in files.items()]
        return api.create_commit(repo, additions, commit_message="Upload the checkpoint").oid

    return f"{repo}@{retrying(f'push to {repo}', commit)}"


def check_access(repo: str, *, private: bool = False, token: Token = None) -> str:
    """Creates nothing. Returns the repository's full name: a bare one belongs to the token's account."""
    from huggingface_hub import HfApi, errors, get_token
    from huggingface_hub.utils import validate_repo_id

    try:
        validate_repo_id(repo)
    except errors.HFValidationError as error:
        raise HubError(f"{repo!r} cannot name a Hub repository. Write it as user/name.") from error
    if token is False or not (isinstance(token, str) or get_token()):
        raise HubError(f"Pushing to {repo} needs a Hugging Face token that may write. {LOG_IN}", "token")
    api = HfApi(token=token)

    def check() -> str:
        account = api.whoami()
        name = repo if "/" in repo else f"{account['name']}/{repo}"
        if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
            raise HubError(f"The token of {account['name']} may only read. Use one that may write.", "token")
        owners = [account["name"], *(organisation["name"] for organisation in account.get("orgs", []))]
        if api.repo_exists(name):
            api.auth_check(name, write=True)
            if private and not api.model_info(name).private:
                raise HubError(f"{name} is public. Make it private in its settings, or name another.")
        elif name.partition("/")[0].lower() not in map(str.lower, owners):
            raise HubError(
                f"The token cannot create {name}: it may write under {', '.join(owners)}.", "token"
            )
        return name

    return retrying(f"push to {repo}", check)
