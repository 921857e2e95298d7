"""The model that a run starts from: a pretrained transformer under new layers, or a checkpoint."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from solver.hub import resolve_checkpoint
from solver.models.checkpoint import ENCODER_FIELDS, check_config
from solver.models.config import SolverConfig
from solver.models.inputs import InputEncoder
from solver.models.model import SolverModel
from solver.models.storage import load_checkpoint, quantize
from solver.models.wording import with_slots
from solver.text import default_prompt_table
from train.recipe import Recipe, RecipeError
from train.vocabulary import common_words, prune

_SHAPE = (
    *("lowercase", "quantity_token", "pool_words", "word_features", "piece_size"),
    *("lstm_layers", "lstm_size", "lstm_residual", "hidden_size", "target_size", "operators", "constants"),
)
_FREE = ("frozen", "dropout", "word_dropout", "beam_size", "max_nodes", "choose_by", "int8")
_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


def build_model(recipe: Recipe, texts: Iterable[str]) -> tuple[SolverModel, InputEncoder]:
    """`texts` are the training problems, for pruning the vocabulary."""
    torch.manual_seed(recipe.seed)
    free = {name: getattr(recipe, name) for name in _FREE}
    if recipe.start_from:
        start, inputs = load_checkpoint(resolve_checkpoint(recipe.start_from))
        model = SolverModel(_config(start.config.to_dict() | free))
        model.load_state_dict(start.state_dict())
        return model, InputEncoder(model.config, inputs.tokenizer)

    encoder, weights, tokenizer = _pretrained(recipe)
    table = default_prompt_table() if recipe.prompts else []
    if recipe.common_words_from:
        words = common_words(load_tokenizer(recipe.common_words_from))
        parts = (part for text in texts for part in re.split(r"\d+", with_slots(text, ())))
        as_read = (part.lower() if recipe.lowercase else part for part in parts)
        tokenizer, kept = prune(tokenizer, itertools.chain(words, set(as_read), map(str, table)))
        weights[_WORD_EMBEDDINGS], encoder["vocab_size"] = weights[_WORD_EMBEDDINGS][kept], len(kept)
    if recipe.int8 and recipe.frozen:  # train on exactly the weights that will be stored
        weights = {name: torch.mul(*quantize(w)) if w.ndim == 2 else w for name, w in weights.items()}

    settings = {name: getattr(recipe, name) for name in _SHAPE} | free
    settings |= {"encoder": encoder, "decoder_type": recipe.decoder, "prompt_table": table}
    model = SolverModel(_config(SolverConfig().to_dict() | settings))
    model.encoder.transformer.load_state_dict(weights)
    try:
        return model, InputEncoder(model.config, tokenizer)
    except ValueError as error:
        raise RecipeError(f"The encoder {recipe.encoder} cannot be used: {error}.") from error


def _config(settings: dict[str, Any]) -> SolverConfig:
    try:
        return SolverConfig(**check_config(settings))
    except ValueError as error:
        raise RecipeError(f"The settings do not describe a model: {error}.") from error


def load_tokenizer(name: str) -> Tokenizer:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _pretrained(recipe: Recipe) -> tuple[dict[str, Any], dict[str, torch.Tensor], Tokenizer]:
    layers = {"num_hidden_layers": recipe.encoder_layers} if recipe.encoder_layers else {}
    try:
        transformer = AutoModel.from_pretrained(
            recipe.encoder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, **layers
        )
    except (OSError, ValueError) as error:
        raise _unavailable(recipe.encoder, error) from error
    encoder = {name: getattr(transformer.config, name, None) for name in ENCODER_FIELDS}
    weights = {name: w for name, w in transformer.state_dict().items() if not name.startswith("pooler.")}
    return encoder, weights, load_tokenizer(recipe.encoder)


def _unavailable(name: str, error: Exception) -> RecipeError:
    cause = str(error).strip().partition("\n")[0]
    return RecipeError(f"The pretrained model {name!r} could not be loaded: {cause}")
