"""What is scored once, when a run is over: a held-out fold, and the model before and after fine-tuning."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from solver import Solver, SolverError
from solver.cli import warn
from solver.corpora import SOURCES, Problem, load_split
from solver.errors import DataError
from solver.expression import is_right
from train.data.corpus import Corpus
from train.data.made import SCHOOL_DEV, school_dev
from train.loop.folder import note
from train.loop.hardware import find_hardware
from train.loop.released import find_checkpoint
from train.output.history import comparison_rows, read_any_config
from train.settings import Recipe

Sets = Mapping[str, Sequence[Problem]]


def final_scores(recipe: Recipe, corpus: Corpus, model: Path, start: Path | None) -> dict[str, Any]:
    """For the training record. `start` stands in for the model in `start_from`."""
    device, scores = find_hardware(recipe).device, dict[str, Any]()
    if corpus.held_out:
        scores["held_out"] = _score(model, corpus.held_out, device)
    if recipe.compare_size and recipe.start_from:
        start = start or find_checkpoint(recipe.start_from)
        scores["compared"] = _compare(start, model, corpus.dev | _old_dev(start, recipe.compare_size), device)
    return scores


def _score(model: Path, sets: Sets, device: str) -> dict[str, dict[str, int]]:
    solver, scores = Solver.from_pretrained(model, device=device), {}
    for name, problems in sets.items():
        solutions = solver.solve_batch((problem.text for problem in problems), model_only=True)
        pairs = zip(solutions, problems, strict=True)
        right = sum(
            not isinstance(found, SolverError) and is_right(found.answer, p.answer) for found, p in pairs
        )
        scores[name] = {"total": len(problems), "correct": right}
    return scores


def _old_dev(start: Path, size: int) -> dict[str, list[Problem]]:
    """A sample of each dev set that the model in `start` was chosen on, where the set is at hand."""
    record = read_any_config(start)["training"]
    stages = [record, *record.get("earlier_stages", [])[::-1]]
    known = ([name for name in stage.get("dev", {}) if name in {*SOURCES, *SCHOOL_DEV}] for stage in stages)
    sets, missing = {}, []
    for name in next(filter(None, known), []):
        try:
            problems = school_dev(name) if name in SCHOOL_DEV else load_split(name, "dev").problems
            sets[f"{name} (old)"] = random.Random(0).sample(problems, min(size, len(problems)))
        except DataError:
            missing.append(name)
    if missing:
        warn(f"Forgetting is not measured on {', '.join(missing)}, whose data is not at hand.")
    return sets


def _compare(start: Path, model: Path, sets: Sets, device: str) -> dict[str, Any]:
    before, after = _score(start, sets, device), _score(model, sets, device)
    compared = {
        name: {"total": len(problems), "before": before[name]["correct"], "after": after[name]["correct"]}
        for name, problems in sets.items()
    }
    for name, total, then, now in comparison_rows(compared):
        note(f"{name}, {total} problems: {then}% right before, {now}% after")
    return compared
