"""A run from start to end. Everything that can be checked is checked before torch is imported."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from solver.corpora import Problem
from solver.expression import is_right
from train.data.corpus import check_names, load_corpus
from train.loop.folder import RunFolder, is_main_process, note
from train.output.card import write_card
from train.output.history import amend_record
from train.recipe import load_recipe


class Outcome(NamedTuple):
    finished: bool
    interrupted: bool = False  # by Ctrl-C or SIGTERM


def deadline_in(minutes: float | None) -> float | None:
    return None if minutes is None else time.monotonic() + 60 * minutes


def launch(
    name: str, out: Path, changes: Sequence[str] = (), resume: bool = False, deadline: float | None = None
) -> Outcome:
    """A resumed run remembers its `changes`. With several processes, the main one looks after the folder."""
    folder = RunFolder(out)
    record = folder.record() if resume else {}
    recipe = load_recipe(name, [*record.get("changes", []), *changes])
    if not record.get("finished"):
        check_names(recipe)
    with folder.claimed(recipe, changes, resume) if is_main_process() else contextlib.nullcontext():
        if resume and folder.record().get("finished"):
            note(f"The run in {out} is already finished.")
            return Outcome(finished=True)
        if resume and not folder.resume_point():
            note("The run stopped before its first resume point, so it starts from the beginning.")
        corpus = load_corpus(recipe)

        from train.loop.run import train

        finished, interrupted = train(recipe, corpus, folder, deadline)
        if finished and is_main_process():
            held_out = {name: _score(out, problems) for name, problems in corpus.held_out.items()}
            amend_record(out, {"finished": True} | ({"held_out": held_out} if held_out else {}))
            write_card(out)
            folder.finish()
        if not finished:
            note("Stopped before the end. To go on, run the same command with --resume.")
        return Outcome(finished, interrupted)


def _score(model: Path, problems: Sequence[Problem]) -> dict[str, Any]:
    import torch

    from solver import Solver, SolverError

    solver = Solver.from_pretrained(model, device="cuda" if torch.cuda.is_available() else "cpu")
    results = zip(solver.solve_batch(problem.text for problem in problems), problems, strict=True)
    right = [not isinstance(found, SolverError) and is_right(found.answer, p.answer) for found, p in results]
    return {"total": len(right), "correct": sum(right)}
