"""The model that a run starts from: a pretrained transformer under new layers, or a checkpoint."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from solver.checkpoint.hub import retrying, split_revision
from solver.checkpoint.schema import FORMAT_VERSION, SolverConfig, Transformer, first_fault
from solver.inputs.encoding import InputEncoder
from solver.inputs.wording import with_slots
from solver.network.model import SolverModel
from solver.network.storage import load_checkpoint, quantize
from solver.text import default_prompt_table
from train.data.vocabulary import common_words, prune
from train.loop.released import find_checkpoint
from train.recipe import FREE, SHAPE, RecipeError
from train.settings import Recipe

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_BODY = re.compile(r"\b(embeddings|encoder)\.")


def build_model(
    recipe: Recipe, texts: Iterable[str], ready: Path | None = None
) -> tuple[SolverModel, InputEncoder]:
    """`texts` are the training problems, for pruning the vocabulary. `ready` is what a pack starts from."""
    torch.manual_seed(recipe.seed)
    free = {name: getattr(recipe, name) for name in FREE}
    table = prompt_table(recipe)
    if ready or recipe.start_from:
        start, inputs = load_checkpoint(ready or find_checkpoint(recipe.start_from))
        table = prompt_table(recipe, start.config.prompt_table)
        model = SolverModel(_config(start.config.to_dict() | free | {"prompt_table": table}))
        model.load_state_dict(start.state_dict())
        return model, InputEncoder(model.config, inputs.tokenizer)

    settings = {name: getattr(recipe, name) for name in SHAPE} | free
    settings |= {"decoder_type": recipe.decoder, "prompt_table": table}
    if recipe.encoder_from:
        return _on_trained_encoder(recipe.encoder_from, settings)

    transformer, tokenizer = load_pretrained(AutoModel, recipe), load_tokenizer(recipe.encoder)
    encoder = {name: getattr(transformer.config, name, None) for name in Transformer.__annotations__}
    if encoder["model_type"] not in ("bert", "xlm-roberta"):
        raise RecipeError(
            f"The encoder {recipe.encoder} is a {encoder['model_type']}, not a BERT or an XLM-R."
        )
    weights = {name: w for name, w in transformer.state_dict().items() if not name.startswith("pooler.")}
    if recipe.common_words_from:
        words = common_words(load_tokenizer(recipe.common_words_from))
        parts = (part for text in texts for part in re.split(r"\d+", with_slots(text, ())))
        as_read = (part.lower() if recipe.lowercase else part for part in parts)
        tokenizer, kept = prune(tokenizer, itertools.chain(words, set(as_read), map(str, table)))
        weights[_WORD_EMBEDDINGS], encoder["vocab_size"] = weights[_WORD_EMBEDDINGS][kept], len(kept)
    if recipe.int8 and recipe.frozen:  # train on exactly the weights that will be stored
        weights = {name: torch.mul(*quantize(w)) if w.ndim == 2 else w for name, w in weights.items()}

    settings["training"] = getattr(transformer.config, "training", {})  # the record of an MLM stage
    model = SolverModel(_config(settings | {"encoder": encoder}))
    model.encoder.transformer.load_state_dict(weights)
    return model, input_encoder(model.config, tokenizer, recipe)


def prompt_table(recipe: Recipe, inherited: list[dict[str, Any]] | None = None) -> list[dict[str, Any]]:
    return (inherited or default_prompt_table()) if recipe.prompts else []


def _on_trained_encoder(name: str, settings: dict[str, Any]) -> tuple[SolverModel, InputEncoder]:
    """The recipe may add layers to the checkpoint's encoder, but must have room for all of its own."""
    start, inputs = load_checkpoint(find_checkpoint(name))
    inherited = {key: getattr(start.config, key) for key in ("encoder", "training")}
    model = SolverModel(_config(settings | inherited))
    room = model.encoder.state_dict()
    for key, weight in start.encoder.state_dict().items():
        if key not in room or room[key].shape != weight.shape:
            raise RecipeError(f"The encoder of {name} does not fit the recipe's layers, at {key}.")
    model.encoder.load_state_dict(start.encoder.state_dict(), strict=False)
    return model, InputEncoder(model.config, inputs.tokenizer)


def input_encoder(config: SolverConfig, tokenizer: Tokenizer, recipe: Recipe) -> InputEncoder:
    try:
        return InputEncoder(config, tokenizer)
    except ValueError as error:
        raise RecipeError(f"The encoder {recipe.encoder} cannot be used: {error}.") from error


def _config(settings: dict[str, Any]) -> SolverConfig:
    try:
        return SolverConfig.model_validate(settings | {"format_version": FORMAT_VERSION})
    except ValidationError as error:
        raise RecipeError(f"The settings do not describe a model: {first_fault(error)}.") from error


def _from_pretrained(kind: Any, name: str, **options: Any) -> Any:
    """`name` is a folder or user/name[@revision]."""
    folder = Path(name).expanduser()
    place, revision = (str(folder), None) if folder.is_dir() else split_revision(name)
    options |= {"revision": revision or "main", "trust_remote_code": False}
    return retrying(f"load the pretrained model {name!r}", lambda: kind.from_pretrained(place, **options))


def pretrained_tokenizer(name: str) -> Any:
    return _from_pretrained(AutoTokenizer, name)


def load_tokenizer(name: str) -> Tokenizer:
    tokenizer = pretrained_tokenizer(name).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def load_pretrained(kind: Any, recipe: Recipe) -> Any:
    """`kind` is one of the Auto classes."""
    layers = {"num_hidden_layers": recipe.encoder_layers} if recipe.encoder_layers else {}
    model, loading = _from_pretrained(
        kind, recipe.encoder, dtype=torch.float32, use_safetensors=True, output_loading_info=True, **layers
    )
    # transformers fills these with random numbers, which is right only for a new head.
    if lacking := sorted(filter(_BODY.search, loading["missing_keys"])):
        hint = " Lower encoder_layers." if layers else ""
        raise RecipeError(f"The encoder {recipe.encoder} has no weights for {lacking[0]}.{hint}")
    return model
