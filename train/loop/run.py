"""Training a solver: from a recipe and its problems to a calibrated checkpoint."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.utils.data import ConcatDataset

from solver.inputs.encoding import collate
from solver.network.storage import save_checkpoint
from solver.search.loading import shipping_runner
from train.data import folds
from train.data.batches import collate_examples, sampler_for
from train.data.corpus import Corpus
from train.data.examples import prepare_rows
from train.data.piece_cache import PieceCache
from train.loop.build import build_model
from train.loop.folder import Oversight, RunFolder, note
from train.loop.hardware import find_hardware
from train.loop.likeliest import likeliest_targets
from train.loop.mlm import MaskedTrainer
from train.loop.trainer import RecipeTrainer, Results
from train.output.calibrate import calibrate
from train.output.dev import DevSet
from train.output.history import new_record
from train.recipe import RecipeError
from train.settings import Recipe


def train(
    recipe: Recipe, corpus: Corpus, folder: RunFolder, oversight: Oversight, start: Path | None
) -> tuple[bool, bool]:
    """Returns what `RecipeTrainer.fit` does. `start` holds the first weights, if they are ready made."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    trainer = MaskedTrainer if recipe.objective == "mlm" else SolverTrainer
    try:
        return trainer(recipe, corpus, folder, start).fit(oversight)
    except torch.OutOfMemoryError as error:
        raise RecipeError(
            "The GPU ran out of memory. Start again with a smaller batch_size and as many times more "
            "accumulation_steps, which gives the same steps."
        ) from error


def wait_for_everyone() -> None:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.barrier()


class SolverTrainer(RecipeTrainer):
    def __init__(self, recipe: Recipe, corpus: Corpus, folder: RunFolder, start: Path | None) -> None:
        model, self.inputs = build_model(recipe, corpus.texts(), start)
        earlier = model.config.training
        same_fold = earlier.get("settings", {}).get("fold") == recipe.fold  # as an earlier stage has
        if recipe.fold and folds.SOURCE in earlier.get("data", []) and not same_fold:
            raise RecipeError(
                f"The model to start from was trained on {folds.SOURCE}, so no fold is new to it."
            )
        prepared = corpus.prepared or prepare_rows(corpus, self.inputs, recipe)
        tables, sets = (
            [table for table, _ in prepared.values()],
            {name: facts for name, (_, facts) in prepared.items()},
        )
        for name, facts in sets.items():
            reasons = "".join(f"; {reason}: {count:,}" for reason, count in facts["dropped"].items() if count)
            note(f"{name}: {facts['rows']:,} training rows{reasons}")
        corpus.write_left_out(folder.state)
        rows: Any = ConcatDataset(tables)  # type: ignore[arg-type]
        sampler = sampler_for(
            recipe, list(map(len, tables)), np.concatenate([t.lengths for t in tables]).tolist()
        )
        model.config.training = new_record(recipe, corpus, sets, model.config.training)

        self.dev_sets = {name: DevSet(problems, self.inputs) for name, problems in corpus.dev.items()}
        hardware = find_hardware(recipe)
        cached = recipe.frozen and hardware.device == "cpu"  # a GPU computes faster than the cache is read
        self.collate = PieceCache(model.encoder).collate if cached else collate
        for_training = self.collate
        if cached and hardware.precision == "bfloat16":  # dev stays in float32, as the model is served
            for_training = PieceCache(model.encoder, bfloat16=True).collate
        collator = functools.partial(collate_examples, collate=for_training)
        super().__init__(model, recipe, folder, rows, sampler, collator)

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        if rivals := inputs.pop("rivals", None):
            inputs["targets"] = likeliest_targets(self.network, inputs["batch"], inputs["targets"], rivals)
        return model(**inputs)["loss"]

    def measure(self) -> Results:
        """Also calibrates the model, on the runner that will serve it."""
        runner = shipping_runner(self.network)
        batching = self.collate if runner is self.network else collate
        attempts = {name: dev.attempt(runner, batching) for name, dev in self.dev_sets.items()}
        config = self.network.config
        calibrate(config, attempts, self.recipe)
        return {name: self.dev_sets[name].counts(found, config) for name, found in attempts.items()}

    def write_model(self) -> None:
        save_checkpoint(self.network, self.inputs.tokenizer, self.folder.out)
