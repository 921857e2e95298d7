"""Text in, solution out."""

from __future__ import annotations

import dataclasses
import itertools
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solver.checkpoint.folder import CARD_FILE
from solver.checkpoint.hub import push_folder, resolve_checkpoint
from solver.errors import FileError, Message, RefusedProblem, SolverError
from solver.exact import solve_exactly
from solver.joint_answers import Ranked
from solver.parts import Declined, Part, assemble, exact_parts, with_own_warning
from solver.paths import write_atomically
from solver.search import loading
from solver.search.answers import Answer
from solver.search.predict import predict
from solver.search.ranking import rank
from solver.solution import Solution
from solver.text import MAX_CHARACTERS, Reading
from solver.text.questions import MAX_QUESTIONS, Question, reason_to_decline, split_questions
from solver.text.reading import check_text

if TYPE_CHECKING:
    from solver.checkpoint.schema import SolverConfig
    from solver.inputs.encoding import Encoded, InputEncoder
    from solver.network.model import SolverModel
    from solver.search.runner import GraphRunner

CHUNK = 1024  # problems encoded and sorted by length at a time
MAX_UNKNOWN_SHARE = 0.2
MAX_PIECES = MAX_CHARACTERS + 200  # that the model reads for one text, over all its questions, with prompts
PIECES_A_NUMBER = 5  # what searching with one more number costs, counted in pieces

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
TOO_MANY_QUESTIONS = Message(
    "too_many_questions",
    f"The problem has more than {MAX_QUESTIONS} questions. Ask fewer at a time, or use a worksheet.",
    f"题目超过了 {MAX_QUESTIONS} 问。请分几次问，或者使用批量求解。",
)
TOO_MUCH_TO_READ = Message(
    "too_much_to_read",
    "The model cannot read this much at once. Shorten the problem, or ask fewer questions at a time.",
    "内容太多，模型一次读不完。请缩短题目，或者分几次问。",
)


class _ForModel(NamedTuple):
    question: Question
    reading: Reading  # of the question's own problem
    encoded: Encoded
    whole: Reading  # of the text as given


class Solver:
    """Make one with `Solver.from_pretrained`. Several threads may share it."""

    def __init__(self, model: GraphRunner | SolverModel, inputs: InputEncoder) -> None:
        self._model, self._inputs = model, inputs
        self._card: Path | None = None

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        revision: str | None = None,
        token: str | bool | None = None,
        cache_dir: str | Path | None = None,
        local_files_only: bool = False,
    ) -> Solver:
        """`model` is a folder, `user/name[@revision]` on the Hub, or "bundled" or None for the bundled model.

        The arguments after `device` concern only the Hub.
        """
        folder = resolve_checkpoint(
            model, revision=revision, token=token, cache_dir=cache_dir, local_files_only=local_files_only
        )
        solver = cls(*loading.load(folder, str(device or "cpu")))
        solver._card = folder.absolute() / CARD_FILE
        return solver

    def save_pretrained(self, folder: str | Path) -> None:
        """Writes a checkpoint that `from_pretrained` loads, with the model's card if it came with one."""
        folder = Path(folder).expanduser()
        try:
            loading.save(self._model, self._inputs, folder)
            if self._card and self._card.is_file():
                write_atomically(folder / CARD_FILE, self._card.read_bytes())
        except OSError as error:
            raise FileError(f"The model cannot be saved in {folder}: {error.strerror or error}.") from error

    def push_to_hub(self, repo_id: str, *, private: bool = False, token: str | bool | None = None) -> str:
        """Uploads what `save_pretrained` writes, in one commit. Returns `user/name@commit`."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder)
            return push_folder(Path(folder), repo_id, private=private, token=token)

    def to(self, device: str) -> Solver:
        """Any device but the CPU needs torch."""
        self._model = loading.moved(self._model, str(device))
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
            results += self._solve_chunk(chunk, model_only)
        return results

    def _solve_chunk(self, texts: list[str], model_only: bool) -> list[Solution | SolverError]:
        plans = [self._plan(text, model_only) for text in texts]
        problems = [
            (step.reading, step.encoded) for plan in plans for step in plan if isinstance(step, _ForModel)
        ]
        answers = iter(predict(self._model, problems))
        outcomes = (
            [self._ranked(step, next(answers)) if isinstance(step, _ForModel) else step for step in plan]
            for plan in plans
        )
        return [assemble(parts, self.config.sure_threshold) for parts in outcomes]

    def _plan(self, text: str, model_only: bool) -> Sequence[_ForModel | Part]:
        """What becomes of each question: it is declined, worked out exactly, or goes to the model."""
        try:
            check_text(text)
            if model_only:
                reading = self._inputs.read(text)
                return [self._for_model(split_questions(text)[-1], reading, reading, MAX_PIECES)]
            if exact := solve_exactly(text):
                return exact_parts(exact, text)
            return self._plan_questions(text)
        except RefusedProblem as error:
            return [Declined("", error.message)]

    def _plan_questions(self, text: str) -> list[_ForModel | Part]:
        questions = split_questions(text)
        if len(questions) > MAX_QUESTIONS:
            raise RefusedProblem(TOO_MANY_QUESTIONS)
        try:
            whole = self._inputs.read(text)
        except RefusedProblem as error:
            # "Draw a square" has no number, but that is not what is wrong with it.
            kind = reason_to_decline(questions[-1], None) if error.message.code == "no_number" else None
            raise RefusedProblem(kind or error.message) from None

        steps: list[_ForModel | Part] = []
        room = MAX_PIECES  # each question is read with the whole story
        for question in questions:
            try:
                if room <= 0:
                    raise RefusedProblem(TOO_MUCH_TO_READ)
                if len(questions) > 1 and (exact := solve_exactly(question.problem.text)):
                    steps += exact_parts(exact, text)
                    continue
                reading = self._inputs.read(question.problem.text) if len(questions) > 1 else whole
                if reason := reason_to_decline(question, reading):
                    raise RefusedProblem(reason)
                step = self._for_model(question, with_own_warning(reading, question), whole, room)
                steps.append(step)
                room -= len(step.encoded.piece_ids) + PIECES_A_NUMBER * len(reading.quantities)
            except RefusedProblem as error:
                room = 0 if error.message is TOO_MUCH_TO_READ else room
                steps.append(Declined(question.words, error.message))
        return steps

    def _for_model(self, question: Question, reading: Reading, whole: Reading, room: int) -> _ForModel:
        encoded = self._inputs.encode(reading)
        if len(encoded.piece_ids) > room:
            raise RefusedProblem(TOO_MUCH_TO_READ)
        if (encoded.piece_ids == self._inputs.unknown).mean() > MAX_UNKNOWN_SHARE:
            reading = dataclasses.replace(reading, warnings=(*reading.warnings, UNKNOWN_WORDS))
        return _ForModel(question, reading, encoded, whole)

    def _ranked(self, step: _ForModel, answers: list[Answer]) -> Part:
        if not answers:
            return Declined(step.question.words, NO_ANSWER)
        candidates = rank(answers, step.reading, self.config.choose_by, self.config.answer_weights)
        return Ranked(step.question, step.reading, step.whole, tuple(candidates))
