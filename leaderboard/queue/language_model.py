"""Any standard transformers seq2seq or causal model, prompted and decoded greedily."""

import math
import re
from collections.abc import Mapping, Sequence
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
    StoppingCriteriaList,
)

from leaderboard.entry import PLACEHOLDER
from leaderboard.errors import RefusedSubmission
from leaderboard.intake.checks import INDEX
from leaderboard.queue.running_models import Reply
from leaderboard.queue.shots import Shot
from leaderboard.scoring.outputs import read_output
from solver.corpora import Problem

MAX_INPUT_TOKENS = 2048

_ONLY_THESE_FILES: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_SPECIAL_TOKENS = ("bos_token_id", "eos_token_id", "decoder_start_token_id", "forced_bos_token_id")


class LanguageModel:
    def __init__(
        self,
        folder: Path,
        prompt: str,
        max_new_tokens: int,
        chat: bool = False,
        shots: Mapping[str, Sequence[Shot]] | None = None,
    ) -> None:
        """`shots` are the worked examples for each language."""
        self.prompt, self.chat, self.shots = prompt, chat, shots or {}
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model = _load(folder).to(self.device).eval()
        self.parameters: int = self.model.num_parameters()
        self.causal = not self.model.config.is_encoder_decoder
        self.next_question = _next_question(prompt, chat) if self.causal else None

        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, **_ONLY_THESE_FILES)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids) + 1:
            raise RefusedSubmission(
                "no-vocabulary",
                "The checkpoint has no vocabulary: add the tokenizer's files.",
                "检查点中没有词表，请加上分词器的文件。",
            )
        self.tokenizer.padding_side = "left" if self.causal else "right"
        self.tokenizer.truncation_side = "left"  # the question comes last
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        positions = getattr(self.model.config, "max_position_embeddings", None) or math.inf
        self.max_input_tokens = min(MAX_INPUT_TOKENS, positions - max_new_tokens * self.causal)
        if self.max_input_tokens < 1:
            raise RefusedSubmission(
                "too-few-positions",
                f"The model has {positions} positions, too few for {max_new_tokens} new tokens.",
                f"模型只有 {positions} 个位置，不够生成 {max_new_tokens} 个词元。",
            )

        # Only the token ids are kept: sampling would make a score unrepeatable.
        self.model.generation_config = GenerationConfig(
            max_new_tokens=max_new_tokens,
            do_sample=False,
            pad_token_id=self.tokenizer.pad_token_id,
            **{name: getattr(self.model.generation_config, name, None) for name in _SPECIAL_TOKENS},
        )

        ends = self.model.generation_config.eos_token_id
        self.ends = set(ends if isinstance(ends, list) else [ends]) - {None}
        if chat and self.tokenizer.eos_token_id is not None:  # the end of a turn, which a config may lack
            self.ends.add(self.tokenizer.eos_token_id)
            self.model.generation_config.eos_token_id = sorted(self.ends)

    def input_for(self, problem: Problem) -> str:
        shots = self.shots.get(problem.language, ())
        question = self.prompt.replace(PLACEHOLDER, problem.text)
        worked = [(self.prompt.replace(PLACEHOLDER, shot.text), shot.reply) for shot in shots]
        if not self.chat:
            return "\n\n".join([*(f"{asked} {reply}" for asked, reply in worked), question])
        texts = [text for pair in worked for text in pair] + [question]
        turns = [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(texts)]
        return self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)

    @torch.inference_mode()
    def answer(self, problems: list[Problem]) -> list[Reply]:
        inputs = self.tokenizer(
            list(map(self.input_for, problems)),
            add_special_tokens=not self.chat,  # a template writes its own
            padding=True,
            truncation=True,
            max_length=self.max_input_tokens,
            return_tensors="pt",
        ).to(self.device)
        start = inputs.input_ids.shape[1] if self.causal else 1

        def went_on(tokens: torch.Tensor, scores: object, **others: object) -> torch.Tensor:
            outputs = self.tokenizer.batch_decode(tokens[:, start:], skip_special_tokens=True)
            return torch.tensor([self._first_reply(each) != each for each in outputs], device=tokens.device)

        tokens = self.model.generate(
            input_ids=inputs.input_ids,
            attention_mask=inputs.attention_mask,
            stopping_criteria=StoppingCriteriaList([went_on] * bool(self.next_question)),
        )[:, start:]
        replies = []
        for row, output in zip(
            tokens.tolist(), self.tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True
        ):
            reply = self._first_reply(output)
            replies.append(
                Reply(read_output(reply), output, cut_short=reply == output and self.ends.isdisjoint(row))
            )
        return replies

    def _first_reply(self, output: str) -> str:
        found = self.next_question and self.next_question.search(output.lstrip())
        return output.lstrip()[: found.start()] if found else output


def _next_question(prompt: str, chat: bool) -> re.Pattern[str] | None:
    """A causal model often goes on to invent the next problem, opening it as the template does."""
    opening = prompt.partition(PLACEHOLDER)[0].rpartition("\n")[2].strip()
    pattern = " ?[:：]".join(map(re.escape, re.split("[:：]", opening)))
    # A chat model may begin by repeating the question that it was asked.
    return re.compile(r"(?<=[\s\S]{4})" * chat + pattern) if opening else None


def _load(folder: Path) -> Any:
    first, *others = folder.glob("*.safetensors")
    if not others and not (folder / INDEX).exists():  # a lone shard needs no index, but the loader wants one
        first.rename(folder / "model.safetensors")
    try:
        config = AutoConfig.from_pretrained(folder, **_ONLY_THESE_FILES)
        kind: Any = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        with torch.device("meta"):  # shapes without memory
            asked = kind.from_config(config, trust_remote_code=False).num_parameters()
    except (ValueError, KeyError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise RefusedSubmission(
            "unknown-model",
            f"This is not a standard seq2seq or causal model of transformers: {cause}",
            "这不是 transformers 的标准 seq2seq 或因果语言模型。",
        ) from error
    stored = _stored_parameters(folder)
    if asked > 2 * stored:  # with room for embeddings that are tied only on loading
        raise RefusedSubmission(
            "weights-too-small",
            f"config.json asks for {asked:,} parameters, but the weights hold {stored:,}.",
            f"config.json 要求 {asked:,} 个参数，但权重中只有 {stored:,} 个。",
        )
    model, report = kind.from_pretrained(
        folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **_ONLY_THESE_FILES
    )
    if missing := sorted(report["missing_keys"]):
        raise RefusedSubmission(
            "missing-tensors",
            f"The weights lack {len(missing)} of the model's tensors, such as {missing[0]}.",
            f"权重缺少模型的 {len(missing)} 个张量，例如 {missing[0]}。",
        )
    return model


def _stored_parameters(folder: Path) -> int:
    count = 0
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as weights:
            count += sum(math.prod(weights.get_slice(name).get_shape()) for name in weights.keys())  # noqa: SIM118
    return count
