"""A recipe: every setting of a run, read from a TOML file and changed with `--set`."""

import contextlib
import dataclasses
import difflib
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from solver.checkpoint.hub import resolve_checkpoint
from solver.checkpoint.schema import read_config
from solver.errors import SolverError

RECIPES = Path(__file__).parent / "recipes"
FOLDS = 5
# Settings that a model's config holds under the same name. A checkpoint fixes the first kind.
SHAPE = (
    *("lowercase", "quantity_token", "pool_words", "word_features", "piece_size"),
    *("lstm_layers", "lstm_size", "lstm_residual", "hidden_size"),
    *("marks_used", "target_size", "operators", "constants"),
)
FREE = ("frozen", "dropout", "word_dropout", "beam_size", "max_nodes", "choose_by", "int8")


class RecipeError(SolverError):
    """A recipe, setting or output folder that a run cannot start with."""


@dataclass(frozen=True)
class Recipe:
    name: str
    description: str = ""
    objective: str = "solve"  # or "mlm"

    # Data
    data: dict[str, float] = field(default_factory=dict)  # set -> times that each row is seen in an epoch
    dev: list[str] = field(default_factory=list)  # empty for the dev splits of the sets in `data`
    dev_share: float = 0.1  # of one's own problems
    keep_twins: bool = False  # of test problems, among one's own
    fold: int = 0  # the fold of Math23K to hold out; 0 for its standard split
    train_size: int = 0  # a random sample of this many rows in all; 0 for every row
    dev_size: int = 0  # likewise, for each dev set
    story_variants: int = 8
    order_operands: bool = False
    unpunctuated_share: float = 0.0
    spelled_share: float = 0.0
    mask_share: float = 0.1
    replace_share: float = 0.1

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
    marks_used: bool = False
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
    cpu_bfloat16: bool = False  # mixed precision on a CPU that has the instructions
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
_SHARES = (
    *("warmup_share", "decay_share", "dropout", "word_dropout"),
    *("dev_share", "unpunctuated_share", "spelled_share", "mask_share", "replace_share"),
)
_HIGHEST = dict.fromkeys(_SHARES, 1) | {"fold": FOLDS, "seed": 2**32 - 1}
_OPTIONS = {
    "objective": ("solve", "mlm"),
    "decoder": ("tree", "copy"),
    "choose_by": ("tree", "answer"),
    "optimizer": ("adamw", "shampoo"),
}


def recipe_descriptions() -> dict[str, str]:
    names = sorted(path.stem for path in RECIPES.glob("*.toml"))
    return {name: tomllib.loads(recipe_text(name))["description"] for name in names}


def recipe_text(name: str) -> str:
    """`name` is a shipped recipe or a TOML file."""
    path = Path(name) if name.endswith(".toml") else RECIPES / f"{name}.toml"
    if not path.is_file():
        raise RecipeError(
            f"There is no recipe {name!r}. Name a .toml file or one of: {', '.join(recipe_descriptions())}."
        )
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise RecipeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def load_recipe(name: str, changes: Iterable[str] = ()) -> Recipe:
    """Each change reads KEY=VALUE."""
    try:
        settings = tomllib.loads(recipe_text(name))
    except tomllib.TOMLDecodeError as error:
        raise RecipeError(f"{name} is not valid TOML: {error}.") from error
    recipe = Recipe(Path(name).name.removesuffix(".toml"))
    for key, value in settings.items():
        recipe = _changed(recipe, key, value)
    changed, sets = set(), set(recipe.data)
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise RecipeError(f"--set takes KEY=VALUE, not {change!r}.")
        key = key.strip()
        recipe = _set(recipe, key, text.strip())
        changed.add(key)
        sets.update(recipe.data)
        if key.startswith("data.") and key.removeprefix("data.") not in sets:
            raise RecipeError(f"{change} removes nothing. The recipe's sets are: {', '.join(recipe.data)}.")
    if "dev" not in changed:  # the file's dev sets were chosen for the file's data
        removed = set(recipe.dev) if "data" in changed else sets - set(recipe.data)
        recipe = dataclasses.replace(recipe, dev=[name for name in recipe.dev if name not in removed])
    return _onward(recipe, settings, changed) if recipe.start_from else recipe


def starting_checkpoint(recipe: Recipe) -> Path:
    return resolve_checkpoint(None if recipe.start_from == "bundled" else recipe.start_from)


def public_name(source: str) -> str:
    """A Hub name as it is; of a local path, only the last part."""
    path = Path(source).expanduser()
    return path.absolute().name if source and path.exists() else source


def _onward(recipe: Recipe, in_file: Collection[str], changed: Collection[str]) -> Recipe:
    """Takes the checkpoint's shape, and its other settings wherever the recipe names none."""
    if recipe.objective == "mlm":
        raise RecipeError("The MLM stage starts from the setting encoder, not from start_from.")
    config = read_config(starting_checkpoint(recipe))
    fixed = {name: config[name] for name in SHAPE} | {"decoder": config["decoder_type"]}
    fixed |= {"encoder": "", "encoder_layers": 0, "common_words_from": ""}
    for name, value in fixed.items():
        if name in changed and getattr(recipe, name) != value:
            raise RecipeError(f"The setting {name} cannot be changed: the checkpoint in start_from fixes it.")
    free = {name: config[name] for name in FREE}
    free["prompts"] = bool(config["prompt_table"])
    unnamed = {name: value for name, value in free.items() if name not in in_file and name not in changed}
    return dataclasses.replace(recipe, **fixed, **unnamed)


def _set(recipe: Recipe, key: str, text: str) -> Recipe:
    """Beside TOML values: bare strings, `a,b` for a list or for the data, and `data.NAME=WEIGHT`."""
    current = getattr(recipe, key, None)
    value: Any
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = {"true": True, "false": False}.get(text.lower(), text)
        with contextlib.suppress(ValueError):
            value = float(text)  # such as .5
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
    if key in _HIGHEST and value > _HIGHEST[key]:
        raise RecipeError(f"The setting {key} goes from 0 to {_HIGHEST[key]}, not {value}.")
    if key in _OPTIONS and value not in _OPTIONS[key]:
        raise RecipeError(f"The setting {key} is one of {', '.join(_OPTIONS[key])}, not {value!r}.")
    return dataclasses.replace(recipe, **{key: value})
