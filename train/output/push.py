"""Uploads what a run has made to the Hugging Face Hub."""

import math
import shlex
import time
from pathlib import Path

from solver.checkpoint.folder import CARD_FILE, CONFIG_FILE
from solver.checkpoint.hub import HubError, push_files
from solver.checkpoint.schema import MODEL_TYPE
from solver.cli import warn
from train.loop.folder import CHECKPOINT_FILES, ENCODER_FILES, note
from train.output.card import card_for
from train.output.history import read_any_config

MINUTES_BETWEEN_PUSHES = 15  # each one stays in the repository's history, and counts against its storage


class Publisher:
    """Pushes a run's best model while it trains, so that a lost machine or last push loses little."""

    def __init__(self, folder: Path, repo: str, private: bool) -> None:
        self.folder, self.repo, self.private = folder, repo, private
        self.pushed, self.tried_at = b"", -math.inf

    def __call__(self) -> None:
        config = self.folder / CONFIG_FILE
        due = time.monotonic() - self.tried_at >= 60 * MINUTES_BETWEEN_PUSHES
        if not due or not config.is_file() or config.read_bytes() == self.pushed:
            return
        try:
            note(f"Pushed {push(self.folder, self.repo, self.private)}.")
            self.pushed = config.read_bytes()
        except HubError as error:
            warn(f"Training goes on, and the push will be tried again. {error.__cause__}")
        self.tried_at = time.monotonic()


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
