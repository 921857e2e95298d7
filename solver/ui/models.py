"""The models that the operator offers, with few in memory at once."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable

from solver import Solver
from solver.checkpoint.hub import BUNDLED_NAME
from solver.errors import CheckpointError
from solver.ui import zero_gpu

MAX_LOADED = 3


def offered_models(default: str | None) -> list[str]:
    """The model that serves unless a visitor picks another, then those of MWP_MODELS."""
    listed = (name.strip() for name in os.environ.get("MWP_MODELS", "").split(","))
    return [default or BUNDLED_NAME, *filter(None, listed)]


def load_model(name: str) -> Solver:
    no_gpu = os.environ.get("ACCELERATOR") == "none"  # as a Space says, which spares loading torch to ask
    return Solver.from_pretrained(name, device="cpu" if no_gpu else zero_gpu.page_device())


class ModelShelf:
    """The first model always stays loaded. Of the others, the one unused for longest makes room."""

    def __init__(
        self,
        names: Iterable[str] = (BUNDLED_NAME,),
        *,
        load: Callable[[str], Solver] = load_model,
        capacity: int = MAX_LOADED,
    ) -> None:
        self.names = tuple(dict.fromkeys(names))
        self._load = load
        self._capacity = capacity
        self._loaded: OrderedDict[str, Solver] = OrderedDict()
        self._lock = threading.Lock()
        self._loading = threading.Lock()  # apart from _lock, so that a download holds up no loaded model

    def get(self, name: str | None = None) -> Solver:
        """Only listed names load: a visitor must not make the server open a folder or fetch a model."""
        name = name or self.names[0]
        if name not in self.names:
            raise CheckpointError(f"The model {name!r} is not offered. Choose from: {', '.join(self.names)}.")
        if solver := self._find(name):
            return solver
        with self._loading:
            return self._find(name) or self._keep(name, self._load(name))

    def _find(self, name: str) -> Solver | None:
        with self._lock:
            if name in self._loaded:
                self._loaded.move_to_end(name)
            return self._loaded.get(name)

    def _keep(self, name: str, solver: Solver) -> Solver:
        with self._lock:
            self._loaded[name] = solver
            if len(self._loaded) > self._capacity:
                del self._loaded[next(other for other in self._loaded if other != self.names[0])]
        return solver
