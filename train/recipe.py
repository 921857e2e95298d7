"""A recipe: every setting of a run, read from a TOML file and changed with `--set`."""

import contextlib
import difflib
import re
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
_START = ("start_from", "encoder_from", "encoder", "encoder_layers", "common_words_from")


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


class Plan:
    """A recipe's stages with the `--set` changes made. One without `[[stages]]` is a single stage.

    A stage takes the top level's settings, then its own table's, then the changes. `stages.N.KEY=VALUE`
    changes one stage.
    """

    def __init__(self, name: str, changes: Iterable[str] = ()) -> None:
        try:
            self._top = tomllib.loads(recipe_text(name))
        except tomllib.TOMLDecodeError as error:
            raise RecipeError(f"{name} is not valid TOML: {error}.") from error
        tables = self._top.pop("stages", [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise RecipeError(f"In {name}, each stage must be a table under the heading [[stages]].")
        self.staged, self.last = bool(tables), max(1, len(tables))
        if starts := [key for table in tables[1:] for key in table if key in _START]:
            raise RecipeError(
                f"Only the first stage may set {starts[0]}: each other starts from the one before."
            )
        self._changes = [_parsed(change, self.last) for change in changes]
        self._files = [self._top | table for table in tables or [{}]]
        written = [_from_file(name, settings) for settings in self._files]
        self._check_removals({source for recipe in written for source in recipe.data})
        self.stages = [_with_changes(recipe, self._own(n)) for n, recipe in enumerate(written, 1)]
        self.first = self.stages[0].first_stage
        if self.first > self.last:
            raise RecipeError(
                f"The setting first_stage cannot be {self.first}: the last stage is {self.last}."
            )
        joins = (
            "start_from" in dict(self._own(self.first)) or {"first_stage", "start_from"} <= self._top.keys()
        )
        if self.first > 1 and not joins:
            raise RecipeError(f"Name the result of stage {self.first - 1} with --set start_from=MODEL.")

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    def recipe(self, number: int, previous: str = "", start: Path | None = None) -> Recipe:
        """`previous` is the result of the stage before. `start` stands in for the model in `start_from`."""
        recipe, changed = self.stages[number - 1], set(dict(self._own(number)))
        named: Collection[str] = self._files[number - 1]
        if number > 1:
            before = self.stages[number - 2]
            same = all(getattr(recipe, key) == getattr(before, key) for key in (*SHAPE, "decoder"))
            how = "start_from" if same else "encoder_from"
            origin = {key: Recipe.model_fields[key].default for key in _START}
            origin["encoder" if before.objective == "mlm" else how] = previous or recipe.start_from
            recipe, changed = recipe.model_copy(update=origin), changed - {*_START, *SHAPE}
            named = named if "start_from" in self._files[0] else Recipe.model_fields
        if not recipe.start_from:
            return recipe
        return _onward(recipe, start or find_checkpoint(recipe.start_from), named, changed)

    def _own(self, number: int) -> list[tuple[str, str]]:
        return [(key, text) for stage, key, text in self._changes if stage in (None, number)]

    def _check_removals(self, sets: set[str]) -> None:
        for _, key, text in self._changes:
            if key == "data" or key.startswith("data."):
                sets |= set(_set(Recipe.model_construct(), key, text).data)
            if key.startswith("data.") and key.removeprefix("data.") not in sets:
                names = ", ".join(sorted(sets))
                raise RecipeError(f"{key}={text} removes nothing. The recipe's sets are: {names}.")


def load_recipe(name: str, changes: Iterable[str] = ()) -> Recipe:
    """The first stage that would run. Each change reads KEY=VALUE."""
    plan = Plan(name, changes)
    return plan.recipe(plan.first)


def _parsed(change: str, stages: int) -> tuple[int | None, str, str]:
    key, equals, text = (part.strip() for part in change.partition("="))
    if not equals:
        raise RecipeError(f"--set takes KEY=VALUE, not {change!r}.")
    if not key.startswith("stages"):
        return None, key, text
    match = re.fullmatch(r"stages\.([0-9]{1,3})\.(.+)", key)
    if not match or not 1 <= int(match[1]) <= stages:
        raise RecipeError(f"Change one stage with stages.N.KEY=VALUE, where N is from 1 to {stages}.")
    return int(match[1]), match[2], text


def _from_file(name: str, settings: dict[str, Any]) -> Recipe:
    recipe = Recipe.model_construct(name=Path(name).name.removesuffix(".toml"))
    for key, value in settings.items():
        recipe = _changed(recipe, key, value)
    return recipe


def _with_changes(recipe: Recipe, changes: list[tuple[str, str]]) -> Recipe:
    changed, sets = dict(changes), set(recipe.data)
    for key, text in changes:
        recipe = _set(recipe, key, text)
        sets.update(recipe.data)
    if "dev" in changed:
        return recipe if "calibrate_on" in changed else recipe.model_copy(update={"calibrate_on": []})
    # The file's dev sets were chosen for the file's data.
    removed = set(recipe.dev) if "data" in changed else sets - set(recipe.data)
    kept = {key: [n for n in getattr(recipe, key) if n not in removed] for key in ("dev", "calibrate_on")}
    return recipe.model_copy(update=kept)


def public_name(source: str) -> str:
    """A Hub name as it is; of a local path, only the last part."""
    path = Path(source).expanduser()
    return path.absolute().name if source and (path.exists() or path.is_absolute()) else source


def _onward(recipe: Recipe, start: Path, in_file: Collection[str], changed: Collection[str]) -> Recipe:
    """Takes the checkpoint's shape, and its other settings wherever the recipe names none."""
    if recipe.objective == "mlm":
        raise RecipeError("The MLM stage starts from the setting encoder, not from start_from.")
    config = read_config(start).to_dict()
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
