"""The files of a checkpoint folder, and its checked config. A checkpoint may be a stranger's file."""

import json
from pathlib import Path

from pydantic import ValidationError

from solver.checkpoint.schema import FORMAT_VERSION, MODEL_TYPE, SolverConfig, first_fault
from solver.errors import CheckpointError
from solver.paths import write_atomically

CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE = "config.json", "model.safetensors", "tokenizer.json"
CARD_FILE = "README.md"
BUNDLED = Path(__file__).parent.parent / "bundled"
MAX_CONFIG_BYTES = 2_000_000


def damaged(path: Path, cause: str) -> CheckpointError:
    remedy = (
        "Restore it with `git checkout solver/bundled`, or install the package again."
        if path.parent == BUNDLED
        else "Download or copy the checkpoint again, or train it anew."
    )
    return CheckpointError(f"{path} {' '.join(cause.split()).rstrip('.')}. {remedy}")


def read_config(folder: Path) -> SolverConfig:
    """Raises CheckpointError for a missing file or a bad field."""
    for name in (CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE):
        if not (folder / name).is_file():
            raise damaged(folder / name, "is missing")
    path = folder / CONFIG_FILE
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise damaged(path, f"is larger than {MAX_CONFIG_BYTES:,} bytes")
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, f"cannot be read as JSON: {error}") from error
    if not isinstance(config, dict) or config.get("model_type") != MODEL_TYPE:
        raise CheckpointError(
            f"{path} is not a solver's config: its model_type is not {MODEL_TYPE!r}. "
            "Name a checkpoint made by `python -m train run`."
        )
    version = config.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        raise CheckpointError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade mwp-solver."
        )
    try:
        return SolverConfig.model_validate(config)
    except ValidationError as error:
        raise damaged(path, f"is not valid: {first_fault(error)}") from error


def write_config(config: SolverConfig, folder: Path) -> None:
    checked = SolverConfig.model_validate(config.to_dict())
    write_atomically(folder / CONFIG_FILE, checked.to_json_string().encode())
