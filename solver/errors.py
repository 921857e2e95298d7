"""What can go wrong, worded for the person who can mend it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    """A sentence in both languages. `code` names the condition and never changes."""

    code: str
    en: str
    zh: str


class SolverError(Exception):
    """Base of every error that this project raises on bad input. `str()` gives one English line."""


class RefusedProblem(SolverError):
    """A text that cannot be solved, with the reason in both languages."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message.en


class ExpressionError(SolverError):
    """An expression that cannot be parsed or has no value."""


class CheckpointError(SolverError):
    """A model that is missing, damaged or of an unknown format."""


class DataError(SolverError):
    """A public data file that is missing or differs from the published one."""


class FileError(SolverError):
    """A user's file that cannot be read or written."""
