"""The code in a pack: ours, and the packages that it imports beyond those that EXPECTED brings."""

import ast
import importlib
import shutil
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

EXPECTED = ("torch", "transformers", "accelerate")
_OURS = ("solver", "train")
_ENTRY_MODULES = ("train.__main__", "train.check", "train.loop.run", "train.pack", "train.output.push")
_LEFT_BEHIND = shutil.ignore_patterns("__pycache__", "bundled", "graphs", "ui", "stories", "variations")
_MAIN = '''"""`python FOLDER run --out DIR` trains this pack. `python FOLDER check` tries the machine."""

import os
import sys
from pathlib import Path

os.environ.setdefault("MWP_OFFLINE", "1")
HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE / "extras"))  # last, so that the machine's own packages come first
if sys.version_info < (3, 11):
    sys.exit("This needs Python 3.11 or later.")
try:
    from train.__main__ import main
except ImportError as error:
    sys.exit(f"{error}. This pack needs torch, transformers 5 and accelerate, with all that they require.")
if sys.argv[1:2] == ["run"]:
    sys.argv.insert(2, str(HERE))
main()
'''


def copy_code(folder: Path) -> None:
    for package in _OURS:
        shutil.copytree(importlib.import_module(package).__path__[0], folder / package, ignore=_LEFT_BEHIND)
    for name in sorted(with_requirements(_imported() - {"onnxruntime"}) - with_requirements(EXPECTED)):
        distribution = metadata.distribution(name)
        for file in distribution.files or ():
            if ".." not in file.parts and file.suffix != ".pyc":
                (folder / "extras" / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), folder / "extras" / file)
    (folder / "__main__.py").write_text(_MAIN)


def _imported() -> set[str]:
    """The distributions that a run imports as it starts. One that only a function imports is optional."""
    waiting, seen = list(_ENTRY_MODULES), set()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            if name.partition(".")[0] in _OURS:
                waiting += [name.rpartition(".")[0] or name, *_imports_of(name)]
    owners = metadata.packages_distributions()
    packages = {name.partition(".")[0] for name in seen} - set(_OURS)
    return {owner for package in packages for owner in owners.get(package, ())}


def _imports_of(module: str) -> Iterator[str]:
    path = Path(__file__).parents[1].joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    for node in ast.parse(path.read_bytes()).body if path.is_file() else ():
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def with_requirements(names: Iterable[str]) -> set[str]:
    waiting, found = list(names), set[str]()
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            required = map(Requirement, metadata.requires(name) or ())
            waiting += [r.name for r in required if not r.marker or r.marker.evaluate({"extra": ""})]
    return found
