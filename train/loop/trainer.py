"""`transformers.Trainer`, taught our batches, our dev measure and our output folder."""

import contextlib
import json
import math
import platform
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import broadcast_object_list
from safetensors.torch import load_model, save_model
from transformers import EarlyStoppingCallback, PreTrainedModel, PrinterCallback, Trainer, TrainingArguments
from transformers.integrations import TensorBoardCallback

from solver.checkpoint.folder import CONFIG_FILE, WEIGHTS_FILE
from train.data.batches import MixSampler
from train.loop.callbacks import Finite, Progress, Repeatable, Resumable
from train.loop.folder import RunFolder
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
        model: PreTrainedModel,
        recipe: Recipe,
        folder: RunFolder,
        rows: Any,
        sampler: MixSampler,
        collate: Callable[[Any], dict[str, Any]],
    ) -> None:
        arguments = training_arguments(recipe, folder, len(sampler))
        super().__init__(model, arguments, collate, train_dataset=rows, eval_dataset=[])  # type: ignore[arg-type]
        self.network: Any = model
        self.recipe, self.folder, self.sampler = recipe, folder, sampler
        self.model_accepts_loss_kwargs = False
        hardware = torch.cuda.get_device_name() if torch.cuda.is_available() else f"{platform.machine()} CPU"
        self.network.config.training |= {"hardware": hardware, "processes": arguments.world_size}

    def measure(self) -> Results:
        raise NotImplementedError

    def write_model(self) -> None:
        """To the top of the folder. Always follows `measure`."""
        raise NotImplementedError

    def fit(self, deadline: float | None) -> tuple[bool, bool]:
        """Goes on from the last resume point, if any. Returns: is the run finished, was it interrupted?"""
        if self.folder.reached_end():
            return True, False
        resumable = Resumable(self.folder, self.recipe.save_minutes, deadline)
        progress, curves = Progress(), TensorBoardCallback()
        curves.logging_dir = str(self.folder.curves)
        self.remove_callback(PrinterCallback)
        for callback in Repeatable(self.sampler), Finite(), resumable, progress, curves:
            self.add_callback(callback)
        if self.recipe.patience:
            self.add_callback(EarlyStoppingCallback(self.recipe.patience))
        point = self.folder.resume_point()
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
        return metrics

    def _keep_paused_model(self, hurry: bool) -> None:
        """This evaluation comes after the resume point, so neither patience nor the final choice sees it."""
        has_model = (self.folder.out / CONFIG_FILE).is_file()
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

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Under the tensors' own names: `save_pretrained` may go back to older ones."""
        point = Path(str(output_dir))
        point.mkdir(parents=True, exist_ok=True)
        save_model(self.network, str(point / WEIGHTS_FILE))
        (point / _CONDITIONS_FILE).write_text(json.dumps(self._conditions()))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        point = Path(resume_from_checkpoint)
        before = json.loads((point / _CONDITIONS_FILE).read_text())
        for name, now in self._conditions().items():
            if before[name] != now:
                raise RecipeError(
                    f"{name} has changed since the run in {self.folder.out} began. Restore it, or train "
                    f"onward in another folder with --set start_from={self.folder.out}."
                )
        load_model(self.network, point / WEIGHTS_FILE)

    def _get_train_sampler(self, train_dataset: Any = None) -> MixSampler:
        return self.sampler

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


def uses_cpu_bfloat16(recipe: Recipe) -> bool:
    """Without the instructions, torch's LSTM is slower in bfloat16, or fails."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()  # older torch cannot tell
    return recipe.cpu_bfloat16 and bool(capabilities.get("avx512_bf16")) and not torch.cuda.is_available()


def training_arguments(recipe: Recipe, folder: RunFolder, rows_per_epoch: int) -> TrainingArguments:
    cuda = torch.cuda.is_available()
    bf16 = torch.cuda.is_bf16_supported(including_emulation=False) if cuda else uses_cpu_bfloat16(recipe)
    arguments = TrainingArguments(
        output_dir=str(folder.state),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.accumulation_steps,
        max_grad_norm=recipe.max_grad_norm,
        seed=recipe.seed,
        use_cpu=not cuda,
        bf16=bf16,
        fp16=cuda and not bf16,
        eval_strategy="steps",
        eval_steps=1,
        metric_for_best_model="accuracy",
        save_strategy="no",  # Resumable decides when to save, and what may go
        restore_callback_states_from_checkpoint=True,
        logging_steps=25,
        logging_nan_inf_filter=False,
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=cuda,
        ddp_find_unused_parameters=True,  # a batch of bare numbers never reaches the tree decoder's gates
    )
    arguments._n_gpu = min(arguments.n_gpu, 1)  # several GPUs take several processes, never DataParallel
    steps = math.ceil(rows_per_epoch / (recipe.batch_size * recipe.accumulation_steps * arguments.world_size))
    arguments.eval_steps = math.ceil(steps / recipe.evaluations_per_epoch)
    return arguments
