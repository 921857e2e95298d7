"""What happens between steps: reseeding, saving, stopping and showing progress."""

import signal
import sys
import time
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from train.batches import MixSampler

COMPLETE = "complete"  # marks a resume point whose every file was written


class Repeatable(TrainerCallback):
    """Ties the order of rows to the epoch and the dropout to the step, so that resuming changes nothing."""

    def __init__(self, sampler: MixSampler | None = None) -> None:
        self.sampler = sampler

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **_: Any) -> None:
        if self.sampler:
            self.sampler.epoch = int(state.epoch or 0)

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **_: Any) -> None:
        torch.manual_seed((args.seed * 1_000_003 + state.global_step) * args.world_size + args.process_index)


class Resumable(TrainerCallback):
    """Saves every few minutes, and stops after saving at the deadline, at Ctrl-C or at SIGTERM."""

    def __init__(self, save_minutes: float, deadline: float | None) -> None:
        self.save_minutes, self.deadline = save_minutes, deadline
        self.saved_at = time.monotonic()
        self.interrupted = self.stopped_early = False

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.handlers = {n: signal.signal(n, self._interrupt) for n in (signal.SIGINT, signal.SIGTERM)}

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        for number, handler in self.handlers.items():
            signal.signal(number, handler)

    def _interrupt(self, *_: Any) -> None:
        self.interrupted = True

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        now = time.monotonic()
        late = self.deadline is not None and now >= self.deadline
        flags = torch.tensor([self.interrupted, late, now - self.saved_at >= 60 * self.save_minutes])
        if args.world_size > 1:  # clocks and signals differ between processes; their decisions must not
            flags = flags.int().to(args.device)
            torch.distributed.all_reduce(flags, torch.distributed.ReduceOp.MAX)
        self.interrupted, late, due = (self.interrupted or bool(flags[0])), bool(flags[1]), bool(flags[2])
        last = state.global_step >= state.max_steps
        stop = bool(flags[0]) or late
        self.stopped_early = stop and not last
        control.should_training_stop |= stop
        control.should_evaluate |= last or late or (stop and state.best_metric is None)
        control.should_save |= stop or due or last or control.should_evaluate

    def on_save(self, args: TrainingArguments, state: TrainerState, control: Any, **_: Any) -> None:
        if args.world_size > 1:
            torch.distributed.barrier()
        if args.should_save:
            Path(str(args.output_dir), f"checkpoint-{state.global_step}", COMPLETE).touch()
        self.saved_at = time.monotonic()


def latest_resume_point(folder: Path) -> Path | None:
    points = [marker.parent for marker in folder.glob(f"checkpoint-*/{COMPLETE}")]
    return max(points, key=lambda point: int(point.name.partition("-")[2]), default=None)


class Progress(TrainerCallback):
    """A bar with the time left, and the dev figures, on standard error."""

    bar: tqdm | None = None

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

    def on_log(self, args: Any, state: TrainerState, control: Any, logs: Any = None, **_: Any) -> None:
        if self.bar is None:
            return
        if "loss" in logs:
            self.bar.set_postfix(loss=f"{logs['loss']:.3f}", refresh=False)
        if dev := [f"{key[5:]} {value:.1f}" for key, value in logs.items() if key.startswith("eval_")]:
            self.bar.write(f"Dev at epoch {state.epoch:.2f}: {', '.join(dev)}", file=sys.stderr)

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self.bar is not None:
            self.bar.close()
