"""A recipe: every setting of a run, read from a TOML file and changed with `--set`."""

import dataclasses
import difflib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from solver.errors import SolverError

RECIPES = Path(__file__).parent / "recipes"


class RecipeError(SolverError):
    """A recipe, setting or output folder that a run cannot start with."""


@dataclass(frozen=True)
class Recipe:
    name: str
    description: str = ""

    # Data
    data: dict[str, float] = field(default_factory=dict)  # set -> times that each row is seen in an epoch
    dev: list[str] = field(default_factory=list)
    train_size: int = 0  # a random sample of this many rows in all; 0 for every row
    dev_size: int = 0  # likewise, for each dev set
    story_variants: int = 8
    order_operands: bool = False
    unpunctuated_share: float = 0.0
    spelled_share: float = 0.0

    # Model. `start_from` takes the layers, vocabulary, operators and constants of a checkpoint instead.
    start_from: str = ""
    encoder: str = ""
    encoder_layers: int = 0  # keep only the first layers; 0 for all
    frozen: bool = False
    common_words_from: str = ""  # prune the vocabulary, keeping the commonest words of this model's
    piece_size: int = 0
    lowercase: bool = False
    quantity_token: str = ""
    pool_words: bool = False
    word_features: bool = False
    prompts: bool = False
    lstm_layers: int = 0
    lstm_size: int = 256
    lstm_residual: bool = False
    decoder: str = "tree"
    hidden_size: int = 256
    target_size: int = 100
    operators: list[str] = field(default_factory=lambda: ["+", "-", "*", "/", "^"])
    constants: list[str] = field(default_factory=lambda: ["1", "2", "3.14"])
    int8: bool = False

    # Decoding
    beam_size: int = 5
    max_nodes: int = 31
    choose_by: str = "tree"

    # Optimising
    epochs: float = 1.0
    batch_size: int = 32  # for each process
    accumulation_steps: int = 1
    optimizer: str = "adamw"  # or "shampoo"
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 3e-5  # of the pretrained transformer, unless it is frozen
    weight_decay: float = 0.0
    warmup_share: float = 0.0
    decay_share: float = 1.0  # the rate falls linearly to zero over this last share of the run
    halve_every: int = 0  # epochs
    max_grad_norm: float = 1.0
    dropout: float = 0.1
    word_dropout: float = 0.0
    seed: int = 1

    # Watching
    evaluations_per_epoch: float = 1.0
    patience: int = 0  # stop after this many evaluations without a better dev accuracy; 0 never stops
    save_minutes: float = 3.0


_POSITIVE = (
    "epochs",
    "batch_size",
    "accumulation_steps",
    "learning_rate",
    "evaluations_per_epoch",
    "story_variants",
)
_SHARES = ("warmup_share", "decay_share", "unpunctuated_share", "spelled_share", "dropout", "word_dropout")
_OPTIONS = {"decoder": ("tree", "copy"), "choose_by": ("tree", "answer"), "optimizer": ("adamw", "shampoo")}


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def load_recipe(name: str, changes: Iterable[str] = ()) -> Recipe:
    """`name` is a shipped recipe or a TOML file; each change reads KEY=VALUE."""
    path = Path(name) if name.endswith(".toml") else RECIPES / f"{name}.toml"
    if not path.is_file():
        raise RecipeError(
            f"There is no recipe {name!r}. Name a .toml file or one of: {', '.join(recipe_names())}."
        )
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise RecipeError(f"{path} is not valid TOML: {error}.") from error
    recipe = Recipe(path.stem)
    for key, value in settings.items():
        recipe = _changed(recipe, key, value)
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise RecipeError(f"--set takes KEY=VALUE, not {change!r}.")
        recipe = _set(recipe, key.strip(), text.strip())
    return recipe


def _set(recipe: Recipe, key: str, text: str) -> Recipe:
    """Beside TOML values: bare strings, `a,b` for a list or for the data, and `data.NAME=WEIGHT`."""
    current = getattr(recipe, key, None)
    value: Any
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = {"true": True, "false": False}.get(text.lower(), text)
    if key.startswith("data."):
        return _changed(recipe, "data", recipe.data | {key.removeprefix("data."): value})
    if isinstance(current, str) and not isinstance(value, str):
        value = text
    elif isinstance(current, list | dict) and not isinstance(value, list | dict):
        names = [name.strip() for name in text.split(",") if name.strip()]
        value = names if isinstance(current, list) else dict.fromkeys(names, 1.0)
    return _changed(recipe, key, value)


def _changed(recipe: Recipe, key: str, value: Any) -> Recipe:
    known = [setting.name for setting in dataclasses.fields(Recipe) if setting.name != "name"]
    if key not in known:
        close = difflib.get_close_matches(key, known, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"The settings are: {', '.join(known)}."
        raise RecipeError(f"Unknown setting {key!r}. {hint}")
    kind = type(getattr(recipe, key))
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind:
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}.get(
            kind, f"a {kind.__name__}"
        )
        raise RecipeError(f"The setting {key} takes {wanted}, not {value!r}.")
    if kind is list:
        value = [str(item) for item in value]
    if kind is dict:
        if not all(type(weight) in (int, float) and 0 <= weight < 1000 for weight in value.values()):
            raise RecipeError(f"The setting {key} takes a weight from 0 to 1000 for each set, not {value!r}.")
        value = {name: float(weight) for name, weight in value.items() if weight}
    if kind in (int, float) and not (0 <= value < float("inf") and (value > 0 or key not in _POSITIVE)):
        raise RecipeError(f"The setting {key} cannot be {value}.")
    if key in _SHARES and value > 1:
        raise RecipeError(f"The setting {key} is a share from 0 to 1, not {value}.")
    if key in _OPTIONS and value not in _OPTIONS[key]:
        raise RecipeError(f"The setting {key} is one of {', '.join(_OPTIONS[key])}, not {value!r}.")
    return dataclasses.replace(recipe, **{key: value})
