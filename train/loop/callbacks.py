"""What happens between steps: reseeding, checking, saving, stopping and showing progress."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any

import torch
from tqdm import tqdm
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from train.data.batches import MixSampler
from train.loop.folder import Oversight, RunFolder, note
from train.recipe import RecipeError

STEPS_TIMED = 3


class Repeatable(TrainerCallback):
    """Ties the order of rows to the epoch and the dropout to the step, so that resuming changes nothing."""

    def __init__(self, sampler: MixSampler) -> None:
        self.sampler = sampler

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **_: Any) -> None:
        self.sampler.epoch = int(state.epoch or 0)

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **_: Any) -> None:
        torch.manual_seed((args.seed * 1_000_003 + state.global_step) * args.world_size + args.process_index)


class Finite(TrainerCallback):
    """Ends a diverged run before its step spoils the weights. In float16, the scaler skips such a step."""

    def on_pre_optimizer_step(
        self, args: TrainingArguments, state: TrainerState, control: Any, model: Any = None, **_: Any
    ) -> None:
        gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
        if not args.fp16 and not torch.nn.utils.get_total_norm(gradients).isfinite():
            raise RecipeError(
                f"Training diverged at step {state.global_step + 1:,}. "
                "Start again with a lower learning_rate or encoder_learning_rate."
            )


class Resumable(TrainerCallback):
    """Saves every few minutes and after each evaluation, and stops at the deadline, Ctrl-C or SIGTERM."""

    def __init__(self, folder: RunFolder, save_minutes: float, oversight: Oversight) -> None:
        self.folder, self.save_minutes = folder, save_minutes
        self.deadline, self.after_save = oversight
        self.saved_at = time.monotonic()
        self.signalled_at: float | None = None
        self.stopping = self.finished = False

    @contextlib.contextmanager
    def catching_signals(self) -> Iterator[None]:
        handlers = {number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def _note(self, number: int, frame: Any) -> None:
        if self.signalled_at is None:
            self.signalled_at = time.monotonic()
            os.write(
                2, b"\nSaving after this step. Press Ctrl-C again to stop at once.\n"
            )  # print is not reentrant
        elif (
            number == signal.SIGINT and time.monotonic() > self.signalled_at + 1
        ):  # launchers repeat a signal
            raise KeyboardInterrupt

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        now = time.monotonic()
        stop = self.signalled_at is not None or (self.deadline is not None and now >= self.deadline)
        flags = torch.tensor([stop, now - self.saved_at >= 60 * self.save_minutes])
        if args.world_size > 1:  # clocks and signals differ between processes; their decisions must not
            flags = flags.int().to(args.device)
            torch.distributed.all_reduce(flags, torch.distributed.ReduceOp.MAX)
        self.stopping = bool(flags[0])
        control.should_save |= bool(flags.any()) or control.should_evaluate

    def on_save(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        self.finished = control.should_training_stop  # by the last step, or for want of progress
        if args.world_size > 1:
            torch.distributed.barrier()
        if args.should_save:
            self.folder.complete_point(state.global_step, self.finished)
            if not self.finished and not self.stopping:
                self.after_save()
        control.should_training_stop |= self.stopping
        self.saved_at = time.monotonic()


class Progress(TrainerCallback):
    """A bar with the time left, and the dev figures, on standard error."""

    bar: tqdm | None = None

    def __init__(self, estimate: bool) -> None:
        self.estimate = estimate
        self.times: list[float] = []

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            pause = 0.5 if sys.stderr.isatty() else 60
            self.bar = tqdm(
                total=state.max_steps,
                initial=state.global_step,
                unit="step",
                mininterval=pause,
                maxinterval=600,
            )

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        if self.bar is not None:
            self.bar.update(state.global_step - self.bar.n)
        if self.estimate:
            self.times.append(time.monotonic())
            if len(self.times) > STEPS_TIMED:  # the first step, which is slow, is not counted
                hours = (
                    (self.times[-1] - self.times[0])
                    / STEPS_TIMED
                    * (state.max_steps - state.global_step)
                    / 3600
                )
                note(f"\nAt this pace, the steps that are left take about {hours:,.1f} hours on this CPU.")
                self.estimate = False

    def on_log(self, args: Any, state: TrainerState, control: Any, logs: Any = None, **_: Any) -> None:
        if self.bar is None:
            return
        if "loss" in logs:
            self.bar.set_postfix(loss=f"{logs['loss']:.3f}", refresh=False)
        if "eval_accuracy" in logs:
            self.show_dev(state, logs)

    @staticmethod
    def show_dev(state: TrainerState, metrics: dict[str, float]) -> None:
        dev = [f"{key[5:]} {value:.1f}" for key, value in metrics.items() if key.startswith("eval_")]
        tqdm.write(f"Dev at epoch {state.epoch:.2f}: {', '.join(dev)}", file=sys.stderr)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
