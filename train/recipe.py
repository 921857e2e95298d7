"""A recipe: every setting of a run, read from a TOML file and changed with `--set`."""

import contextlib
import difflib
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from solver.checkpoint.folder import read_config
from solver.checkpoint.schema import Adjustable, Shape, first_fault
from solver.errors import SolverError
from train.loop.released import find_checkpoint
from train.settings import Recipe

RECIPES = Path(__file__).parent / "recipes"
SHAPE, FREE = tuple(Shape.model_fields), tuple(Adjustable.model_fields)


class RecipeError(SolverError):
    """A recipe, setting or output folder that a run cannot start with."""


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
    recipe = Recipe(name=Path(name).name.removesuffix(".toml"))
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
        recipe = recipe.model_copy(
            update={
                key: [n for n in getattr(recipe, key) if n not in removed] for key in ("dev", "calibrate_on")
            }
        )
    elif "calibrate_on" not in changed:
        recipe = recipe.model_copy(update={"calibrate_on": []})
    return _onward(recipe, settings, changed) if recipe.start_from else recipe


def public_name(source: str) -> str:
    """A Hub name as it is; of a local path, only the last part."""
    path = Path(source).expanduser()
    return path.absolute().name if source and path.exists() else source


def _onward(recipe: Recipe, in_file: Collection[str], changed: Collection[str]) -> Recipe:
    """Takes the checkpoint's shape, and its other settings wherever the recipe names none."""
    if recipe.objective == "mlm":
        raise RecipeError("The MLM stage starts from the setting encoder, not from start_from.")
    config = read_config(find_checkpoint(recipe.start_from)).to_dict()
    fixed = {name: config[name] for name in SHAPE} | {"decoder": config["decoder_type"]}
    fixed |= {"encoder": "", "encoder_from": "", "encoder_layers": 0, "common_words_from": ""}
    for name, value in fixed.items():
        if name in changed and getattr(recipe, name) != value:
            raise RecipeError(f"The setting {name} cannot be changed: the checkpoint in start_from fixes it.")
    free = {name: config[name] for name in FREE}
    free["prompts"] = bool(config["prompt_table"])
    unnamed = {name: value for name, value in free.items() if name not in in_file and name not in changed}
    return recipe.model_copy(update=fixed | unnamed)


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
    known = [name for name in Recipe.model_fields if name != "name"]
    if key not in known:
        close = difflib.get_close_matches(key, known, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"The settings are: {', '.join(known)}."
        raise RecipeError(f"Unknown setting {key!r}. {hint}")
    if isinstance(value, list):
        value = [str(item) for item in value]
    try:
        return Recipe.model_validate(recipe.model_dump() | {key: value})
    except ValidationError as error:
        raise RecipeError(f"The setting {first_fault(error)}.") from error
