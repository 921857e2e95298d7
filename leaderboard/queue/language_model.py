"""Any standard transformers seq2seq or causal model, prompted and decoded greedily."""

import math
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
)

from leaderboard.entry import PLACEHOLDER, Prediction
from leaderboard.errors import RefusedSubmission
from leaderboard.scoring.outputs import read_output

MAX_INPUT_TOKENS = 2048

_ONLY_THESE_FILES: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_SPECIAL_TOKENS = ("bos_token_id", "eos_token_id", "decoder_start_token_id", "forced_bos_token_id")


class LanguageModel:
    def __init__(self, folder: Path, prompt: str, max_new_tokens: int) -> None:
        self.prompt = prompt
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model = _load(folder).to(self.device).eval()
        self.parameters: int = self.model.num_parameters()
        self.causal = not self.model.config.is_encoder_decoder

        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, **_ONLY_THESE_FILES)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids) + 1:
            raise RefusedSubmission("The checkpoint has no vocabulary: add the tokenizer's files.")
        self.tokenizer.padding_side = "left" if self.causal else "right"
        self.tokenizer.truncation_side = "left"  # the question comes last
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        positions = getattr(self.model.config, "max_position_embeddings", None) or math.inf
        self.max_input_tokens = min(MAX_INPUT_TOKENS, positions - max_new_tokens * self.causal)
        if self.max_input_tokens < 1:
            raise RefusedSubmission(
                f"The model has {positions} positions, too few for {max_new_tokens} new tokens."
            )

        # Only the token ids are kept: sampling would make a score unrepeatable.
        self.model.generation_config = GenerationConfig(
            max_new_tokens=max_new_tokens,
            do_sample=False,
            pad_token_id=self.tokenizer.pad_token_id,
            **{name: getattr(self.model.generation_config, name, None) for name in _SPECIAL_TOKENS},
        )

    @torch.inference_mode()
    def answer(self, texts: list[str]) -> list[Prediction]:
        inputs = self.tokenizer(
            [self.prompt.replace(PLACEHOLDER, text) for text in texts],
            padding=True,
            truncation=True,
            max_length=self.max_input_tokens,
            return_tensors="pt",
        ).to(self.device)
        tokens = self.model.generate(input_ids=inputs.input_ids, attention_mask=inputs.attention_mask)
        if self.causal:
            tokens = tokens[:, inputs.input_ids.shape[1] :]
        outputs = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [read_output(self._first_reply(output)) for output in outputs]

    def _first_reply(self, output: str) -> str:
        """A causal model often goes on to invent the next problem, opening it as the template does."""
        opening = self.prompt.partition(PLACEHOLDER)[0].rpartition("\n")[2].strip()
        return output.partition(opening)[0] if self.causal and opening else output


def _load(folder: Path) -> Any:
    try:
        config = AutoConfig.from_pretrained(folder, **_ONLY_THESE_FILES)
        kind: Any = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        with torch.device("meta"):  # shapes without memory
            asked = kind.from_config(config, trust_remote_code=False).num_parameters()
    except (ValueError, KeyError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise RefusedSubmission(
            f"This is not a standard seq2seq or causal model of transformers: {cause}"
        ) from error
    stored = _stored_parameters(folder)
    if asked > 2 * stored:  # with room for embeddings that are tied only on loading
        raise RefusedSubmission(
            f"config.json asks for {asked:,} parameters, but the weights hold {stored:,}."
        )
    model, report = kind.from_pretrained(
        folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **_ONLY_THESE_FILES
    )
    if missing := sorted(report["missing_keys"]):
        raise RefusedSubmission(
            f"The weights lack {len(missing)} of the model's tensors, such as {missing[0]}."
        )
    return model


def _stored_parameters(folder: Path) -> int:
    count = 0
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as weights:
            count += sum(math.prod(weights.get_slice(name).get_shape()) for name in weights.keys())  # noqa: SIM118
    return count
