"""`transformers.Trainer`, taught our batches, our dev measure and our output folder."""

import contextlib
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import broadcast_object_list
from safetensors.torch import save_file
from torch.utils.data import DataLoader
from transformers import EarlyStoppingCallback, PrinterCallback, Trainer, TrainingArguments
from transformers.integrations import TensorBoardCallback, is_tensorboard_available

from solver.checkpoint.folder import WEIGHTS_FILE
from train.data.batches import MixSampler
from train.loop import averaging
from train.loop.callbacks import Finite, Progress, Repeatable, Resumable
from train.loop.folder import Oversight, RunFolder, note
from train.loop.hardware import Hardware, announce, find_hardware
from train.loop.optimizer import build_optimizer, rate_factor
from train.output.card import write_card
from train.output.history import mean_percent, percent, read_any_config
from train.recipe import RecipeError
from train.settings import Recipe

Results = dict[str, dict[str, int]]  # dev set -> "total", "correct" and more counts
_CONDITIONS_FILE = "conditions.json"


class RecipeTrainer(Trainer):
    """Keeps the best model so far at the top of the folder, ready to load and with its card."""

    def __init__(
        self,
        model: Any,
        recipe: Recipe,
        folder: RunFolder,
        rows: Any,
        sampler: MixSampler,
        collate: Callable[[Any], dict[str, Any]],
    ) -> None:
        self.hardware = find_hardware(recipe)
        arguments = training_arguments(recipe, self.hardware, folder, len(sampler))
        super().__init__(model, arguments, collate, train_dataset=rows, eval_dataset=[])  # type: ignore[arg-type]
        self.network = model
        self.recipe, self.folder, self.sampler = recipe, folder, sampler
        self.model_accepts_loss_kwargs = False
        self.network.config.training |= {"hardware": self.hardware.name, "processes": arguments.world_size}

    def measure(self) -> Results:
        raise NotImplementedError

    def write_model(self) -> None:
        """To the top of the folder. Always follows `measure`."""
        raise NotImplementedError

    def fit(self, oversight: Oversight) -> tuple[bool, bool]:
        """Goes on from the last resume point, if any. Returns: is the run finished, was it interrupted?"""
        if self.folder.reached_end():
            return True, False
        resumable = Resumable(self.folder, self.recipe.save_minutes, oversight)
        trained = sum(weight.numel() for weight in self.network.parameters() if weight.requires_grad)
        progress = Progress(estimate=announce(self.hardware, trained))
        self.remove_callback(PrinterCallback)
        for callback in Repeatable(self.sampler), Finite(), resumable, progress:
            self.add_callback(callback)
        if is_tensorboard_available():
            curves = TensorBoardCallback()
            curves.logging_dir = str(self.folder.curves)
            self.add_callback(curves)
        if self.recipe.patience:
            self.add_callback(EarlyStoppingCallback(self.recipe.patience))
        point = self.folder.resume_point()
        if point:
            self._require_same_conditions(point)
        with resumable.catching_signals(), contextlib.closing(progress):
            self.train(resume_from_checkpoint=str(point) if point else None)
        interrupted = resumable.signalled_at is not None
        if not resumable.finished and self.args.should_save:
            self._keep_paused_model(hurry=interrupted)
        return resumable.finished, interrupted

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """The main process's figures count, so that all processes reach the same decision to stop."""
        [results] = broadcast_object_list([self.measure()])
        metrics = _metrics(results)
        if self.args.should_save:
            self.folder.put_best_back()
            if self.state.best_metric is None or mean_percent(results) >= self.state.best_metric:
                self._keep(results)
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        if self.args.should_save and self.recipe.average_last > 1:
            averaging.remember(
                self.network, self.folder.recent, self.state.global_step, self.recipe.average_last
            )
            if self.control.should_training_stop:
                self._try_average(to_match=max(self.state.best_metric or 0, mean_percent(results)))
        return metrics

    def _try_average(self, to_match: float) -> None:
        if (count := averaging.load_average(self.network, self.folder.recent)) < 2:
            return
        results = self.measure()
        kept = mean_percent(results) >= to_match
        note(
            f"The average of the last {count} evaluations' weights scores {mean_percent(results):.1f} "
            f"against {to_match:.1f}, and is {'kept' if kept else 'not kept'}."
        )
        if kept:
            self.network.config.training["averaged"] = count
            self._keep(results)

    def _keep_paused_model(self, hurry: bool) -> None:
        """This evaluation comes after the resume point, so neither patience nor the final choice sees it."""
        has_model = self.folder.has_model()
        if (hurry and has_model) or self.state.global_step % self.state.eval_steps == 0:
            return
        results = self.measure()
        Progress.show_dev(self.state, _metrics(results))
        kept = mean_percent(read_any_config(self.folder.out)["training"]["dev"]) if has_model else 0
        if mean_percent(results) >= kept:
            self.folder.set_best_aside()
            self._keep(results)

    def _keep(self, results: Results) -> None:
        self.network.config.training |= {
            "dev": results,
            "steps": self.state.global_step,
            "epochs": self.state.epoch,
        }
        self.write_model()
        write_card(self.folder.out)

    def _conditions(self) -> dict[str, Any]:
        record = self.network.config.training
        return {"The training data": record["sets"], "The number of processes": record["processes"]}

    def save_model(self, output_dir: str | None = None, *_: Any, **__: Any) -> None:
        """Under the tensors' own names, since `save_pretrained` may go back to older ones.

        They are copied: safetensors refuses views, and cuDNN makes an LSTM's weights views of one buffer.
        """
        if self.args.should_save:
            point = Path(str(output_dir))
            point.mkdir(parents=True, exist_ok=True)
            weights = {
                name: weight.to("cpu", copy=True) for name, weight in self.network.state_dict().items()
            }
            save_file(weights, point / WEIGHTS_FILE)
            (point / _CONDITIONS_FILE).write_text(json.dumps(self._conditions()))

    def _require_same_conditions(self, point: Path) -> None:
        before = json.loads((point / _CONDITIONS_FILE).read_text())
        for name, now in self._conditions().items():
            if before[name] != now:
                raise RecipeError(
                    f"{name} has changed since the run in {self.folder.out} began. Restore it, or train "
                    f"onward in another folder with --set start_from={self.folder.out}."
                )

    def get_train_dataloader(self) -> DataLoader:
        loader = DataLoader(
            self.train_dataset,  # type: ignore[arg-type]
            self.recipe.batch_size,
            sampler=self.sampler,
            collate_fn=self.data_collator,
        )
        return self.accelerator.prepare(loader)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        self.optimizer = self.optimizer or build_optimizer(self.network, self.recipe)
        return self.optimizer

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        self.lr_scheduler = torch.optim.lr_scheduler.LambdaLR(
            optimizer or self.create_optimizer(),
            lambda step: rate_factor(step, num_training_steps, self.recipe),
        )
        return self.lr_scheduler

    def floating_point_ops(self, inputs: Any) -> int:
        return 0


