"""Text in, solution out."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from solver.checkpoint.folder import read_config
from solver.checkpoint.hub import resolve_checkpoint
from solver.errors import Message, RefusedProblem, SolverError
from solver.search.answers import Answer
from solver.search.ranking import rank
from solver.solution import Solution
from solver.text import Reading

if TYPE_CHECKING:
    from solver.checkpoint.schema import SolverConfig
    from solver.inputs.encoding import Encoded, InputEncoder
    from solver.network.model import SolverModel

CHUNK = 1024  # problems encoded and sorted by length at a time
MAX_UNKNOWN_SHARE = 0.2

NO_ANSWER = Message(
    "no_answer",
    "The model found no expression with a value for this problem.",
    "模型没有找到能算出结果的算式。",
)
UNKNOWN_WORDS = Message(
    "unknown_words",
    "The model does not know many of these words or characters, so its answer is a guess.",
    "题目中有不少字词模型不认识，答案只是猜测。",
)


class Solver:
    """Make one with `Solver.from_pretrained`. Several threads may share it."""

    def __init__(self, model: SolverModel, inputs: InputEncoder) -> None:
        self._model, self._inputs = model, inputs

    @classmethod
    def from_pretrained(cls, model: str | Path | None = None, *, device: str | None = None) -> Solver:
        """`model` is a folder, `user/name[@revision]` on the Hub, or None for the bundled model."""
        folder = resolve_checkpoint(model)
        read_config(folder)  # refuse a bad folder before the slow import

        from solver.network.storage import load_checkpoint

        return cls(*load_checkpoint(folder)).to(device or "cpu")

    def to(self, device: str) -> Solver:
        self._model.to(device)  # type: ignore[arg-type]
        return self

    @property
    def config(self) -> SolverConfig:
        return self._model.config

    @property
    def parameter_count(self) -> int:
        return self._model.num_parameters()

    def solve(self, text: str, *, model_only: bool = False) -> Solution:
        """Raises SolverError for a text that is refused.

        With `model_only`, the model answers the text as one question, whatever its kind.
        """
        [result] = self.solve_batch([text], model_only=model_only)
        if isinstance(result, SolverError):
            raise result
        return result

    def solve_batch(self, texts: Iterable[str], *, model_only: bool = False) -> list[Solution | SolverError]:
        """In order; a refused text gives its SolverError in place of a Solution."""
        if isinstance(texts, str):
            raise SolverError("solve_batch takes a list of problems; for one problem, call solve.")
        remaining = iter(texts)
        results: list[Solution | SolverError] = []
        while chunk := list(itertools.islice(remaining, CHUNK)):
            results += self._solve_chunk(chunk)
        return results

    def _solve_chunk(self, texts: list[str]) -> list[Solution | SolverError]:
        from solver.search.predict import predict

        problems = [self._read(text) for text in texts]
        answers = iter(predict(self._model, [p for p in problems if not isinstance(p, SolverError)]))
        return [p if isinstance(p, SolverError) else self._solution(p[0], next(answers)) for p in problems]

    def _read(self, text: str) -> tuple[Reading, Encoded] | SolverError:
        try:
            reading = self._inputs.read(text)
        except SolverError as error:
            return error
        encoded = self._inputs.encode(reading)
        if (encoded.piece_ids == self._inputs.unknown).mean() > MAX_UNKNOWN_SHARE:
            reading = dataclasses.replace(reading, warnings=(*reading.warnings, UNKNOWN_WORDS))
        return reading, encoded

    def _solution(self, reading: Reading, answers: list[Answer]) -> Solution | SolverError:
        if not answers:
            return RefusedProblem(NO_ANSWER)
        best, *others = rank(answers, reading, self.config.choose_by, self.config.answer_weights)
        return Solution(
            tree=best.tree,
            answer=best.answer,
            confidence=best.confidence,
            approximate=best.approximate,
            sure=best.confidence >= self.config.sure_threshold and not reading.warnings,
            reading=reading,
            alternatives=tuple(others),
        )
