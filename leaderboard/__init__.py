"""Score submitted checkpoints and predictions on the bilingual test sets, and rank them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leaderboard.scoring.outputs import read_output

__all__ = ["read_output"]


def __getattr__(name: str) -> Any:
    """Every command and the app import this package, and few of them read an output."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from leaderboard.scoring.outputs import read_output

    return read_output
