"""Every call to the Hugging Face Hub goes through here: it gets a timeout, and a failure becomes one line."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from solver.errors import SolverError

TIMEOUT_SECONDS = 60  # of silence, not of a whole transfer
PAUSES = (1, 2, 4, 8)  # seconds before each further try, unless the Hub names its own
LONGEST_PAUSE = 300
LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN."

Reason = Literal["passing", "no_repository", "no_revision", "token", "other"]
_Result = TypeVar("_Result")


class HubError(SolverError):
    """`reason` is "passing" for an outage, a lost connection or a rate limit: the same call may work later.

    `status` is the HTTP status and `retry_after` the seconds that the Hub asked us to wait, if it said so.
    """

    def __init__(
        self, text: str, reason: Reason = "other", status: int | None = None, retry_after: int | None = None
    ) -> None:
        super().__init__(text)
        self.reason, self.status, self.retry_after = reason, status, retry_after

    @property
    def passing(self) -> bool:
        return self.reason == "passing"


@contextmanager
def hub_errors(action: str) -> Iterator[None]:
    """Raises HubError("Cannot {action}: cause. Remedy."). Our own errors pass through."""
    from huggingface_hub import get_session

    hooks = get_session().event_hooks["request"]
    if _limit_waiting not in hooks:
        hooks.append(_limit_waiting)
    try:
        yield
    except SolverError:
        raise
    except Exception as error:  # the client lets the errors of several transports through
        raise _translated(error, action) from error


def retrying(action: str, call: Callable[[], _Result]) -> _Result:
    """`hub_errors` around a call that is safe to repeat.

    The client backs off by itself while it lists or moves files, but not in its other requests.
    """
    for pause in PAUSES:
        try:
            with hub_errors(action):
                return call()
        except HubError as error:
            if not error.passing or (error.retry_after or 0) > LONGEST_PAUSE:
                raise
            time.sleep(pause if error.retry_after is None else error.retry_after)
    with hub_errors(action):
        return call()


def _limit_waiting(request: Any) -> None:
    """Most of the client's requests would wait for ever."""
    limits = request.extensions.get("timeout", {})
    request.extensions["timeout"] = {phase: seconds or TIMEOUT_SECONDS for phase, seconds in limits.items()}


def _translated(error: BaseException, action: str) -> HubError:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx

    def failure(cause: str, reason: Reason = "other") -> HubError:
        return HubError(f"Cannot {action}: {cause}", reason, status, int(wait) if wait.isdecimal() else None)

    def caused_by(*kinds: type[BaseException]) -> Any:
        return next((link for link in chain if isinstance(link, kinds)), None)

    chain = [error]  # the client wraps the error that tells most, and transformers wraps the client's
    while chain[-1].__cause__ and len(chain) < 10:
        chain.append(chain[-1].__cause__)
    refusal = caused_by(errors.HfHubHTTPError)
    status = refusal.response.status_code if refusal else None
    wait = refusal.response.headers.get("Retry-After", "") if refusal else ""
    said = refusal and (refusal.server_message or refusal.response.headers.get("X-Error-Message"))
    code = f"HTTP {status}{f', {_line(said)}' if said else ''}"

    if status and (status in (408, 429) or status >= 500):
        return failure(f"the Hub answered {code}. Try again later.", "passing")
    if caused_by(errors.RevisionNotFoundError):
        return failure("there is no such revision.", "no_revision")
    if caused_by(errors.GatedRepoError):
        return failure(f"it is gated. Ask for access on its page. {LOG_IN}", "token")
    if caused_by(errors.RepositoryNotFoundError, errors.HFValidationError):
        return failure("it is missing or private on the Hub. Check the name and the token.", "no_repository")
    if status in (401, 403):
        return failure(f"the Hub refused the token ({code}). {LOG_IN}", "token")
    if refusal is error:
        return failure(f"the Hub answered {code}.")
    if caused_by(errors.OfflineModeIsEnabled):
        return failure("HF_HUB_OFFLINE is set, and the cache does not hold it.")
    # A proxy's error page reaches the client as JSON that it cannot read.
    if lost := caused_by(httpx.TransportError, ConnectionError) or (
        isinstance(error, json.JSONDecodeError) and error.doc.lstrip().startswith("<") and error
    ):
        cause = _line(str(lost)) or type(lost).__name__
        return failure(f"the Hub cannot be reached ({cause}). Check the connection and try again.", "passing")
    return failure(f"{_line(str(error)) or type(error).__name__}.")


def _line(text: str) -> str:
    return " ".join(text.split())[:300].rstrip(".")
