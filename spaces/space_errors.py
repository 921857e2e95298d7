"""The Hub's refusals, with the remedies that are particular to deploying."""

from collections.abc import Iterator
from contextlib import contextmanager

from solver.checkpoint.hub import HubError, hub_errors
from solver.errors import SolverError

NEW_TOKEN = "Make a token with write access at https://huggingface.co/settings/tokens"
PAID_PLAN = (
    "That needs a paid plan, or one of a free account's ZeroGPU slots: pass --hardware zerogpu, "
    "or see https://huggingface.co/pricing."
)


class DeployError(SolverError):
    """The Hub refused a step, or the Space did not start."""


@contextmanager
def explained(action: str) -> Iterator[None]:
    try:
        with hub_errors(action):
            yield
    except HubError as error:
        remedies = {
            "passing": "The same command carries on from here.",
            "token": f"{NEW_TOKEN}.",
            "no_repository": f"{NEW_TOKEN}.",
        }
        remedy = PAID_PLAN if error.status == 402 else remedies.get(error.reason, "")
        raise DeployError(f"{error} {remedy}".strip()) from None
