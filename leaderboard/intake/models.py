"""What a checkpoint's files say of its entry: which kind of model it is, and how it is to be run."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from leaderboard.entry import (
    CHAT_NEW_TOKENS,
    DEFAULT_NEW_TOKENS,
    MAX_NEW_TOKENS,
    MAX_PROMPT_LENGTH,
    MAX_TEXT_LENGTH,
    PLACEHOLDER,
    Entry,
    Track,
)
from leaderboard.errors import RefusedSubmission
from leaderboard.intake import checks, local
from solver.checkpoint.folder import read_config
from solver.checkpoint.schema import MODEL_TYPE
from solver.corpora import TEST_SETS
from solver.errors import CheckpointError

PAPER_DATA = {"math23k", "mathqa", "mathqa-pow", "ape210k", "ape210k-small", "ape-clean", "ape-clean-small"}

_CHAT_MARKER = re.compile(r"<[|｜][^<>]{1,40}[|｜]>|\[INST\]|<start_of_turn>")


class LanguageOptions(NamedTuple):
    prompt: str
    max_new_tokens: int | None
    chat_template: bool


def with_checkpoint(
    entry: Entry,
    source: str | Path,
    staged: Path,
    max_bytes: int,
    track: Track | None,
    options: LanguageOptions,
) -> Entry:
    """`source` is a Hub id, a folder or a zip. Its files go to `staged`, but for weights on the Hub."""
    known_hashes: dict[str, str] = {}
    if isinstance(source, str):
        from leaderboard.intake import remote

        pinned = remote.pin(source, max_bytes)
        sizes, known_hashes = pinned.sizes, pinned.weight_hashes
        remote.download(pinned, sizes.keys() - known_hashes.keys(), staged)
        entry = replace(entry, hub_id=pinned.repo, hub_commit=pinned.commit)
    else:
        (local.copy_folder if source.is_dir() else local.unpack)(source, staged, max_bytes)
        sizes = {path.name: path.stat().st_size for path in staged.iterdir()}
    configs = checks.check_configs(staged, list(sizes))
    if configs["config.json"]["model_type"] == MODEL_TYPE:
        for name in known_hashes:  # weights on the Hub wait for their turn, but `read_config` looks for them
            (staged / name).touch()
        entry = _as_solver(entry, staged, track)
    else:
        has_template = checks.CHAT_TEMPLATE in sizes or configs.get("tokenizer_config.json", {}).get(
            "chat_template"
        )
        entry = _as_language_model(entry, options, bool(has_template))
    names = checks.in_use(sizes, entry.chat_template)
    return replace(
        entry,
        size_bytes=sum(sizes[name] for name in names),
        content_hash=checks.content_hash(staged, names, known_hashes),
    )


def _as_solver(entry: Entry, staged: Path, track: Track | None) -> Entry:
    """What the checkpoint says of its training counts, whatever the submitter declares."""
    try:
        training = read_config(staged).training
    except CheckpointError as error:
        reason = str(error).replace(f"{staged}{os.sep}", "")
        raise RefusedSubmission("bad-checkpoint", reason, "这个求解器检查点不完整或无效。") from error
    if entry.shots:
        raise RefusedSubmission(
            "no-shots", "Only a language model takes worked examples.", "只有语言模型才能使用示例。"
        )
    data, seen = _names(training, "data"), _names(training, "seen_test_sets")
    within_papers = set(data) <= PAPER_DATA and (track == "papers" if track else bool(data))
    stated = "".join(filter(str.isprintable, ", ".join(data)))[:MAX_TEXT_LENGTH]
    own = [name for name in entry.seen_sets if name not in TEST_SETS]
    return replace(
        entry,
        kind="solver",
        track="papers" if within_papers else "open",
        training_data="; ".join(filter(None, [stated, entry.training_data])),
        seen_sets=[name for name in TEST_SETS if name in seen or name in entry.seen_sets] + own,
    )


def _names(training: dict[str, Any], key: str) -> list[str]:
    names = training.get(key)
    return [str(name) for name in names] if isinstance(names, list) else []


def _as_language_model(entry: Entry, options: LanguageOptions, has_template: bool) -> Entry:
    if options.prompt.count(PLACEHOLDER) != 1 or len(options.prompt) > MAX_PROMPT_LENGTH:
        raise RefusedSubmission(
            "bad-prompt",
            f"The prompt needs {PLACEHOLDER} once, and at most {MAX_PROMPT_LENGTH:,} characters.",
            f"提示模板须恰好包含一个 {PLACEHOLDER}，且不超过 {MAX_PROMPT_LENGTH:,} 个字符。",
        )
    # A prompt with a chat model's markers is in its template already.
    chat = has_template and options.chat_template and not _CHAT_MARKER.search(options.prompt)
    usual = CHAT_NEW_TOKENS if chat else DEFAULT_NEW_TOKENS
    new_tokens = usual if options.max_new_tokens is None else options.max_new_tokens
    if not 1 <= new_tokens <= MAX_NEW_TOKENS:
        raise RefusedSubmission(
            "bad-length",
            f"The number of new tokens must be from 1 to {MAX_NEW_TOKENS:,}.",
            f"生成长度须在 1 到 {MAX_NEW_TOKENS:,} 之间。",
        )
    return replace(
        entry, kind="transformers", prompt=options.prompt, max_new_tokens=new_tokens, chat_template=chat
    )
