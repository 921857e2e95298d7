"""What can go wrong on the leaderboard."""

from solver.errors import SolverError


class LeaderboardError(SolverError):
    """A database, record, setting or name that the leaderboard cannot use."""


class RefusedSubmission(LeaderboardError):
    """A submission that breaks a rule or a limit."""
