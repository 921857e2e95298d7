"""The average of the weights at a run's last evaluations. They wait on disk, so that resuming keeps them."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from solver.paths import replacing


def remember(model: torch.nn.Module, folder: Path, step: int, keep: int) -> None:
    folder.mkdir(exist_ok=True)
    trained = {
        name: w.detach().to("cpu", copy=True) for name, w in model.named_parameters() if w.requires_grad
    }
    with replacing(folder / f"{step}.safetensors") as partial:
        save_file(trained, partial)
    for old in _by_step(folder)[:-keep]:
        old.unlink()


def load_average(model: torch.nn.Module, folder: Path) -> int:
    """Returns the number of evaluations that it covers."""
    files = _by_step(folder)
    total: dict[str, torch.Tensor] = {}
    for file in files:
        total = {name: total.get(name, 0) + weight for name, weight in load_file(file).items()}
    model.load_state_dict({name: weight / len(files) for name, weight in total.items()}, strict=False)
    return len(files)


def _by_step(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.safetensors"), key=lambda file: int(file.stem))
