"""Running on Hugging Face's ZeroGPU hardware, which lends a GPU for one function call at a time.

Each loan waits in a queue and uses up the visitor's daily quota, so the page solves on the CPU, and the
GPU serves one extra endpoint for batches. This is the only module that imports the `spaces` package.
"""

import importlib.util
import os
import shutil
from typing import Any

from solver import Solver, SolverError

MAX_BATCH = 256
GPU_SECONDS = 30
LENT_DEVICE = "cuda"


def is_active() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() == "true"


def prepare() -> None:
    """Call before importing Gradio or torch."""
    found = importlib.util.find_spec("spaces")
    if found and found.origin is None and os.environ.get("SYSTEM") == "spaces":
        raise SolverError(
            "On a Space, Gradio would take this checkout's spaces/ folder for Hugging Face's package of that "
            "name. Run `pip install spaces`, or deploy with spaces/deploy.py, which leaves the folder out."
        )
    if is_active():
        importlib.import_module("spaces")  # it has to patch torch before anything touches CUDA


def page_device() -> str:
    """The GPU of a Space that has one to itself. It is known by its driver, since torch is slow to import."""
    return "cuda" if os.environ.get("SPACE_ID") and not is_active() and shutil.which("nvidia-smi") else "cpu"


def add_batch_endpoint(model: str | None = None) -> None:
    """Call inside `gr.Blocks`. Adds /solve_batch on ZeroGPU, which starts no Space without a GPU function."""
    if not is_active():
        return
    import gradio as gr

    # Loaded now, since ZeroGPU moves the weights itself and a load inside the call would spend the visitor's
    # quota. It is not the page's solver, which the fork that gets the GPU could find mid-solve.
    solver = Solver.from_pretrained(model, device=LENT_DEVICE)

    @importlib.import_module("spaces").GPU(duration=GPU_SECONDS)
    def solve_on_gpu(texts: list[str]) -> list[dict[str, Any]]:
        return [
            {"text": text, "error": str(result)} if isinstance(result, SolverError) else result.to_dict()
            for text, result in zip(texts, solver.solve_batch(texts), strict=True)
        ]

    def solve_batch(texts: list[str]) -> list[dict[str, Any]]:
        """Solve several problems on a GPU. A refused text gives {"text", "error"} in place of a solution."""
        if not isinstance(texts, list) or not 0 < len(texts) <= MAX_BATCH:
            raise gr.Error(f"Send a list of 1 to {MAX_BATCH} problems.", print_exception=False)
        return solve_on_gpu(texts)

    gr.api(solve_batch, api_name="solve_batch")
