"""The environment of the tests holds more than a user's does, so an undeclared import would go unnoticed."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import solver

ROOT = Path(__file__).parents[2]
OWN = {"app", "solver", "train", "leaderboard"}


def by_name(lines):
    return {canonicalize_name(found.name): found for found in map(Requirement, lines)}


PROJECT, SLIM = (
    tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, ROOT / "slim")
)
RANGES = by_name(PROJECT["dependencies"])
PINS = by_name(line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[:1].isalpha())


def imported_by(*parts):
    names = set()
    for part in parts:
        for path in [*ROOT.glob(f"{part}.py"), *ROOT.glob(f"{part}/**/*.py")]:
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    names |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    names.add(node.module)
    return {name.split(".")[0] for name in names} - sys.stdlib_module_names


def needed_by(*parts):
    distributions = packages_distributions()
    return {canonicalize_name(distributions[module][0]) for module in imported_by(*parts) - OWN}


def test_every_imported_library_is_declared():
    assert needed_by(*OWN) - set(RANGES) == set()


def test_the_slim_package_declares_what_solving_imports_in_the_tested_versions():
    parts = {path.stem for path in (ROOT / "solver").iterdir()} - {"network", "corpora", "ui"}
    slim = by_name(SLIM["dependencies"] + SLIM["optional-dependencies"]["office"])
    assert set(slim) == needed_by(*(f"solver/{part}" for part in parts))
    for name, wanted in slim.items():
        (pin,) = PINS[name].specifier
        assert pin.version in wanted.specifier


def test_the_slim_package_answers_to_the_same_commands():
    assert SLIM["scripts"].keys() == PROJECT["scripts"].keys()
    assert SLIM["scripts"]["mwp-solve"] == PROJECT["scripts"]["mwp-solve"]


def test_the_package_states_the_version_of_its_distribution():
    assert "version" in PROJECT.get("dynamic", []) or PROJECT["version"] == solver.__version__


def test_every_dependency_has_a_pin_inside_its_range():
    assert set(PINS) == set(RANGES)
    for name, pin in PINS.items():
        (version,) = pin.specifier
        assert version.operator == "=="
        assert version.version in RANGES[name].specifier
        assert pin.extras == RANGES[name].extras


def test_the_app_imports_nothing_that_a_space_goes_without(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "spaces")
    from space_bundle import PACKAGES, TRAINING_ONLY

    assert imported_by("app", *PACKAGES) & {"train", *TRAINING_ONLY} == set()
