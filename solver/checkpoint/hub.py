"""Finds a model's folder: the bundled one, a local one, or one on the Hugging Face Hub."""

import re
from pathlib import Path

from solver.checkpoint.folder import BUNDLED, CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE
from solver.errors import CheckpointError

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@\S+)?", re.ASCII)


def split_revision(name: str) -> tuple[str, str | None]:
    repo, _, revision = name.partition("@")
    return repo, revision or None


def resolve_checkpoint(model: str | Path | None) -> Path:
    if model is None:
        return BUNDLED
    folder = Path(model).expanduser()
    if str(model) and folder.is_dir():
        return folder
    if isinstance(model, Path) or not _HUB_NAME.fullmatch(model):
        raise CheckpointError(
            f"There is no model folder {str(model)!r}. Name a checkpoint's folder, or user/name on the Hub."
        )
    return _download(*split_revision(model))


def _download(repo: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    files = [CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE]
    try:
        return Path(snapshot_download(repo, revision=revision, allow_patterns=files))
    except errors.RevisionNotFoundError as error:
        raise CheckpointError(f"The Hub model {repo} has no revision {revision!r}.") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise CheckpointError(
            f"{repo} is neither a folder nor a model on the Hub. Check the name; if the model is private, "
            "log in with `hf auth login`."
        ) from error
    except Exception as error:  # the client lets its HTTP library's errors through
        cause = str(error).strip().partition("\n")[0]
        raise CheckpointError(
            f"{repo} is not a folder, and could not be fetched from the Hub: {cause}"
        ) from error
