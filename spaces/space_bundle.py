"""The files of a Space: the app's source, a card, and requirements to suit the hardware."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from string import Template

from solver.cli import warn
from solver.errors import FileError

Bundle = dict[str, bytes]

PYTHON_VERSION = "3.12"  # a Space's default, 3.10, is too old for us, and ZeroGPU offers no other
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
TRAINING_ONLY = {"accelerate", "tensorboard"}
SOURCE = {".py", ".css", ".js", ".svg"}
PACKAGES = ("solver", "leaderboard")
CHECKPOINT = [f"solver/bundled/{name}" for name in ("config.json", "model.safetensors", "tokenizer.json")]
HUB_TOKEN = re.compile(rb"\bhf_(?:oauth_)?[A-Za-z0-9]{30,}")


def build_bundle(root: Path, hardware: str) -> Bundle:
    bundle = {name: (root / name).read_bytes() for name in ["app.py", "LICENSE", *_package_files(root)]}
    for name in CHECKPOINT:
        if name not in bundle:
            raise FileError(
                f"{root / name} is missing: the Space needs the bundled model. Restore it from git."
            )
    for name, content in bundle.items():
        if HUB_TOKEN.search(content):
            raise FileError(
                f"{root / name} holds a Hugging Face token. Remove it: the Space would publish it."
            )
    pins = _read_pins(root / "requirements.txt")
    card = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8"))
    versions = {"gradio_version": pins["gradio"].partition("==")[2], "python_version": PYTHON_VERSION}
    bundle["README.md"] = card.substitute(versions).encode()
    bundle["requirements.txt"] = "".join(f"{line}\n" for line in _requirements(pins, hardware)).encode()
    return bundle


def write_bundle(bundle: Bundle, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise FileError(f"{folder} is not empty. Name a new or empty folder.")
    for name, content in bundle.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _package_files(root: Path) -> Iterable[str]:
    """Source, the model, and the data that git tracks: a file that merely lies there may be private."""
    tracked = _tracked_files(root)
    for path in sorted(path for package in PACKAGES for path in (root / package).rglob("*")):
        name = path.relative_to(root).as_posix()
        if not path.is_file() or "/." in name or "__pycache__" in name:
            continue
        if re.search(r"\.(db|sqlite3?)(-\w+)?$", name):
            warn(f"{name} is left out: it is a database.")
        elif tracked is None or name in tracked or name in CHECKPOINT or path.suffix in SOURCE:
            yield name
        else:
            warn(f"{name} is left out: git does not track it.")


def _tracked_files(root: Path) -> set[str] | None:
    """None where there is no git to ask, as in an unpacked archive."""
    if not (root / ".git").exists():
        return None
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, encoding="utf-8")
    if listing.returncode:
        raise FileError(f"git cannot list the files of {root}: {listing.stderr}")
    return set(listing.stdout.split("\0"))


def _read_pins(path: Path) -> dict[str, str]:
    lines = (line.partition("#")[0].strip() for line in path.read_text(encoding="utf-8-sig").splitlines())
    pins = {re.split(r"[^\w.-]", line)[0]: line for line in lines if line}
    for name in ("gradio", "torch"):
        if "==" not in pins.get(name, ""):
            raise FileError(f"{path} must pin {name} with ==: the Space's version is taken from there.")
    return pins


def _requirements(pins: dict[str, str], hardware: str) -> list[str]:
    others = [pin for name, pin in pins.items() if name not in {*TRAINING_ONLY, "torch", "spaces"}]
    if hardware.startswith("cpu"):
        return [f"--extra-index-url {CPU_TORCH_INDEX}", f"{pins['torch']}+cpu", *others]
    if hardware.startswith("zero"):
        # ZeroGPU refuses a pin outside its own short list of torch versions, and brings one of them itself.
        return ["spaces", "torch", *others]
    return [pins["torch"], *others]
