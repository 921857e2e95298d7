"""Where and how the project writes: never into its own package, and never half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import platformdirs

APP_NAME = "mwp-solver"


def cache_dir() -> Path:
    return Path(os.environ.get("MWP_CACHE_DIR") or platformdirs.user_cache_dir(APP_NAME))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file to fill, which takes the place of `path` only if the block ends well."""
    partial = path.with_name(f".{path.name[:50]}.{uuid4().hex}.part")
    try:
        partial.touch()
        mode = partial.stat().st_mode  # safetensors would leave the file readable by its owner alone
        yield partial
        partial.chmod(mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(content)
