"""What a system wrote, read as one exact value."""

from leaderboard.scoring.outputs.final import read_output

__all__ = ["read_output"]
