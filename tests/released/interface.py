"""Lists what a program can rely on. Each `interface*.json` is this list as a release gave it."""

import csv
import dataclasses
import importlib
import inspect
import json

import click
from click.testing import CliRunner

COMMANDS = {
    "mwp-app": "app",
    "mwp-solve": "solver",
    "mwp-train": "train",
    "mwp-leaderboard": "leaderboard",
    "spaces/deploy.py": "deploy",
    "python -m train.stories": "train.stories",
}
PROBLEMS = ["90个苹果，吃了7个，剩？", "12 boxes with 5 each, 3 hours. Pens?"]


def exports():
    """Each exported name, and each public member of an exported class, with its parameters if it has any."""
    import leaderboard
    import solver

    found = {f"leaderboard.{name}": _parameters(getattr(leaderboard, name)) for name in leaderboard.__all__}
    for name in solver.__all__:
        value = getattr(solver, name)
        found[name] = _parameters(value) if inspect.isfunction(value) or name == "Quantity" else None
        if inspect.isclass(value) and not issubclass(value, Exception):
            fields = (
                [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            )
            for member in {*fields, *dir(value)}:
                if not member.startswith("_"):
                    attribute = getattr(value, member, None)
                    found[f"{name}.{member}"] = (
                        _parameters(attribute) if inspect.isroutine(attribute) else None
                    )
    return found


def _parameters(function):
    return [
        {"name": p.name, "kind": p.kind.name, "required": p.default is p.empty}
        for p in inspect.signature(function).parameters.values()
    ]


def commands():
    """Each command and subcommand, with its flags and arguments and whether they must be given."""
    found = {}

    def visit(name, command):
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        options = [p for p in command.params if isinstance(p, click.Option)]
        found[name] = {f"argument {n}": p.required for n, p in enumerate(arguments, 1)}
        found[name] |= {flag: p.required for p in options for flag in (*p.opts, *p.secondary_opts)}
        for word, subcommand in getattr(command, "commands", {}).items():
            visit(f"{name} {word}", subcommand)

    for name, module in COMMANDS.items():
        visit(name, _command_of(module))
    return found


def _command_of(name):
    module = importlib.import_module(name)
    if hasattr(module, "__path__"):
        module = importlib.import_module(f"{name}.__main__")
    module = inspect.getmodule(module.main) if inspect.isfunction(getattr(module, "main", None)) else module
    candidates = [value for value in vars(module).values() if isinstance(value, click.Command)]
    return max(candidates, key=lambda command: isinstance(command, click.Group))


def outputs(model, folder):
    """The keys of one solution and of a worksheet's rows, and the columns that a worksheet gains."""

    def solve(*arguments):
        arguments = ["--model", model, *arguments]
        result = CliRunner().invoke(_command_of("solver"), list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.stdout

    sheet = folder / "sheet.csv"
    sheet.write_text(f'question,answer\n{PROBLEMS[0]},83\n"{PROBLEMS[1]}",60\nHello?,1\n', encoding="utf-8")
    solve("--file", sheet, "--out", folder / "checked.csv")
    with (folder / "checked.csv").open(encoding="utf-8-sig") as file:
        columns = next(csv.reader(file))
    rows = map(json.loads, solve("--file", sheet).splitlines())
    return {
        "columns": columns,
        "solution_keys": sorted(
            {key for text in PROBLEMS for key in _keys(json.loads(solve("--json", text)))}
        ),
        "row_keys": sorted({key for row in rows for key in _keys(row)}),
    }


def _keys(value, prefix=""):
    """Each key with the JSON type of its value, such as "steps.equation: str"."""
    for item in value if isinstance(value, list) else ():
        yield from _keys(item, prefix)
    for key, item in value.items() if isinstance(value, dict) else ():
        if item is not None:
            yield f"{prefix}{key}: {type(item).__name__}"
        if not prefix.endswith(("left.", "right.")):
            yield from _keys(item, f"{prefix}{key}.")
