"""The bundled model as it stood at a commit, so that a recipe can name its starting weights for good."""

import re
import subprocess
from pathlib import Path

from solver.checkpoint.folder import BUNDLED, CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE
from solver.checkpoint.hub import resolve_checkpoint
from solver.errors import CheckpointError
from solver.paths import cache_dir, write_atomically

_AT_COMMIT = re.compile(r"bundled@([0-9a-f]{7,40})")


def find_checkpoint(name: str) -> Path:
    """Beside the usual names of a model, `bundled@COMMIT`."""
    if not (match := _AT_COMMIT.fullmatch(name)):
        return resolve_checkpoint(None if name == "bundled" else name)
    folder = cache_dir() / "released" / match[1]
    for file in WEIGHTS_FILE, TOKENIZER_FILE, CONFIG_FILE:
        if not (folder / file).is_file():
            command = ["git", "-C", str(BUNDLED), "show", f"{match[1]}:./{file}"]
            try:
                content = subprocess.run(command, capture_output=True, check=True).stdout
            except (OSError, subprocess.CalledProcessError) as error:
                raise CheckpointError(
                    f"{name} is read from the project's git history, which is not here. Run this in a full "
                    "clone of the project, or name a folder that holds that model."
                ) from error
            write_atomically(folder / file, content)
    return folder