def _metrics(results: Results) -> dict[str, float]:
    by_set = {f"eval_{name}": percent(result) for name, result in results.items()}
    return by_set | {"eval_accuracy": mean_percent(results)}


class _OneDeviceEach(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """Several GPUs take several processes, never DataParallel."""
        return min(super().n_gpu, 1)


def training_arguments(
    recipe: Recipe, hardware: Hardware, folder: RunFolder, rows_per_epoch: int
) -> TrainingArguments:
    arguments = _OneDeviceEach(
        output_dir=str(folder.state),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.accumulation_steps,
        max_grad_norm=recipe.max_grad_norm,
        seed=recipe.seed,
        use_cpu=hardware.device == "cpu",
        bf16=hardware.precision == "bfloat16",
        fp16=hardware.precision == "float16",
        eval_strategy="steps",
        eval_steps=1,
        metric_for_best_model="accuracy",
        save_strategy="no",  # Resumable decides when to save, and what may go
        restore_callback_states_from_checkpoint=True,
        logging_steps=25,
        logging_nan_inf_filter=False,
        report_to="none",
        disable_tqdm=True,
        ddp_find_unused_parameters=True,  # a batch of bare numbers never reaches the tree decoder's gates
    )
    steps = math.ceil(rows_per_epoch / (recipe.batch_size * recipe.accumulation_steps * arguments.world_size))
    arguments.eval_steps = math.ceil(steps / recipe.evaluations_per_epoch)
    return arguments
