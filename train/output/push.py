"""Uploads what a run has made to the Hugging Face Hub."""

import shlex
from pathlib import Path

from solver.checkpoint.folder import CARD_FILE
from solver.checkpoint.hub import HubError, push_files
from solver.checkpoint.schema import MODEL_TYPE
from train.loop.folder import CHECKPOINT_FILES, ENCODER_FILES
from train.output.card import card_for
from train.output.history import read_any_config


def push(folder: Path, repo: str, private: bool = False) -> str:
    """Returns user/name@commit."""
    config = read_any_config(folder)
    names = CHECKPOINT_FILES if config["model_type"] == MODEL_TYPE else ENCODER_FILES
    files: dict[str, Path | bytes] = {name: folder / name for name in names}
    if not (folder / CARD_FILE).is_file():
        files[CARD_FILE] = card_for(folder).encode()
    try:
        return push_files(files, repo, private=private)
    except HubError as error:
        retry = shlex.join(["python", "-m", "train", "push", str(folder), repo, *["--private"] * private])
        advice = f"The checkpoint is safe in {folder}; to try again: {retry}"
        raise HubError(f"{error} {advice}", error.reason, error.status) from error
