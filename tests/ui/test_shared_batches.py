import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solver.ui.solve.endpoint import SharedBatches


def solve_while_busy(texts):
    """Sends the texts while a first call holds the model. Gives their futures and the batches."""
    batches, started, released = [], threading.Event(), threading.Event()

    def solve_batch(batch):
        batches.append(sorted(batch))
        started.set()
        released.wait(30)
        if "bug" in batch:
            raise RuntimeError("bug")
        return [text.upper() for text in batch]

    shared = SharedBatches(solve_batch)
    with ThreadPoolExecutor(1 + len(texts)) as pool:
        pool.submit(shared.solve, "first")
        started.wait(30)
        futures = [pool.submit(shared.solve, text) for text in texts]
        while len(shared._waiting) < len(texts):
            time.sleep(0.001)
        released.set()
    return futures, batches


def test_calls_that_arrive_while_the_model_is_busy_share_one_batch():
    futures, batches = solve_while_busy(["a", "b", "c"])
    assert [future.result() for future in futures] == ["A", "B", "C"]
    assert batches == [["first"], ["a", "b", "c"]]


def test_a_text_that_breaks_the_solver_fails_alone():
    (before, broken, after), _ = solve_while_busy(["a", "bug", "c"])
    assert (before.result(), after.result()) == ("A", "C")
    with pytest.raises(RuntimeError, match="bug"):
        broken.result()
