"""MWP-BERT's masked-language-model stage. Its output is an encoder that `--set encoder=DIR` starts from."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForMaskedLM

from solver.checkpoint.schema import SolverConfig
from solver.corpora import Problem
from solver.errors import RefusedProblem
from solver.inputs.encoding import InputEncoder, padded
from solver.search.predict import batches_by_length
from train.data.batches import sampler_for
from train.data.corpus import Corpus
from train.loop.build import input_encoder, load_pretrained, pretrained_tokenizer, prompt_table
from train.loop.folder import RunFolder
from train.loop.trainer import RecipeTrainer, Results
from train.output.history import new_record
from train.recipe import RecipeError
from train.settings import Recipe


def corrupt(
    piece_ids: Tensor, recipe: Recipe, mask: int, vocabulary: int, generator: torch.Generator | None = None
) -> tuple[Tensor, Tensor]:
    """The pieces with some masked and some replaced, and where. Padding and each row's two ends stay."""
    draws = torch.rand(piece_ids.shape, generator=generator).to(piece_ids.device)
    others = torch.randint(vocabulary, piece_ids.shape, generator=generator).to(piece_ids.device)
    places = torch.arange(piece_ids.shape[1], device=piece_ids.device)
    inside = (places > 0) & (places < (piece_ids >= 0).sum(1, keepdim=True) - 1)
    hidden = inside & (draws < recipe.mask_share + recipe.replace_share)
    return torch.where(hidden, torch.where(draws < recipe.mask_share, mask, others), piece_ids), hidden


class MaskedTrainer(RecipeTrainer):
    def __init__(self, recipe: Recipe, corpus: Corpus, folder: RunFolder, start: Path | None) -> None:
        torch.manual_seed(recipe.seed)
        source = recipe.model_copy(update={"encoder": str(start)}) if start else recipe
        model = load_pretrained(AutoModelForMaskedLM, source)
        self.text_tokenizer = pretrained_tokenizer(source.encoder)
        if self.text_tokenizer.mask_token_id is None:
            raise RecipeError(f"The tokenizer of {recipe.encoder} has no mask token.")
        # The text as the solver will read it: with its prompts, and a placeholder for each quantity.
        config = SolverConfig.model_construct(
            lowercase=recipe.lowercase,
            quantity_token=recipe.quantity_token,
            prompt_table=prompt_table(recipe),
        )
        inputs = input_encoder(config, pretrained_tokenizer(source.encoder).backend_tokenizer, recipe)
        longest = model.config.max_position_embeddings - 2

        texts = {name: _pieces(split.problems, inputs, longest) for name, split in corpus.train.items()}
        sets = {
            name: corpus.describe(name, len(rows), {"refused": len(corpus.train[name].problems) - len(rows)})
            for name, rows in texts.items()
        }
        self.dev_texts = {name: _pieces(problems, inputs, longest) for name, problems in corpus.dev.items()}
        model.config.training = new_record(recipe, corpus, sets, getattr(model.config, "training", {}))
        rows = [row for rows in texts.values() for row in rows]
        sizes, lengths = list(map(len, texts.values())), list(map(len, rows))
        sampler = sampler_for(recipe, sizes, lengths)
        super().__init__(model, recipe, folder, rows, sampler, _collate)

    def _guess(
        self, model: Any, piece_ids: Tensor, generator: torch.Generator | None = None
    ) -> tuple[Tensor, Tensor]:
        """The scores at the hidden places, and the pieces that stood there."""
        mask, vocabulary = self.text_tokenizer.mask_token_id, len(self.text_tokenizer)
        shown, hidden = corrupt(piece_ids, self.recipe, mask, vocabulary, generator)
        shown = shown.masked_fill(piece_ids < 0, self.network.config.pad_token_id)
        return model(input_ids=shown, attention_mask=piece_ids >= 0).logits[hidden], piece_ids[hidden]

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Tensor:
        """Pieces are hidden here, not in the collator, so that the step's seed decides which."""
        scores, pieces = self._guess(model, inputs["piece_ids"])
        return functional.cross_entropy(scores, pieces, reduction="sum") / max(1, len(pieces))

    @torch.no_grad()
    def measure(self) -> Results:
        results = {name: {"total": 0, "correct": 0} for name in self.dev_texts}
        for name, rows in self.dev_texts.items():
            same_places = torch.Generator().manual_seed(0)
            for batch in batches_by_length(list(map(len, rows))):
                piece_ids = torch.as_tensor(padded([rows[n] for n in batch], -1), device=self.args.device)
                scores, pieces = self._guess(self.network.eval(), piece_ids, same_places)
                results[name]["total"] += len(pieces)
                results[name]["correct"] += int((scores.argmax(-1) == pieces).sum())
        return results

    def write_model(self) -> None:
        partial = self.folder.state / "encoder"
        self.network.save_pretrained(partial)
        self.text_tokenizer.save_pretrained(partial)
        self.folder.move_to_top(partial)


def _pieces(problems: Sequence[Problem], inputs: InputEncoder, longest: int) -> list[np.ndarray]:
    rows = []
    for problem in problems:
        with contextlib.suppress(RefusedProblem):
            rows.append(inputs.encode(inputs.read(problem.text)).piece_ids[:longest])
    return rows


def _collate(rows: Sequence[np.ndarray]) -> dict[str, Tensor]:
    return {"piece_ids": torch.as_tensor(padded(rows, -1))}
