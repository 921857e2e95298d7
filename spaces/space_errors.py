"""The Hub's refusals, each as one line with its remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx

from solver.errors import SolverError

NEW_TOKEN = "Make a token with write access at https://huggingface.co/settings/tokens"


class DeployError(SolverError):
    """The Hub refused a step, or the Space did not start."""


@contextmanager
def explained(action: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        said = (error.server_message or error.response.headers.get("X-Error-Message") or "").rstrip(".")
        raise DeployError(
            f"Cannot {action}: HTTP {status}{said and f', {said}'}. {_remedy(status)}"
        ) from None
    except (
        httpx.HTTPError,
        OfflineModeIsEnabled,
        RuntimeError,
    ) as error:  # a broken upload is a RuntimeError
        raise DeployError(f"Cannot {action}: {str(error).rstrip('.')}. {_remedy(503)}") from None


def _remedy(status: int) -> str:
    if status == 401:
        return f"The token was refused. {NEW_TOKEN}."
    if status == 402:
        return (
            "That needs a paid plan, or one of a free account's ZeroGPU slots: pass --hardware zerogpu, "
            "or see https://huggingface.co/pricing."
        )
    if status in {403, 404}:
        return f"The token may not write there. Check the name. {NEW_TOKEN}."
    if status == 429 or status >= 500:
        return "Check the connection and run the same command again: it carries on from here."
    return ""
