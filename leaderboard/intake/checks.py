"""Refusals that need only the files' names, sizes and JSON."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from leaderboard.errors import RefusedSubmission
from leaderboard.settings import GIGABYTE

INDEX = "model.safetensors.index.json"
CHAT_TEMPLATE = "chat_template.jinja"
MAX_SIDE_FILE_BYTES = 64 * 10**6
MAX_CONFIG_BYTES = 4 * 10**6
MAX_LAYERS = 256
MAX_DIMENSION = 2**24

_WEIGHTS = re.compile(r"model((\.safetensors)?-\d+-of-\d+)?\.safetensors")
_CONFIGS = (
    "config.json",
    "generation_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    INDEX,
)
_VOCABULARIES = (
    *("tokenizer.json", "added_tokens.json", "vocab.json", "vocab.txt", "merges.txt"),
    *("spiece.model", "tokenizer.model", "sentencepiece.bpe.model", "source.spm", "target.spm"),
)
_PICKLES = (".bin", ".pt", ".pth", ".ckpt", ".pkl", ".pickle", ".joblib")

_CODE_KEYS = {"auto_map", "custom_pipelines", "custom_generate", "trust_remote_code", "quantization_config"}
_REDIRECT_KEYS = {"transformers_weights", "configuration_files", "fast_tokenizer_files", "gguf_file"}
# These tell where a model came from, and no loader opens them.
_HISTORY_KEYS = {"_name_or_path", "name_or_path", "special_tokens_map_file", "training"}
_LOCATION_KEY = re.compile(r"(^|_)(files?|path|dir|folder|repo|url|implementation|vocab|merges)$")
_LAYER_KEY = re.compile(r"(layers?|blocks|experts|depth)$")
_DIMENSION_KEY = re.compile(r"(size|dim|heads?|embd|embeddings|positions|inner|beams?|width)$|^d_")


def is_weights(name: str) -> bool:
    return bool(_WEIGHTS.fullmatch(name))


def choose_files(sizes: Mapping[str, int], max_bytes: int) -> list[str]:
    """The files that scoring needs. No other is fetched, unpacked or shown to the loader."""
    if not any(map(is_weights, sizes)):
        if pickled := sorted(name for name in sizes if name.endswith(_PICKLES)):
            raise RefusedSubmission(
                "pickled",
                f"The weights are pickled ({pickled[0]}), and loading a pickle can run code. "
                "Save them as safetensors.",
                f"权重是 pickle 格式（{pickled[0]}），加载时可能运行代码。请另存为 safetensors。",
            )
        raise RefusedSubmission(
            "no-weights", "The checkpoint has no model.safetensors.", "检查点中没有 model.safetensors。"
        )
    if "config.json" not in sizes:
        raise RefusedSubmission(
            "no-config", "The checkpoint has no config.json.", "检查点中没有 config.json。"
        )
    chosen = sorted(
        name for name in sizes if is_weights(name) or name in (*_CONFIGS, *_VOCABULARIES, CHAT_TEMPLATE)
    )
    check_size(sum(sizes[name] for name in chosen), max_bytes, "The checkpoint is")
    for name in chosen:
        limit = MAX_CONFIG_BYTES if name in _CONFIGS else MAX_SIDE_FILE_BYTES
        if not is_weights(name) and sizes[name] > limit:
            raise RefusedSubmission(
                "too-large",
                f"{name} has {sizes[name]:,} bytes; the limit is {limit:,}.",
                f"{name} 有 {sizes[name]:,} 字节，上限是 {limit:,}。",
            )
    return chosen


def in_use(names: Iterable[str], chat_template: bool) -> list[str]:
    """A template that is not used is no part of the checkpoint's hash."""
    return [name for name in names if chat_template or name != CHAT_TEMPLATE]


def check_size(size: int, max_bytes: int, subject: str) -> None:
    if size > max_bytes:
        raise RefusedSubmission(
            "too-large",
            f"{subject} {size / GIGABYTE:.3g} GB; the limit is {max_bytes / GIGABYTE:.3g} GB.",
            f"检查点有 {size / GIGABYTE:.3g} GB，上限是 {max_bytes / GIGABYTE:.3g} GB。",
        )


def check_configs(folder: Path, names: list[str]) -> dict[str, dict[str, Any]]:
    """Each config, by name. `names` are the chosen files, of which the weights need not be here yet."""
    configs = {name: _read_object(folder / name) for name in _CONFIGS if name in names}
    shards = configs.pop(INDEX, {}).get("weight_map", {})
    if not isinstance(shards, dict) or not all(
        shard in names and is_weights(shard) for shard in shards.values()
    ):
        raise RefusedSubmission(
            "bad-index",
            f"{INDEX} points to a file that is not among the checkpoint's weights.",
            f"{INDEX} 指向了不属于此检查点权重的文件。",
        )
    for name, config in configs.items():
        for key, value in _settings(config):
            _check_setting(name, key, value)
    if not isinstance(configs["config.json"].get("model_type"), str):
        raise RefusedSubmission(
            "bad-config", "config.json names no model_type.", "config.json 中没有 model_type。"
        )
    return configs


def _read_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RefusedSubmission(
            "bad-config", f"{path.name} is not valid JSON: {error}.", f"{path.name} 不是有效的 JSON。"
        ) from error
    if not isinstance(content, dict):
        raise RefusedSubmission(
            "bad-config", f"{path.name} must hold a JSON object.", f"{path.name} 的内容须是一个 JSON 对象。"
        )
    return content


def _settings(config: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Every value at any depth, with the nearest key above it."""
    pending = list(config.items())
    while pending:
        key, value = pending.pop()
        if key in _HISTORY_KEYS:
            continue
        yield key, value
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(key, item) for item in value]


def _check_setting(file: str, key: str, value: Any) -> None:
    if not value:
        return
    if key in _CODE_KEYS:
        raise RefusedSubmission(
            "remote-code",
            f"{file} asks for remote code or plug-ins ({key}), which are never run here.",
            f"{file} 要求运行远程代码或插件（{key}），这里一律不运行。",
        )
    if key in _REDIRECT_KEYS or (isinstance(value, str) and _points_elsewhere(key, value)):
        raise RefusedSubmission(
            "points-elsewhere",
            f"{file} points to another path or repository ({key[:60]}). Remove that setting.",
            f"{file} 指向了别的路径或仓库（{key[:60]}），请删除该设置。",
        )
    limit = MAX_LAYERS if _LAYER_KEY.search(key) else MAX_DIMENSION if _DIMENSION_KEY.search(key) else None
    if limit and isinstance(value, int | float) and value > limit:
        raise RefusedSubmission(
            "absurd-size",
            f"{file} asks for an absurd size: {key[:60]} is over {limit:,}.",
            f"{file} 中的 {key[:60]} 超过了 {limit:,}。",
        )


def _points_elsewhere(key: str, value: str) -> bool:
    if key.endswith("_file"):  # a bare name would be looked for in the working folder
        return value not in _VOCABULARIES
    return bool(_LOCATION_KEY.search(key) and re.search(r"[/\\]|\.\.", value))


def content_hash(folder: Path, names: list[str], known: Mapping[str, str] | None = None) -> str:
    """The same from the Hub, a zip or a folder. `known` has the SHA-256 of files that are not here."""
    listing = "".join(
        f"{(known or {}).get(name) or _sha256(folder / name)}  {name}\n" for name in sorted(names)
    )
    return hashlib.sha256(listing.encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
