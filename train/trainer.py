"""`transformers.Trainer`, taught our batches, our dev measure and our checkpoint folder."""

import functools
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer

from solver.models.inputs import InputEncoder
from solver.models.model import SolverModel
from solver.models.predict import Collate
from solver.models.storage import save_checkpoint
from train.batches import MixSampler, collate_examples
from train.calibrate import fit_threshold, fit_weights
from train.dev import DevSet, verdicts
from train.optimizer import build_optimizer, rate_factor
from train.recipe import Recipe


class SolverTrainer(Trainer):
    """Keeps the best model so far in `out`, calibrated and ready to load."""

    def __init__(
        self,
        model: SolverModel,
        inputs: InputEncoder,
        recipe: Recipe,
        sampler: MixSampler,
        dev_sets: Mapping[str, DevSet],
        collate: Collate,
        out: Path,
        **arguments: Any,
    ) -> None:
        collator = functools.partial(collate_examples, collate=collate)
        super().__init__(model, data_collator=collator, eval_dataset=dev_sets, **arguments)  # type: ignore[arg-type]
        self.solver, self.inputs, self.recipe, self.sampler = model, inputs, recipe, sampler
        self.dev_sets, self.collate, self.out = dev_sets, collate, out
        self.model_accepts_loss_kwargs = False

    def _get_train_sampler(self, train_dataset: Any = None) -> MixSampler:
        return self.sampler

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        self.optimizer = self.optimizer or build_optimizer(self.solver, self.recipe)
        return self.optimizer

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        self.lr_scheduler = torch.optim.lr_scheduler.LambdaLR(
            optimizer or self.optimizer, lambda step: rate_factor(step, num_training_steps, self.recipe)
        )
        return self.lr_scheduler

    def floating_point_ops(self, inputs: Any) -> int:
        return 0

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Every process evaluates all of dev, so that all of them reach the same decision to stop."""
        config = self.solver.config
        attempts = {name: dev.attempt(self.solver, self.collate) for name, dev in self.dev_sets.items()}
        sets = [found for found in attempts.values() if found]
        weights = fit_weights(sets) if config.choose_by == "answer" else {}
        results = {
            name: {
                "total": self.dev_sets[name].total,
                "correct": sum(right for _, right in verdicts(found, config.choose_by, weights)),
                "correct_by_best_tree": sum(right for _, right in verdicts(found, "tree", {})),
            }
            for name, found in attempts.items()
        }
        metrics = {f"eval_{name}": 100 * r["correct"] / max(1, r["total"]) for name, r in results.items()}
        metrics["eval_accuracy"] = statistics.mean(metrics.values())

        if self.state.best_metric is None or metrics["eval_accuracy"] >= self.state.best_metric:
            config.answer_weights = weights
            config.sure_threshold = fit_threshold(sets, config.choose_by, weights)
            config.training |= {"dev": results, "steps": self.state.global_step, "epochs": self.state.epoch}
            if self.args.should_save:
                save_checkpoint(self.solver, self.inputs.tokenizer, self.out)
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics
