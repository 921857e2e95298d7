"""What can go wrong on the leaderboard."""

from solver.errors import CheckpointError, DataError, FileError, Message, SolverError

_IN_CHINESE = {
    DataError: "缺少所需的数据文件。",
    CheckpointError: "无法使用这个检查点。",
    FileError: "无法读取这个文件。",
}


class LeaderboardError(SolverError):
    """A database, record, setting or name that the leaderboard cannot use."""


class RefusedSubmission(LeaderboardError):
    """A submission that breaks a rule or a limit, with the reason in both languages."""

    def __init__(self, code: str, en: str, zh: str) -> None:
        super().__init__(code, en, zh)
        self.message = Message(code, en, zh)

    def __str__(self) -> str:
        return self.message.en


class HubBusy(RefusedSubmission):
    """The Hub did not serve a request that it may serve later."""


def message_of(error: SolverError) -> Message:
    """An error with no Chinese of its own is named by its kind."""
    if isinstance(own := getattr(error, "message", None), Message):
        return Message(own.code, str(error), own.zh)
    zh = next((text for kind, text in _IN_CHINESE.items() if isinstance(error, kind)), "无法完成此操作。")
    return Message("error", str(error), zh)
