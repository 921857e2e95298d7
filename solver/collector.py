"""Keeps Python's garbage collector out of a command's way."""

import atexit
import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    """torch and Gradio load a million lasting objects; searching them takes a third of a short command."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
