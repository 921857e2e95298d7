"""Where the project writes: never into its own package."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "mwp-solver"


def cache_dir() -> Path:
    return Path(os.environ.get("MWP_CACHE_DIR") or platformdirs.user_cache_dir(APP_NAME))
