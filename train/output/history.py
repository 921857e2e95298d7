"""The `training` record in config.json, from which the model card is made. It holds no local path."""

import json
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from solver.checkpoint.folder import CONFIG_FILE, read_config
from solver.checkpoint.schema import MODEL_TYPE
from solver.errors import CheckpointError
from solver.paths import write_atomically
from train.data.corpus import Corpus
from train.recipe import public_name
from train.settings import Recipe

_MODEL_NAMES = ("start_from", "encoder_from", "encoder", "common_words_from")


def new_record(
    recipe: Recipe, corpus: Corpus, sets: Mapping[str, Any], earlier: Mapping[str, Any]
) -> dict[str, Any]:
    """A run onward from a checkpoint or an MLM stage inherits what that one has seen."""
    stages = earlier.get("earlier_stages", [])
    if earlier:
        stages = [*stages, {key: value for key, value in earlier.items() if key != "earlier_stages"}]
    settings = recipe.model_dump()
    del settings["save_minutes"]  # it does not change the model
    settings |= {name: public_name(settings[name]) for name in _MODEL_NAMES}
    settings |= {"data": dict(zip(corpus.train, recipe.data.values(), strict=True)), "dev": list(corpus.dev)}
    return {
        "recipe": recipe.name,
        "data": sorted({*earlier.get("data", []), *sets}),
        "seen_test_sets": sorted({*earlier.get("seen_test_sets", []), *corpus.seen_test_sets}),
        "unchecked_data": sorted({*earlier.get("unchecked_data", []), *corpus.unchecked}),
        "settings": settings,
        "sets": sets,
        "finished": False,
        "earlier_stages": stages,
    }


def percent(result: Mapping[str, int]) -> float:
    return 100 * result["correct"] / max(1, result["total"])


def mean_percent(results: Mapping[str, Mapping[str, int]]) -> float:
    return statistics.mean(map(percent, results.values()))


def comparison_rows(compared: Mapping[str, Mapping[str, int]]) -> list[tuple[str, ...]]:
    """Each set's name, size, and percent right before and after."""
    return [
        (
            name,
            f"{row['total']:,}",
            *(f"{100 * row[when] / row['total']:.1f}" for when in ("before", "after")),
        )
        for name, row in compared.items()
    ]


def read_any_config(folder: Path) -> dict[str, Any]:
    """Of a solver, which is checked, or of the encoder that the MLM stage leaves."""
    if not folder.is_dir():
        raise CheckpointError(f"There is no folder {folder}. Name one that `python -m train run` has filled.")
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
        if config["model_type"] != MODEL_TYPE and config["training"]["settings"]["objective"] == "mlm":
            return config
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        pass  # read_config says what is wrong
    return read_config(folder).to_dict()


def amend_record(folder: Path, changes: Mapping[str, Any]) -> None:
    config = read_any_config(folder)
    config["training"] |= changes
    write_atomically(folder / CONFIG_FILE, (json.dumps(config, indent=1, ensure_ascii=False) + "\n").encode())
