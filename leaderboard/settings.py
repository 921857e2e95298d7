"""The operator's limits, and where the board lives."""

import math
import os
from dataclasses import dataclass, fields
from pathlib import Path

import platformdirs

from leaderboard.errors import LeaderboardError
from solver.paths import APP_NAME

GIGABYTE = 10**9


@dataclass(frozen=True)
class Settings:
    """Each is set by the variable of its name in capitals after MWP_, such as MWP_MAX_QUEUE."""

    max_checkpoint_gb: float = 3
    max_daily_submissions: float = 5
    max_queue: float = 50
    max_job_minutes: float = 120
    max_job_memory_gb: float = 10

    @classmethod
    def from_environment(cls) -> "Settings":
        variables = {field.name: f"MWP_{field.name.upper()}" for field in fields(cls)}
        return cls(**{name: _number(variable) for name, variable in variables.items() if os.getenv(variable)})

    @property
    def max_checkpoint_bytes(self) -> int:
        return int(self.max_checkpoint_gb * GIGABYTE)


def _number(variable: str) -> float:
    try:
        value = float(os.environ[variable])
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise LeaderboardError(f"{variable} must be a number of 0 or more, not {os.environ[variable]!r}.")
    return value


def database_path(given: Path | None = None) -> Path:
    default = os.getenv("MWP_DB") or platformdirs.user_data_path(APP_NAME) / "leaderboard.db"
    return Path(given or default).expanduser().resolve()


def files_folder(database: Path) -> Path:
    """Holds the locks, and each checkpoint until it is scored."""
    return database.with_name(database.name + ".files")


def records_repo() -> str | None:
    return os.getenv("MWP_RECORDS_REPO") or None


def on_space() -> bool:
    """The same two signs that Gradio asks for before it turns the real login on."""
    return os.getenv("SYSTEM") == "spaces" and bool(os.getenv("SPACE_ID"))
