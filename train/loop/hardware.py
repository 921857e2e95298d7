"""Which device and precision a run takes, and why it found no GPU."""

import os
import platform
import shutil
from typing import Any, Literal, NamedTuple

import torch

from solver.cli import warn
from train.loop.folder import is_main_process, note, process_count
from train.settings import Recipe

MOST_WEIGHTS_FOR_A_CPU = 50_000_000  # to train; half a BERT


class Hardware(NamedTuple):
    device: Literal["cuda", "mps", "cpu"]
    name: str
    precision: Literal["float32", "bfloat16", "float16"]


def find_hardware(recipe: Recipe) -> Hardware:
    if not _cpu_is_asked_for():
        if torch.cuda.is_available():
            bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
            return Hardware("cuda", torch.cuda.get_device_name(), "bfloat16" if bfloat16 else "float16")
        if torch.backends.mps.is_available() and process_count() == 1:
            return Hardware("mps", "Apple GPU (MPS)", "float32")
    # Without the instructions, torch's LSTM is slower in bfloat16, or fails.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()  # older torch cannot tell
    mixed = recipe.cpu_bfloat16 and capabilities.get("avx512_bf16")
    return Hardware("cpu", f"{platform.machine()} CPU", "bfloat16" if mixed else "float32")


def announce(hardware: Hardware, weights: int) -> bool:
    """`weights` counts those to train. Returns whether the run needs a GPU and has none."""
    note(f"Training {weights:,} weights on {process_count()} × {hardware.name}, in {hardware.precision}.")
    lacking = hardware.device == "cpu" and weights > MOST_WEIGHTS_FOR_A_CPU
    if is_main_process() and lacking:
        warn(f"This recipe needs a GPU, and none is used: {why_no_gpu()}. An estimate of the time follows.")
    elif is_main_process() and hardware.device == "cpu" and shutil.which("nvidia-smi"):
        warn(f"This machine's GPU is not used: {why_no_gpu()}.")
    return lacking


def why_no_gpu() -> str:
    if _cpu_is_asked_for():
        return "ACCELERATE_USE_CPU is set"
    if not shutil.which("nvidia-smi"):
        return (
            "this machine has no NVIDIA driver (on Colab, choose a GPU runtime; in Docker, pass --gpus all)"
        )
    if not torch.version.cuda:
        return f"torch {torch.__version__} is built for the CPU alone, so install its CUDA build"
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES={visible} hides it"
    return (
        f"torch is built for CUDA {torch.version.cuda}, and the driver is probably older. If nvidia-smi "
        "shows a lower CUDA version, install a torch built for that one, or update the driver"
    )


def _cpu_is_asked_for() -> bool:
    return os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true")
