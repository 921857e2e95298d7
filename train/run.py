"""One training run, from a recipe to a checkpoint folder."""

import dataclasses
import math
import platform
import sys
import time
from pathlib import Path
from typing import Any

import datasets
import torch
import transformers
from transformers import EarlyStoppingCallback, PrinterCallback, TrainerCallback, TrainingArguments

from solver.models.inputs import collate
from train.batches import MixSampler
from train.build import build_model
from train.callbacks import Progress, Repeatable, Resumable, latest_resume_point
from train.corpus import load_corpus
from train.dev import DevSet
from train.examples import build_examples
from train.piece_cache import PieceCache
from train.recipe import Recipe, RecipeError
from train.trainer import SolverTrainer

RESUME_FOLDER = "resume"


def train_solver(recipe: Recipe, out: Path, max_minutes: float | None = None) -> bool:
    """Goes on from the last resume point in `out`, if there is one. Returns whether the run is finished."""
    deadline = time.monotonic() + 60 * max_minutes if max_minutes is not None else None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()

    corpus = load_corpus(recipe)
    model, inputs = build_model(recipe, (p.text for split in corpus.train.values() for p in split.problems))
    tables, sets = [], {}
    for name, split in corpus.train.items():
        table, dropped = build_examples(split.problems, inputs, recipe)
        print(f"{name}: {len(table):,} training rows; left out: {dropped or 'none'}", file=sys.stderr)
        if not len(table):
            raise RecipeError(f"No row of {name} can be trained on.")
        tables.append(table)
        sets[name] = {"rows": len(table), "dropped": split.dropped | dropped, "files": split.files}
    examples = datasets.concatenate_datasets(tables)
    sizes, lengths = [len(table) for table in tables], examples.data["length"].to_numpy()
    sampler = MixSampler(sizes, list(recipe.data.values()), lengths, recipe.batch_size, recipe.seed)
    model.config.training = _provenance(recipe, sets, model.config.training)

    resumable = Resumable(recipe.save_minutes, deadline)
    callbacks: list[TrainerCallback] = [Repeatable(sampler), resumable, Progress()]
    if recipe.patience:
        callbacks.append(EarlyStoppingCallback(recipe.patience))
    trainer = SolverTrainer(
        model,
        inputs,
        recipe,
        sampler,
        dev_sets={name: DevSet(problems, inputs) for name, problems in corpus.dev.items()},
        collate=PieceCache(model.encoder).collate if recipe.frozen else collate,
        out=out,
        args=training_arguments(recipe, out, len(sampler)),
        train_dataset=examples,
        callbacks=callbacks,
    )
    trainer.remove_callback(PrinterCallback)
    point = latest_resume_point(out / RESUME_FOLDER)
    trainer.train(resume_from_checkpoint=str(point) if point else None)
    return not resumable.stopped_early


def training_arguments(recipe: Recipe, out: Path, rows_per_epoch: int) -> TrainingArguments:
    cuda = torch.cuda.is_available()
    bf16 = cuda and torch.cuda.is_bf16_supported(including_emulation=False)
    arguments = TrainingArguments(
        output_dir=str(out / RESUME_FOLDER),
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
        save_strategy="no",  # Resumable decides
        save_total_limit=2,
        restore_callback_states_from_checkpoint=True,
        logging_steps=25,
        report_to=["tensorboard"],
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=cuda,
        ddp_find_unused_parameters=True,  # a batch of bare numbers never reaches the tree decoder's gates
    )
    arguments._n_gpu = min(arguments.n_gpu, 1)  # several GPUs take several processes, never DataParallel
    steps = math.ceil(rows_per_epoch / (recipe.batch_size * recipe.accumulation_steps * arguments.world_size))
    arguments.eval_steps = math.ceil(steps / recipe.evaluations_per_epoch)
    return arguments


def _provenance(recipe: Recipe, sets: dict[str, Any], earlier: dict[str, Any]) -> dict[str, Any]:
    """What the model card and the leaderboard need. A run onward from a checkpoint inherits its history."""
    stages = earlier.get("earlier_stages", [])
    if earlier:
        stages = [*stages, {key: value for key, value in earlier.items() if key != "earlier_stages"}]
    return {
        "recipe": recipe.name,
        "data": sorted({*earlier.get("data", []), *sets}),
        "seen_test_sets": earlier.get("seen_test_sets", []),
        "settings": dataclasses.asdict(recipe) | {"start_from": Path(recipe.start_from).name},
        "sets": sets,
        "hardware": torch.cuda.get_device_name()
        if torch.cuda.is_available()
        else f"{platform.machine()} CPU",
        "earlier_stages": stages,
    }
