"""The /solve endpoint. Calls that arrive while the model is busy are solved together, as its next batch."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import gradio as gr

from solver import Solution, SolverError
from solver.ui.models import ModelShelf

MAX_CALLS = 24  # at once, and so in a batch; the rest of Gradio's 40 threads are left to the page

Result = Solution | SolverError


@dataclass
class _Call:
    text: str
    done: bool = False
    result: Result | None = None


class SharedBatches:
    """The caller that finds the model free solves for all who wait, so a lone call waits for nothing."""

    def __init__(self, solve_batch: Callable[[list[str]], list[Result]]) -> None:
        self._solve_batch = solve_batch
        self._waiting: list[_Call] = []
        self._busy = False
        self._changed = threading.Condition()

    def solve(self, text: str) -> Result:
        call = _Call(text)
        if batch := self._turn(call):
            with suppress(Exception):  # then each is solved alone, and only the one at fault fails
                for member, result in zip(batch, self._solve_batch([m.text for m in batch]), strict=True):
                    member.result = result
            self._finish(batch)
        return call.result or self._solve_batch([text])[0]

    def _turn(self, call: _Call) -> list[_Call]:
        """The batch that falls to this caller; empty if another has solved its text."""
        with self._changed:
            self._waiting.append(call)
            self._changed.wait_for(lambda: call.done or not self._busy)
            if call.done:
                return []
            batch, self._waiting, self._busy = self._waiting, [], True
            return batch

    def _finish(self, batch: list[_Call]) -> None:
        with self._changed:
            for call in batch:
                call.done = True
            self._busy = False
            self._changed.notify_all()


def add_solve_endpoint(shelf: ModelShelf) -> None:
    batches = SharedBatches(lambda texts: shelf.get().solve_batch(texts))

    def solve(text: str) -> dict[str, Any]:
        """Solve one math word problem in Chinese or English. A refused text gives {"text", "error"}."""
        if isinstance(text, str):  # half an emoji cannot be sent back as JSON
            text = re.sub("[\ud800-\udfff]", "\ufffd", text)
        result = batches.solve(text)
        return {"text": text, "error": str(result)} if isinstance(result, SolverError) else result.to_dict()

    gr.api(solve, api_name="solve", concurrency_limit=MAX_CALLS)


def describe_once(page: gr.Blocks) -> None:
    """Gradio opens a session for each call and describes every component for it, at the cost of a solve.

    A finished page's components never change: an update makes a new one for its own session.
    """
    for block in page.blocks.values():
        block.get_config = partial(dict, block.get_config())  # type: ignore[method-assign]
