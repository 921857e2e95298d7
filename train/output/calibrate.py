"""Fits, on dev problems, the weights of `solver.search.ranking` and the threshold for `sure`.

Every dev set counts equally, so that the small sets of unfamiliar school problems are not drowned by the
large ones that resemble the training data. Problems that no expression can solve stay in.
"""

from collections.abc import Mapping, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from solver.checkpoint.schema import SolverConfig
from solver.expression import is_right
from solver.search.cues import STEP_CUES, describe
from train.output.dev import Attempt, verdicts
from train.settings import Recipe

NEVER_SURE = 1.01
LEAST_PROBLEMS = 200  # fewer cannot fit the weights
LEAST_MARKED = 20
SHRINKAGE = 3e-4


def calibrate(config: SolverConfig, attempts: Mapping[str, Sequence[Attempt]], recipe: Recipe) -> None:
    """Where dev is too small to fit the weights or the threshold, the config keeps those that it has."""
    sets = [attempts[name] for name in recipe.calibrate_on or attempts if attempts[name]]
    by_answer = config.choose_by == "answer"
    weights = (fit_weights(sets, config.decoder_type) or config.answer_weights) if by_answer else {}
    config.answer_weights = weights
    if sum(map(len, sets)) >= LEAST_MARKED:
        config.sure_threshold = fit_threshold(sets, config.choose_by, weights, recipe.sure_precision)


def fit_weights(sets: Sequence[Sequence[Attempt]], decoder: str = "tree") -> dict[str, float]:
    """Maximum likelihood of the right answers, or of "none of them" where the beam holds none."""
    attempts = [attempt for attempts in sets for attempt in attempts]
    if len(attempts) < LEAST_PROBLEMS:
        return {}
    shares = torch.tensor([1 / len(attempts) / len(sets) for attempts in sets for _ in attempts])
    described = [describe(attempt.answers, attempt.reading) for attempt in attempts]
    names = STEP_CUES if decoder == "step" else tuple(described[0][0])
    table = pad_sequence(  # [problems, answers, cues]
        [torch.tensor([[float(row[name]) for name in names] for row in rows]) for rows in described],
        batch_first=True,
    )
    marks = pad_sequence(  # 1 right, 0 wrong, -1 padding
        [torch.tensor([int(is_right(a.value, gold)) for a in answers]) for _, answers, gold in attempts],
        batch_first=True,
        padding_value=-1,
    )
    marks = torch.cat([marks, (marks != 1).all(1, keepdim=True).long()], 1)
    weights = torch.zeros(table.shape[-1], requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = torch.nn.functional.pad(table @ weights, (0, 1)).masked_fill(marks < 0, -torch.inf)
        losses = scores.logsumexp(1) - scores.masked_fill(marks != 1, -torch.inf).logsumexp(1)
        total = shares @ losses + SHRINKAGE * weights.square().sum()
        total.backward()
        return total

    with torch.enable_grad():
        optimizer.step(loss)
    return {name: round(weight, 4) for name, weight in zip(names, weights.tolist(), strict=True)}


def fit_threshold(
    sets: Sequence[Sequence[Attempt]], choose_by: str, weights: Mapping[str, float], precision: float = 0.9
) -> float:
    """The lowest confidence at which `precision` of the marked answers are right; at least one half."""
    results = [
        (confidence, right, 1 / len(attempts))
        for attempts in sets
        for confidence, right in verdicts(attempts, choose_by, weights)
    ]
    threshold, marked, marked_right = NEVER_SURE, 0.0, 0.0
    for count, (confidence, right, share) in enumerate(sorted(results, reverse=True), 1):
        marked, marked_right = marked + share, marked_right + share * right
        if count >= LEAST_MARKED and confidence >= 0.5 and marked_right >= precision * marked:
            threshold = confidence
    return threshold
